//! The report that a person reads.

use std::fmt;

use super::replay::replay;
use crate::model::{
    Blame, Counterexample, Ending, Found, Label, Line, Outcome, ProblemKind, Rate, Shown,
};
use crate::text::{cut, first_difference, printable};

const VALUE_WIDTH: usize = 160;
/// A value longer than this is hard to compare by eye.
const LONG: usize = 60;
const NAME_WIDTH: usize = 44;
const MAX_LINES: usize = 20;
const MAX_VALUES: usize = 40;

const RED: &str = "1;31";
const GREEN: &str = "32";
const YELLOW: &str = "1;33";

struct Page {
    text: String,
    colour: bool,
}

impl Page {
    fn paint(&self, style: &str, text: &str) -> String {
        if self.colour {
            format!("\x1b[{style}m{text}\x1b[0m")
        } else {
            text.into()
        }
    }

    /// Every piece of a user's text passes through here or through `values`.
    fn say(&mut self, text: &str) {
        for line in cut(text, 5 * VALUE_WIDTH).split('\n').take(MAX_LINES / 2) {
            self.text += &format!("  {}\n", printable(line));
        }
    }

    fn gap(&mut self) {
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// `omitted` more lines were never kept.
    fn values(&mut self, lines: &[&Line], omitted: usize) {
        let widths = lines
            .iter()
            .filter(|line| !line.value.is_empty())
            .map(|line| line.name.chars().count());
        let width = widths
            .filter(|width| *width <= NAME_WIDTH)
            .max()
            .unwrap_or(0);
        let hidden = MAX_VALUES / 2..lines.len().saturating_sub(MAX_VALUES / 2);
        for (index, line) in lines.iter().enumerate() {
            let name = printable(&cut(&line.name, VALUE_WIDTH));
            if index == hidden.start && !hidden.is_empty() {
                self.say(&format!("… {} more values", hidden.len() + omitted));
            } else if line.value.is_empty() && !hidden.contains(&index) {
                self.text += &format!("  {name}\n");
            } else if !hidden.contains(&index) {
                self.text += &format!(
                    "  {name:width$}  = {}\n",
                    printable(&cut(&line.value, VALUE_WIDTH))
                );
            }
        }
    }

    fn case(&mut self, case: &Shown, outcome: &Outcome) {
        let unlisted = case.sides.iter().filter(|side| {
            side.name != side.value
                && case
                    .trace
                    .lines
                    .iter()
                    .rfind(|line| line.name == side.name)
                    .is_none_or(|line| line.value != side.value)
        });
        self.gap();
        self.values(
            &Vec::from_iter(case.trace.lines.iter().chain(unlisted)),
            case.trace.omitted,
        );
        self.gap();
        if let [left, right] = &case.sides[..]
            && left.value.len().max(right.value.len()) > LONG
            && let Some((byte, [left, right])) = first_difference(&left.value, &right.value)
        {
            self.say(&format!(
                "the sides first differ at byte {byte} of their text:"
            ));
            let left = self.paint(RED, &format!("- {}", printable(&left)));
            let right = self.paint(GREEN, &format!("+ {}", printable(&right)));
            self.text += &format!("  {left}\n  {right}\n");
        }
        if let Some(explanation) = explain(&case.ending, outcome) {
            self.say(&explanation);
        }
        self.gap();
    }

    fn counterexample(&mut self, found: &Counterexample, outcome: &Outcome) {
        if let Some(rerun) = &found.rerun {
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
        } else {
            self.case(&found.case, outcome);
        }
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
    let mut page = Page {
        text: String::new(),
        colour,
    };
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
            page.say(&format!("    {}", cut(fixture, VALUE_WIDTH)));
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
        page.say(&format!("replay: {}", replay(outcome)));
    }
    for line in outcome.pin_note.iter().flat_map(|note| note.lines()) {
        page.text += &format!("  {}\n", printable(line));
    }
    page.text.trim_end().to_owned() + "\n"
}
