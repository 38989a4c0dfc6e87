//! Which changes to a relation may make it catch less.

use mt_core::engine::MOST_SPARE_CASES;
use mt_options::{LIST_BREAK, Options};
use proc_macro2::{TokenStream, TokenTree};

use super::Entry;

/// The tokens of some code, without the trailing commas that formatting may add.
fn flatten(code: TokenStream, tokens: &mut Vec<String>) {
    for token in code {
        let TokenTree::Group(group) = token else {
            tokens.push(token.to_string());
            continue;
        };
        tokens.push(format!("{:?}", group.delimiter()));
        flatten(group.stream(), tokens);
        tokens.pop_if(|last| last == ",");
        tokens.push("end of group".into());
    }
}

fn tokens(code: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    match code.parse() {
        Ok(code) => flatten(code, &mut tokens),
        // Part of a list of controls, whose brackets need not match.
        Err(_) => tokens.push(code.split_whitespace().collect()),
    }
    tokens
}

pub(super) fn is_same_code(old: &str, new: &str) -> bool {
    old == new || tokens(old) == tokens(new)
}

/// Whether a limit was raised or removed.
fn is_looser<T: PartialOrd>(old: Option<T>, new: Option<T>) -> bool {
    old.is_some() && (new.is_none() || new > old)
}

/// The names of the options that weaken `new`.
fn weakened(old: &Options, new: &Options) -> Vec<&'static str> {
    let is_kept = |control: &String| new.catches.iter().any(|other| is_same_code(control, other));
    let tolerance = |options: &Options| tokens(options.tolerance.as_deref().unwrap_or_default());
    let verdicts = [
        ("allow", new.allowed.iter().any(|check| !old.allows(*check))),
        ("cases", new.cases() < old.cases()),
        ("catches", !old.catches.iter().all(is_kept)),
        (
            "example",
            !old.examples.iter().all(|example| {
                new.examples
                    .iter()
                    .any(|other| is_same_code(example, other))
            }),
        ),
        (
            "generate",
            tokens(&old.generators.join(",")) != tokens(&new.generators.join(",")),
        ),
        (
            "compare",
            tokens(old.compare.as_deref().unwrap_or_default())
                != tokens(new.compare.as_deref().unwrap_or_default()),
        ),
        ("fork", old.fork && !new.fork),
        ("ignore", new.ignore && !old.ignore),
        ("live", new.live && !old.live),
        ("max_calls", is_looser(old.max_calls, new.max_calls)),
        (
            "pass_rate",
            new.pass_rate.unwrap_or(1.0) < old.pass_rate.unwrap_or(1.0),
        ),
        ("per_group", old.per_group && !new.per_group),
        (
            "protect",
            new.protected
                .iter()
                .any(|phrase| !old.protected.contains(phrase)),
        ),
        ("retry", new.retry > old.retry),
        ("sample", is_looser(new.sample, old.sample)),
        ("repeat", new.repeat() < old.repeat()),
        // A fixed seed never tries a new case.
        ("seed", new.seed.is_some() && new.seed != old.seed),
        ("should_panic", new.should_panic && !old.should_panic),
        ("strict", old.strict && !new.strict),
        // A time replaces the count.
        (
            "time",
            old.time.is_some() != new.time.is_some() || new.time < old.time,
        ),
        ("timeout", is_looser(old.timeout, new.timeout)),
        ("tolerance", tolerance(old) != tolerance(new)),
        ("warn", new.warn && !old.warn),
    ];
    verdicts
        .into_iter()
        .filter(|(_, is_weaker)| *is_weaker)
        .map(|(name, _)| name)
        .collect()
}

fn change(name: &str, old: Option<&String>, new: Option<&String>) -> String {
    let [old, new] = [old, new].map(|text| {
        text.filter(|text| !text.is_empty())
            .map_or("(none)", String::as_str)
    });
    format!("  - {name}: {old}\n  + {name}: {new}\n")
}

/// The changes from `old` to `new` that a reviewer must see, as lines to print.
pub(super) fn differences(old: &Entry, new: &Entry) -> String {
    let mut lines = String::new();
    let texts = [
        ("statement", Some(&old.statement), Some(&new.statement)),
        ("generators", Some(&old.generators), Some(&new.generators)),
        // A label that is added counts too, as it can discard cases.
        ("labels", old.labels.as_ref(), new.labels.as_ref()),
    ];
    for (name, old, new) in texts {
        if old
            .zip(new)
            .is_some_and(|(old, new)| !is_same_code(old, new))
        {
            lines += &change(name, old, new);
        }
    }
    let mut before = old.typed_options();
    let after = new.typed_options();
    // A lock without labels does not record `should_panic` either, so it may have been there.
    before.should_panic |= old.labels.is_none();
    for name in weakened(&before, &after) {
        lines += &change(name, old.options.get(name), new.options.get(name));
    }
    let known = |entry: &Entry| entry.options.get("known").cloned().unwrap_or_default();
    let was_known = known(old);
    for fault in known(new).split_terminator(LIST_BREAK) {
        if !was_known
            .split(LIST_BREAK)
            .any(|other| is_same_code(fault, other))
        {
            lines += &format!("  + known: {fault}\n");
        }
    }
    let is_counted = !new.searches_on && after.cases() < MOST_SPARE_CASES && after.time.is_none();
    if old.searches_on && is_counted {
        let ended = format!("ends after {} cases", after.cases());
        lines += &change(
            "search",
            Some(&"goes on in its spare time".into()),
            Some(&ended),
        );
    }
    for step in
        (old.steps.iter()).filter(|step| !new.steps.iter().any(|kept| is_same_code(step, kept)))
    {
        lines += &format!("  - step: {step}\n");
    }
    lines
}
