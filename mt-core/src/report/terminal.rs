//! The report that a person reads.

use std::fmt;

use super::page::{GREEN, Page, RED, Style, VALUE_WIDTH, YELLOW};
use super::replay::replay;
use crate::model::{Blame, Counterexample, Ending, Found, Label, Outcome, ProblemKind, Rate};
use crate::text::printable;

fn headline(outcome: &Outcome) -> &'static str {
    let found = outcome.counterexample.as_ref();
    match (
        outcome.problem.as_ref().map(|problem| problem.kind),
        found.map(|found| &found.case.ending),
    ) {
        (None, _) if outcome.warnings.is_empty() => "relation held",
        (None, _) if outcome.passed() => "relation held with warnings",
        (None, _) => "relation failed on warnings (strict)",
        (Some(ProblemKind::Empty), _) => "relation checked too little",
        (Some(ProblemKind::Incomplete | ProblemKind::Undecided), _) => "relation incomplete",
        (Some(ProblemKind::Unusable), _) => "relation cannot run",
        (
            _,
            Some(Ending::Panicked {
                blame: Blame::Generator,
                ..
            }),
        ) => "generator panicked",
        (
            _,
            Some(Ending::Panicked {
                blame: Blame::Comparator,
                ..
            }),
        ) => "comparator panicked",
        _ if found.is_some_and(|found| found.rerun.is_some()) => {
            "relation violated, with nondeterminism"
        }
        _ => "relation violated",
    }
}

fn whereabouts(outcome: &Outcome) -> String {
    let Outcome {
        relation, counts, ..
    } = outcome;
    let mut text = format!("at {}:{}", relation.file, relation.line);
    match &outcome.counterexample {
        Some(Counterexample {
            found: Found::Pin(name),
            ..
        }) => text += &format!(", {name}"),
        Some(Counterexample {
            found: Found::Case(number),
            shrinking,
            ..
        }) => {
            text += &format!(", case {number}");
            text.extend(
                counts
                    .planned
                    .map(|planned| format!(" of {}", planned.max(*number))),
            );
            if outcome.rate.is_none() {
                text += &format!(
                    ", shrunk in {} step{}",
                    shrinking.steps,
                    if shrinking.steps == 1 { "" } else { "s" }
                );
            }
            text.extend(
                shrinking
                    .stopped_by
                    .map(|limit| format!(" (stopped by {limit}; this is the best so far)")),
            );
        }
        None if counts.held > 0 => {
            text += &format!(", {} held, {} discarded", counts.held, counts.discarded)
        }
        None => {}
    }
    for (name, times) in counts.known() {
        text += &format!("; {times} set aside as the known fault {name}");
    }
    text
}

fn describe_rate(rate: &Rate) -> String {
    let percent = |part: u64, all: u64| {
        format!(
            "{part} of {all} ({:.1}%)",
            100.0 * part as f64 / all.max(1) as f64
        )
    };
    let [low, high, threshold] = [rate.low, rate.high, rate.threshold].map(|share| 100.0 * share);
    let noise = match rate.noise_pairs {
        0 => "not measured, as no unchanged input was asked twice".into(),
        pairs => format!(
            "the system disagreed with itself on the unchanged input in {} pairs of runs",
            percent(rate.disagreements, pairs)
        ),
    };
    format!(
        "pass rate: {} runs held, 95% interval {low:.1}% to {high:.1}%, threshold {threshold:.1}%\nnoise: {noise}",
        percent(rate.held, rate.runs)
    )
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render(self, false))
    }
}

pub(crate) fn render(outcome: &Outcome, colour: bool) -> String {
    styled(
        outcome,
        if colour {
            Style::Coloured
        } else {
            Style::Plain
        },
    )
}

pub(super) fn styled(outcome: &Outcome, style: Style) -> String {
    let mut page = Page::new(style);
    let relation = &outcome.relation;
    let quiet = outcome.problem.is_none() && outcome.warnings.is_empty();
    let prefix = if outcome.passed() && !quiet {
        "warning: "
    } else {
        ""
    };
    let style = if quiet {
        GREEN
    } else if outcome.passed() {
        YELLOW
    } else {
        RED
    };
    page.text = format!(
        "{}: {}\n",
        page.paint(style, &format!("{prefix}{}", headline(outcome))),
        printable(relation.statement)
    );
    page.say(&whereabouts(outcome));
    if let Some(pack) = relation.pack() {
        page.say(&format!("`{}` of the pack `{pack}`", relation.name()));
    }
    if !relation.docs.is_empty() {
        page.say(relation.docs);
    }
    let system = Vec::from_iter(
        outcome
            .settings
            .options
            .system
            .iter()
            .map(|(name, value)| format!("{name} = {value}")),
    );
    if !system.is_empty() {
        page.say(&format!("system: {}", system.join(", ")));
    }
    let fixtures = outcome.evidence.extent.fixtures;
    if let Some(sample) = outcome.fixtures_sampled() {
        page.say(&format!(
            "only a sample ran: {sample} of {fixtures} fixtures"
        ));
    }
    for origin in &outcome.evidence.origins {
        page.say(&format!("answers were {origin}"));
    }
    page.gap();
    if let Some(rate) = &outcome.rate {
        page.say(&describe_rate(rate));
    }
    if let Some(problem) = outcome
        .problem
        .as_ref()
        .filter(|problem| !problem.message.is_empty())
    {
        page.say(&problem.message);
    }
    if let Some(found) = &outcome.counterexample {
        page.counterexample(found, outcome);
    }
    for (number, other) in (2..).zip(&outcome.others) {
        page.say(&format!("failure {number}:"));
        page.counterexample(other, outcome);
    }
    for warning in &outcome.warnings {
        page.say(&warning.message);
        if warning.check.can_be_allowed() {
            page.say(&format!(
                "if that is intended, add `#[mt(allow({}))]`",
                warning.check.name()
            ));
        }
    }
    if outcome.has_declined_most_fixtures() {
        page.say(&format!(
            "{} of {fixtures} fixtures were declined, such as:",
            outcome.counts.declined
        ));
        let mut last_reason = "";
        for (fixture, reason) in &outcome.counts.first_declined {
            if std::mem::replace(&mut last_reason, reason) != reason {
                page.say(&format!("  as {reason}"));
            }
            page.say(&format!("    {}", page.cut(fixture, VALUE_WIDTH)));
        }
    }
    if outcome.counts.unchecked_fixtures > 0 {
        page.say(&format!(
            "{} fixtures were discarded in every try",
            outcome.counts.unchecked_fixtures
        ));
    }
    if outcome.counts.errored > 0 && outcome.is_violated() {
        page.say(&format!(
            "{} runs ended in an error from the system",
            outcome.counts.errored
        ));
    }
    for attempts in &outcome.evidence.attempts {
        if attempts.failed > 0 && outcome.counterexample.is_none() {
            page.say(&attempts.to_string());
        }
    }
    for Label {
        name,
        held: count,
        violated,
        ..
    } in &outcome.evidence.labels
    {
        let percent = |all: u64| 100.0 * *count as f64 / all.max(1) as f64;
        if outcome.rate.is_some() {
            page.say(&format!(
                "{name}: {count} of {} held ({:.1}%)",
                count + violated,
                percent(count + violated)
            ));
        } else if outcome.counterexample.is_none() {
            page.say(&format!(
                "{:5.1}% {name} ({count})",
                percent(outcome.counts.held)
            ));
        }
    }
    for (replacement, catchers) in outcome
        .caught
        .iter()
        .filter(|(_, catchers)| !catchers.is_empty())
    {
        page.say(&format!(
            "`{replacement}` was caught by {}",
            catchers.join(", ")
        ));
    }
    if outcome.settings.is_test && !quiet {
        page.gap();
        if let Some(note) = &outcome.whole_note {
            page.line(note);
        }
        page.say(&format!("replay: {}", replay(outcome)));
    }
    for line in outcome.pin_note.iter().flat_map(|note| note.lines()) {
        page.line(line);
    }
    page.text.trim_end().to_owned() + "\n"
}
