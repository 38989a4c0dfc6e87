//! Turns an unwind inside a case into an [`Ending`], and leaves every other panic alone.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic;
use std::sync::Once;

use crate::model::{Blame, Ending};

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
                Some(at) if QUIET.get() => {
                    super::backtrace::capture();
                    PLACE.set(format!("{}:{}:{}", at.file(), at.line(), at.column()))
                }
                _ => previous(info),
            }));
        });
        Self {
            was: QUIET.replace(true),
        }
    }
}

impl Drop for Quiet {
    fn drop(&mut self) {
        QUIET.set(self.was);
    }
}

/// From the panic of tokio's timers, sockets and `spawn` outside a runtime.
const NO_RUNTIME: &str = "must be called from the context of a Tokio";

/// The payload of our own unwinds. The ending is in the case.
pub(super) struct Stopped;

pub(super) fn ending_of(payload: Box<dyn Any + Send>, blame: Blame) -> Ending {
    let message = match payload.downcast_ref::<&str>() {
        Some(message) => message,
        None => payload
            .downcast_ref::<String>()
            .map_or("(not a string)", String::as_str),
    };
    if !cfg!(feature = "tokio") && message.contains(NO_RUNTIME) {
        return Ending::Unusable {
            message: format!(
                "this needs a tokio runtime; add `features = [\"tokio\"]` to the dependency on metamorphic-testing\npanicked at {}: {message}",
                PLACE.take()
            ),
        };
    }
    Ending::Panicked {
        blame,
        message: crate::text::bounded(format_args!("{message}")),
        place: PLACE.take(),
    }
}
