//! Comparators: plain functions that give a [`Verdict`] with an explanation.

mod approx;
mod collections;
mod elements;
mod partition;
mod tolerance;

use std::ops::Not;

pub use approx::{Approx, close};
pub use collections::{disjoint, overlap, prefix, same_elements, subsequence, subset, superset};
pub use partition::same_partition;
pub use tolerance::{Tolerance, rel, ulps};

/// Whether a claim held, and if not, why.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a verdict checks nothing unless it is the claim"]
pub struct Verdict(Option<String>);

impl Verdict {
    /// The claim held.
    #[inline(always)]
    pub fn held() -> Self {
        Self(None)
    }

    /// The claim did not hold, for the reason given.
    pub fn violated(explanation: impl Into<String>) -> Self {
        Self(Some(explanation.into()))
    }

    /// Held if `holds`. Otherwise violated, and only then is `explain` called.
    #[inline]
    pub fn check(holds: bool, explain: impl FnOnce() -> String) -> Self {
        if holds { Self(None) } else { Self(Some(explain())) }
    }

    /// Whether the claim held.
    #[inline(always)]
    pub fn holds(&self) -> bool {
        self.0.is_none()
    }

    /// Why the claim did not hold.
    pub fn explanation(&self) -> Option<&str> {
        self.0.as_deref()
    }

    /// Holds if both hold, and explains the first that does not.
    #[inline]
    pub fn and(self, other: impl Into<Self>) -> Self {
        if self.holds() { other.into() } else { self }
    }

    #[inline(always)]
    pub(crate) fn into_explanation(self) -> Option<String> {
        self.0
    }

    /// Says where in a larger value the explanation applies.
    #[inline]
    pub(crate) fn at(self, place: impl FnOnce() -> String) -> Self {
        Self(self.0.map(|explanation| match explanation.strip_prefix("at ") {
            Some(deeper) => format!("at {}{deeper}", place()),
            None => format!("at {}: {explanation}", place()),
        }))
    }
}

impl From<bool> for Verdict {
    #[inline(always)]
    fn from(holds: bool) -> Self {
        if holds { Self(None) } else { Self(Some(String::new())) }
    }
}

impl Not for Verdict {
    type Output = Self;

    fn not(self) -> Self {
        Self::check(!self.holds(), || "the negated comparison holds".into())
    }
}
