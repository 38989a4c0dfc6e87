//! Finds out what a concrete type can do: be generated, stored and compared.

use std::fmt::Debug;

use proptest::arbitrary::{Arbitrary, any};
use serde_core::Deserialize;
use serde_core::Serialize;

use super::hole::{Hole, hole};
use crate::codec::{restore, store};
use crate::compare::{Approx, Tolerance, Verdict};
use crate::generate::derived::{Supplier, deserialized_with_debug};
use crate::generate::{Abilities, Gen, Generate, deserialized, into_gen, of, vec};
use crate::requirements::HasGenerator;

/// A value that index inputs of the same case point into, as nodes do into a graph.
pub trait Indexed {
    fn places(&self) -> usize;
}

pub struct Found<T>(fn() -> Gen<T>);
pub struct Missing<T>(Hole<T>);

#[diagnostic::do_not_recommend]
impl<T> HasGenerator for Found<T> {}

impl<T> Found<T> {
    #[inline(always)]
    pub fn optional(self) -> Option<fn() -> Gen<T>> {
        Some(self.0)
    }

    pub fn subject(&self) -> &Self {
        self
    }
}

impl<T> Missing<T> {
    #[inline(always)]
    pub fn optional(self) -> Option<fn() -> Gen<T>> {
        None
    }

    /// The type that the compiler is to object to.
    pub fn subject(&self) -> &T {
        self.0.borrowed()
    }
}

type Comparison<L, R> = fn(&L, &R, &Tolerance) -> Verdict;

/// In a pack, `~=` on a generic type uses the tolerance if the `use` found that it can.
fn as_provided<T: PartialEq + 'static>(left: &T, right: &T, tolerance: &Tolerance) -> Verdict {
    if let Some(verdict) = super::comparing::compared(left, right) {
        return verdict;
    }
    let case = crate::generate::running();
    let approx = case.inputs.provided.borrow().find::<Comparison<T, T>>();
    match approx {
        Some(approx) => approx(left, right, tolerance),
        None if *tolerance == Tolerance::default() => (left == right).into(),
        None => Verdict::check(left == right, || {
            let kind = std::any::type_name::<T>();
            format!(
                "the sides were compared exactly, as `{kind}` has no `Approx`; derive `metamorphic::Approx` for it"
            )
        }),
    }
}

#[inline(always)]
fn with_serde<T: Serialize + Deserialize<'static>>(
    places: Option<fn(&T) -> usize>,
) -> Abilities<T> {
    Abilities {
        store: Some(store),
        restore: Some(restore),
        places,
    }
}

super::level! { #[inline(always)]
    Ours { [T: Generate] &&&&Hole<T> => Found<T>, Found(of); } fn generator;
    // The receiver has five `&`, and is borrowed once more before it is dereferenced: this is second.
    ListOfTheirs { [T: Arbitrary + 'static] &&&&&Hole<Vec<T>> => Found<Vec<T>>, Found(|| vec(any::<T>(), 0..=32)); } fn generator;
    Theirs { [T: Arbitrary + 'static] &&&Hole<T> => Found<T>, Found(|| into_gen(any::<T>())); } fn generator;
    BySerdeAndDebug { [T: Deserialize<'static> + Debug] &&Hole<T> => Found<T>, Found(deserialized_with_debug); } fn generator;
    BySerde { [T: Deserialize<'static>] &Hole<T> => Found<T>, Found(deserialized); } fn generator;
    NoGenerator { [T] Hole<T> => Missing<T>, Missing(hole()); } fn generator;

    // First, so that a type that is not settled yet is taken for a number and not for a graph.
    Standard { [T: Generate + Serialize + Deserialize<'static>] &&&Hole<T> => Abilities<T>, with_serde(None); } fn abilities;
    WithPlaces { [T: Indexed + Serialize + Deserialize<'static>] &&Hole<T> => Abilities<T>, with_serde(Some(T::places)); } fn abilities;
    WithSerde { [T: Serialize + Deserialize<'static>] &Hole<T> => Abilities<T>, with_serde(None); } fn abilities;
    NoAbilities { [T] Hole<T> => Abilities<T>, Abilities::NONE; } fn abilities;

    SupplierBySerde { [T: Serialize + Deserialize<'static> + Debug + 'static] &&Hole<T> => Option<Supplier>, Some(Supplier::new::<T>(store)); } fn supplier;
    SupplierByDebug { [T: Deserialize<'static> + Debug + 'static] &Hole<T> => Option<Supplier>, Some(Supplier::new::<T>(|_| None)); } fn supplier;
    NoSupplier { [T] Hole<T> => Option<Supplier>, None; } fn supplier;

    KnownApprox { [L: Approx<R> + ?Sized, R: ?Sized] &(Hole<L>, Hole<R>) => Comparison<L, R>, L::approx; } fn comparison;
    GenericApprox { [T: PartialEq + 'static] (Hole<T>, Hole<T>) => Comparison<T, T>, as_provided; } fn comparison;

    HasApprox { [T: Approx] &Hole<T> => Option<Comparison<T, T>>, Some(T::approx); } fn approx_if_any;
    HasNoApprox { [T] Hole<T> => Option<Comparison<T, T>>, None; } fn approx_if_any;
}
