//! Runs the examples and the saved failures, before any fresh case.

use std::time::Duration;

use mt_options::Check;

use super::executor::Executor;
use super::failures::Failures;
use crate::choice::NOTHING;
use crate::model::{
    Cause, Counterexample, Detail, Ending, Found, KNOWN, Outcome, Pinned, Plan, Problem,
    ProblemKind, Stale, Trial,
};

#[derive(Clone, Debug)]
pub(crate) struct NamedPin {
    pub name: String,
    pub pin: Pinned,
    /// Whether its failure ended the process.
    pub crashes: bool,
    /// The binders in its file, if the relation now has others.
    pub earlier_binders: Option<String>,
    /// Whether it may be a namesake's, and so need not fit this relation.
    pub may_be_anothers: bool,
}

/// Those that fail are added to `failures`. The `Err` is any other problem.
pub(super) fn run(
    outcome: &mut Outcome,
    executor: &mut Executor,
    pins: &[NamedPin],
    failures: &mut Failures,
) -> Result<(), Problem> {
    let is_costly = outcome.settings.options.is_costly();
    for number in 0..outcome.settings.options.examples.len() as u64 {
        let seed = outcome.settings.seed();
        let plan = Plan::Example { number, seed };
        let trial = executor.run(&plan, Detail::Values);
        let name = format!("example {}", number + 1);
        if is_example_violated(outcome, &trial, &name)? {
            keep(outcome, (plan, &trial), name, failures);
            if is_costly {
                return Ok(());
            }
        }
    }
    for pin in pins {
        let trial = run_pin(outcome, executor, pin);
        let is_unfit = matches!(
            trial.ending,
            Ending::Unusable { .. } | Ending::Discarded { .. }
        );
        if pin.may_be_anothers && is_unfit {
            continue;
        }
        outcome.counts.pins += 1;
        let has_failed = is_violated(outcome, &trial, &pin.name)?;
        if let Some(warning) = staleness(pin, &trial, has_failed) {
            outcome.warn(Check::StalePin, warning);
        }
        if has_failed {
            keep(
                outcome,
                (Plan::Pinned(Box::new(pin.pin.clone())), &trial),
                pin.name.clone(),
                failures,
            );
            if is_costly {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn keep(
    outcome: &mut Outcome,
    (plan, trial): (Plan, &Trial),
    name: String,
    failures: &mut Failures,
) {
    outcome.counts.violated += 1;
    failures.keep(
        Cause::of(trial),
        Counterexample {
            plan: Some(plan),
            ..Counterexample::unshrunk(trial, Found::Pin(name))
        },
    );
}

/// Says so if a pin may fail on a value that is no longer generated, or holds on another case than
/// the one that it was written for.
fn staleness(pin: &NamedPin, trial: &Trial, is_violated: bool) -> Option<String> {
    let name = &pin.name;
    let advice = format!("if it is meant to be left out, delete {name}");
    let has_held = trial.ending == Ending::Held;
    let changes = trial.notes.iter().flat_map(|notes| &notes.stale);
    let mut warnings = changes.filter_map(|change| match change {
        Stale::Value(input) if is_violated => Some(format!(
            "the generator of `{input}` has changed, and may no longer give this value; {advice}"
        )),
        Stale::Choices(input) if has_held => Some(format!(
            "{name} now gives another `{input}` than the one that failed, as its generator has changed; delete it, and keep that case as an `example`"
        )),
        Stale::Step if has_held => Some(format!(
            "{name} takes a step that `states!` no longer has, so it checks another history; edit its \"steps\", or delete it"
        )),
        _ => None,
    });
    // Without choices, only the text of the binders can tell.
    let is_blind = pin.pin.inputs.iter().any(|input| input.choices == NOTHING);
    let binders = (pin.earlier_binders.as_ref()).filter(|_| is_violated && is_blind);
    warnings.next().or(binders.map(|binders| {
        format!("the generator has changed from `{binders}`, and may no longer give this value; {advice}")
    }))
}

/// A pin of a hang or a crash runs in a child process, so that it fails this test and no other.
fn run_pin(outcome: &mut Outcome, executor: &mut Executor, pin: &NamedPin) -> Trial {
    let limit = (pin.pin.hangs_for).filter(|_| outcome.settings.options.timeout.is_none());
    let plan = Plan::Pinned(Box::new(pin.pin.clone()));
    if limit.is_none() && !pin.crashes {
        return executor.run(&plan, Detail::Values);
    }
    let mut settings = outcome.settings.clone();
    settings.options.fork = true;
    settings.options.timeout = limit
        .map(Duration::from_millis)
        .or(settings.options.timeout);
    let trial = Executor::new(executor.target, &settings).run(&plan, Detail::Values);
    if trial.ending == Ending::TimedOut {
        outcome.settings.options.timeout = settings.options.timeout;
    }
    trial
}

/// The user asked for this very case, so it must be checked and must hold.
fn is_example_violated(outcome: &mut Outcome, trial: &Trial, name: &str) -> Result<bool, Problem> {
    match &trial.ending {
        Ending::Discarded { reason } => {
            outcome.warn(
                Check::StalePin,
                format!(
                    "{name} is discarded by {reason}, so it checks nothing; change or remove it"
                ),
            );
            Ok(false)
        }
        Ending::Unusable { message } => {
            Err(ProblemKind::Unusable.because(format!("{name}: {message}")))
        }
        Ending::Errored { message } => {
            Err(ProblemKind::Incomplete.because(format!("{name} could not be checked: {message}")))
        }
        Ending::Violated { .. } => Ok(true),
        _ => is_violated(outcome, trial, name),
    }
}

fn is_violated(outcome: &mut Outcome, trial: &Trial, name: &str) -> Result<bool, Problem> {
    let options = &outcome.settings.options;
    match &trial.ending {
        Ending::Held => {}
        // It guards the fault again once `known` is removed.
        Ending::Discarded { reason } if reason.starts_with(KNOWN) => {
            outcome.counts.add_discard(reason);
        }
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
        _ => return Ok(true),
    }
    Ok(false)
}
