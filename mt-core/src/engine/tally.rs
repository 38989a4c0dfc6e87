//! Counts how each trial ended, and says when one of them ends the run.

use super::executor::Executor;
use super::rate::RateTally;
use super::{checks, samples};
use crate::case::UNCHANGED;
use crate::model::{Detail, Ending, Outcome, Plan, Problem, ProblemKind, Trial};

/// Unlike other discards, a follow-up that equals its source has been paid for.
const MOST_UNCHANGED: u64 = 40;

/// Why a run ended before it had seen enough.
pub(super) enum Stop {
    Failed(Box<(Plan, Trial)>),
    GaveUp(Problem),
}

/// A trial of a fresh case.
pub(super) struct Fresh<'a> {
    pub trial: &'a Trial,
    pub seed: u64,
    pub index: u64,
    /// Which try of a fixture it was.
    pub attempt: u64,
    /// Whether it ran with its values.
    pub is_shown: bool,
}

pub(super) struct Tally<'a> {
    pub outcome: &'a mut Outcome,
    /// Cases that were not discarded, however often each was repeated.
    pub checked: u64,
    /// Under a `pass_rate`.
    pub rate: Option<RateTally>,
    pub is_costly: bool,
    /// Whether too many discards end the run.
    pub limits_discards: bool,
    unchanged: u64,
}

impl<'a> Tally<'a> {
    pub(super) fn new(outcome: &'a mut Outcome) -> Self {
        let options = &outcome.settings.options;
        Self {
            checked: 0,
            rate: options.pass_rate.map(RateTally::new),
            is_costly: options.is_costly(),
            limits_discards: true,
            unchanged: 0,
            outcome,
        }
    }

    /// Whether the report needs the values of the next case.
    #[inline(always)]
    pub(super) fn wants_values(&self, executor: &Executor) -> bool {
        self.is_costly
            || (self.outcome.settings.record.is_some()
                && samples::wants_sample(self.outcome, self.checked, executor.extent().sampled))
    }

    /// Whether the trial checked its case.
    pub(super) fn count(&mut self, fresh: &Fresh, executor: &mut Executor) -> Result<bool, Stop> {
        let trial = fresh.trial;
        if fresh.is_shown {
            samples::count_fixture(self.outcome, trial);
        }
        if let Ending::Held = trial.ending {
            self.outcome.counts.held += 1;
        } else {
            self.count_exception(fresh, executor)?;
        }
        if let Ending::Discarded { .. } = trial.ending {
            return Ok(false);
        }
        if let Some(notes) = &trial.notes {
            self.outcome.counts.tries.add(notes.tries);
        }
        if self.is_costly {
            samples::count_answer(self.outcome, trial);
        }
        if fresh.is_shown {
            if let Some(rate) = &mut self.rate {
                rate.add(fresh.index, trial);
            }
            samples::keep(self.outcome, trial, self.checked + 1);
        }
        Ok(!matches!(trial.ending, Ending::Errored { .. }))
    }

    fn count_exception(&mut self, fresh: &Fresh, executor: &mut Executor) -> Result<(), Stop> {
        let counts = &mut self.outcome.counts;
        let counted = match &fresh.trial.ending {
            Ending::Discarded { reason } => self.count_discard(fresh, reason, executor),
            Ending::Errored { message } => {
                counts.errored += 1;
                counts.first_error.get_or_insert_with(|| message.clone());
                checks::too_many_errors(counts)
            }
            Ending::OutOfCalls => Err(ProblemKind::Incomplete.because(format!(
                "`max_calls = {}` ran out after {} cases; raise it, or lower `cases` or `repeat`",
                self.outcome.settings.options.max_calls.unwrap_or(0),
                self.checked
            ))),
            Ending::Unusable { message } => Err(ProblemKind::Unusable.because(message)),
            failure => {
                counts.violated += 1;
                if self.rate.is_none() || !matches!(failure, Ending::Violated { .. }) {
                    return Err(Stop::Failed(Box::new((fresh.plan(), fresh.trial.clone()))));
                }
                Ok(())
            }
        };
        counted.map_err(Stop::GaveUp)
    }

    fn count_discard(
        &mut self,
        fresh: &Fresh,
        reason: &str,
        executor: &mut Executor,
    ) -> Result<(), Problem> {
        let fixtures = executor.extent().fixtures;
        if fixtures > 1 && fresh.index < fixtures {
            self.outcome.counts.unchecked_fixtures += u64::from(fresh.attempt > 0);
            let shown = || {
                if self.is_costly {
                    fresh.trial.clone()
                } else {
                    executor.run(&fresh.plan(), Detail::Values)
                }
            };
            samples::count_declined(self.outcome, reason, shown);
        }
        self.outcome.counts.add_discard(reason);
        self.unchanged += u64::from(reason == UNCHANGED);
        if self.unchanged >= MOST_UNCHANGED.max(20 * self.checked) {
            return Err(ProblemKind::Empty.because(format!(
                "the follow-up input equalled the source input in {} cases, and differed in {}\n\
                 fix the transformation, or generate inputs that it changes; `#[mt(allow(unchanged_input))]` accepts this",
                self.unchanged, self.checked
            )));
        }
        if !self.limits_discards {
            return Ok(());
        }
        checks::too_many_discards(&self.outcome.counts, self.checked, executor.extent())
    }

    /// A mutant that is discarded or refused says nothing of the generators, and is not counted.
    pub(super) fn count_mutant(&mut self, plan: Plan, trial: Trial) -> Result<(), Stop> {
        if trial.ending == Ending::Held {
            self.outcome.counts.held += 1;
            self.checked += 1;
        } else if trial.ending.is_failure() && !trial.ending.blames_the_generator() {
            self.outcome.counts.violated += 1;
            return Err(Stop::Failed(Box::new((plan, trial))));
        }
        Ok(())
    }
}

impl Fresh<'_> {
    fn plan(&self) -> Plan {
        Plan::Fresh {
            seed: self.seed,
            index: self.index,
            attempt: self.attempt,
            round: 0,
        }
    }
}
