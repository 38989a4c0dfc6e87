//! Copies of a variable: by `Clone` where its type has that, and else by building an input again.

use std::any::type_name;
use std::ops::Deref;

use super::hole::Hole;
use crate::case::unusable;
use crate::generate::states::{check_copy, unshared};
use crate::generate::{rebuilt, running};

pub trait Copier<T> {
    fn copy(self, value: &T) -> T;

    /// What is left in a variable whose value is taken out. Nothing reads it.
    fn stand_in(self, value: &T) -> T
    where
        Self: Sized,
    {
        self.copy(value)
    }
}

pub struct Clones;
/// For a type that is not `Clone`. That shows only at run time, as most uses need no copy.
pub struct Refuses;
pub struct Rebuilds {
    input: &'static str,
    is_changed: bool,
}
/// For an unchanged input that may be a state, whose clone might share something with it.
pub struct ClonesOrRebuilds(&'static str);
/// A default shares nothing with the value that it stands in for, as a clone might.
pub struct OrDefault<T, C>(pub Option<fn() -> T>, pub C);

impl Clones {
    #[inline(always)]
    pub fn is_clone(self) -> bool {
        true
    }

    #[inline(always)]
    pub fn or_rebuilt(self, _: &'static str, _: bool) -> Self {
        self
    }

    pub fn unshared(self, input: &'static str) -> ClonesOrRebuilds {
        ClonesOrRebuilds(input)
    }
}

impl Rebuilds {
    pub fn unshared(self, _: &'static str) -> Self {
        self
    }
}

impl Refuses {
    pub fn is_clone(self) -> bool {
        false
    }

    pub fn or_rebuilt(self, input: &'static str, is_changed: bool) -> Rebuilds {
        Rebuilds { input, is_changed }
    }
}

impl<T: Clone> Copier<T> for Clones {
    #[inline(always)]
    fn copy(self, value: &T) -> T {
        value.clone()
    }
}

impl<T: Clone + 'static> Copier<T> for ClonesOrRebuilds {
    fn copy(self, value: &T) -> T {
        let case = crate::case::current();
        case.and_then(|case| unshared(&case, self.0, value))
            .unwrap_or_else(|| value.clone())
    }
}

impl<T> Copier<T> for Refuses {
    fn copy(self, _: &T) -> T {
        unusable(format!(
            "a value is moved and then used again, but `{}` is not `Clone`; pass it with `&` or `&mut`, as in plain Rust",
            type_name::<T>()
        ))
    }
}

impl<T: 'static> Copier<T> for Rebuilds {
    fn copy(self, value: &T) -> T {
        let case = running();
        let copy = rebuilt(&case, self.input, self.is_changed);
        check_copy(&case, self.input, value, &copy);
        copy
    }

    fn stand_in(self, _: &T) -> T {
        rebuilt(&running(), self.input, false)
    }
}

impl<T, C: Copier<T>> Copier<T> for OrDefault<T, C> {
    #[inline(always)]
    fn copy(self, value: &T) -> T {
        self.1.copy(value)
    }

    fn stand_in(self, value: &T) -> T {
        self.0
            .map_or_else(|| self.1.stand_in(value), |default| default())
    }
}

#[inline(always)]
pub fn copy<T>(value: &T, copier: impl Copier<T>) -> T {
    copier.copy(value)
}

/// The subject of a pattern. Without `Clone` it is the place itself, from which only what is
/// `Copy` can be bound.
impl Clones {
    pub fn subject<T: Clone>(self, place: &T) -> Box<T> {
        Box::new(place.clone())
    }
}

impl Refuses {
    pub fn subject<T>(self, place: &T) -> &T {
        place
    }
}

/// A left side as it was before the right side ran.
pub struct Snapshot<T>(T);

impl<T> Deref for Snapshot<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

super::level! { #[inline(always)]
    Cloned { [T: Clone] &Hole<T> => Clones, Clones; } fn copier;
    NotCloned { [T] Hole<T> => Refuses, Refuses; } fn copier;

    HasDefault { [T: Default] &Hole<T> => Option<fn() -> T>, Some(T::default); } fn default_if_any;
    HasNoDefault { [T] Hole<T> => Option<fn() -> T>, None; } fn default_if_any;

    Copied { [T: Copy] &Hole<T> => fn(&T) -> Snapshot<T>, |place| Snapshot(*place); } fn snapshot;
    NotCopied { [T: ?Sized] Hole<T> => fn(&T) -> &T, |place| place; } fn snapshot;
}
