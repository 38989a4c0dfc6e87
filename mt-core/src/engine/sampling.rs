//! Fresh cases: which one comes next, what each counts for, and when the run has seen enough.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use mt_options::{CallMode, Options};

use super::breeding::{Breeder, Turn};
use super::cases::{self, Hunt};
use super::checks;
use super::executor::Executor;
use super::explain::Descent;
use super::keeping;
use super::pool::{Done, Pool, Task};
use super::progress::Progress;
use super::rate::{self, Tally};
use super::routine::Routine;
use crate::model::{
    Detail, Ending, Extent, NOISE_PROBE, Outcome, Plan, Problem, ProblemKind, Trial,
};

/// The cases that are run a second time to measure noise, when `repeat` does not.
const NOISE_PROBES: u64 = 20;

/// With `concurrency`, so many times as many cases may be under way or waiting. A slow case then
/// holds up no thread but its own.
const LOOK_AHEAD: u64 = 3;

/// A cheap test with no count of its own goes on for this long, to at most so many cases.
const SPARE_TIME: Duration = Duration::from_millis(50);
const MOST_SPARE_CASES: u64 = 20_000;

/// After so many cases, some are made from earlier ones.
const BREEDS_FROM: u64 = 256;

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
    routine: Routine,
    pool: Option<Pool>,
    breeder: Option<Breeder>,
    /// The calls to the busiest function before the first case, and in it.
    calls_of_pins: u64,
    calls_a_case: u64,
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
        routine: Routine::new(&outcome.settings),
        pool: None,
        breeder: None,
        calls_of_pins: executor.meter.most_calls(),
        calls_a_case: 0,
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

    fn passes(&mut self, number: u64) -> bool {
        if number == 1 {
            self.stop = self.after_the_first_case().err().map(Stop::GaveUp);
        }
        if number == BREEDS_FROM && self.may_breed() {
            let reading = Instant::now();
            self.breeder = Some(Breeder::new(
                &self.outcome.relation,
                self.outcome.settings.seed(),
            ));
            // The time is for cases.
            self.started += reading.elapsed();
        }
        let index = if self.options.sample.is_some() {
            self.index_of(number)
        } else {
            number
        };
        let mut is_checked = false;
        if let Some(done) = self
            .pool
            .is_some()
            .then(|| self.take_from_pool(number))
            .flatten()
        {
            self.executor.merge(done.evidence);
            for (attempt, trial) in done.trials {
                if self.stop.is_none() {
                    is_checked |= self.count(index, attempt, &trial, self.is_costly);
                }
            }
        } else {
            let mut detail = self.detail();
            let is_shown = matches!(detail, Detail::Values);
            match self.breeder.as_ref().map(|breeder| breeder.turn(index)) {
                Some(Turn::Mutant(plan)) => return self.mutant_passes(&plan),
                Some(Turn::Parent) if !is_shown => detail = Detail::Record,
                _ => {}
            }
            let mut attempt = 0;
            let mut round = 0;
            while self.stop.is_none() {
                let trial = self
                    .routine
                    .run(self.executor, index, &mut attempt, round, detail);
                is_checked |= self.count(index, attempt, &trial, is_shown);
                if let (true, Some(breeder)) = (is_checked, &mut self.breeder) {
                    breeder.adopt(index, &trial);
                }
                if !self.routine.goes_on(round, &trial.ending) {
                    break;
                }
                round += 1;
            }
        }
        self.checked += is_checked as u64;
        self.stop.is_none()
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
        if let Some(sample) = self.sample(extent) {
            return self.index >= sample;
        }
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
            && self.pool.is_none()
            && !has_shares
    }

    /// The attributes decide for a test, so that its replay line, which gives a count, breeds too.
    fn may_breed(&mut self) -> bool {
        let settings = &self.outcome.settings;
        let is_timed = if settings.is_test {
            settings.written.cases.is_none()
        } else {
            self.options.time.is_some()
        };
        self.executor.evidence();
        is_timed
            && !self.is_costly
            && self.pool.is_none()
            && self.options.repeat() == 1
            && self.executor.extent().fixtures < BREEDS_FROM
            && !self.executor.has_required_labels()
    }

    /// A mutant that is discarded or refused says nothing of the generators, and is not counted.
    fn mutant_passes(&mut self, plan: &Plan) -> bool {
        let trial = self.executor.run(plan, Detail::Ending);
        if trial.ending == Ending::Held {
            self.outcome.counts.held += 1;
            self.checked += 1;
        } else if trial.ending.is_failure() && !trial.ending.blames_the_generator() {
            self.outcome.counts.violated += 1;
            self.stop = Some(self.failed(plan, trial));
        }
        self.stop.is_none()
    }

    fn failed(&mut self, plan: &Plan, trial: Trial) -> Stop {
        self.pool = None;
        self.outcome.evidence = self.executor.evidence().clone();
        let settings = &self.outcome.settings;
        let descent = Descent::new(self.executor, settings, plan, trial, self.checked + 1);
        Stop::Failed(Box::new(descent))
    }

    fn has_spare_time(&self) -> bool {
        self.checked < MOST_SPARE_CASES && self.started.elapsed() < SPARE_TIME
    }

    #[inline(always)]
    fn detail(&self) -> Detail {
        let is_wanted =
            || keeping::wants_sample(self.outcome, self.checked, self.executor.extent().sampled);
        if self.is_costly || (self.outcome.settings.record.is_some() && is_wanted()) {
            Detail::Values
        } else {
            Detail::Ending
        }
    }

    /// How many fixtures `sample` runs, if it leaves any out.
    #[inline(always)]
    fn sample(&self, extent: Extent) -> Option<u64> {
        self.options
            .sample
            .filter(|sample| *sample < extent.fixtures)
    }

    /// A sample is spread evenly over the fixtures.
    fn index_of(&self, number: u64) -> u64 {
        let extent = self.executor.extent();
        self.sample(extent)
            .map_or(number, |sample| number * extent.fixtures / sample)
    }

    /// The first case runs alone. It sets up what is shared, and shows how large the run is.
    fn after_the_first_case(&mut self) -> Result<(), Problem> {
        self.calls_a_case = self.executor.meter.most_calls() - self.calls_of_pins;
        if self.is_costly
            && let Some(cases) = self.planned()
        {
            self.progress.announce(
                self.outcome,
                self.executor.extent(),
                cases,
                self.calls_a_case,
            );
        }
        let settings = &self.outcome.settings;
        // A replay gains nothing, and gives its answers in turn.
        if settings.concurrency == 1 || self.options.fork || CallMode::current() == CallMode::Replay
        {
            return Ok(());
        }
        match self.executor.meter.systems().confined {
            Some(input) if self.options.concurrency.is_some() => {
                return Err(ProblemKind::Unusable.because(format!(
                    "`concurrency` lends `{input}` to several threads, but its type is not `Send + Sync`; use `Arc` and `Mutex` in it in place of `Rc` and `RefCell`, or remove `concurrency`"
                )));
            }
            Some(_) => return Ok(()),
            None => {}
        }
        let pool = Pool::new(self.executor, settings, self.routine);
        let no_threads = |error| {
            ProblemKind::Unusable.because(format!(
                "cannot start a thread: {error}; lower `concurrency`"
            ))
        };
        self.pool = Some(pool.map_err(no_threads)?);
        Ok(())
    }

    /// Starts only the cases that the run is sure to need unless it fails, so that it has the same
    /// ones at any concurrency.
    fn take_from_pool(&mut self, number: u64) -> Option<Done> {
        let extent = self.executor.extent();
        let threads = self.outcome.settings.concurrency;
        let needed = match (self.sample(extent), self.options.time) {
            (Some(sample), _) => sample - number,
            (None, Some(_)) if extent.sampled => threads,
            (None, _) if extent.sampled => self
                .goal
                .saturating_sub(self.checked)
                .max(extent.fixtures.saturating_sub(number)),
            (None, _) => extent.fixtures.saturating_sub(number),
        };
        // Near the end of the budget, a later case must not take the calls of an earlier one.
        let calls_left = self
            .options
            .max_calls
            .map(|most| most.saturating_sub(self.executor.meter.most_calls()));
        let affordable = calls_left.map_or(u64::MAX, |left| left / self.calls_a_case.max(1));
        let detail = if self.is_costly {
            Detail::Values
        } else {
            Detail::Ending
        };
        let mut pool = self.pool.take()?;
        while pool.pending() < needed.min(LOOK_AHEAD * threads).min(affordable).max(1) {
            pool.send(Task {
                index: self.index_of(number + pool.pending()),
                is_probe: false,
                detail,
            });
        }
        Some(self.pool.insert(pool).take())
    }

    /// Whether the trial checked its case.
    #[inline(always)]
    fn count(&mut self, index: u64, attempt: u64, trial: &Trial, is_shown: bool) -> bool {
        if is_shown {
            keeping::count_fixture(self.outcome, trial);
        }
        if let Ending::Held = trial.ending {
            self.outcome.counts.held += 1;
        } else {
            self.stop = self.count_exception(index, attempt, trial).err();
        }
        if self.stop.is_some() || matches!(trial.ending, Ending::Discarded { .. }) {
            return false;
        }
        if is_shown {
            if let Some(tally) = &mut self.tally {
                tally.add(index, trial);
            }
            keeping::keep(self.outcome, trial, self.checked + 1);
        }
        !matches!(trial.ending, Ending::Errored { .. })
    }

    fn count_exception(&mut self, index: u64, attempt: u64, trial: &Trial) -> Result<(), Stop> {
        let plan = &self.routine.plan(index, attempt, 0);
        let extent = self.executor.extent();
        if let Ending::Discarded { reason } = &trial.ending
            && extent.fixtures > 1
            && index < extent.fixtures
        {
            self.outcome.counts.unchecked_fixtures += u64::from(attempt > 0);
            let shown = || {
                if self.is_costly {
                    trial.clone()
                } else {
                    self.executor.run(plan, Detail::Values)
                }
            };
            keeping::count_declined(self.outcome, reason, shown);
        }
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
                    return Err(self.failed(plan, trial.clone()));
                }
                Ok(())
            }
        };
        counted.map_err(Stop::GaveUp)
    }

    fn planned(&self) -> Option<u64> {
        let Extent { fixtures, sampled } = self.executor.extent();
        if let Some(sample) = self.sample(self.executor.extent()) {
            return Some(sample);
        }
        let may_have_more =
            sampled || fixtures == 0 || (self.stop.is_some() && fixtures == 1 && self.index > 1);
        self.options.time.is_none().then_some(if may_have_more {
            self.goal.max(fixtures)
        } else {
            fixtures
        })
    }

    fn finish(mut self) -> Result<(), Problem> {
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
        if problem.is_none() && tally.wants_probes(self.options.repeat()) {
            let cases = tally.first_cases(NOISE_PROBES);
            if let Some(pool) = &mut self.pool {
                while pool.pending() > 0 {
                    pool.take();
                }
                cases.iter().for_each(|&index| {
                    pool.send(Task {
                        index,
                        is_probe: true,
                        detail: Detail::Values,
                    })
                });
            }
            for index in cases {
                let trial = match &mut self.pool {
                    Some(pool) => pool.take().trials.swap_remove(0).1,
                    None => self
                        .executor
                        .run(&self.routine.plan(index, 0, NOISE_PROBE), Detail::Values),
                };
                tally.add_probe(&trial);
            }
        }
        let rate = self
            .outcome
            .rate
            .insert(tally.rate(self.outcome.evidence.extent));
        problem.map_or_else(|| rate::decide(rate), Err)?;
        rate::judge_groups(self.outcome)?;
        self.outcome.counterexample = None;
        Ok(())
    }
}
