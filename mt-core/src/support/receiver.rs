//! Finds out how a method takes its receiver, so that a block changes an input in place and
//! still copies one that the method would consume.
//!
//! Generated code calls the method in dead code, beside a trait with a method of the same name
//! that gives [`Missed`]. The trait stands where method lookup goes next, so it is found unless
//! the real method takes `&self`, or in the second probe `self`.

use std::ops::Deref;

use super::copy::Copier;
use super::infer::{Hole, hole, never};
use super::variable::{Reads, Writes};

pub struct Missed;

/// No probe has found the method so far. After the last, it takes `&mut self`.
#[derive(Clone, Copy)]
pub struct Unknown;

/// The method takes `&self`, or `self` if `CONSUMES`, and gives an `R`.
pub struct Known<R, const CONSUMES: bool>(Hole<R>);

impl<R, const CONSUMES: bool> Clone for Known<R, CONSUMES> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R, const CONSUMES: bool> Copy for Known<R, CONSUMES> {}

impl<T: ?Sized> Hole<T> {
    pub fn lent<'a>(self) -> &'a T {
        never()
    }
}

impl Unknown {
    /// The type to probe next.
    pub fn probed<T: ?Sized>(self, receiver: Hole<T>) -> Hole<T> {
        receiver
    }

    pub fn or<Next>(self, next: Next) -> Next {
        next
    }

    pub fn view(self) -> Writes {
        Writes
    }

    pub fn receiver<T, C>(self, variable: &mut T, _: C) -> &mut T {
        variable
    }

    pub fn result<R>(self, result: R) -> R {
        result
    }
}

impl<R, const CONSUMES: bool> Known<R, CONSUMES> {
    pub fn probed<T: ?Sized>(self, _: Hole<T>) -> Hole<Missed> {
        hole()
    }

    pub fn or<Next>(self, _: Next) -> Self {
        self
    }

    pub fn view(self) -> Reads {
        Reads
    }

    /// Settles what the probe's call left open.
    pub fn result(self, result: R) -> R {
        result
    }
}

impl<R> Known<R, false> {
    pub fn receiver<T, C>(self, variable: &T, _: C) -> &T {
        variable
    }
}

impl<R> Known<R, true> {
    pub fn receiver<T, C: Copier<T>>(self, variable: &T, _: C) -> T {
        C::copy(variable)
    }
}

pub struct Usable;
pub struct Nothing;

#[diagnostic::on_unimplemented(
    message = "this method gives `()`, so nothing can be called on its result",
    label = "it changes its receiver and returns nothing",
    note = "change the value in a block: `name: {{ s.insert(a); s.insert(b); s == t }}`"
)]
pub trait HasResult {
    type Same;
}

impl Usable {
    #[inline(always)]
    pub fn of<T>(self, result: T) -> T {
        result
    }
}

impl Nothing {
    pub fn of<T: HasResult>(self, _: T) -> T::Same {
        never()
    }
}

super::level! { #[inline(always)]
    ReaderMissed { [] &Hole<Missed> => Unknown, Unknown; } fn reads;
    ReaderFound { [R] Hole<R> => Known<R, false>, Known(hole()); } fn reads;

    ConsumerMissed { [] &Hole<Missed> => Unknown, Unknown; } fn consumes;
    ConsumerFound { [R] Hole<R> => Known<R, true>, Known(hole()); } fn consumes;

    HasTarget { [T: Deref] &Hole<T> => Hole<T::Target>, hole(); } fn target;
    HasNoTarget { [T] Hole<T> => Hole<Missed>, hole(); } fn target;

    // First, because a type that is not settled yet is a number.
    ChainsNumber { [T: super::show::Number] &&Hole<T> => Usable, Usable; } fn chained;
    ChainsNothing { [] &Hole<()> => Nothing, Nothing; } fn chained;
    ChainsValue { [T] Hole<T> => Usable, Usable; } fn chained;
}
