//! Fits an argument to its parameter by moving, copying or lending it.

use std::borrow::{Borrow, BorrowMut, Cow};

use super::infer::{Hole, hole, never};

/// One argument: the type held, the parameter's type, and the way from one to the other.
///
/// It is covariant, so that a borrow passed through it does not last as long as it does.
pub struct Argument<H, P, W>(Hole<(H, P, W)>);

impl<H, P, W> Clone for Argument<H, P, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H, P, W> Copy for Argument<H, P, W> {}

#[inline(always)]
pub fn argument<H, P, W>() -> Argument<H, P, W> {
    Argument(hole())
}

impl<P> Argument<(), P, Moved> {
    #[inline(always)]
    pub fn as_written(self) -> Hole<P> {
        hole()
    }
}

/// Calls a closure, whose parameters get their types from the arguments.
#[inline(always)]
pub fn apply<A, R>(arguments: A, closure: impl FnOnce(A) -> R) -> R {
    closure(arguments)
}

/// Passes on `value`, having run the second argument.
#[inline(always)]
pub fn after<T>(value: T, (): ()) -> T {
    value
}

impl<H, P, W> Argument<H, P, W> {
    pub fn parameter(self) -> P {
        never()
    }

    #[inline(always)]
    pub fn hole(self) -> Hole<P> {
        hole()
    }

    #[inline(always)]
    pub fn holding(self, _: &H) -> Self {
        self
    }
}

/// An argument has two slots, for a value that is lent and for one that may be changed. With
/// only one, taking a changed value back would conflict with a result that borrows.
type Unused<'a> = &'a mut Option<()>;

pub struct Moved;
pub struct Lent<U: ?Sized>(Hole<U>);
pub struct LentMut<U: ?Sized>(Hole<U>);
pub struct Owned;

impl Moved {
    #[inline(always)]
    pub fn value<H>(self, value: H, _: Unused<'_>, _: Unused<'_>) -> H {
        value
    }

    #[inline(always)]
    pub fn place<H: Clone>(self, place: &H, _: Unused<'_>, _: Unused<'_>) -> H {
        place.clone()
    }
}

impl<U: ?Sized> Lent<U> {
    #[inline(always)]
    pub fn value<'a, H: Borrow<U>>(self, value: H, slot: &'a mut Option<H>, _: Unused<'_>) -> &'a U {
        H::borrow(slot.insert(value))
    }

    #[inline(always)]
    pub fn place<'a, H: Borrow<U>>(self, place: &'a H, _: Unused<'_>, _: Unused<'_>) -> &'a U {
        place.borrow()
    }
}

impl<U: ?Sized> LentMut<U> {
    #[inline(always)]
    pub fn value<'a, H: BorrowMut<U>>(self, value: H, _: Unused<'_>, slot: &'a mut Option<H>) -> &'a mut U {
        H::borrow_mut(slot.insert(value))
    }

    #[inline(always)]
    pub fn place<'a, H: BorrowMut<U> + Clone>(self, place: &H, _: Unused<'_>, slot: &'a mut Option<H>) -> &'a mut U {
        H::borrow_mut(slot.insert(place.clone()))
    }
}

impl Owned {
    pub fn value<U: ToOwned + ?Sized>(self, value: &U, _: Unused<'_>, _: Unused<'_>) -> U::Owned {
        value.to_owned()
    }

    pub fn place<U: ToOwned + ?Sized>(self, place: &&U, _: Unused<'_>, _: Unused<'_>) -> U::Owned {
        U::to_owned(place)
    }
}

/// One of our input types, which becomes whatever the parameter's type makes `From` it.
pub trait Convertible: Clone {}

pub struct Converted<P>(Hole<P>);
pub struct ConvertedAndLent<U>(Hole<U>);
pub struct CopiedAndConverted<U>(Hole<U>);

impl<P> Converted<P> {
    pub fn value<H: Into<P>>(self, value: H, _: Unused<'_>, _: Unused<'_>) -> P {
        value.into()
    }

    pub fn place<H: Into<P> + Clone>(self, place: &H, _: Unused<'_>, _: Unused<'_>) -> P {
        place.clone().into()
    }
}

impl<U> ConvertedAndLent<U> {
    pub fn value<'a, H: Into<U>>(self, value: H, slot: &'a mut Option<U>, _: Unused<'_>) -> &'a U {
        slot.insert(value.into())
    }

    pub fn place<'a, H: Into<U> + Clone>(self, place: &H, slot: &'a mut Option<U>, _: Unused<'_>) -> &'a U {
        slot.insert(place.clone().into())
    }
}

impl<U> CopiedAndConverted<U> {
    pub fn value<'a, H: Into<U> + Clone>(self, value: &H, slot: &'a mut Option<U>, _: Unused<'_>) -> &'a U {
        slot.insert(value.clone().into())
    }
}

super::level! { #[inline(always)]
    Same { [T] &&&&&Argument<T, T, Moved> => Moved, Moved; } fn fit;
    Reference { [T] &&&&Argument<T, &T, Lent<T>> => Lent<T>, Lent(hole()); } fn fit;
    MutableReference { [T] &&&&Argument<T, &mut T, LentMut<T>> => LentMut<T>, LentMut(hole()); } fn fit;
    View { [T: Borrow<U>, U: ?Sized] &&&Argument<T, &U, Lent<U>> => Lent<U>, Lent(hole()); } fn fit;
    MutableView { [T: BorrowMut<U>, U: ?Sized] &&&Argument<T, &mut U, LentMut<U>> => LentMut<U>, LentMut(hole()); } fn fit;
    Copied { [U: ToOwned<Owned = P> + ?Sized, P] &&Argument<&U, P, Owned> => Owned, Owned; } fn fit;
    IntoValue { [T: Convertible, P: From<T>] &Argument<T, P, Converted<P>> => Converted<P>, Converted(hole()); } fn fit;
    IntoReference { [T: Convertible, U: From<T>] &Argument<T, &U, ConvertedAndLent<U>> => ConvertedAndLent<U>, ConvertedAndLent(hole()); } fn fit;
    BehindReference { [T: Convertible, U: From<T>] &Argument<&T, &U, CopiedAndConverted<U>> => CopiedAndConverted<U>, CopiedAndConverted(hole()); } fn fit;
    // Left to the compiler, which coerces it or reports the mismatch.
    AsItIs { [T, P] Argument<T, P, Moved> => Moved, Moved; } fn fit;

    // What a pack's argument returns must outlive what it was lent.
    OwnReference { ['a, U: ToOwned + ?Sized] &&Hole<&'a U> => fn(&'a U) -> U::Owned, U::to_owned; } fn owner;
    OwnCow { ['a, U: ToOwned + ?Sized] &Hole<Cow<'a, U>> => fn(Cow<'a, U>) -> U::Owned, Cow::into_owned; } fn owner;
    OwnValue { [T] Hole<T> => fn(T) -> T, |value| value; } fn owner;
}
