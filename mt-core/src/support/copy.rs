//! Copies of an input: by `Clone` where its type has that, and else by building it again.

use std::any::type_name;
use std::ops::{Deref, DerefMut};

use super::infer::Hole;
use super::variable::{Reads, Writes};
use crate::case::unusable;
use crate::generate::{rebuilt, running};

pub trait Copier<T> {
    fn copy(value: &T) -> T;
}

#[derive(Clone, Copy)]
pub struct Clones;
#[derive(Clone, Copy)]
pub struct Rebuilds;
/// For a local, which no generator built.
#[derive(Clone, Copy)]
pub struct Refuses;

impl<T: Clone> Copier<T> for Clones {
    #[inline(always)]
    fn copy(value: &T) -> T {
        value.clone()
    }
}

impl<T: 'static> Copier<T> for Rebuilds {
    fn copy(value: &T) -> T {
        rebuilt(&running(), value, false)
    }
}

impl<T> Copier<T> for Refuses {
    fn copy(_: &T) -> T {
        unusable(format!(
            "this use of a local needs a copy, but `{}` is not `Clone`; declare it with `let mut`, and pass it as in plain Rust",
            type_name::<T>()
        ))
    }
}

// `last` and `last_lazily` serve an input's last use, where the value itself will do.

impl Clones {
    #[inline(always)]
    pub fn is_clone(self) -> bool {
        true
    }

    #[inline(always)]
    pub fn of<T: Clone>(self, value: &T) -> T {
        value.clone()
    }

    /// Whole, as the method may consume it.
    #[inline(always)]
    pub fn receiver<T: Clone>(self, value: &T) -> T {
        value.clone()
    }

    pub fn view(self) -> Reads {
        Reads
    }

    pub fn last<T: Clone>(self, value: &T) -> T {
        value.clone()
    }

    pub fn last_lazily<T: Clone>(self, value: &T) -> Lazy<'_, T> {
        Lazy::new(value, self)
    }
}

impl Rebuilds {
    pub fn is_clone(self) -> bool {
        false
    }

    pub fn of<T: 'static>(self, value: &T) -> T {
        Self::copy(value)
    }

    pub fn receiver<T: 'static>(self, value: &T) -> Lazy<'_, T> {
        Lazy::new(value, self)
    }

    pub fn view(self) -> Writes {
        Writes
    }

    pub fn last<T: 'static>(self, value: &mut T) -> T {
        let stand_in = rebuilt(&running(), value, true);
        std::mem::replace(value, stand_in)
    }

    pub fn last_lazily<T>(self, value: &mut T) -> &mut T {
        value
    }
}

/// A receiver that is copied only if the method takes `&mut self`.
pub struct Lazy<'a, T> {
    original: &'a T,
    copy: Option<T>,
    copier: fn(&T) -> T,
}

impl<'a, T> Lazy<'a, T> {
    pub fn new<C: Copier<T>>(original: &'a T, _: C) -> Self {
        Self {
            original,
            copy: None,
            copier: C::copy,
        }
    }
}

impl<T> Deref for Lazy<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.original
    }
}

impl<T> DerefMut for Lazy<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.copy.insert((self.copier)(self.original))
    }
}

super::level! { #[inline(always)]
    InputClones { [T: Clone] &Hole<T> => Clones, Clones; } fn copier;
    InputRebuilds { [T] Hole<T> => Rebuilds, Rebuilds; } fn copier;

    LocalClones { [T: Clone] &Hole<T> => Clones, Clones; } fn cloner;
    LocalRefuses { [T] Hole<T> => Refuses, Refuses; } fn cloner;
}
