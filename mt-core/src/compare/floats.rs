//! Finds the floats in a type. Beside them integers are ids and counts, which no tolerance reaches.

use std::marker::PhantomData;
use std::ops::Deref;

use super::{Approx, Tolerance};

/// Says whether the type of this name is met for the first time, so that a recursive one ends.
pub type IsNew<'a> = &'a mut dyn FnMut(&'static str) -> bool;

/// [`Approx::has_floats`] of some type.
pub type HasFloats = fn(IsNew<'_>) -> bool;

fn ask(has_floats: HasFloats) -> bool {
    let mut seen = Vec::new();
    has_floats(&mut |name| {
        let is_new = !seen.contains(&name);
        seen.extend(is_new.then_some(name));
        is_new
    })
}

/// The type of a field. If it has no `Approx`, a method call falls through to [`Opaque`].
pub struct Field<T: ?Sized>(PhantomData<T>);

pub struct Opaque;

impl<T: Approx + ?Sized> Field<T> {
    pub fn has_floats(&self) -> HasFloats {
        T::has_floats
    }
}

impl Opaque {
    pub fn has_floats(&self) -> HasFloats {
        |_| false
    }
}

impl<T: ?Sized> Deref for Field<T> {
    type Target = Opaque;

    fn deref(&self) -> &Opaque {
        &Opaque
    }
}

impl Tolerance {
    /// For `derive(Approx)`.
    #[doc(hidden)]
    pub fn field<T: ?Sized>() -> Field<T> {
        Field(PhantomData)
    }

    /// The tolerance for one part of a tuple or of a derived type.
    #[doc(hidden)]
    pub fn for_part(&self, whole: HasFloats, part: HasFloats) -> Self {
        if self.reaches_integers() && !ask(part) && ask(whole) {
            Self::EXACT
        } else {
            *self
        }
    }
}
