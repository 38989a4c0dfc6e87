//! What a run keeps of its cases for the report: samples, and how each fixture fared.

use crate::model::{Counterexample, Ending, Found, Outcome, Shown, Trial};
use crate::text::cut;

const MAX_SAMPLES: usize = 8;
/// More are kept of a costly system's answers, because a person may want to read them.
const MAX_COSTLY_SAMPLES: usize = 40;
const MAX_FIXTURES: usize = 10_000;
const FIXTURE_WIDTH: usize = 300;
const DECLINED_SHOWN: usize = 5;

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
            .entry(cut(fixture, FIXTURE_WIDTH))
            .or_default();
        counts.held += u64::from(trial.ending == Ending::Held);
        counts.violated += u64::from(trial.ending.is_failure());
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
