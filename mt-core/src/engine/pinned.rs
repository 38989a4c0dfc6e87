//! Runs the examples and the saved failures, before any fresh case.

use std::time::Duration;

use mt_options::Check;

use super::executor::Executor;
use crate::model::{
    Counterexample, Detail, Ending, Found, Outcome, Pinned, Plan, Problem, ProblemKind, Trial,
};

#[derive(Clone, Debug)]
pub(crate) struct NamedPin {
    pub name: String,
    pub pin: Pinned,
    /// Whether it may be a namesake's, and so need not fit this relation.
    pub may_be_anothers: bool,
}

pub(super) fn run(
    outcome: &mut Outcome,
    executor: &mut Executor,
    pins: Vec<NamedPin>,
) -> Result<(), Problem> {
    for number in 0..outcome.settings.options.examples.len() as u64 {
        let seed = outcome.settings.seed();
        let plan = Plan::Example { number, seed };
        let trial = executor.run(&plan, Detail::Values);
        if let Err(problem) = judge_example(outcome, &trial, format!("example {}", number + 1)) {
            stop_at(outcome, executor, plan);
            return Err(problem);
        }
    }
    for NamedPin {
        name,
        pin,
        may_be_anothers,
    } in pins
    {
        let trial = run_pin(outcome, executor, pin.clone());
        if may_be_anothers
            && matches!(
                trial.ending,
                Ending::Unusable { .. } | Ending::Discarded { .. }
            )
        {
            continue;
        }
        outcome.counts.pins += 1;
        if let Err(problem) = judge(outcome, &trial, name) {
            stop_at(outcome, executor, Plan::Pinned(Box::new(pin)));
            return Err(problem);
        }
    }
    executor.forget_cases();
    Ok(())
}

fn stop_at(outcome: &mut Outcome, executor: &mut Executor, plan: Plan) {
    outcome.evidence = executor.evidence().clone();
    if let Some(found) = &mut outcome.counterexample {
        found.plan = Some(plan);
    }
}

/// A pin of a hang brings its own time limit, so that it fails the test and does not stall it.
fn run_pin(outcome: &mut Outcome, executor: &mut Executor, pin: Pinned) -> Trial {
    let limit = pin
        .hangs_for
        .filter(|_| outcome.settings.options.timeout.is_none());
    let plan = Plan::Pinned(Box::new(pin));
    let Some(milliseconds) = limit else {
        return executor.run(&plan, Detail::Values);
    };
    let mut settings = outcome.settings.clone();
    settings.options.fork = true;
    settings.options.timeout = Some(Duration::from_millis(milliseconds));
    let trial = Executor::new(executor.target, &settings).run(&plan, Detail::Values);
    if trial.ending == Ending::TimedOut {
        outcome.settings.options.timeout = settings.options.timeout;
    }
    trial
}

/// The user asked for this very case, so it must be checked and must hold.
fn judge_example(outcome: &mut Outcome, trial: &Trial, name: String) -> Result<(), Problem> {
    match &trial.ending {
        Ending::Discarded { reason } => {
            outcome.warn(
                Check::StalePin,
                format!(
                    "{name} is discarded by {reason}, so it checks nothing; change or remove it"
                ),
            );
            Ok(())
        }
        Ending::Unusable { message } => {
            Err(ProblemKind::Unusable.because(format!("{name}: {message}")))
        }
        Ending::Errored { message } => {
            Err(ProblemKind::Incomplete.because(format!("{name} could not be checked: {message}")))
        }
        Ending::Violated { .. } => violated(outcome, trial, name),
        _ => judge(outcome, trial, name),
    }
}

fn violated(outcome: &mut Outcome, trial: &Trial, name: String) -> Result<(), Problem> {
    outcome.counts.violated += 1;
    outcome.counterexample = Some(Counterexample::unshrunk(trial, Found::Pin(name)));
    Err(ProblemKind::Violated.because(""))
}

fn judge(outcome: &mut Outcome, trial: &Trial, name: String) -> Result<(), Problem> {
    let options = &outcome.settings.options;
    match &trial.ending {
        Ending::Held => {}
        // A pass rate allows some violations, and a chosen case is no fair sample.
        Ending::Violated { .. } if options.pass_rate.is_some() => {}
        Ending::Discarded { reason } => {
            let message = format!(
                "{name} is now discarded by {reason}, so it checks nothing; edit or delete it"
            );
            outcome.warn(Check::StalePin, message);
        }
        Ending::Unusable { message } => {
            return Err(ProblemKind::Unusable.because(format!(
                "{name} no longer fits: {message}\nedit the pin, or delete it"
            )));
        }
        Ending::Errored { message } if options.is_costly() && !options.allows(Check::Errors) => {
            return Err(
                ProblemKind::Incomplete.because(format!("{name} could not be checked: {message}"))
            );
        }
        // The repair may have been to refuse this input.
        Ending::Errored { message } => outcome.warn(
            Check::Errors,
            format!("{name} could not be checked: {message}"),
        ),
        Ending::OutOfCalls => {
            return Err(ProblemKind::Incomplete.because(format!("`max_calls` ran out at {name}")));
        }
        _ => return violated(outcome, trial, name),
    }
    Ok(())
}
