//! Ways to pass owned elements to a parameter that wants them borrowed, as `&[&str]` does.

use std::borrow::Borrow;
use std::cell::OnceCell;

use super::fit::{Argument, ReadingWay, Unused};
use super::infer::{Hole, hole};

/// A value that an argument made, and the loans of its elements.
type Kept<'a, T, U> = Option<(Vec<T>, OnceCell<Vec<&'a U>>)>;

pub struct InSlice<U: ?Sized>(Hole<U>);
pub struct InVec<U: ?Sized>(Hole<U>);
pub struct InOption<U: ?Sized>(Hole<U>);

impl<U: ?Sized> ReadingWay for InSlice<U> {}
impl<U: ?Sized> ReadingWay for InVec<U> {}
impl<U: ?Sized> ReadingWay for InOption<U> {}

fn each_lent<T: Borrow<U>, U: ?Sized>(list: &[T]) -> Vec<&U> {
    list.iter().map(T::borrow).collect()
}

impl<U: ?Sized> InSlice<U> {
    pub fn value<'a, T: Borrow<U>>(
        self,
        value: Vec<T>,
        slot: &'a mut Kept<'a, T, U>,
        _: Unused<'_>,
    ) -> &'a [&'a U] {
        let (list, loans) = &*slot.insert((value, OnceCell::new()));
        loans.get_or_init(|| each_lent(list))
    }

    pub fn place<'a, 'b, T: Borrow<U>, C>(
        self,
        place: &'a [T],
        _: C,
        slot: &'b mut Option<Vec<&'a U>>,
        _: Unused<'_>,
    ) -> &'b [&'a U] {
        slot.insert(each_lent(place))
    }

    pub fn variable<'a, 'b, T: Borrow<U>, C>(
        self,
        place: &'a [T],
        _: C,
        _: bool,
        slot: &'b mut Option<Vec<&'a U>>,
        unused: Unused<'_>,
    ) -> &'b [&'a U] {
        self.place(place, (), slot, unused)
    }
}

impl<U: ?Sized> InVec<U> {
    pub fn value<'a, T: Borrow<U>>(
        self,
        value: Vec<T>,
        slot: &'a mut Option<Vec<T>>,
        _: Unused<'_>,
    ) -> Vec<&'a U> {
        each_lent(slot.insert(value))
    }

    pub fn place<'a, T: Borrow<U>, C>(
        self,
        place: &'a [T],
        _: C,
        _: Unused<'_>,
        _: Unused<'_>,
    ) -> Vec<&'a U> {
        each_lent(place)
    }

    pub fn variable<'a, T: Borrow<U>, C>(
        self,
        place: &'a [T],
        _: C,
        _: bool,
        _: Unused<'_>,
        _: Unused<'_>,
    ) -> Vec<&'a U> {
        each_lent(place)
    }
}

impl<U: ?Sized> InOption<U> {
    pub fn value<'a, T: Borrow<U>>(
        self,
        value: Option<T>,
        slot: &'a mut Option<T>,
        _: Unused<'_>,
    ) -> Option<&'a U> {
        *slot = value;
        slot.as_ref().map(T::borrow)
    }

    pub fn place<'a, T: Borrow<U>, C>(
        self,
        place: &'a Option<T>,
        _: C,
        _: Unused<'_>,
        _: Unused<'_>,
    ) -> Option<&'a U> {
        place.as_ref().map(T::borrow)
    }

    pub fn variable<'a, T: Borrow<U>, C>(
        self,
        place: &'a Option<T>,
        _: C,
        _: bool,
        _: Unused<'_>,
        _: Unused<'_>,
    ) -> Option<&'a U> {
        place.as_ref().map(T::borrow)
    }
}

// These stand just above the last level of `fit`.
super::level! { #[inline]
    SliceOfLoans { [T: Borrow<U>, U: ?Sized] &Argument<Vec<T>, &[&U], InSlice<U>> => InSlice<U>, InSlice(hole()); } fn fit;
    VecOfLoans { [T: Borrow<U>, U: ?Sized] &Argument<Vec<T>, Vec<&U>, InVec<U>> => InVec<U>, InVec(hole()); } fn fit;
    OptionalLoan { [T: Borrow<U>, U: ?Sized] &Argument<Option<T>, Option<&U>, InOption<U>> => InOption<U>, InOption(hole()); } fn fit;
}
