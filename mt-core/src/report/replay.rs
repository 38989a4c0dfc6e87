//! The command that runs one test again, with the same cases, from anywhere in its workspace.

use crate::model::{Ending, Found, Outcome};

/// The settings that the attributes alone would not give.
fn variables(outcome: &Outcome) -> Vec<(&'static str, String)> {
    let options = &outcome.settings.options;
    let written = &outcome.settings.written;
    let found = outcome.counterexample.as_ref().map(|found| &found.found);
    let cases = match found {
        Some(Found::Pin(_)) => None,
        Some(&Found::Case(number)) if outcome.rate.is_none() => {
            (number > written.cases() || options.time.is_some()).then_some(number)
        }
        _ => Some(options.cases()).filter(|cases| *cases != written.cases()),
    };
    let switch =
        |is_on: bool, is_written: bool| (is_on != is_written).then(|| u8::from(is_on).to_string());
    let calls = std::env::var("METAMORPHIC_CALLS")
        .ok()
        .filter(|mode| mode == "replay" || mode == "fill");
    // A slower build must not turn another failure into a hang.
    let mut endings =
        (outcome.counterexample.iter().chain(&outcome.others)).map(|found| &found.case.ending);
    let has_no_hang = endings.all(|ending| ending.is_failure() && *ending != Ending::TimedOut);
    let variables = [
        (
            "METAMORPHIC_SEED",
            (!matches!(found, Some(Found::Pin(_))))
                .then(|| format!("{:016x}", outcome.settings.seed())),
        ),
        ("METAMORPHIC_CASES", cases.map(|cases| cases.to_string())),
        (
            "METAMORPHIC_SAMPLE",
            options
                .sample
                .filter(|_| options.sample != written.sample)
                .map(|count| count.to_string()),
        ),
        (
            "METAMORPHIC_CONCURRENCY",
            // Cheap cases that overlap are all fresh, where a plain run has mutants among them.
            Some(outcome.settings.concurrency)
                .filter(|threads| *threads > 1 && !written.is_costly())
                .map(|threads| threads.to_string()),
        ),
        (
            "METAMORPHIC_TIMEOUT",
            (options
                .timeout
                .filter(|_| options.timeout != written.timeout && !has_no_hang))
            .map(|timeout| format!("{}ms", timeout.as_millis().max(1))),
        ),
        ("METAMORPHIC_STRICT", switch(options.strict, written.strict)),
        ("METAMORPHIC_FORK", switch(options.fork, written.fork)),
        ("METAMORPHIC_PINS", switch(outcome.settings.pins, true)),
        ("METAMORPHIC_PIN", outcome.settings.given_pin.clone()),
        ("METAMORPHIC_CALLS", calls),
    ];
    variables
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .collect()
}

/// A command that sets the variables for itself alone: for a POSIX shell, or for PowerShell.
fn with_variables(variables: &[(&str, String)], command: &str, is_powershell: bool) -> String {
    let assignment = |(name, value): &(&str, String)| match is_powershell {
        true => format!("$env:{name}='{}'; ", value.replace('\'', "''")),
        false if value.chars().all(|letter| letter.is_ascii_alphanumeric()) => {
            format!("{name}={value} ")
        }
        false => format!("{name}='{}' ", value.replace('\'', "'\\''")),
    };
    let assignments = String::from_iter(variables.iter().map(assignment));
    if !is_powershell || variables.is_empty() {
        return assignments + command;
    }
    // PowerShell has no variables for one command. `finally` also runs after Ctrl-C.
    let names = Vec::from_iter(variables.iter().map(|(name, _)| format!("Env:{name}")));
    format!(
        "try {{ {assignments}{command} }} finally {{ Remove-Item {} }}",
        names.join(", ")
    )
}

pub(super) fn replay(outcome: &Outcome) -> String {
    let relation = &outcome.relation;
    let ignored = if outcome.settings.options.is_ignored() {
        "--ignored"
    } else {
        ""
    };
    let words = [
        "cargo test -p",
        relation.package(),
        relation.cargo_flags(),
        "-- --exact",
        relation.test_name(),
        ignored,
    ];
    let words = Vec::from_iter(words.into_iter().filter(|word| !word.is_empty()));
    with_variables(&variables(outcome), &words.join(" "), cfg!(windows))
}

#[cfg(test)]
mod tests {
    #[test]
    fn variables_last_for_one_command() {
        let variables = [("SEED", "1f".into()), ("PIN", "it's".into())];
        assert_eq!(
            super::with_variables(&variables, "cargo test", false),
            r"SEED=1f PIN='it'\''s' cargo test"
        );
        assert_eq!(
            super::with_variables(&variables, "cargo test", true),
            "try { $env:SEED='1f'; $env:PIN='it''s'; cargo test } finally { Remove-Item Env:SEED, Env:PIN }"
        );
    }
}
