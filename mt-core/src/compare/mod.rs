//! Comparators: plain functions that give a [`Verdict`] with an explanation.

mod approx;
mod collections;
mod elements;
mod fingerprint;
mod floats;
mod matching;
mod partition;
mod tolerance;

use std::ops::Not;

pub use approx::{Approx, close};
pub use collections::{disjoint, overlap, prefix, same_elements, subsequence, subset, superset};
pub use fingerprint::{fingerprint, is_faithful};
pub use partition::same_partition;
pub use tolerance::{Tolerance, abs, rel, ulps};

/// Whether a claim held, and if not, why.
///
/// ```
/// use metamorphic::prelude::*;
///
/// fn same_sign(a: i32, b: i32) -> Verdict {
///     Verdict::check(a.signum() == b.signum(), || format!("{a} and {b} differ in sign"))
/// }
///
/// assert!(same_sign(1, 2).holds());
/// assert_eq!(same_sign(1, -2).explanation(), Some("1 and -2 differ in sign"));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a verdict checks nothing unless it is a claim"]
pub struct Verdict(Option<Box<Violation>>);

#[derive(Clone, Debug, PartialEq)]
struct Violation {
    explanation: String,
    /// Whether a NaN is to blame, so that the opposite claim does not hold either.
    is_undefined: bool,
}

impl Verdict {
    /// The claim held.
    pub fn held() -> Self {
        Self(None)
    }

    /// The claim did not hold, for the reason given.
    pub fn violated(explanation: impl Into<String>) -> Self {
        Self(Some(Box::new(Violation {
            explanation: explanation.into(),
            is_undefined: false,
        })))
    }

    /// For `derive(Approx)`, whose code may have no `format!`.
    #[doc(hidden)]
    pub fn variants_differ(left: &str, right: &str) -> Self {
        Self::violated(format!("the variants differ: {left} and {right}"))
    }

    pub(crate) fn undefined(explanation: String) -> Self {
        Self(Some(Box::new(Violation {
            explanation,
            is_undefined: true,
        })))
    }

    /// Held if `holds`. Otherwise violated, and only then is `explain` called.
    pub fn check(holds: bool, explain: impl FnOnce() -> String) -> Self {
        if holds {
            Self(None)
        } else {
            Self::violated(explain())
        }
    }

    /// Whether the claim held.
    pub fn holds(&self) -> bool {
        self.0.is_none()
    }

    /// Why the claim did not hold.
    pub fn explanation(&self) -> Option<&str> {
        self.0
            .as_ref()
            .map(|violation| violation.explanation.as_str())
    }

    /// Holds if both hold, and explains the first that does not.
    pub fn and(self, other: impl Into<Self>) -> Self {
        if self.holds() { other.into() } else { self }
    }

    /// Holds where this does not, unless a NaN is to blame.
    pub(crate) fn opposite(self, explain: impl FnOnce() -> String) -> Self {
        match &self.0 {
            Some(violation) if violation.is_undefined => self,
            violation => Self::check(violation.is_some(), explain),
        }
    }

    pub(crate) fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        if let Some(violation) = &mut self.0 {
            violation.explanation = reword(&violation.explanation);
        }
        self
    }

    /// Says where in a larger value the explanation applies.
    pub(crate) fn at(self, place: impl FnOnce() -> String) -> Self {
        self.reworded(|explanation| match explanation.strip_prefix("at ") {
            Some(deeper) => format!("at {}{deeper}", place()),
            None => format!("at {}: {explanation}", place()),
        })
    }
}

impl From<bool> for Verdict {
    fn from(holds: bool) -> Self {
        if holds {
            Self(None)
        } else {
            Self::violated("")
        }
    }
}

impl Not for Verdict {
    type Output = Self;

    fn not(self) -> Self {
        self.opposite(|| "the negated comparison holds".into())
    }
}
