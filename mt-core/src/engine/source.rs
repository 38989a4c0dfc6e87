//! Where a run's cases come from: the seed, here or on threads, and mutants of earlier cases.

use std::sync::Arc;

use mt_options::CallMode;

use super::executor::Executor;
use super::mutation::{Kind, Mutator};
use super::pool::{Pool, Task};
use super::routine::Routine;
use super::stopping::StoppingRule;
use super::tally::{Fresh, Stop, Tally};
use crate::model::{Detail, Ending, NOISE_PROBE, Plan, Problem, ProblemKind, Settings, Trial};

/// With `concurrency`, so many times as many cases may be under way or waiting. A slow case then
/// holds up no thread but its own.
const LOOK_AHEAD: u64 = 3;

/// After so many cases, some are made from earlier ones.
const MUTATES_FROM: u64 = 256;

pub(super) struct Source {
    routine: Routine,
    pool: Option<Pool>,
    mutator: Option<Mutator>,
    /// The calls to the busiest function before the first case, and in it.
    calls_of_pins: u64,
    calls_a_case: u64,
    /// The first cheap case whose inputs a `?` refused.
    pub first_refused: Option<(Plan, Trial)>,
}

impl Source {
    pub(super) fn new(settings: &Settings, executor: &Executor) -> Self {
        Self {
            routine: Routine::new(settings),
            pool: None,
            mutator: None,
            calls_of_pins: executor.meter.most_calls(),
            calls_a_case: 0,
            first_refused: None,
        }
    }

    /// After the first case, notes and gives how many calls a case makes.
    pub(super) fn measure_calls(&mut self, executor: &Executor) -> u64 {
        self.calls_a_case = executor.meter.most_calls() - self.calls_of_pins;
        self.calls_a_case
    }

    /// Whether later cases run on threads.
    pub(super) fn start_threads(
        &mut self,
        settings: &Settings,
        executor: &mut Executor,
    ) -> Result<bool, Problem> {
        // A replay gains nothing, and gives its answers in turn.
        if settings.concurrency == 1
            || settings.options.fork
            || CallMode::current() == CallMode::Replay
        {
            return Ok(false);
        }
        match executor.meter.systems().confined {
            Some(input) if settings.options.concurrency.is_some() => {
                return Err(ProblemKind::Unusable.because(format!(
                    "`concurrency` shares `{input}` between threads, but its type is not `Send + Sync`; use `Arc` and `Mutex` in it in place of `Rc` and `RefCell`, or remove `concurrency`"
                )));
            }
            Some(_) => return Ok(false),
            None => {}
        }
        let no_threads = |error| {
            ProblemKind::Unusable.because(format!(
                "cannot start a thread: {error}; lower `concurrency`"
            ))
        };
        executor.rest();
        self.pool = Some(Pool::new(executor, settings, self.routine).map_err(no_threads)?);
        Ok(true)
    }

    /// Runs and counts the case with this number, with all its repeats.
    pub(super) fn run(
        &mut self,
        number: u64,
        executor: &mut Executor,
        rule: &mut StoppingRule,
        tally: &mut Tally,
    ) -> Result<(), Stop> {
        if let Some(pool) = &mut self.pool {
            keep_busy(pool, number, self.calls_a_case, executor, rule, tally);
            let done = pool.take();
            executor.merge(done.evidence);
            let (seed, index, is_shown) = (
                self.routine.seed,
                rule.index_of(number, executor),
                tally.is_costly,
            );
            let mut is_checked = false;
            for &(attempt, ref trial) in &done.trials {
                is_checked |= tally.count(
                    &Fresh {
                        trial,
                        seed,
                        index,
                        attempt,
                        is_shown,
                    },
                    executor,
                )?;
            }
            tally.checked += u64::from(is_checked);
            return Ok(());
        }
        let is_due = number == MUTATES_FROM || (number == 1 && executor.extent().examples > 0);
        if is_due && self.mutator.is_none() && may_mutate(&tally.outcome.settings, executor) {
            self.mutator = Some(rule.off_the_clock(|| Mutator::new(tally.outcome, executor)));
        }
        self.run_here(rule.index_of(number, executor), executor, tally)
    }

    fn run_here(
        &mut self,
        index: u64,
        executor: &mut Executor,
        tally: &mut Tally,
    ) -> Result<(), Stop> {
        let is_shown = tally.wants_values(executor);
        let detail = match self.mutator.as_ref().map(|mutator| mutator.kind_of(index)) {
            Some(Kind::Mutant(plan)) => {
                let plan = Arc::from(plan);
                let trial = match &mut self.mutator {
                    Some(mutator) => mutator.run(&plan, executor),
                    None => unreachable!("only a mutator makes mutants"),
                };
                return tally.count_mutant(Arc::unwrap_or_clone(plan), trial);
            }
            _ if is_shown => Detail::Values,
            Some(Kind::Parent) => Detail::Record,
            _ => Detail::Ending,
        };
        let seed = self.routine.seed;
        let (mut attempt, mut round, mut is_checked) = (0, 0, false);
        loop {
            let trial = &self
                .routine
                .run(executor, index, &mut attempt, round, detail);
            if let (Ending::Errored { .. }, None, false) =
                (&trial.ending, &self.first_refused, tally.is_costly)
            {
                self.first_refused = Some((self.routine.plan(index, attempt, 0), trial.clone()));
            }
            is_checked |= tally.count(
                &Fresh {
                    trial,
                    seed,
                    index,
                    attempt,
                    is_shown,
                },
                executor,
            )?;
            if let (true, Some(mutator)) = (is_checked, &mut self.mutator) {
                mutator.adopt(index, trial);
            }
            if !self.routine.goes_on(round, &trial.ending) {
                tally.checked += is_checked as u64;
                return Ok(());
            }
            round += 1;
        }
    }

    /// Runs these cases once more, to measure the system's noise.
    pub(super) fn probe(&mut self, cases: &[u64], executor: &mut Executor) -> Vec<Trial> {
        let detail = Detail::Values;
        let Some(pool) = &mut self.pool else {
            let run = |&index| executor.run(&self.routine.plan(index, 0, NOISE_PROBE), detail);
            return cases.iter().map(run).collect();
        };
        while pool.pending() > 0 {
            pool.take();
        }
        for &index in cases {
            pool.send(Task {
                index,
                is_probe: true,
                detail,
            });
        }
        cases
            .iter()
            .map(|_| pool.take().trials.swap_remove(0).1)
            .collect()
    }
}

/// Starts only the cases that the run is sure to need unless it fails, so that it has the same ones
/// at any concurrency.
fn keep_busy(
    pool: &mut Pool,
    number: u64,
    calls_a_case: u64,
    executor: &Executor,
    rule: &StoppingRule,
    tally: &Tally,
) {
    let settings = &tally.outcome.settings;
    let threads = settings.concurrency;
    let needed = rule
        .still_needed(number, tally.checked, executor.extent())
        .unwrap_or(threads);
    // Near the end of the budget, a later case must not take the calls of an earlier one.
    let calls_left = settings
        .options
        .max_calls
        .map(|most| most.saturating_sub(executor.meter.most_calls()));
    let affordable = calls_left.map_or(u64::MAX, |left| left / calls_a_case.max(1));
    let detail = if tally.is_costly {
        Detail::Values
    } else {
        Detail::Ending
    };
    while pool.pending() < needed.min(LOOK_AHEAD * threads).min(affordable).max(1) {
        pool.send(Task {
            index: rule.index_of(number + pool.pending(), executor),
            is_probe: false,
            detail,
        });
    }
}

/// The attributes decide for a test, so that its replay line, which gives a count, has the mutants.
fn may_mutate(settings: &Settings, executor: &mut Executor) -> bool {
    let options = &settings.options;
    let is_timed = if settings.is_test {
        settings.written.cases.is_none()
    } else {
        options.time.is_some()
    };
    // Gathers the labels that cases have met so far.
    executor.evidence();
    (is_timed || executor.extent().examples > 0)
        && !options.is_costly()
        && options.repeat() == 1
        && executor.extent().fixtures < MUTATES_FROM
        && !executor.has_required_labels()
}
