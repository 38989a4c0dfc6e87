//! An input or a local that a block may change.
//!
//! A macro cannot see whether `f(x)` lends `x` or lends it mutably, and a borrow of the wrong
//! kind would not compile. Indexing borrows as its result is used, so `variable[way].lend()` is a
//! `&T` or a `&mut T` as the type of `way` says.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::infer::never;
use crate::case::{Case, current};

pub struct Variable<T> {
    pub exclusive: Exclusive<T>,
}

pub struct Exclusive<T> {
    pub shared: Shared<T>,
}

pub struct Shared<T> {
    pub value: T,
}

pub struct Reads;
pub struct Writes;

impl<T> Variable<T> {
    pub fn new(value: T) -> Self {
        Self {
            exclusive: Exclusive {
                shared: Shared { value },
            },
        }
    }

    pub fn of_input(cell: OnceCell<T>) -> Self {
        Self::new(cell.into_inner().unwrap_or_else(|| never()))
    }
}

impl<T> Shared<T> {
    pub fn lend(&self) -> &T {
        &self.value
    }
}

impl<T> Exclusive<T> {
    pub fn lend(&mut self) -> &mut T {
        if let Some(case) = current() {
            case.inputs.changes.set(case.inputs.changes.get() + 1);
        }
        mark_changed(&self.shared.value);
        &mut self.shared.value
    }
}

impl<T> Index<Reads> for Variable<T> {
    type Output = Shared<T>;

    fn index(&self, _: Reads) -> &Shared<T> {
        &self.exclusive.shared
    }
}

impl<T> Index<Writes> for Variable<T> {
    type Output = Exclusive<T>;

    fn index(&self, _: Writes) -> &Exclusive<T> {
        &self.exclusive
    }
}

impl<T> IndexMut<Writes> for Variable<T> {
    fn index_mut(&mut self, _: Writes) -> &mut Exclusive<T> {
        &mut self.exclusive
    }
}

impl<T> Deref for Variable<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.exclusive.shared.lend()
    }
}

impl<T> DerefMut for Variable<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.exclusive.lend()
    }
}

/// Says that building an input again would no longer give a copy of it.
pub fn mark_changed<T>(input: &T) {
    let address = std::ptr::from_ref(input).addr();
    if let Some(case) = current().filter(|case| case.inputs.has_extras()) {
        case.inputs
            .extras()
            .origins
            .iter_mut()
            .filter(|origin| origin.address == address)
            .for_each(|origin| origin.is_changed = true);
    }
}

/// Says where an input has moved to.
pub fn relocate<T>(case: &Case, name: &str, input: &T) {
    if case.inputs.has_extras() {
        let address = std::ptr::from_ref(input).addr();
        case.inputs
            .extras()
            .origins
            .iter_mut()
            .filter(|origin| origin.name == name)
            .for_each(|origin| origin.address = address);
    }
}
