//! Learns an input's type from the parameters that it is passed to.

use std::marker::PhantomData;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::path::{Path, PathBuf};

use proptest::arbitrary::Arbitrary;
use proptest::strategy::Strategy;

use super::hole::{Hole, hole};
use crate::generate::Generate;
use crate::requirements::Unsettled;

/// An input's type and a parameter's. Resolving `hint` ties them together if they can be.
pub struct Pair<T, P>(PhantomData<fn() -> (T, P)>);

pub fn pair<T, P>(_: Hole<T>, _: Hole<P>) -> Pair<T, P> {
    Pair(PhantomData)
}

/// The type of a transformation's input is that of its result, unless they are known to differ.
pub struct Kept<T>(Hole<T>);
pub struct Changed;

impl<T> Kept<T> {
    pub fn feeds<P>(self, parameter: Hole<P>) -> Pair<T, P> {
        pair(self.0, parameter)
    }
}

impl Changed {
    pub fn feeds<P>(self, _: Hole<P>) -> Pair<Settled, Nothing> {
        Pair(PhantomData)
    }
}

/// `Unsettled` has impls that no real type meets, so it fits only a type that is not settled yet.
pub enum Nothing {}

#[diagnostic::do_not_recommend]
impl Unsettled for Nothing {}
#[diagnostic::do_not_recommend]
impl<T: Unsettled> Unsettled for Vec<T> {}
#[diagnostic::do_not_recommend]
impl<T: Unsettled> Unsettled for Option<T> {}

/// Whether the inputs so far have types. Only the first that has none is reported, because the
/// others often follow from it.
pub struct Settled;
pub struct Open;

impl Settled {
    #[inline(always)]
    pub fn subject(self) -> Self {
        self
    }

    #[inline(always)]
    pub fn report<T>(&self, next: T) -> T {
        next
    }

    #[inline(always)]
    pub fn and<T>(self, next: T) -> T {
        next
    }
}

impl Open {
    pub fn subject(self) {}

    pub fn report<T>(&self, _: T) -> Settled {
        Settled
    }

    pub fn and<T>(self, _: T) -> Self {
        self
    }
}

super::level! { #[inline]
    // No reference is `Arbitrary`, so this takes owned and generic parameters only.
    ByValue { [T: Arbitrary] &&&&&&&Pair<T, T> => (), (); } fn hint;
    // For an own type that an earlier hint has settled, and a generic parameter.
    ByOwnValue { [T: Generate] &&&&&&Pair<T, T> => (), (); } fn hint;
    ByReference { [T] &&&&&Pair<T, &T> => (), (); [T] &&&&&Pair<T, &mut T> => (), (); } fn hint;
    // Before the next, which would take an element type that is still open for a reference.
    BySlice { [T: Arbitrary] &&&&Pair<Vec<T>, &[T]> => (), (); } fn hint;
    ByBorrowedParts {
        [] &&&Pair<Vec<String>, &[&str]> => (), ();
        [T] &&&Pair<Vec<Vec<T>>, &[&[T]]> => (), ();
        [T] &&&Pair<Vec<T>, &[&T]> => (), ();
        [] &&&Pair<Vec<String>, Vec<&str>> => (), ();
        [T] &&&Pair<Vec<T>, Vec<&T>> => (), ();
        [] &&&Pair<Option<String>, Option<&str>> => (), ();
        [] &&&Pair<Option<PathBuf>, Option<&Path>> => (), ();
        [T] &&&Pair<Option<Vec<T>>, Option<&[T]>> => (), ();
        [T] &&&Pair<Option<T>, Option<&T>> => (), ();
    } fn hint;
    ByView {
        [T] &&Pair<Vec<T>, &[T]> => (), ();
        [T] &&Pair<Vec<T>, &mut [T]> => (), ();
        [] &&Pair<String, &str> => (), ();
        [] &&Pair<String, &mut str> => (), ();
        [] &&Pair<PathBuf, &Path> => (), ();
    } fn hint;
    ByAnyValue { [T] &Pair<T, T> => (), (); } fn hint;
    NoHint { [T, P] Pair<T, P> => (), (); } fn hint;
    KeepsType { [T] &Pair<T, T> => Kept<T>, Kept(hole()); } fn transformed;
    ChangesType { [T, R] Pair<T, R> => Changed, Changed; } fn transformed;
    NotInferred { [T: Unsettled] &Hole<T> => Open, Open; } fn inferred;
    Inferred { [T] Hole<T> => Settled, Settled; } fn inferred;
}

/// A range, whose values have the type of its ends even while that is only "some integer".
pub trait Ranged {
    type End;
}

macro_rules! ranged {
    ($($range:ident)*) => {$(
        impl<T> Ranged for $range<T> {
            type End = T;
        }
    )*};
}

ranged!(Range RangeInclusive RangeFrom RangeTo RangeToInclusive);

pub fn ranged<R: Ranged<End = T> + Strategy<Value = T>, T>(_: Hole<T>, range: R) -> R {
    range
}

/// The elements of a `vec`, whose type would otherwise stay hidden until it falls back to `i32`.
pub fn elements<R: Ranged<End = T> + Strategy<Value = T> + 'static, T>(
    range: R,
) -> crate::generate::Gen<T> {
    crate::generate::into_gen(range)
}
