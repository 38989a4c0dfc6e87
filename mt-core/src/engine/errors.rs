//! Errors of a costly system that only a whole case, or a whole run, can show.

use mt_options::Check;

use crate::model::{Ending, Failures, FirstTries, Outcome, Problem, ProblemKind, Trial};

/// In standard deviations. Equal rates of errors look this far apart once in 700 runs.
const CLEARLY: f64 = 3.0;

/// Runs a costly case. A timeout is an error like any other, with so many further tries.
pub(super) fn without_timeouts(retries: u64, mut run: impl FnMut() -> Trial) -> Trial {
    let mut tries = FirstTries::default();
    let mut timeouts = 0;
    loop {
        let mut trial = run();
        let notes = trial.notes.get_or_insert_default();
        tries.add(notes.tries);
        notes.tries = tries;
        if trial.ending != Ending::TimedOut {
            return trial;
        }
        timeouts += 1;
        if timeouts > retries {
            let message = "a call did not answer within the `timeout`".into();
            trial.ending = Ending::Errored { message };
            return trial;
        }
    }
}

/// The z-test of two shares.
fn fails_more_often(first: Failures, second: Failures) -> bool {
    let [first_calls, second_calls] = [first.calls, second.calls].map(|calls| calls as f64);
    let pooled = (first.failed + second.failed) as f64 / (first_calls + second_calls);
    let deviation = (pooled * (1.0 - pooled) * (1.0 / first_calls + 1.0 / second_calls)).sqrt();
    first.failed as f64 / first_calls - second.failed as f64 / second_calls > CLEARLY * deviation
}

/// Errors that the transformation causes are broken answers, which a retry or another case hides.
pub(super) fn judge(outcome: &Outcome, ran: Result<(), Problem>) -> Result<(), Problem> {
    let FirstTries {
        sources,
        follow_ups,
    } = outcome.counts.tries;
    let is_settled = ran.as_ref().is_err_and(|problem| {
        matches!(problem.kind, ProblemKind::Violated | ProblemKind::Unusable)
    });
    if is_settled
        || outcome.settings.options.allows(Check::Errors)
        || !fails_more_often(follow_ups, sources)
    {
        return ran;
    }
    let example = outcome.counts.first_error.as_ref();
    Err(ProblemKind::Incomplete.because(format!(
        "{} of {} follow-ups gave an error at their first try, and {} of {} source runs\n\
         if the system answered and the answer was unusable, return `Err(calls::invalid(cause))`, which is a violation\n\
         if a limiter refused the call, return `Err(calls::busy(wait))`, which is tried again{}",
        follow_ups.failed,
        follow_ups.calls,
        sources.failed,
        sources.calls,
        example.map_or(String::new(), |error| format!("\nthe first that stayed: {error}"))
    )))
}
