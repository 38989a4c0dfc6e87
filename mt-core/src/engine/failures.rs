//! Keeps one shrunk failure for each cause, so that a search can go on behind the first.

use super::executor::Executor;
use super::shrinker::shrink;
use crate::model::{
    Cause, Counterexample, Detail, Ending, Outcome, Plan, Problem, ProblemKind, Settings, Trial,
};

/// A search ends when it has shrunk so many failures, or has kept so many.
const MOST_SHRUNK: usize = 64;
const MOST_KEPT: usize = 16;

#[derive(Default)]
pub(super) struct Failures {
    kept: Vec<(Cause, Counterexample)>,
    /// The causes of all failures so far, before and after shrinking.
    pub seen: Vec<Cause>,
    wants_one: bool,
}

impl Failures {
    pub(super) fn new(wants_one: bool) -> Self {
        Self {
            wants_one,
            ..Self::default()
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        let most = if self.wants_one { 1 } else { MOST_KEPT };
        self.kept.len() >= most || self.seen.len() >= 2 * MOST_SHRUNK
    }

    pub(super) fn explains(&self, cause: &Cause) -> bool {
        self.seen.iter().any(|known| known.explains(cause))
    }

    /// Keeps a failure as it is, unless its cause is known.
    pub(super) fn keep(&mut self, cause: Cause, found: Counterexample) -> bool {
        let is_new = !self.kept.iter().any(|(known, _)| known.explains(&cause));
        self.seen.push(cause.clone());
        if is_new {
            self.kept.push((cause, found));
        }
        is_new
    }

    /// Shrinks the failure of the case with this number, and gives it if its cause is a new one.
    pub(super) fn add(
        &mut self,
        executor: &mut Executor,
        settings: &Settings,
        (plan, trial): (Plan, Trial),
        number: u64,
    ) -> Option<&mut Counterexample> {
        let first = Cause::of(&trial);
        if self.explains(&first) {
            return None;
        }
        // Only a pin can run the shrunk case again, to learn what is left of its cause.
        let settings = Settings {
            pins: settings.pins || settings.searches_on,
            ..settings.clone()
        };
        let found = shrink(executor, &settings, &plan, trial, number);
        let shrunk = (found.pin.clone())
            .filter(|_| settings.searches_on && found.case.ending != Ending::TimedOut)
            .map(|pin| executor.run(&Plan::Pinned(Box::new(pin)), Detail::Ending))
            .filter(|trial| trial.ending.is_failure())
            .map_or(first.clone(), |trial| Cause::of(&trial));
        self.seen.push(first);
        self.keep(shrunk, found)
            .then(|| self.kept.last_mut().map(|(_, found)| found))?
    }

    /// Puts them in the outcome, and gives its problem.
    pub(super) fn report(&self, outcome: &mut Outcome) -> Problem {
        let mut kept = self.kept.iter().map(|(_, found)| found.clone());
        outcome.counterexample = kept.next();
        outcome.others = kept.collect();
        ProblemKind::Violated.because("")
    }
}
