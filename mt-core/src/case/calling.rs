//! What happens around a costly call: it is counted, paced and timed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use mt_options::CallMode;

use super::{Case, current, stop};
use crate::model::{Ending, Event, NOISE_PROBE};

/// Starts the reason of a case that a preview ended at its first call.
pub(crate) const PREVIEWED: &str = "a preview, before calling ";

/// The part that a call plays in its statement.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    Source,
    FollowUp,
    #[default]
    Helper,
}

/// What the calls of one case know of each other. A call is counted before its arguments are
/// worked out, and those may hold other calls.
#[derive(Default)]
pub(super) struct Calls {
    last_return: Cell<Option<Instant>>,
    has_left_a_call: Cell<bool>,
    /// When this thread last found that no limiter wants it to wait.
    last_look: Cell<Option<Instant>>,
    /// That of the call which a pack is making.
    role: Cell<Role>,
    /// The system's function and the recording that returned last.
    pub last_returned: [Cell<Option<&'static str>>; 2],
    /// The hashes of the requests that recordings have answered in this case.
    pub requests: RefCell<Vec<u64>>,
    /// Whether a recorded answer had taken more than one try.
    pub failed_when_recorded: Cell<bool>,
    is_used: Cell<bool>,
}

impl Calls {
    #[inline(always)]
    pub(super) fn begin(&self) {
        if self.is_used.replace(false) {
            *self.requests.borrow_mut() = Vec::new();
            self.role.take();
            self.failed_when_recorded.take();
        }
    }
}

/// Gives the calls that a pack makes from here on a role, and returns the one before.
#[inline]
pub fn set_role(case: &Case, role: Role) -> Role {
    case.calls.is_used.set(true);
    case.calls.role.replace(role)
}

pub fn role() -> Role {
    current().map_or(Role::Helper, |case| case.calls.role.get())
}

/// Notes a request to a recording, and gives how often this case has made it before.
pub fn count_request(hash: u64) -> u64 {
    let Some(case) = current() else { return 0 };
    case.calls.is_used.set(true);
    let mut requests = case.calls.requests.borrow_mut();
    requests.push(hash);
    requests.iter().filter(|earlier| **earlier == hash).count() as u64 - 1
}

/// Adds the tokens that a call through this recording was billed for.
pub fn add_tokens(recording: &str, input: u64, output: u64) {
    if let Some(case) = current() {
        case.meter.add_tokens(recording, input, output);
    }
}

/// Counts the running call as one that failed at its first try, as it did when it was recorded.
pub fn failed_when_recorded() {
    if let Some(case) = current() {
        case.calls.failed_when_recorded.set(true);
    }
}

/// Which code counts a call.
#[derive(Clone, Copy, PartialEq)]
pub enum Counter {
    /// The statement, for a function that may be the system.
    System,
    /// The statement, for a transformation or another helper.
    Helper,
    /// A recording, which is about to ask the real system.
    Recording,
}

/// A call that has been counted and has not returned.
pub struct Call {
    case: Option<Rc<Case>>,
    function: &'static str,
    counter: Counter,
    started: Instant,
}

/// Counts a call that is about to happen, and ends the case instead if it is one too many.
pub fn start_call(function: &'static str, counter: Counter) -> Call {
    start_call_to(function, function, counter)
}

/// The same, where `function` is a pack's name for the user's function `service`.
pub fn start_call_to(service: &str, function: &'static str, counter: Counter) -> Call {
    let case = current();
    if let Some(case) = &case {
        if counter == Counter::Recording {
            stop_if_previewing(function);
        }
        if !case.meter.admit(function) {
            case.calls.has_left_a_call.set(true);
            stop(Ending::OutOfCalls);
        }
        case.calls.has_left_a_call.set(false);
        case.journal.tell(Event::Called(function.into()));
        if counter != Counter::Helper && case.call_mode != CallMode::Replay && !is_previewing() {
            // Under `fill`, only a recording knows whether the call reaches the system.
            let is_paced = counter == Counter::Recording || case.call_mode != CallMode::Fill;
            wait_for_turn(case, service, case.options.pace.filter(|_| is_paced));
        }
    }
    Call {
        case,
        function,
        counter,
        started: Instant::now(),
    }
}

fn wait_for_turn(case: &Case, service: &str, pace: Option<Duration>) {
    // Looking costs a system call, which a fast function would feel.
    let is_recent = |look: Instant| look.elapsed() < Duration::from_millis(2);
    if pace.is_none() && case.calls.last_look.get().is_some_and(is_recent) {
        return;
    }
    let pacer = case.pacer();
    loop {
        wait(case, pacer.pause());
        if let Some(pace) = pace {
            wait(case, pacer.book(service, pace));
        }
        if pacer.pause().is_zero() {
            case.calls.last_look.set(Some(Instant::now()));
            return;
        }
    }
}

/// Time spent waiting is no part of a `timeout`.
pub(super) fn wait(case: &Case, time: Duration) {
    if !time.is_zero() {
        case.journal.tell(Event::SettingUp);
        std::thread::sleep(time);
        case.journal.tell(Event::SetUp);
    }
}

/// A [`Call`] that can be held across an `.await` in a future that is `Send`.
pub struct Detached(&'static str, Instant);

impl Detached {
    pub fn returned(self) {
        let Self(function, started) = self;
        Call {
            case: current(),
            function,
            counter: Counter::Recording,
            started,
        }
        .returned();
    }
}

impl Call {
    pub fn detach(self) -> Detached {
        Detached(self.function, self.started)
    }

    pub fn returned(mut self) {
        let Some(case) = self.case.take() else { return };
        let now = Instant::now();
        let mut started = self.started;
        if self.counter != Counter::Recording {
            started = started.max(case.calls.last_return.replace(Some(now)).unwrap_or(started));
        }
        if self.counter != Counter::Helper {
            case.calls.last_returned[usize::from(self.counter == Counter::Recording)]
                .set(Some(self.function));
        }
        let seconds = (now - started).as_secs_f64();
        case.meter.add_time(self.function, seconds);
        case.journal.tell(Event::Returned {
            function: self.function.into(),
            seconds,
        });
    }
}

impl Drop for Call {
    /// If the case ends inside one call, as in a transformation that declines, the calls that
    /// waited for its result were never made.
    fn drop(&mut self) {
        if let Some(case) = self
            .case
            .take()
            .filter(|_| self.counter != Counter::Recording)
            && case.calls.has_left_a_call.replace(true)
        {
            case.meter.refund(self.function);
        }
    }
}

pub fn is_previewing() -> bool {
    current().is_some_and(|case| case.policy.previews)
}

/// In a preview, ends the case in place of calling `function`.
pub fn stop_if_previewing(function: &str) {
    if is_previewing() {
        stop(Ending::Discarded {
            reason: format!("{PREVIEWED}{function}"),
        });
    }
}

/// The number of the running case, and which of its repeats this is. `None` for a noise probe.
pub fn turn() -> (u64, Option<u64>) {
    let (index, round) = current().map_or((0, 0), |case| case.inputs.turn());
    (index, Some(round).filter(|round| *round != NOISE_PROBE))
}
