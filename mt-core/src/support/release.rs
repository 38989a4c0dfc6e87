//! Lets a left side go on without the variable that it borrows, by cloning what it refers to.

use std::borrow::Borrow;
use std::panic::RefUnwindSafe;

use super::hole::{Hole, No, Yes};

pub struct Referent;
pub struct OptionalReferent;
pub struct AsItIs;

impl Referent {
    pub fn of<'s, U: ToOwned + ?Sized>(self, side: &U, slot: &'s mut Option<U::Owned>) -> &'s U {
        U::Owned::borrow(slot.insert(side.to_owned()))
    }
}

impl OptionalReferent {
    pub fn of<'s, U: ToOwned + ?Sized>(
        self,
        side: Option<&U>,
        slot: &'s mut Option<U::Owned>,
    ) -> Option<&'s U> {
        side.map(|side| Referent.of(side, slot))
    }
}

impl AsItIs {
    #[inline(always)]
    pub fn of<T>(self, side: T, _: &mut Option<()>) -> T {
        side
    }
}

// A `Cell` is not unwind safe, and its clone would miss what the right side does to it.
super::level! { #[inline(always)]
    NotNeeded { [T] &&&(No, Hole<T>) => AsItIs, AsItIs; } fn releaser;
    Reference { [U: ToOwned + RefUnwindSafe + ?Sized] &&(Yes, Hole<&U>) => Referent, Referent; } fn releaser;
    OptionalReference { [U: ToOwned + RefUnwindSafe + ?Sized] &(Yes, Hole<Option<&U>>) => OptionalReferent, OptionalReferent; } fn releaser;
    NoReference { [T] (Yes, Hole<T>) => AsItIs, AsItIs; } fn releaser;
}
