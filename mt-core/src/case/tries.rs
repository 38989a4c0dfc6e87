//! The tries of one costly call, and what each kind of error does to its case.

use std::fmt::Debug;
use std::rc::Rc;
use std::time::Duration;

use mt_options::CallMode;

use super::calling::{Role, wait};
use super::chooser::Checkpoint;
use super::marks::Mark;
use super::{Case, current, shown};
use crate::model::{Ending, Event, Failures};

const FIRST_WAIT: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// A limiter that refuses one call more often or for longer than this has become an outage.
const MOST_REFUSALS: u32 = 200;
const PATIENCE: Duration = Duration::from_secs(600);

pub struct Tries {
    case: Rc<Case>,
    name: &'static str,
    role: Role,
    /// Whether the first try, refusals aside, is still to end.
    is_first: bool,
    failed: u32,
    refusals: u32,
    waited: Duration,
    choices: Checkpoint,
    draws: usize,
    requests: usize,
}

impl Tries {
    pub(crate) fn new(case: Rc<Case>, name: &'static str, role: Role) -> Self {
        let requests = case.calls.requests.borrow().len();
        case.calls
            .last_returned
            .iter()
            .for_each(|last| last.set(None));
        let tries = Self {
            choices: case.chooser.checkpoint(),
            draws: case.journal.draws(),
            requests,
            name,
            role,
            is_first: true,
            failed: 0,
            refusals: 0,
            waited: Duration::ZERO,
            case,
        };
        // A call has failed until it answers, so that one which stalls is counted too.
        tries.count(|count| {
            count.calls += 1;
            count.failed += 1;
        });
        tries
    }

    fn count(&self, change: impl FnOnce(&mut Failures)) {
        let journal = &self.case.journal;
        let mut tries = journal.edit(|notes| notes.tries);
        match self.role {
            Role::Source => change(&mut tries.sources),
            Role::FollowUp => change(&mut tries.follow_ups),
            Role::Helper => return,
        }
        journal.add(Event::Tries(tries));
    }

    /// Takes the result of a call that cannot be made again.
    pub fn last(&mut self, error: Option<String>) {
        let is_invalid = error.as_deref().and_then(Mark::of) == Some(Mark::Invalid);
        let had_failed = self.case.calls.failed_when_recorded.take();
        if std::mem::take(&mut self.is_first) && (error.is_none() || is_invalid) && !had_failed {
            self.count(|count| count.failed -= 1);
        }
        if let (Some(error), true, Role::FollowUp) = (error, is_invalid, self.role) {
            self.case.conclusion.end(Ending::Violated {
                explanation: format!("`{}` gave the error {error}", self.name),
            });
        }
    }

    /// Whether to make the call again. If so, its arguments will draw the same values.
    pub fn again(&mut self, error: Option<String>) -> bool {
        let mark = error.as_deref().and_then(Mark::of);
        let pause = match mark {
            Some(Mark::Busy(asked)) => self.after_refusal(asked),
            _ => {
                let may_pass = error.is_some() && mark.is_none();
                self.last(error);
                may_pass.then(|| self.after_failure()).flatten()
            }
        };
        let Some(pause) = pause else { return false };
        let case = &self.case;
        if case.call_mode != CallMode::Replay {
            wait(case, pause);
        }
        case.chooser.return_to(&self.choices);
        case.journal.keep_draws(self.draws);
        case.calls.requests.borrow_mut().truncate(self.requests);
        true
    }

    /// Cases that were refused together must not all come back together.
    fn spread(&self) -> f64 {
        let turn = self.case.inputs.turn().0 + u64::from(self.refusals);
        (turn % 8) as f64 / 16.0
    }

    fn after_failure(&mut self) -> Option<Duration> {
        let pause = FIRST_WAIT.saturating_mul(2u32.saturating_pow(self.failed));
        self.failed += 1;
        (u64::from(self.failed) <= self.case.options.retry.unwrap_or(0))
            .then(|| pause.min(LONGEST_WAIT).mul_f64(1.0 + self.spread()))
    }

    fn after_refusal(&mut self, asked: Duration) -> Option<Duration> {
        self.refusals += 1;
        self.waited = self.waited.saturating_add(asked);
        if self.refusals > MOST_REFUSALS || self.waited > PATIENCE {
            return None;
        }
        let case = &self.case;
        // A limiter must not use up `max_calls`.
        for function in &case.calls.last_returned {
            if let Some(function) = function.take() {
                case.meter.refund(function);
            }
        }
        if case.call_mode != CallMode::Replay {
            case.pacer().pause_all(asked);
        }
        Some(asked + asked.min(FIRST_WAIT).mul_f64(self.spread()))
    }
}

impl Drop for Tries {
    /// A call whose arguments ended the case, or that was only ever refused, had no first try.
    fn drop(&mut self) {
        if self.is_first {
            self.count(|count| {
                count.calls -= 1;
                count.failed -= 1;
            });
        }
    }
}

/// Makes a call that only helps, such as a judge's, with the waits and retries of the running case.
pub fn with_tries<T, E: Debug>(mut call: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    let Some(case) = current() else { return call() };
    let mut tries = Tries::new(case, "", Role::Helper);
    loop {
        let result = call();
        if !tries.again(result.as_ref().err().map(|error| shown(error))) {
            return result;
        }
    }
}
