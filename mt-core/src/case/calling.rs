//! What happens around a costly call: it is counted, paced, timed and tried again.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use mt_options::CallMode;

use super::chooser::Checkpoint;
use super::meter::wait_for_turn;
use super::{Case, current, stop};
use crate::model::{Ending, Event, NOISE_PROBE};

const FIRST_WAIT: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Starts the reason of a case that a preview ended at its first call.
pub(crate) const PREVIEWED: &str = "a preview, before calling ";

/// What the calls of one case know of each other. A call is counted before its arguments are
/// worked out, and those may hold other calls.
#[derive(Default)]
pub(super) struct Nesting {
    last_return: Cell<Option<Instant>>,
    has_left_a_call: Cell<bool>,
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
    let case = current();
    if let Some(case) = &case {
        if counter == Counter::Recording {
            stop_if_previewing(function);
        }
        if !case.meter.admit(function) {
            case.nesting.has_left_a_call.set(true);
            stop(Ending::OutOfCalls);
        }
        case.nesting.has_left_a_call.set(false);
        case.journal.tell(Event::Called(function.into()));
        let is_paced = match counter {
            Counter::System => matches!(case.call_mode, CallMode::Live | CallMode::Record),
            Counter::Helper => false,
            Counter::Recording => true,
        };
        if let Some(pace) = case
            .options
            .pace
            .filter(|_| is_paced && !case.policy.previews)
        {
            wait(case, || wait_for_turn(function, pace));
        }
    }
    Call {
        case,
        function,
        counter,
        started: Instant::now(),
    }
}

/// Time spent waiting is no part of a `timeout`.
fn wait(case: &Case, wait: impl FnOnce()) {
    case.journal.tell(Event::SettingUp);
    wait();
    case.journal.tell(Event::SetUp);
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
            started = started.max(
                case.nesting
                    .last_return
                    .replace(Some(now))
                    .unwrap_or(started),
            );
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
            && case.nesting.has_left_a_call.replace(true)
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

/// The tries of one call under `retry`.
pub struct Tries {
    case: Rc<Case>,
    failed: u32,
    choices: Checkpoint,
    draws: usize,
}

impl Tries {
    pub(crate) fn new(case: Rc<Case>) -> Self {
        Self {
            choices: case.chooser.checkpoint(),
            draws: case.journal.draws(),
            failed: 0,
            case,
        }
    }

    /// Whether to make the call again. If so, its arguments will draw the same values.
    pub fn again(&mut self, has_failed: bool) -> bool {
        let case = &self.case;
        if !has_failed || u64::from(self.failed) >= case.options.retry.unwrap_or(0) {
            return false;
        }
        // Cases that were refused together must not all come back together.
        let spread = 1.0 + (case.inputs.turn().0 % 8) as f64 / 16.0;
        let pause = FIRST_WAIT
            .saturating_mul(2u32.saturating_pow(self.failed))
            .min(LONGEST_WAIT);
        if case.call_mode != CallMode::Replay {
            wait(case, || std::thread::sleep(pause.mul_f64(spread)));
        }
        self.failed += 1;
        case.chooser.return_to(&self.choices);
        case.journal.keep_draws(self.draws);
        true
    }
}
