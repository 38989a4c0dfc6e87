//! A variable that is borrowed, mutably or not, as types decide.
//!
//! A macro cannot see whether `f(x)` borrows `x` mutably, and a borrow of the wrong kind would not
//! compile. Indexing borrows as its result is used, so `x[answer].get()` is a mutable borrow only
//! if the answer is [`Yes`].

use std::borrow::Cow;
use std::ops::{Index, IndexMut};
use std::panic::RefUnwindSafe;

use super::hole::{Hole, No, Yes};

pub struct Variable<T>(pub Shared<T>);
pub struct Shared<T>(pub T);

impl<T> Shared<T> {
    #[inline(always)]
    pub fn get(&self) -> &Self {
        self
    }
}

impl<T> Variable<T> {
    #[inline(always)]
    pub fn get(&mut self) -> &mut Shared<T> {
        &mut self.0
    }
}

impl<T> Index<No> for Variable<T> {
    type Output = Shared<T>;

    #[inline(always)]
    fn index(&self, _: No) -> &Shared<T> {
        &self.0
    }
}

impl<T> Index<Yes> for Variable<T> {
    type Output = Self;

    fn index(&self, _: Yes) -> &Self {
        self
    }
}

impl<T> IndexMut<Yes> for Variable<T> {
    #[inline(always)]
    fn index_mut(&mut self, _: Yes) -> &mut Self {
        self
    }
}

/// A type whose values are known to borrow.
pub trait Borrowing {}

impl<T: ?Sized> Borrowing for &T {}
impl<T: ToOwned + ?Sized> Borrowing for Cow<'_, T> {}
impl<T: Borrowing> Borrowing for Option<T> {}
impl<T: Borrowing> Borrowing for Vec<T> {}
impl<T: Borrowing, E> Borrowing for Result<T, E> {}

super::level! { #[inline(always)]
    Borrows { [T: Borrowing] &&Hole<T> => Yes, Yes; } fn borrows;
    Iterates { [T: Iterator] &Hole<T> => Yes, Yes; } fn borrows;
    Owns { [T] Hole<T> => No, No; } fn borrows;

    // A `Cell` is not unwind safe, and a lock or an atomic cannot be compared.
    Frozen { [T: PartialEq + RefUnwindSafe] &Hole<T> => bool, true; } fn is_frozen;
    NotFrozen { [T] Hole<T> => bool, false; } fn is_frozen;
}
