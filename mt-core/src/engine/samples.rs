//! What a run keeps of its cases for the report: samples, answers, and how each fixture fared.

use mt_options::Check;

use crate::model::{Counterexample, Ending, Found, Line, Outcome, Part, Shown, Trial};
use crate::secrets::hide;
use crate::text::cut;

const MAX_SAMPLES: usize = 8;
/// More are kept of a costly system's answers, because a person may want to read them.
const MAX_COSTLY_SAMPLES: usize = 40;
const MAX_FIXTURES: usize = 10_000;
const FIXTURE_WIDTH: usize = 300;
const DECLINED_SHOWN: usize = 5;
const MAX_ANSWERS: usize = 200;
const ANSWER_WIDTH: usize = 1_000;

/// Stands for the answers beyond the first [`MAX_ANSWERS`] distinct ones.
const OTHERS: &str = "(others)";

/// Of so many answers or more, this share is nearly all.
const ENOUGH_ANSWERS: u64 = 20;
const NEARLY_ALL: f64 = 0.85;

/// The first few cases, and then ever rarer ones, which are larger.
pub(super) fn wants_sample(outcome: &Outcome, checked: u64, is_sampled: bool) -> bool {
    let kept = outcome.samples.len();
    (kept < MAX_SAMPLES && checked + 1 >= 1 << kept) || (!is_sampled && kept < MAX_COSTLY_SAMPLES)
}

/// `number` is the case's among those that were not discarded.
pub(super) fn keep(outcome: &mut Outcome, trial: &Trial, number: u64) {
    let is_violated = trial.ending.is_failure();
    if is_violated && outcome.counterexample.is_none() {
        outcome.counterexample = Some(Counterexample::unshrunk(trial, Found::Case(number)));
    }
    if outcome.samples.len() < MAX_COSTLY_SAMPLES * (1 + usize::from(is_violated)) {
        outcome.samples.push(Shown::of(trial));
    }
}

pub(super) fn count_fixture(outcome: &mut Outcome, trial: &Trial) {
    let is_checked = trial.ending == Ending::Held || trial.ending.is_failure();
    if let Some(fixture) = trial
        .fixture()
        .filter(|_| is_checked && outcome.fixtures.len() < MAX_FIXTURES)
    {
        let counts = outcome
            .fixtures
            .entry(cut(&hide(fixture), FIXTURE_WIDTH))
            .or_default();
        if counts.violated == 0 && (counts.held == 0 || trial.ending.is_failure()) {
            counts.answers = answers(trial);
        }
        counts.held += u64::from(trial.ending == Ending::Held);
        counts.violated += u64::from(trial.ending.is_failure());
    }
}

/// The results of a case's runs, and why one of them has none.
fn answers(trial: &Trial) -> Vec<Line> {
    let line = |name: &str, value: &str, part| Line {
        name: name.into(),
        value: cut(&hide(value), ANSWER_WIDTH),
        part,
    };
    let runs = trial.lines().iter();
    let runs = runs.filter(|run| matches!(run.part, Part::SourceOutput | Part::FollowUpOutput));
    let mut lines = Vec::from_iter(
        runs.take(4)
            .map(|run| line(&run.name, &run.value, run.part)),
    );
    if let (Ending::Violated { explanation }, 0 | 1) = (&trial.ending, lines.len())
        && !explanation.is_empty()
    {
        lines.push(line("violated", explanation, Part::FollowUpOutput));
    }
    lines
}

pub(super) fn count_answer(outcome: &mut Outcome, trial: &Trial) {
    let mut lines = trial.lines().iter();
    let Some(source) = lines.find(|line| line.part == Part::SourceOutput) else {
        return;
    };
    let answers = &mut outcome.counts.answers;
    let mut answer = cut(&hide(&source.value), FIXTURE_WIDTH);
    if answers.len() >= MAX_ANSWERS && !answers.contains_key(&answer) {
        answer = OTHERS.into();
    }
    *answers.entry(answer).or_default() += 1;
}

/// A system that nearly always gives one answer meets most invariances, and may be useless.
pub(super) fn warn_of_one_answer(outcome: &mut Outcome) {
    let answers = &outcome.counts.answers;
    let all = answers.values().sum::<u64>();
    // An answer that was cut may stand for many.
    let whole = answers
        .iter()
        .filter(|(answer, _)| *answer != OTHERS && answer.len() < FIXTURE_WIDTH);
    let Some((answer, &times)) = whole.max_by_key(|(_, times)| **times) else {
        return;
    };
    let mut signs = outcome.evidence.signs.iter();
    // The check for a constant output speaks of a system that has no other answer at all.
    let has_varied = signs.any(|sign| sign.seen && sign.output.is_some());
    if all >= ENOUGH_ANSWERS && times as f64 >= NEARLY_ALL * all as f64 && has_varied {
        let message = format!(
            "{times} of {all} source runs answered {answer}, and a constant meets every invariance; check some known answers too"
        );
        outcome.warn(Check::ConstantOutput, message);
    }
}

/// Notes a fixture that a transformation declined. `shown` gives its case with values.
pub(super) fn count_declined(outcome: &mut Outcome, reason: &str, shown: impl FnOnce() -> Trial) {
    // A `where` or an `assume!` is quoted as code, and says itself what it leaves out.
    if reason.starts_with('`') {
        return;
    }
    let counts = &mut outcome.counts;
    counts.declined += 1;
    if counts.first_declined.len() < DECLINED_SHOWN
        && let Some(fixture) = shown().fixture()
    {
        counts.first_declined.push((fixture.into(), reason.into()));
    }
}
