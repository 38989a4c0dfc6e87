//! Negative controls: with a replacement in it, some relation must fail.

use std::time::Duration;

use super::executor::Executor;
use super::failures::Failures;
use super::relation::{Attempt, Control};
use super::sampling;
use super::target::{Place, Target};
use crate::case::Body;
use crate::model::{Outcome, Problem, ProblemKind, Settings};

pub(super) fn run(outcome: &mut Outcome, controls: &[Control]) -> Result<(), Problem> {
    for (position, control) in controls.iter().enumerate() {
        let mut catchers = Vec::new();
        let mut excuses = String::new();
        for (number, attempt) in control.attempts.iter().enumerate() {
            let settings = settings_for(attempt, outcome)
                .map_err(|message| ProblemKind::Unusable.because(message))?;
            match catches(
                outcome,
                attempt,
                Place {
                    control: position,
                    attempt: number,
                    is_replaced: true,
                },
                &settings,
            ) {
                Ok(true) => catchers.push(attempt.name),
                Ok(false) => {}
                Err(excuse) => excuses += &format!("\n`{}` {excuse}", attempt.name),
            }
        }
        let is_missed = catchers.is_empty();
        outcome.caught.push((control.replacement, catchers));
        if is_missed {
            return Err(ProblemKind::Empty.because(format!(
                "the negative control `{}` was not caught: no case was violated with that replacement{excuses}\n\
                 add a relation or a known answer that tells the two apart",
                control.replacement
            )));
        }
    }
    Ok(())
}

fn settings_for(attempt: &Attempt, outcome: &Outcome) -> Result<Settings, String> {
    let mut settings = Settings::new((attempt.options)());
    settings.random_seed = outcome.settings.seed();
    if outcome.settings.is_test {
        settings.apply_environment()?;
    }
    settings.options.shrink_time = Some(Duration::ZERO);
    settings.options.fork |= outcome.settings.forks_from.is_some();
    settings.on_long_case = outcome.settings.on_long_case;
    settings.record = None;
    Ok(settings)
}

/// `Err` says why this relation does not count.
fn catches(
    outcome: &Outcome,
    attempt: &Attempt,
    place: Place,
    settings: &Settings,
) -> Result<bool, String> {
    if settings.options.is_ignored() && !outcome.settings.options.is_ignored() {
        return Err("is ignored".into());
    }
    if let Some(body) = attempt.unreplaced
        && is_violated(
            outcome,
            body,
            Place {
                is_replaced: false,
                ..place
            },
            settings,
        )?
    {
        return Err("is violated without the replacement too".into());
    }
    is_violated(outcome, attempt.body, place, settings)
}

fn is_violated(
    outcome: &Outcome,
    body: Body,
    place: Place,
    settings: &Settings,
) -> Result<bool, String> {
    let mut executor = Executor::new(
        Target {
            relation: outcome.relation,
            control: Some(place),
            body,
        },
        settings,
    );
    let mut replaced = Outcome::new(outcome.relation, settings.clone());
    match sampling::run(&mut replaced, &mut executor, &mut Failures::default()) {
        Ok(()) => Ok(false),
        Err(_)
            if replaced
                .counterexample
                .is_some_and(|found| found.case.ending.blames_the_test()) =>
        {
            Err("panicked outside the function".into())
        }
        Err(Problem {
            kind: ProblemKind::Violated,
            ..
        }) => Ok(true),
        Err(Problem { message, .. }) => Err(format!("did not finish: {message}")),
    }
}
