//! The sides of a comparison: iterators by their items, and slices within a tolerance.

use std::ops::Deref;

use super::hole::Hole;
use crate::case::{current, transcript, unusable};
use crate::compare::{Approx, Tolerance, Verdict};

/// An iterator with more items than this is taken to have no end.
const MAX_ITEMS: usize = 1 << 24;

pub struct AsItIs;
pub struct ByItems;

impl AsItIs {
    #[inline(always)]
    pub fn of<T>(self, side: T) -> T {
        side
    }
}

impl ByItems {
    pub fn of<I: Iterator>(self, side: I) -> Vec<I::Item> {
        transcript::collected();
        let is_endless = side.size_hint().0 > MAX_ITEMS;
        let items = Vec::from_iter(side.take(if is_endless { 0 } else { MAX_ITEMS }));
        if is_endless || items.len() == MAX_ITEMS {
            unusable("an iterator in this comparison does not end; compare its start, with `take`");
        }
        items
    }
}

/// A variable, which may be used again.
pub struct Kept;
pub struct ByCopiedItems;

impl Kept {
    #[inline(always)]
    pub fn of<T: ?Sized>(self, side: &T) -> &T {
        side
    }
}

impl ByCopiedItems {
    pub fn of<I: Iterator + Clone>(self, side: &I) -> Box<Vec<I::Item>> {
        Box::new(ByItems.of(side.clone()))
    }
}

pub struct Directly;
pub struct AsSlices;
pub struct Dereferenced;

// Each gives the two sides in the form that has `Approx`.

impl Directly {
    #[inline(always)]
    pub fn sides<L, R>(self, left: L, right: R) -> (L, R) {
        (left, right)
    }
}

impl AsSlices {
    pub fn sides<'a, T>(
        self,
        left: &'a (impl AsRef<[T]> + ?Sized),
        right: &'a (impl AsRef<[T]> + ?Sized),
    ) -> (&'a [T], &'a [T]) {
        (left.as_ref(), right.as_ref())
    }
}

impl Dereferenced {
    pub fn sides<'a, L: Deref, R: Deref>(
        self,
        left: &'a L,
        right: &'a R,
    ) -> (&'a L::Target, &'a R::Target) {
        (left, right)
    }
}

/// `!=` with a tolerance: the sides must be further apart than it.
pub fn apart(close: Verdict, tolerance: &Tolerance) -> Verdict {
    close.opposite(|| format!("the sides are within {tolerance} of each other"))
}

/// An ordering with a tolerance holds as written, or because the sides are close.
pub fn either(ordered: bool, close: Verdict) -> Verdict {
    if ordered { Verdict::held() } else { close }
}

pub fn tolerance(amount: impl Into<Tolerance>) -> Tolerance {
    amount.into()
}

/// The `tolerance` option, or else `written`.
pub fn standard_tolerance(written: Option<Tolerance>) -> Tolerance {
    current()
        .and_then(|case| case.inputs.provided.borrow().find())
        .or(written)
        .unwrap_or_default()
}

super::level! { #[inline(always)]
    // A range is an iterator too, and a type that is still open is no iterator.
    HasEquality { [T: PartialEq] &&Hole<T> => AsItIs, AsItIs; } fn items;
    IsIterator { [T: Iterator] &Hole<T> => ByItems, ByItems; } fn items;
    IsNeither { [T] Hole<T> => AsItIs, AsItIs; } fn items;

    KeptEquality { [T: PartialEq + ?Sized] &&Hole<T> => Kept, Kept; } fn kept_items;
    KeptIterator { [T: Iterator + Clone] &Hole<T> => ByCopiedItems, ByCopiedItems; } fn kept_items;
    KeptNeither { [T: ?Sized] Hole<T> => Kept, Kept; } fn kept_items;

    CloseDirectly { [L: Approx<R> + ?Sized, R: ?Sized] &&&&(Hole<L>, Hole<R>) => Directly, Directly; } fn closeness;
    CloseBehindPointers { [L: Deref<Target: Approx<R::Target>>, R: Deref] &&&(Hole<L>, Hole<R>) => Dereferenced, Dereferenced; } fn closeness;
    CloseAsDoubles { [L: AsRef<[f64]> + ?Sized, R: AsRef<[f64]> + ?Sized] &&(Hole<L>, Hole<R>) => AsSlices, AsSlices; } fn closeness;
    CloseAsSingles { [L: AsRef<[f32]> + ?Sized, R: AsRef<[f32]> + ?Sized] &(Hole<L>, Hole<R>) => AsSlices, AsSlices; } fn closeness;
    // Left to the compiler, which says that `Approx` is missing.
    NotClose { [L: ?Sized, R: ?Sized] (Hole<L>, Hole<R>) => Directly, Directly; } fn closeness;
}
