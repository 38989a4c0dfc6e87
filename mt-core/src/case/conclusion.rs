//! How the running case ends, and whose code is running until then.

use std::cell::Cell;

use super::current;
use super::panics::Stopped;
use crate::model::{Blame, Ending};

pub struct Conclusion {
    ending: Cell<Option<Ending>>,
    blame: Cell<Blame>,
    /// The known fault whose condition the inputs meet.
    known: Cell<Option<&'static str>>,
    /// Whether a claim or an assertion has run, in a block that does not end in one.
    pub(crate) has_claimed: Cell<bool>,
}

impl Conclusion {
    pub(super) fn new() -> Self {
        Self {
            ending: Cell::new(None),
            blame: Cell::new(Blame::Function),
            known: Cell::new(None),
            has_claimed: Cell::new(false),
        }
    }

    #[inline(always)]
    pub(super) fn begin(&self) {
        self.blame.set(Blame::Function);
        self.has_claimed.set(false);
    }

    /// The first ending stands, so that code which catches our unwind cannot undo it.
    #[inline(always)]
    pub(crate) fn end(&self, ending: Ending) {
        if let Some(first) = self.ending.replace(Some(ending)) {
            self.ending.set(Some(first));
        }
    }

    #[inline(always)]
    pub(super) fn take(&self) -> Ending {
        match (self.ending.replace(None), self.known.replace(None)) {
            (Some(ending), Some(name)) => ending.set_aside(name),
            (Some(ending), None) => ending,
            (None, _) => Ending::Unusable {
                message: "the block returned before it reached its claim; write `return true`, or skip the case with `assume!`".into(),
            },
        }
    }

    /// A panic in the condition is the test's fault.
    pub(crate) fn set_aside_if(&self, name: &'static str, condition: &mut dyn FnMut() -> bool) {
        let blame = self.set_blame(Blame::Generator);
        if self.known.get().is_none() && condition() {
            self.known.set(Some(name));
        }
        self.set_blame(blame);
    }

    pub(crate) fn has_ended(&self) -> bool {
        let ending = self.ending.take();
        let has_ended = ending.is_some();
        self.ending.set(ending);
        has_ended
    }

    /// Takes back an ending that is only the end of one step of a state.
    pub(crate) fn take_unless_failed(&self) -> Option<Ending> {
        match self.ending.take() {
            harmless @ (None | Some(Ending::Held | Ending::Discarded { .. })) => harmless,
            failure => self.ending.replace(failure),
        }
    }

    pub(crate) fn blame(&self) -> Blame {
        self.blame.get()
    }

    /// Says whose fault a panic is from here on, and gives whose it was.
    #[inline(always)]
    pub(crate) fn set_blame(&self, blame: Blame) -> Blame {
        self.blame.replace(blame)
    }
}

/// Leaves a case whose ending is set, from any depth.
pub fn unwind() -> ! {
    std::panic::resume_unwind(Box::new(Stopped))
}

/// Ends the running case from any depth.
pub(crate) fn stop(ending: Ending) -> ! {
    match (current(), ending) {
        (Some(case), ending) => case.conclusion.end(ending),
        (None, Ending::Unusable { message }) => panic!("{message}"),
        (None, ending) => panic!(
            "this works only while a `metamorphic!` relation runs on this thread: {ending:?}"
        ),
    }
    unwind()
}

/// Discards the running case, from a transformation whose precondition does not hold.
///
/// `reason` completes "discarded by …" in a report.
///
/// ```
/// fn without_first(mut list: Vec<u8>) -> Vec<u8> {
///     if list.is_empty() {
///         metamorphic::authoring::discard("an empty list");
///     }
///     list.split_off(1)
/// }
///
/// let relations = metamorphic::suite! { without_first(x).len() < x.len() };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn discard(reason: &str) -> ! {
    stop(Ending::Discarded {
        reason: reason.to_owned(),
    })
}

/// Fails the relation because it cannot run as written, without blaming the function.
///
/// ```
/// fn repeated(text: &str, times: usize) -> String {
///     if times == 0 {
///         metamorphic::authoring::unusable("`times` must be above zero");
///     }
///     text.repeat(times)
/// }
///
/// let relations = metamorphic::suite! { repeated(s, 0).len() >= s.len() };
/// let outcome = relations[0].runner().seed(1).run();
/// assert!(!outcome.passed() && !outcome.is_violated());
/// ```
pub fn unusable(message: impl Into<String>) -> ! {
    stop(Ending::Unusable {
        message: message.into(),
    })
}

/// Ends the running case with an error from the system, which is neither a pass nor a violation.
pub fn errored(message: String) -> ! {
    stop(Ending::Errored { message })
}
