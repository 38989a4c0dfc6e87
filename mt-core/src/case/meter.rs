//! Counts calls against `max_calls`, across all the threads of a run.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{current, stop};
use crate::model::{Ending, Event};

/// The calls to one function of the statement.
#[derive(Clone, Debug)]
pub(crate) struct Calls {
    pub function: String,
    pub count: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Meter {
    limit: Option<u64>,
    calls: Arc<Mutex<Vec<Calls>>>,
}

impl Meter {
    pub(crate) fn new(limit: Option<u64>) -> Self {
        Self {
            limit,
            calls: Arc::default(),
        }
    }

    pub(crate) fn calls(&self) -> MutexGuard<'_, Vec<Calls>> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a call, unless it is one too many. A macro cannot tell which function is the
    /// costly one, so each gets the whole allowance.
    pub(crate) fn admit(&self, function: &str) -> bool {
        let mut calls = self.calls();
        let position = calls
            .iter()
            .position(|known| known.function == function)
            .unwrap_or(calls.len());
        if position == calls.len() {
            calls.push(Calls {
                function: function.into(),
                count: 0,
            });
        }
        let is_admitted = self.limit.is_none_or(|limit| calls[position].count < limit);
        calls[position].count += u64::from(is_admitted);
        is_admitted
    }
}

/// Counts a call that is about to happen, and ends the case instead if it is one too many.
pub fn count_call(function: &str) {
    let Some(case) = current() else { return };
    if !case.meter.admit(function) {
        stop(Ending::OutOfCalls);
    }
    case.journal.tell(Event::Called(function.into()));
}
