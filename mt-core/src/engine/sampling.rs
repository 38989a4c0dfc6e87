//! The loop over a relation's fresh cases: a source runs them, a tally counts them, and a rule
//! says when to stop.

use super::adapter::run_cases;
use super::crash_note::{self, BLOCK};
use super::executor::Executor;
use super::failures::Failures;
use super::rate::{self, RateTally};
use super::refusal;
use super::source::Source;
use super::status_line::StatusLine;
use super::stopping::StoppingRule;
use super::tally::{Stop, Tally};
use crate::model::{Ending, Outcome, Problem, ProblemKind};

/// The cases that are run a second time to measure noise, when `repeat` does not.
const NOISE_PROBES: u64 = 20;

/// Adds what fails to `failures`.
pub(super) fn run(
    outcome: &mut Outcome,
    executor: &mut Executor,
    failures: &mut Failures,
) -> Result<(), Problem> {
    let options = &outcome.settings.options;
    if options.cases() == 0 && options.time.is_none() {
        return Err(ProblemKind::Empty.because("no case ran, because `cases` is 0"));
    }
    let searches_on = outcome.settings.searches_on;
    let mut status = StatusLine::new(outcome);
    let mut source = Source::new(&outcome.settings, executor);
    let mut rule = StoppingRule::new(&outcome.settings);
    let mut tally = Tally::new(outcome);
    let mut started = 0;
    let ran = run_cases(|| {
        let number = started;
        if number > 0 && rule.has_seen_enough(number, &mut tally, executor) {
            return Ok(false);
        }
        started += 1;
        if number < 512 || number & 4_095 == 0 {
            status.show(&tally.outcome.counts);
        }
        if number & (BLOCK - 1) == 0 && number > 0 {
            crash_note::begin_block(number, &mut tally.outcome.settings, executor);
        }
        // The first case runs alone. It sets up what is shared, and shows how large the run is.
        if number == 1 {
            let calls = source.measure_calls(executor);
            if let (true, Some(cases)) = (tally.is_costly, rule.planned(executor.extent(), false)) {
                status.announce(tally.outcome, executor.extent(), cases, calls);
            }
            rule.is_concurrent = source
                .start_threads(&tally.outcome.settings, executor)
                .map_err(Stop::GaveUp)?;
        }
        match source.run(number, executor, &mut rule, &mut tally) {
            Ok(()) => Ok(true),
            // Every further hang would take its whole `timeout`.
            Err(Stop::Failed(failure)) if searches_on && failure.1.ending != Ending::TimedOut => {
                tally.checked += 1;
                failures.add(executor, &tally.outcome.settings, *failure, tally.checked);
                Ok(!failures.is_full())
            }
            Err(stop) => Err(stop),
        }
    });
    let stop = ran
        .unwrap_or_else(|reason| {
            let message = format!("proptest's runner stopped the run at case {started}: {reason}");
            Err(Stop::GaveUp(ProblemKind::Incomplete.because(message)))
        })
        .err();

    let Tally {
        outcome,
        checked,
        rate,
        ..
    } = tally;
    let is_cut_short = stop.is_some() && started > 1;
    let mut problem = match stop {
        Some(Stop::Failed(failure)) => {
            drop(source);
            outcome.evidence = executor.evidence().clone();
            failures.add(executor, &outcome.settings, *failure, checked + 1);
            outcome.counts.planned = rule.planned(executor.extent(), is_cut_short);
            return Err(failures.report(outcome));
        }
        Some(Stop::GaveUp(problem)) => Err(problem),
        None => Ok(()),
    };
    outcome.counts.planned = rule.planned(executor.extent(), is_cut_short);
    // Before the noise probes, which are no cases.
    outcome.evidence = executor.evidence().clone();
    if let Some(refused) = source.first_refused.take() {
        problem = refusal::show(outcome, executor, refused, problem);
    }
    let Some(mut rate) = rate else {
        return problem;
    };
    if problem.is_ok() && rate.wants_probes(outcome.settings.options.repeat()) {
        for trial in source.probe(&rate.first_cases(NOISE_PROBES), executor) {
            rate.add_probe(&trial);
        }
    }
    judge_rate(outcome, rate, problem)
}

fn judge_rate(
    outcome: &mut Outcome,
    tally: RateTally,
    ran: Result<(), Problem>,
) -> Result<(), Problem> {
    let rate = outcome.rate.insert(tally.rate(outcome.evidence.extent));
    ran?;
    rate::decide(rate)?;
    rate::judge_groups(outcome)?;
    outcome.counterexample = None;
    Ok(())
}
