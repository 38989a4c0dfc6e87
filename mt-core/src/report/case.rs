//! The part of a report that shows one case: its values, its claim and how it ended.

use super::backtrace::users_frames;
use super::page::{Page, VALUE_WIDTH};
use crate::model::{Blame, Counterexample, Ending, Line, Outcome, Shown};

const NAME_WIDTH: usize = 44;
const MAX_VALUES: usize = 40;
const MAX_PRINTED: usize = 40;
const MAX_FRAMES: usize = 40;

/// The name without what only borrows or copies its value.
fn bare(name: &str) -> &str {
    let inner = name.trim_start_matches(['&', '*']);
    let inner = inner.strip_prefix("mut ").unwrap_or(inner);
    let inner = inner.strip_suffix(".clone()").unwrap_or(inner);
    let inner = inner
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .unwrap_or(inner);
    if inner == name { name } else { bare(inner) }
}

/// The lines of the trace, and each side that they do not show already.
fn rows(case: &Shown) -> Vec<&Line> {
    let mut rows = Vec::from_iter(&case.trace.lines);
    for side in &case.sides {
        let name = bare(&side.name);
        let listed = rows.iter().rfind(|row| bare(&row.name) == name);
        if name != bare(&side.value) && listed.is_none_or(|row| row.value != side.value) {
            rows.push(side);
        }
    }
    rows
}

impl Page {
    /// `omitted` more lines were never kept.
    fn values(&mut self, rows: &[&Line], omitted: usize) {
        let width = rows
            .iter()
            .filter(|row| !row.value.is_empty())
            .map(|row| row.name.chars().count())
            .filter(|width| *width <= NAME_WIDTH)
            .max()
            .unwrap_or(0);
        let lines = Vec::from_iter(rows.iter().map(|row| {
            let name = self.cut(&row.name, VALUE_WIDTH);
            match &row.value[..] {
                "" => name,
                value => format!("{name:width$}  = {}", self.cut(value, VALUE_WIDTH)),
            }
        }));
        self.ends(&lines, MAX_VALUES, omitted, "values");
    }

    fn section<'a>(&mut self, title: &str, lines: impl Iterator<Item = &'a str>, most: usize) {
        let lines = lines.map(|line| format!("  {}", self.cut(line, 2 * VALUE_WIDTH)));
        let lines = Vec::from_iter(lines);
        if !lines.is_empty() {
            self.gap();
            self.say(title);
            self.ends(&lines, most, 0, "lines");
        }
    }

    fn case(&mut self, case: &Shown, outcome: &Outcome) {
        self.gap();
        self.values(&rows(case), case.trace.omitted);
        self.gap();
        if let (Some(claim), Ending::Violated { .. }) = (&case.claim, &case.ending) {
            self.say(&format!("failed at {}: {}", claim.place, claim.text));
        }
        if let [left, right] = &case.sides[..] {
            self.difference(left, right);
        }
        if let Some(explanation) = explain(&case.ending, outcome) {
            // Fenced code is there to be pasted, so it is never cut.
            let fence = explanation.find("\n```").unwrap_or(explanation.len());
            let (prose, code) = explanation.split_at(fence);
            self.say(prose);
            code.lines().skip(1).for_each(|line| self.line(line));
        }
        if let Some(backtrace) = case.backtrace.as_ref().filter(|_| outcome.settings.is_test) {
            let frames = users_frames(backtrace);
            self.section("backtrace:", frames.iter().map(String::as_str), MAX_FRAMES);
        }
        self.section("this case printed:", case.printed.lines(), MAX_PRINTED);
        self.gap();
    }

    pub(super) fn counterexample(&mut self, found: &Counterexample, outcome: &Outcome) {
        let Some(rerun) = &found.rerun else {
            return self.case(&found.case, outcome);
        };
        self.gap();
        self.say(&format!(
            "the same case ended in two ways; first it {}:",
            verb(&found.case.ending)
        ));
        self.case(&found.case, outcome);
        self.say(&format!("run again, it {}:", verb(&rerun.ending)));
        self.case(rerun, outcome);
        self.say(
            "look for hidden state, a clock or a hash order; for a system that varies by design, set `pass_rate`",
        );
    }
}

fn verb(ending: &Ending) -> &'static str {
    match ending {
        Ending::Held => "held",
        Ending::Discarded { .. } => "was discarded",
        Ending::Violated { .. } => "was violated",
        _ => "failed",
    }
}

pub(super) fn explain(ending: &Ending, outcome: &Outcome) -> Option<String> {
    Some(match ending {
        Ending::Violated { explanation } if !explanation.is_empty() => explanation.clone(),
        Ending::Panicked {
            blame,
            message,
            place,
        } => {
            let who = match blame {
                Blame::Function => "",
                Blame::Generator => "a generator, not the function under test, ",
                Blame::Comparator => "the comparator, not the function under test, ",
            };
            format!("{who}panicked at {place}: {message}")
        }
        Ending::TimedOut => {
            format!(
                "timed out: the case did not end within {:?}",
                outcome.settings.options.timeout.unwrap_or_default()
            )
        }
        Ending::Crashed { cause } => format!("the process crashed: {cause}"),
        Ending::Errored { message } | Ending::Unusable { message } => message.clone(),
        _ => return None,
    })
}
