//! All the runs that one case takes: its repeats, and a fixture's further tries.

use super::executor::Executor;
use crate::model::{Detail, Ending, Extent, Plan, Settings, Trial};

/// How often a fixture is tried with other random values before it counts as discarded.
const FIXTURE_TRIES: u64 = 200;
const COSTLY_FIXTURE_TRIES: u64 = 8;

#[derive(Clone, Copy)]
pub(super) struct Routine {
    pub seed: u64,
    repeat: u64,
    fixture_tries: u64,
    /// Whether a violation only counts against a rate.
    has_rate: bool,
}

impl Routine {
    pub(super) fn new(settings: &Settings) -> Self {
        let options = &settings.options;
        Self {
            seed: settings.seed(),
            repeat: options.repeat(),
            fixture_tries: if options.is_costly() {
                COSTLY_FIXTURE_TRIES
            } else {
                FIXTURE_TRIES
            },
            has_rate: options.pass_rate.is_some(),
        }
    }

    #[inline(always)]
    pub(super) fn plan(&self, index: u64, attempt: u64, round: u64) -> Plan {
        Plan::Fresh {
            seed: self.seed,
            index,
            attempt,
            round,
        }
    }

    /// Runs one repeat. `attempt` stays at the try that worked, for the next repeat.
    #[inline(always)]
    pub(super) fn run(
        &self,
        executor: &mut Executor,
        index: u64,
        attempt: &mut u64,
        round: u64,
        detail: Detail,
    ) -> Trial {
        loop {
            let trial = executor.run(&self.plan(index, *attempt, round), detail);
            let is_discarded = matches!(trial.ending, Ending::Discarded { .. });
            // A fixture has one turn. If a random value beside it spoils that, it gets other values.
            if !is_discarded
                || *attempt + 1 >= self.fixture_tries
                || !has_other_tries(executor.extent(), index)
            {
                return trial;
            }
            *attempt += 1;
        }
    }

    /// Whether the case has another repeat after this one.
    #[inline(always)]
    pub(super) fn goes_on(&self, round: u64, ending: &Ending) -> bool {
        round + 1 < self.repeat
            && match ending {
                Ending::Held | Ending::Errored { .. } => true,
                Ending::Violated { .. } => self.has_rate,
                _ => false,
            }
    }
}

fn has_other_tries(extent: Extent, index: u64) -> bool {
    extent.fixtures >= 2 && index < extent.fixtures && extent.sampled
}
