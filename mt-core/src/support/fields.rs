//! Finds out how the field of a derived type is generated and compared.

use std::fmt::Debug;

use super::hole::{Hole, hole};
use crate::case::Case;
use crate::compare::{Approx, Tolerance, Verdict};
use crate::generate::derived::default_value;
use crate::generate::{Gen, Generate, part};

/// Finds the generator that a type has without `Generate`, if any.
type Fallback<T> = fn() -> Option<fn() -> Gen<T>>;

pub struct Own<T>(Hole<T>);
pub struct Foreign<T>(Hole<T>);

impl<T: Generate> Own<T> {
    pub fn build(self, case: &Case, _: Fallback<T>) -> T {
        part(case)
    }

    pub fn fits_in(self, depth: u32) -> bool {
        T::fits_in(depth)
    }
}

impl<T: 'static> Foreign<T> {
    pub fn build(self, case: &Case, default: Fallback<T>) -> T {
        default_value(case, default())
    }

    pub fn fits_in(self, _: u32) -> bool {
        true
    }
}

type Comparison<T> = fn(&T, &T, &Tolerance) -> Verdict;

fn exactly<T: PartialEq + Debug>(left: &T, right: &T, _: &Tolerance) -> Verdict {
    Verdict::check(left == right, || {
        format!(
            "{left:?} and {right:?} differ; they were compared exactly, as their type has no `Approx`"
        )
    })
}

/// Says in a violation which field it is about.
pub fn in_field(name: &str, verdict: Verdict) -> Verdict {
    verdict.at(|| format!(".{name}"))
}

super::level! { #[inline]
    OwnField { [T: Generate] &Hole<T> => Own<T>, Own(hole()); } fn field;
    ForeignField { [T] Hole<T> => Foreign<T>, Foreign(hole()); } fn field;

    CloseField { [T: Approx] &Hole<T> => Comparison<T>, T::approx; } fn field_comparison;
    ExactField { [T: PartialEq + Debug] Hole<T> => Comparison<T>, exactly; } fn field_comparison;
}
