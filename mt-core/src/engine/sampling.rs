//! Fresh cases: which one comes next, what each counts for, and when the run has seen enough.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use mt_options::Options;

use super::cases::{self, Hunt};
use super::checks;
use super::executor::Executor;
use super::explain::Descent;
use super::progress::Progress;
use super::rate::{self, Tally};
use crate::model::{
    Counterexample, Detail, Ending, Extent, Found, Outcome, Plan, Problem, ProblemKind, Shown,
    Trial,
};

const MAX_SAMPLES: usize = 8;
/// More are kept of a costly system's answers, because a person may want to read them.
const MAX_COSTLY_SAMPLES: usize = 40;
/// The cases that are run a second time to measure noise, when `repeat` does not.
const NOISE_PROBES: u64 = 20;
/// How often a fixture is tried with other random values before it counts as discarded.
const FIXTURE_TRIES: u64 = 200;
const COSTLY_FIXTURE_TRIES: u64 = 8;

/// A cheap test with no count of its own goes on for this long, to at most so many cases.
const SPARE_TIME: Duration = Duration::from_millis(50);
const MOST_SPARE_CASES: u64 = 20_000;

/// Why a run ended before it had seen enough.
enum Stop {
    Failed(Box<Descent>),
    GaveUp(Problem),
}

struct Sampling<'a> {
    outcome: &'a mut Outcome,
    executor: &'a mut Executor,
    /// A copy of the outcome's, at hand for every case.
    options: Options,
    seed: u64,
    is_costly: bool,
    tally: Option<Tally>,
    progress: Progress,
    started: Instant,
    /// The number of the next case.
    index: u64,
    /// Cases that were not discarded, however often each was repeated.
    checked: u64,
    /// How many of those the run sets out to have.
    goal: u64,
    /// Whether it has all that it needs, and only uses its spare time.
    is_extended: bool,
    stop: Option<Stop>,
}

pub(super) fn run(outcome: &mut Outcome, executor: &mut Executor) -> Result<(), Problem> {
    let options = outcome.settings.options.clone();
    if options.cases() == 0 && options.time.is_none() {
        return Err(ProblemKind::Empty.because("no case ran, because `cases` is 0"));
    }
    let sampling = RefCell::new(Sampling {
        seed: outcome.settings.seed(),
        is_costly: options.is_costly(),
        tally: options.pass_rate.map(Tally::new),
        progress: Progress::new(outcome),
        started: Instant::now(),
        index: 0,
        checked: 0,
        goal: options.cases(),
        is_extended: false,
        stop: None,
        options,
        outcome,
        executor,
    });
    let ran = cases::run(&sampling);
    let mut sampling = sampling.into_inner();
    if let (Err(reason), None) = (ran, &sampling.stop) {
        let message = format!(
            "proptest's runner stopped the run at case {}: {reason}",
            sampling.index
        );
        sampling.stop = Some(Stop::GaveUp(ProblemKind::Incomplete.because(message)));
    }
    sampling.finish()
}

impl Hunt for Sampling<'_> {
    fn next_case(&mut self) -> Option<u64> {
        if self.index > 0 && self.has_seen_enough() {
            return None;
        }
        if self.index < 512 || self.index & 4_095 == 0 {
            self.progress.show(&self.outcome.counts);
        }
        self.index += 1;
        Some(self.index - 1)
    }

    fn passes(&mut self, index: u64) -> bool {
        let shows =
            self.is_costly || (self.outcome.settings.record.is_some() && self.wants_sample());
        let detail = if shows {
            Detail::Values
        } else {
            Detail::Ending
        };
        let mut plan = Plan::Fresh {
            seed: self.seed,
            index,
            attempt: 0,
        };
        let mut repeats = self.options.repeat();
        let mut is_checked = false;
        while repeats > 0 {
            repeats -= 1;
            let mut trial = self.executor.run(&plan, detail);
            if let Ending::Held = trial.ending {
                self.outcome.counts.held += 1;
            } else {
                self.insist_on_fixture(index, &mut plan, &mut trial, detail);
                self.stop = self.count(&plan, &trial).err();
                if self.stop.is_some() {
                    return false;
                }
            }
            match trial.ending {
                Ending::Discarded { .. } => break,
                Ending::Errored { .. } => {}
                _ => is_checked = true,
            }
            if shows {
                self.keep(index, &trial);
            }
        }
        self.checked += is_checked as u64;
        true
    }

    fn propose_smaller(&mut self) -> bool {
        match &mut self.stop {
            Some(Stop::Failed(descent)) => descent.propose(self.executor),
            _ => false,
        }
    }

    fn smaller_fails(&mut self) -> bool {
        match &mut self.stop {
            Some(Stop::Failed(descent)) => descent.proposal_fails(self.executor),
            _ => false,
        }
    }
}

impl Sampling<'_> {
    fn has_seen_enough(&mut self) -> bool {
        let extent = self.executor.extent();
        match self.options.time {
            _ if self.index < extent.fixtures => false,
            _ if !extent.sampled => true,
            Some(time) => self.started.elapsed() >= time,
            None if self.is_extended => !self.has_spare_time(),
            None if self.checked < self.goal => false,
            None => {
                self.goal =
                    checks::cases_needed(self.executor.evidence(), &self.options, self.checked);
                self.is_extended = self.checked >= self.goal && self.may_extend();
                self.checked >= self.goal && !(self.is_extended && self.has_spare_time())
            }
        }
    }

    fn may_extend(&self) -> bool {
        let Options { cases, seed, .. } = self.options;
        // More cases would only move a share that has just been found to be enough.
        let has_shares = self.executor.has_required_labels();
        self.outcome.settings.is_test
            && cases.is_none()
            && seed.is_none()
            && !self.is_costly
            && !has_shares
    }

    fn has_spare_time(&self) -> bool {
        self.checked < MOST_SPARE_CASES && self.started.elapsed() < SPARE_TIME
    }

    /// A fixture has one turn. If a random value beside it spoils that, it gets other values.
    fn insist_on_fixture(
        &mut self,
        index: u64,
        plan: &mut Plan,
        trial: &mut Trial,
        detail: Detail,
    ) {
        let Extent { fixtures, sampled } = self.executor.extent();
        if fixtures < 2 || index >= fixtures || !sampled {
            return;
        }
        for attempt in 1..if self.is_costly {
            COSTLY_FIXTURE_TRIES
        } else {
            FIXTURE_TRIES
        } {
            if !matches!(trial.ending, Ending::Discarded { .. }) {
                return;
            }
            *plan = Plan::Fresh {
                seed: self.seed,
                index,
                attempt,
            };
            *trial = self.executor.run(plan, detail);
        }
        self.outcome.counts.unchecked_fixtures +=
            u64::from(matches!(trial.ending, Ending::Discarded { .. }));
    }

    fn count(&mut self, plan: &Plan, trial: &Trial) -> Result<(), Stop> {
        let counts = &mut self.outcome.counts;
        let counted = match &trial.ending {
            Ending::Held => {
                counts.held += 1;
                Ok(())
            }
            Ending::Discarded { reason } => {
                counts.add_discard(reason);
                if self.is_extended {
                    return Ok(());
                }
                checks::too_many_discards(counts, self.checked, self.executor.extent())
            }
            Ending::Errored { message, .. } => {
                counts.errored += 1;
                counts.first_error.get_or_insert_with(|| message.clone());
                checks::too_many_errors(counts)
            }
            Ending::OutOfCalls => Err(ProblemKind::Incomplete.because(format!(
                "`max_calls = {}` ran out after {} cases; raise it, or lower `cases` or `repeat`",
                self.options.max_calls.unwrap_or(0),
                self.checked
            ))),
            Ending::Unusable { message } => Err(ProblemKind::Unusable.because(message)),
            failure => {
                counts.violated += 1;
                if self.tally.is_none() || !matches!(failure, Ending::Violated { .. }) {
                    self.outcome.evidence = self.executor.evidence().clone();
                    let descent = Descent::new(
                        self.executor,
                        &self.outcome.settings,
                        plan,
                        trial.clone(),
                        self.checked + 1,
                    );
                    return Err(Stop::Failed(Box::new(descent)));
                }
                Ok(())
            }
        };
        counted.map_err(Stop::GaveUp)
    }

    /// The first few cases, and then ever rarer ones, which are larger.
    fn wants_sample(&self) -> bool {
        let kept = self.outcome.samples.len();
        (kept < MAX_SAMPLES && self.checked + 1 >= 1 << kept)
            || (!self.executor.extent().sampled && kept < MAX_COSTLY_SAMPLES)
    }

    fn keep(&mut self, index: u64, trial: &Trial) {
        let outcome = &mut *self.outcome;
        if let Some(tally) = &mut self.tally {
            tally.add(index, trial);
        }
        let is_violated = trial.ending.is_failure();
        if is_violated && outcome.counterexample.is_none() {
            outcome.counterexample = Some(Counterexample::unshrunk(
                trial,
                Found::Case(self.checked + 1),
            ));
        }
        if outcome.samples.len() < MAX_COSTLY_SAMPLES * (1 + usize::from(is_violated)) {
            outcome.samples.push(Shown::of(trial));
        }
    }

    fn planned(&self) -> Option<u64> {
        let Extent { fixtures, sampled } = self.executor.extent();
        let may_have_more =
            sampled || fixtures == 0 || (self.stop.is_some() && fixtures == 1 && self.index > 1);
        self.options.time.is_none().then_some(if may_have_more {
            self.goal.max(fixtures)
        } else {
            fixtures
        })
    }

    fn finish(self) -> Result<(), Problem> {
        self.outcome.counts.planned = self.planned();
        let problem = match self.stop {
            Some(Stop::Failed(descent)) => {
                self.outcome.counterexample = Some(descent.finish(self.executor));
                return Err(ProblemKind::Violated.because(""));
            }
            Some(Stop::GaveUp(problem)) => Some(problem),
            None => None,
        };
        // Before the probes below, which are no cases.
        self.outcome.evidence = self.executor.evidence().clone();
        let Some(mut tally) = self.tally else {
            return problem.map_or(Ok(()), Err);
        };
        if problem.is_none() && self.options.repeat() == 1 {
            for index in tally.first_cases(NOISE_PROBES) {
                tally.add_noise(&self.executor.run(
                    &Plan::Fresh {
                        seed: self.seed,
                        index,
                        attempt: 0,
                    },
                    Detail::Values,
                ));
            }
        }
        let rate = self
            .outcome
            .rate
            .insert(tally.rate(self.outcome.evidence.extent.sampled));
        problem.map_or_else(|| rate::decide(rate), Err)?;
        rate::judge_groups(self.outcome)?;
        self.outcome.counterexample = None;
        Ok(())
    }
}
