//! Generators that favour the values where bugs live, and that shrink to the smallest case.
//!
//! All of them are proptest strategies, so they also work in a plain `proptest!`.

mod chars;
mod classes;
mod combinators;
mod containers;
pub mod derived;
mod deserialized;
mod drawing;
mod float;
mod foreign;
mod input;
mod integer;
mod leaf;
mod like;
mod lists;
mod matching;
mod parts;
mod patching;
mod pinned;
mod scalar;
mod shared;
mod standard;
pub mod states;
mod storage;
pub mod structure;
mod text;
mod tree;

use std::cmp::Ordering;
use std::fmt::{self, Debug};
use std::rc::Rc;

use mt_options::StableHasher;

use crate::case::{Case, Force, size};

pub use chars::char_in;
pub use combinators::{default_for, each, from_fn, of, one_of, permutation, text, vec};
pub use deserialized::deserialized;
pub use drawing::draw;
pub(crate) use drawing::{drawing, running};
pub use float::any_float;
pub use foreign::into_gen;
pub(crate) use foreign::test_runner;
pub(crate) use input::rebuilt;
pub use input::{Input, Source, fill};
use leaf::Leaf;
pub use like::{Examples, Files, Values, files, like, literals, turn, values};
pub use lists::Lengths;
pub use matching::matching;
pub(crate) use parts::Given;
pub use parts::{Siblings, part};
pub(crate) use shared::once_for_all_threads;
pub use shared::{Shared, shared};
pub use standard::characters;
pub use states::{States, behave_alike};
pub use storage::Abilities;

/// A proptest strategy whose choices are recorded with the case, and shrunk with it.
///
/// ```
/// use metamorphic::generate::{Gen, vec};
///
/// fn digits() -> Gen<Vec<u8>> {
///     vec(0..10u8, 1..5)
/// }
///
/// let relations = metamorphic::suite! { for d in digits() { d[0] < 10 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub struct Gen<T>(Rc<dyn Recipe<T>>);

/// How a [`Gen`] turns choices into a value.
pub trait Recipe<T> {
    fn build(&self, case: &Case) -> T;

    fn build_list(&self, case: &Case, lengths: Lengths) -> Vec<T> {
        lists::of_parts(case, lengths, &|| self.build(case), |_, _| Ordering::Equal)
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
    #[doc(hidden)]
    pub fn build(&self, case: &Case) -> T {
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

/// A type with a generator of its own. Derive it, or write it by hand with [`draw`].
///
/// ```
/// use metamorphic::{Generate, draw};
///
/// #[derive(Clone, Debug)]
/// struct Even(u32);
///
/// impl Generate for Even {
///     fn generate() -> Self {
///         Self(2 * draw(0..500u32))
///     }
/// }
///
/// let relations = metamorphic::suite! { for all: Vec<Even> { all.iter().all(|n| n.0 % 2 == 0) } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub trait Generate: Sized + 'static {
    /// Builds one value as part of the running case, taking all its randomness from [`draw`] and
    /// from the `generate` of other types.
    fn generate() -> Self;

    /// Builds a value as exactly one choice or group of the record.
    #[doc(hidden)]
    fn build(case: &Case) -> Self {
        size::nested(
            &case.chooser,
            label_of::<Self>(),
            Force::Next,
            Self::generate,
        )
    }

    #[doc(hidden)]
    fn build_list(case: &Case, lengths: Lengths) -> Vec<Self> {
        lists::of_parts(case, lengths, &|| Self::build(case), Self::order)
    }

    /// The order that sorted lists of this type are in.
    #[doc(hidden)]
    fn order(&self, _other: &Self) -> Ordering {
        Ordering::Equal
    }

    /// Whether the simplest value has at most `depth` levels of derived types.
    #[doc(hidden)]
    fn fits_in(_depth: u32) -> bool {
        true
    }
}

/// `generate` for a type whose `build` does the work.
pub fn in_running_case<T: Generate>() -> T {
    let case = running();
    drawing(&case, || part(&case))
}

/// Tells apart the groups that different generators make. Equal across the processes of one binary.
pub(crate) fn label_of<T: ?Sized>() -> u64 {
    let name = std::any::type_name::<T>();
    // Names share their start, and hashing all of one costs more than a small value does.
    StableHasher::of_text(
        &name[crate::text::boundary_before(name, name.len().saturating_sub(40))..],
    ) ^ (name.len() as u64) << 32
        | 1
}

/// Generates a type through another that converts to it.
macro_rules! through {
    ($([$($generics:tt)*] $target:ty: $model:ty, $convert:expr;)*) => {$(
        impl<$($generics)*> Generate for $target {
            fn generate() -> Self {
                $crate::generate::in_running_case()
            }

            fn build(case: &$crate::case::Case) -> Self {
                ($convert)($crate::generate::part::<$model>(case))
            }

            fn fits_in(depth: u32) -> bool {
                <$model>::fits_in(depth)
            }
        }
    )*};
}

use through;
