//! Counts and times calls, across all the threads of a run.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::model::Calls;

/// The `shared` systems of a run by the names of their inputs, and those that are not `Sync`.
#[derive(Debug, Default)]
pub(crate) struct Systems {
    pub ready: Vec<(&'static str, Arc<dyn Any + Send + Sync>)>,
    pub confined: Option<&'static str>,
}

/// What the cases of one run have in common, whichever thread they run on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meter {
    limit: Option<u64>,
    calls: Arc<Mutex<Vec<Calls>>>,
    systems: Arc<Mutex<Systems>>,
}

impl Meter {
    pub(crate) fn new(limit: Option<u64>) -> Self {
        Self {
            limit,
            ..Self::default()
        }
    }

    pub(crate) fn calls(&self) -> MutexGuard<'_, Vec<Calls>> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn systems(&self) -> MutexGuard<'_, Systems> {
        self.systems.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The count of the function that was called most.
    pub(crate) fn most_calls(&self) -> u64 {
        self.calls()
            .iter()
            .map(|calls| calls.count)
            .max()
            .unwrap_or(0)
    }

    fn edit<T>(&self, function: &str, edit: impl FnOnce(&mut Calls) -> T) -> T {
        let mut calls = self.calls();
        let position = calls
            .iter()
            .position(|known| known.function == function)
            .unwrap_or(calls.len());
        if position == calls.len() {
            calls.push(Calls {
                function: function.into(),
                ..Calls::default()
            });
        }
        edit(&mut calls[position])
    }

    /// Counts a call, unless it is one too many. A macro cannot tell which function is the
    /// costly one, so each gets the whole allowance.
    pub(crate) fn admit(&self, function: &str) -> bool {
        self.edit(function, |calls| {
            let is_admitted = self.limit.is_none_or(|limit| calls.count < limit);
            calls.count += u64::from(is_admitted);
            is_admitted
        })
    }

    /// Takes back a call that was counted and then not made.
    pub(crate) fn refund(&self, function: &str) {
        self.edit(function, |calls| {
            calls.count = calls.count.saturating_sub(1)
        });
    }

    pub(crate) fn add_tokens(&self, function: &str, input: u64, output: u64) {
        self.edit(function, |calls| {
            calls.input_tokens += input;
            calls.output_tokens += output;
        });
    }

    pub(crate) fn add_time(&self, function: &str, seconds: f64) {
        self.edit(function, |calls| {
            calls.timed += 1;
            calls.seconds += seconds;
            calls.longest = calls.longest.max(seconds);
        });
    }
}
