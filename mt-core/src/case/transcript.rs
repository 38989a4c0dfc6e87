//! Tells `cargo metamorphic repro` what a case does, with the types that a report leaves out.

use std::cell::Cell;
use std::fmt::Debug;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Case, shown};
use crate::codec::ToJson;
use crate::model::protocol::{Call, Entry, REPRO, Typed};

static IS_ON: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// How many choices the case had made at the last entry.
    static CHOICES: Cell<u64> = const { Cell::new(0) };
    /// Whether an iterator has been collected since then.
    static HAS_COLLECTED: Cell<bool> = const { Cell::new(false) };
}

/// For the cases that this process makes from now on.
pub(crate) fn turn_on() {
    IS_ON.store(true, Ordering::Relaxed);
}

pub(super) fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}

pub(crate) fn print(entry: &Entry) {
    let _ = std::io::stdout().write_all(format!("{REPRO}{}\n", entry.to_json()).as_bytes());
}

#[inline(always)]
pub(crate) fn tell(case: &Case, entry: &dyn Fn() -> Entry) {
    if case.journal.is_transcribed {
        print(&entry());
        CHOICES.set(case.chooser.choices_made());
        HAS_COLLECTED.set(false);
    }
}

pub(crate) fn typed(ty: &str, value: &dyn Debug) -> Typed {
    Typed {
        ty: ty.into(),
        text: shown(value),
    }
}

pub(crate) fn collected() {
    HAS_COLLECTED.set(true);
}

pub(crate) fn returned(case: &Case, call: &str, ty: &str, value: &dyn Debug, is_in_place: bool) {
    tell(case, &|| {
        Entry::Returned(Call {
            text: call.into(),
            value: typed(ty, value),
            has_drawn: case.chooser.choices_made() > CHOICES.get(),
            is_in_place,
            is_iterator: HAS_COLLECTED.get(),
        })
    });
}
