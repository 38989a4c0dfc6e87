//! Finds out what a concrete type can do: be generated, stored, shown and compared.

use std::any::type_name;
use std::fmt::{self, Debug};
use std::hash::{DefaultHasher, Hash, Hasher};

use proptest::arbitrary::{Arbitrary, any};
use serde_core::Deserialize;
use serde_core::Serialize;

use super::infer::{Hole, hole};
use crate::case::evidence::Imprint;
use crate::case::input::Abilities;
use crate::compare::{Approx, Tolerance, Verdict};
use crate::generate::{Gen, Generate, into_gen, of, vec};
use crate::pin::{restore, store};

/// A value that index inputs of the same case point into, as nodes do into a graph.
pub trait Indexed {
    fn places(&self) -> usize;
}

pub struct Found<T>(fn() -> Gen<T>);
pub struct Missing<T>(Hole<T>);

#[diagnostic::on_unimplemented(
    message = "no generator for the type `{Self}`",
    label = "this input has the type `{Self}`",
    note = "derive proptest's `Arbitrary` for it, or name a strategy: `for x in <strategy> {{ … }}`"
)]
pub trait HasGenerator {}

impl<T> Found<T> {
    #[inline(always)]
    pub fn optional(self) -> Option<fn() -> Gen<T>> {
        Some(self.0)
    }

    #[inline(always)]
    pub fn required(self, _: Hole<T>) -> Option<fn() -> Gen<T>> {
        Some(self.0)
    }
}

impl<T> Missing<T> {
    #[inline(always)]
    pub fn optional(self) -> Option<fn() -> Gen<T>> {
        None
    }

    pub fn required<U: HasGenerator>(self, _: Hole<U>) -> Option<fn() -> Gen<T>> {
        None
    }
}

/// Shows a value, or its type if it has no `Debug`.
pub struct Shown<'a, T: ?Sized>(&'a T, fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result);

impl<T: ?Sized> Debug for Shown<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}

pub struct Show<T: ?Sized>(fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result);

impl<T: ?Sized> Show<T> {
    pub fn of(self, value: &T) -> Shown<'_, T> {
        Shown(value, self.0)
    }
}

pub trait Number: Debug {}

impl<T: super::arithmetic::Checked + Debug> Number for T {}
impl Number for f32 {}
impl Number for f64 {}

/// Stands in for [`Show`] on the side of a comparison that is `()`.
pub struct Unit;

#[diagnostic::on_unimplemented(
    message = "this side is `()`, so the comparison checks nothing",
    label = "this gives no value",
    note = "compare what the function returns; a function with one `&mut` parameter yields the changed argument"
)]
pub trait IsAValue {}

impl Unit {
    pub fn of<T: IsAValue>(self, _: &T) -> Self {
        self
    }
}

impl Debug for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("()")
    }
}

fn by_type<T: ?Sized>(_: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "<{}>", type_name::<T>())
}

fn hashed<T: Hash + ?Sized>(value: &T) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn text_hash(value: &dyn Debug) -> u64 {
    hashed(&crate::case::observe::shown(value))
}

fn kept<T: PartialEq + Clone + 'static>(value: &T) -> Imprint {
    Imprint::Value(Box::new(value.clone()), |a, b| a.downcast_ref::<T>() == b.downcast_ref::<T>())
}

type Comparison<L, R> = fn(&L, &R, &Tolerance) -> Verdict;

/// In a pack, `~=` on a generic type uses the tolerance if the `use` found that it can.
fn as_provided<T: PartialEq + 'static>(left: &T, right: &T, tolerance: &Tolerance) -> Verdict {
    match crate::case::current().and_then(|case| case.provided::<Comparison<T, T>>()) {
        Some(approx) => approx(left, right, tolerance),
        None => (left == right).into(),
    }
}

#[inline(always)]
fn with_serde<T: Serialize + Deserialize<'static>>(places: Option<fn(&T) -> usize>) -> Abilities<T> {
    Abilities { store: Some(store), restore: Some(restore), places }
}

super::level! { levels:
    Ours { [T: Generate] &&&Hole<T> => Found<T>, Found(of); } fn generator;
    ListOfTheirs { [T: Arbitrary + 'static] &&Hole<Vec<T>> => Found<Vec<T>>, Found(|| vec(any::<T>(), 0..=32)); } fn generator;
    Theirs { [T: Arbitrary + 'static] &Hole<T> => Found<T>, Found(|| into_gen(any::<T>())); } fn generator;
    NoGenerator { [T] Hole<T> => Missing<T>, Missing(hole()); } fn generator;

    // First, so that a type that is not settled yet is taken for a number and not for a graph.
    Standard { [T: Generate + Serialize + Deserialize<'static>] &&&Hole<T> => Abilities<T>, with_serde(None); } fn abilities;
    WithPlaces { [T: Indexed + Serialize + Deserialize<'static>] &&Hole<T> => Abilities<T>, with_serde(Some(T::places)); } fn abilities;
    WithSerde { [T: Serialize + Deserialize<'static>] &Hole<T> => Abilities<T>, with_serde(None); } fn abilities;
    NoAbilities { [T] Hole<T> => Abilities<T>, Abilities { store: None, restore: None, places: None }; } fn abilities;

    ShowDebug { [T: Debug + ?Sized] &Hole<T> => Show<T>, Show(T::fmt); } fn show;
    ShowType { [T: ?Sized] Hole<T> => Show<T>, Show(by_type); } fn show;

    // First, because a type that is not settled yet is a number and must not be taken for `()`.
    SideNumber { [T: Number] &&&Hole<T> => Show<T>, Show(T::fmt); } fn side;
    SideUnit { [] &&Hole<()> => Unit, Unit; } fn side;
    SideDebug { [T: Debug + ?Sized] &Hole<T> => Show<T>, Show(T::fmt); } fn side;
    SideType { [T: ?Sized] Hole<T> => Show<T>, Show(by_type); } fn side;

    // A number whose type is still open must not be taken for one that has `Hash`.
    ImprintFloat { [T: Generate + PartialEq] &&&Hole<T> => fn(&T) -> Imprint, kept; } fn imprint;
    ImprintHash { [T: Hash] &&Hole<T> => fn(&T) -> Imprint, |value| Imprint::Hash(hashed(value)); } fn imprint;
    ImprintText { [T: Debug] &Hole<T> => fn(&T) -> Imprint, |value| Imprint::Hash(text_hash(value)); } fn imprint;
    NoImprint { [T] Hole<T> => fn(&T) -> Imprint, |_| Imprint::Unknown; } fn imprint;

    DiffersByEq { [L: PartialEq<R>, R] &&&(Hole<L>, Hole<R>) => fn(&L, &R) -> bool, L::ne; } fn differs;
    DiffersBehindReference { ['a, L: PartialEq<R> + ?Sized, R] &&(Hole<&'a L>, Hole<R>) => fn(&&'a L, &R) -> bool, |left, right| **left != *right; } fn differs;
    DiffersByText { [L: Debug, R: Debug] &(Hole<L>, Hole<R>) => fn(&L, &R) -> bool, |left, right| text_hash(left) != text_hash(right); } fn differs;
    MayDiffer { [L, R] (Hole<L>, Hole<R>) => fn(&L, &R) -> bool, |_, _| true; } fn differs;

    KnownApprox { [L: Approx<R> + ?Sized, R: ?Sized] &(Hole<L>, Hole<R>) => Comparison<L, R>, L::approx; } fn comparison;
    GenericApprox { [T: PartialEq + 'static] (Hole<T>, Hole<T>) => Comparison<T, T>, as_provided; } fn comparison;

    HasApprox { [T: Approx] &Hole<T> => Option<Comparison<T, T>>, Some(T::approx); } fn approx_if_any;
    HasNoApprox { [T] Hole<T> => Option<Comparison<T, T>>, None; } fn approx_if_any;
}
