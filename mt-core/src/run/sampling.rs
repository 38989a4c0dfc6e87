//! The loop over fresh cases, and the rules for when it has seen enough.

use std::cell::RefCell;
use std::time::Instant;

use proptest::strategy::Just;
use proptest::test_runner::TestCaseError;

use super::executor::Executor;
use super::progress::Progress;
use super::rate::Tally;
use super::{checks, explain};
use crate::case::trial::{Detail, Ending, Plan, Trial};
use crate::generate::test_runner;
use crate::outcome::{Counterexample, Found, Outcome, Problem, ProblemKind, Shown, Shrinking};

const MAX_SAMPLES: usize = 8;
/// More are kept of a costly system's answers, because a person may want to read them.
const MAX_COSTLY_SAMPLES: usize = 40;
/// The cases that are run a second time to measure noise, when `repeat` does not.
const NOISE_PROBES: u64 = 20;

struct Sampling<'a> {
    outcome: &'a mut Outcome,
    executor: &'a mut Executor,
    tally: Option<Tally>,
    keeps_values: bool,
    /// Cases that were not discarded, however often each was repeated.
    checked: u64,
    stop: Option<Result<(Plan, Trial), Problem>>,
}

pub(super) fn run(outcome: &mut Outcome, executor: &mut Executor) -> Result<(), Problem> {
    let (settings, started) = (outcome.settings.clone(), Instant::now());
    if settings.cases == 0 && settings.time.is_none() {
        return Err(ProblemKind::Empty.because("no case ran, because `cases` is 0"));
    }
    let (mut runner, mut progress) = (test_runner(settings.seed), Progress::new(outcome));
    let (tally, keeps_values) = (settings.pass_rate.map(Tally::new), settings.keeps_values());
    let sampling = RefCell::new(Sampling { outcome, executor, tally, keeps_values, checked: 0, stop: None });
    let (mut index, mut goal) = (0, settings.cases);
    loop {
        let failed = runner.run_one(Just(index), |index| sampling.borrow_mut().case(index)).is_err();
        index += 1;
        let Sampling { outcome, executor, checked, .. } = &mut *sampling.borrow_mut();
        let extent = executor.extent();
        if index < 512 || index % 4096 == 0 {
            progress.show(&outcome.counts);
        }
        let enough = match settings.time {
            _ if index < extent.fixtures => false,
            _ if !extent.sampled => true,
            Some(time) => started.elapsed() >= time,
            None if *checked < goal => false,
            None => {
                goal = checks::cases_needed(&executor.evidence(), &settings, *checked);
                *checked >= goal
            }
        };
        if failed || enough {
            let planned = if extent.sampled || (failed && extent.fixtures <= 1 && index > 1) {
                goal.max(extent.fixtures)
            } else {
                extent.fixtures
            };
            outcome.counts.planned =
                settings.time.is_none().then_some(if extent.fixtures == 0 { goal } else { planned });
            break;
        }
    }
    drop(progress);
    sampling.into_inner().finish()
}

impl Sampling<'_> {
    fn case(&mut self, index: u64) -> Result<(), TestCaseError> {
        let settings = &self.outcome.settings;
        let (plan, mut repeats) = (Plan::Fresh { seed: settings.seed, index }, settings.repeat);
        let shows = self.keeps_values || (settings.record.is_some() && self.wants_sample());
        let mut counted = false;
        while repeats > 0 {
            repeats -= 1;
            let trial = self.executor.run(&plan, if shows { Detail::Values } else { Detail::Ending });
            if let Ending::Held = trial.ending {
                self.outcome.counts.held += 1;
            } else if let Err(problem) = self.count_other(&trial.ending) {
                self.stop = Some(Err(problem));
                return Err(TestCaseError::fail(""));
            } else if let Ending::Discarded { .. } = trial.ending {
                break;
            } else if trial.ending.is_failure()
                && (self.tally.is_none() || !matches!(trial.ending, Ending::Violated { .. }))
            {
                self.stop = Some(Ok((plan, trial)));
                return Err(TestCaseError::fail(""));
            }
            counted |= !matches!(trial.ending, Ending::Errored { .. });
            if shows {
                self.keep(index, &trial);
            }
        }
        self.checked += counted as u64;
        Ok(())
    }

    /// The first few cases, and then ever rarer ones, which are larger.
    fn wants_sample(&self) -> bool {
        self.outcome.samples.len() < MAX_SAMPLES && self.checked + 1 >= 1 << self.outcome.samples.len()
            || (!self.executor.extent().sampled && self.outcome.samples.len() < MAX_COSTLY_SAMPLES)
    }

    fn keep(&mut self, index: u64, trial: &Trial) {
        let outcome = &mut *self.outcome;
        if let Some(tally) = &mut self.tally {
            tally.add(index, trial);
        }
        let violated = trial.ending.is_failure();
        if violated && outcome.counterexample.is_none() {
            let (case, found) = (Shown::of(trial), Found::Case(self.checked + 1));
            outcome.counterexample =
                Some(Counterexample { case, rerun: None, found, shrinking: Shrinking::default(), pin: None });
        }
        if outcome.samples.len() < MAX_COSTLY_SAMPLES * (1 + usize::from(violated)) {
            outcome.samples.push(Shown::of(trial));
        }
    }

    fn count_other(&mut self, ending: &Ending) -> Result<(), Problem> {
        let counts = &mut self.outcome.counts;
        match ending {
            Ending::Discarded { reason } => {
                counts.discarded += 1;
                match counts.discard_reasons.iter().position(|(known, _)| known == reason) {
                    Some(known) => counts.discard_reasons[known].1 += 1,
                    None if counts.discard_reasons.len() < 16 => counts.discard_reasons.push((reason.clone(), 1)),
                    None => {}
                }
                checks::too_many_discards(counts, self.checked, self.executor.extent())
            }
            Ending::Errored { message } => {
                counts.errored += 1;
                counts.first_error.get_or_insert_with(|| message.clone());
                checks::too_many_errors(counts)
            }
            Ending::OutOfCalls => {
                let (limit, checked) = (self.outcome.settings.max_calls.unwrap_or(0), self.checked);
                Err(ProblemKind::Incomplete.because(format!(
                    "`max_calls = {limit}` ran out after {checked} cases; raise it, or lower `cases` or `repeat`"
                )))
            }
            Ending::Unusable { message } => Err(ProblemKind::Unusable.because(message)),
            _ => {
                counts.violated += 1;
                Ok(())
            }
        }
    }

    fn finish(self) -> Result<(), Problem> {
        let Self { outcome, executor, tally, checked, stop, .. } = self;
        if let Some(Ok((plan, trial))) = stop {
            outcome.counterexample =
                Some(explain::counterexample(executor, &outcome.settings, &plan, trial, checked + 1));
            return Err(ProblemKind::Violated.because(""));
        }
        let Some(mut tally) = tally else { return stop.map_or(Ok(()), |stop| stop.map(drop)) };
        // The probes below are no cases, so their labels must not count.
        outcome.evidence = executor.evidence();
        if stop.is_none() && outcome.settings.repeat == 1 {
            for index in tally.first_cases(NOISE_PROBES) {
                tally.add_noise(&executor.run(&Plan::Fresh { seed: outcome.settings.seed, index }, Detail::Values));
            }
        }
        let rate = outcome.rate.insert(tally.rate(executor.extent().sampled));
        stop.transpose()?;
        let decision = rate.decide();
        if decision.is_ok() {
            outcome.counterexample = None;
        }
        decision
    }
}
