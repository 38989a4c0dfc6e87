//! Turns an unwind inside a case into an [`Ending`], and leaves every other panic alone.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic;
use std::sync::Once;

use super::trial::{Blame, Ending};

thread_local! {
    static QUIET: Cell<bool> = const { Cell::new(false) };
    static PLACE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// While it lives, panics on this thread are noted and not printed.
pub(crate) struct Quiet {
    was: bool,
}

impl Quiet {
    pub(crate) fn new() -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let previous = panic::take_hook();
            panic::set_hook(Box::new(move |info| match info.location() {
                Some(at) if QUIET.get() => PLACE.set(format!("{}:{}:{}", at.file(), at.line(), at.column())),
                _ => previous(info),
            }));
        });
        Self { was: QUIET.replace(true) }
    }
}

impl Drop for Quiet {
    fn drop(&mut self) {
        QUIET.set(self.was);
    }
}

/// Ends the running case from any depth.
pub(crate) fn end_case(ending: Ending) -> ! {
    assert!(super::is_running(), "this works only while a `metamorphic!` relation runs on this thread: {ending:?}");
    panic::resume_unwind(Box::new(ending))
}

/// Discards the running case.
pub fn discard(reason: &str) -> ! {
    end_case(Ending::Discarded { reason: reason.to_owned() })
}

/// Fails the relation because it cannot run as written.
pub fn unusable(message: String) -> ! {
    assert!(super::is_running(), "{message}");
    end_case(Ending::Unusable { message })
}

pub(crate) fn ending_of(payload: Box<dyn Any + Send>, blame: Blame) -> Ending {
    let payload = match payload.downcast::<Ending>() {
        Ok(ending) => return *ending,
        Err(payload) => payload,
    };
    let message = match payload.downcast_ref::<&str>() {
        Some(message) => message,
        None => payload.downcast_ref::<String>().map_or("(not a string)", String::as_str),
    };
    Ending::Panicked { blame, message: crate::report::text::bounded(format_args!("{message}")), place: PLACE.take() }
}

/// Ends the running case with an error from the system, which is neither a pass nor a violation.
pub fn errored(message: String) -> ! {
    end_case(Ending::Errored { message })
}
