//! Finds a small input that a `?` refuses, for the message on errors to show.

use std::time::Duration;

use mt_options::Check;

use super::executor::Executor;
use super::shrinker::shrink;
use crate::model::{Ending, Outcome, Part, Plan, Problem, Trial};
use crate::text::cut;

/// The test may well pass, so it spends less on this than on a failure.
const SHRINK_TIME: Duration = Duration::from_secs(1);
const VALUE_WIDTH: usize = 160;

/// Puts the shrunk case in place of the first error, in the counts and in the run's problem.
pub(super) fn show(
    outcome: &mut Outcome,
    executor: &mut Executor,
    (plan, trial): (Plan, Trial),
    mut ran: Result<(), Problem>,
) -> Result<(), Problem> {
    let mut settings = outcome.settings.clone();
    if ran.is_ok() && settings.options.allows(Check::Errors) {
        return ran;
    }
    settings.pins = false;
    settings.options.shrink_time = Some(settings.shrink_time().min(SHRINK_TIME));
    let case = shrink(executor, &settings, &plan, trial, 0).case;
    let (Ending::Errored { message, .. }, Some(first)) =
        (case.ending, &mut outcome.counts.first_error)
    else {
        return ran;
    };
    let inputs = case
        .trace
        .lines
        .iter()
        .filter(|line| line.part == Part::Input);
    let inputs =
        inputs.map(|line| format!("\n  {} = {}", line.name, cut(&line.value, VALUE_WIDTH)));
    let shown = message + &String::from_iter(inputs);
    if let Err(problem) = &mut ran {
        problem.message = problem.message.replacen(first.as_str(), &shown, 1);
    }
    *first = shown;
    ran
}
