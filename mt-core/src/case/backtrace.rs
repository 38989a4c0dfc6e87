//! Keeps the backtrace of a case's panic, if `RUST_BACKTRACE` asks for one.

use std::backtrace::Backtrace;
use std::cell::Cell;
use std::sync::LazyLock;

use super::journal::Journal;
use crate::model::Ending;

thread_local! {
    static LATEST: Cell<Option<Backtrace>> = const { Cell::new(None) };
}

/// For the panic hook. It only walks the stack: finding the frames' names is the slow part.
pub(super) fn capture() {
    static IS_WANTED: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0"));
    if *IS_WANTED && super::current().is_some_and(|case| case.chooser.is_recording()) {
        LATEST.set(Some(Backtrace::force_capture()));
    }
}

/// At the end of a case that recorded its choices.
pub(super) fn keep(journal: &Journal, ending: &Ending) {
    if let (Some(backtrace), Ending::Panicked { .. }) = (LATEST.take(), ending)
        && journal.wants_values()
    {
        journal.edit(|notes| notes.backtrace = Some(backtrace.to_string()));
    }
}
