//! Generators that favour the values where bugs live, and that shrink to the smallest case.
//!
//! All of them are proptest strategies, so they also work in a plain `proptest!`.

mod combinators;
mod containers;
mod float;
mod foreign;
mod integer;
mod letters;
mod scalar;
mod shared;
mod text;
mod tree;

use std::cmp::Ordering;
use std::fmt::{self, Debug};
use std::rc::Rc;

use crate::case::Case;
use crate::case::choice::Choice;
use crate::case::rng::Rng;

pub use combinators::{default_for, each, from_fn, of, one_of, permutation, text, vec};
pub use float::any_float;
pub(crate) use foreign::test_runner;
pub use foreign::{draw, into_gen};
pub use shared::{Shared, shared};

/// A proptest strategy whose choices are recorded with the case, and shrunk with it.
pub struct Gen<T>(Rc<dyn Recipe<T>>);

/// How a [`Gen`] turns choices into a value.
pub trait Recipe<T> {
    fn build(&self, case: &Case) -> T;

    /// A list of `min..=max` values.
    fn build_list(&self, case: &Case, min: usize, max: usize) -> Vec<T> {
        case.list(min, max, &|| self.build(case))
    }
}

impl<T, F: Fn(&Case) -> T> Recipe<T> for F {
    fn build(&self, case: &Case) -> T {
        self(case)
    }
}

/// A generator from a function of the case.
pub fn recipe<T>(build: impl Fn(&Case) -> T + 'static) -> Gen<T> {
    Gen(Rc::new(build))
}

impl<T> Gen<T> {
    #[inline(always)]
    pub(crate) fn build(&self, case: &Case) -> T {
        self.0.build(case)
    }
}

impl<T> Clone for Gen<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> Debug for Gen<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Gen<{}>", std::any::type_name::<T>())
    }
}

/// A standard type with a generator of ours.
///
/// A value is made first and described as choices only if its case fails, so generation is free
/// to sort, repeat and edit, and costs nothing extra while cases hold.
pub trait Generate: Clone + Debug + 'static {
    fn random(rng: &mut Rng) -> Self;

    /// Changes the value a little.
    fn nudge(&mut self, rng: &mut Rng);

    fn encode(&self) -> Choice;

    fn decode(choice: &Choice) -> Self;

    /// The order that sorted lists of this type are in.
    fn order(&self, _other: &Self) -> Ordering {
        Ordering::Equal
    }

    /// The elements of a list, before it is given runs or an order.
    fn random_elements(rng: &mut Rng, len: usize) -> Vec<Self> {
        containers::elements(rng, len)
    }
}
