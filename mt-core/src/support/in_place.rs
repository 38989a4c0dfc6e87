//! Yields what a function changed in place, if it returns nothing.

use super::fit::{Argument, Changing, Moved, Reading, Reborrowed, argument};
use super::hole::{Hole, No, Yes, hole, never};

/// Stands for an argument that is written with `&mut`.
pub fn written_mut() -> Argument<(), (), Changing<()>> {
    argument()
}

/// Where the changed arguments stand in a list of the form `(first, (second, ()))`.
pub trait Arguments {
    type Changed;
}

pub struct Nowhere;
/// The first, and then what is changed among the rest.
pub struct Here<Rest>(Hole<Rest>);

pub trait Later {
    type Shifted;
}

impl Later for Nowhere {
    type Shifted = Self;
}

impl<Rest, Position> Later for (Here<Rest>, Position) {
    type Shifted = (Here<Rest>, (Position,));
}

impl Arguments for () {
    type Changed = Nowhere;
}

impl<H, P, U: ?Sized, Rest: Arguments> Arguments for (Argument<H, P, Changing<U>>, Rest) {
    type Changed = (Here<Rest::Changed>, ());
}

macro_rules! unchanged {
    ($([$($generics:tt)*] $way:ty;)*) => {$(
        impl<H, P, Rest: Arguments<Changed: Later>, $($generics)*> Arguments for (Argument<H, P, $way>, Rest) {
            type Changed = <Rest::Changed as Later>::Shifted;
        }
    )*};
}

unchanged! { [] Moved; [] Reborrowed; [How: ?Sized] Reading<How>; }

/// A list of slots, and the value at a position of it.
pub trait Slots<Position> {
    type Value;
    fn take(self) -> Self::Value;
}

impl<T, Rest> Slots<()> for (&mut Option<T>, Rest) {
    type Value = T;

    fn take(self) -> T {
        self.0.take().unwrap_or_else(|| never())
    }
}

impl<T, Position, Rest: Slots<Position>> Slots<(Position,)> for (T, Rest) {
    type Value = Rest::Value;

    fn take(self) -> Rest::Value {
        self.1.take()
    }
}

#[inline(always)]
pub fn changes<R, A: Arguments>(_: &R, _: A) -> Hole<(R, A::Changed)> {
    hole()
}

/// The call yields its result.
pub struct Returned;
/// The call yields the one argument that it changed.
pub struct Changed<Position>(Hole<Position>);

impl Returned {
    #[inline(always)]
    pub fn is_in_place(&self) -> No {
        No
    }

    pub fn take<S, O>(self, _: S) -> O {
        never()
    }

    #[inline(always)]
    pub fn keep<R>(self, result: R) -> R {
        result
    }
}

impl<Position> Changed<Position> {
    pub fn is_in_place(&self) -> Yes {
        Yes
    }

    pub fn take<S: Slots<Position>>(self, slots: S) -> S::Value {
        slots.take()
    }

    pub fn keep<O>(self, (): ()) -> O {
        never()
    }
}

super::level! { #[inline(always)]
    ChangesOne { [Position] &Hole<((), (Here<Nowhere>, Position))> => Changed<Position>, Changed(hole()); } fn yielded;
    ChangesNoneOrSeveral { [T] Hole<T> => Returned, Returned; } fn yielded;
}
