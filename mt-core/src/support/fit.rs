//! Fits an argument to its parameter by moving, copying or lending it.

use std::borrow::{Borrow, BorrowMut};

use super::copy::Copier;
use super::infer::{Hole, hole, never};
use super::variable::{Reads, Writes};
use crate::case::unusable;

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
pub(super) type Unused<'a> = &'a mut Option<()>;

pub struct Moved;
pub struct Lent<U: ?Sized>(Hole<U>);
pub struct LentMut<U: ?Sized>(Hole<U>);
pub struct Owned;

/// A `&mut` that the caller holds, lent on.
pub struct Reborrowed;

// Each way has `value` for an argument that it may keep, `place` for one that must stay as it is,
// and `variable` for one that a block lets the function change.

impl Moved {
    #[inline(always)]
    pub fn value<H>(self, value: H, _: Unused<'_>, _: Unused<'_>) -> H {
        value
    }

    #[inline(always)]
    pub fn place<H, C: Copier<H>>(self, place: &H, _: C, _: Unused<'_>, _: Unused<'_>) -> H {
        C::copy(place)
    }

    pub fn variable<H, C: Copier<H>>(
        self,
        place: &H,
        _: C,
        _: bool,
        _: Unused<'_>,
        _: Unused<'_>,
    ) -> H {
        C::copy(place)
    }
}

impl<U: ?Sized> Lent<U> {
    #[inline(always)]
    pub fn value<'a, H: Borrow<U>>(
        self,
        value: H,
        slot: &'a mut Option<H>,
        _: Unused<'_>,
    ) -> &'a U {
        H::borrow(slot.insert(value))
    }

    #[inline(always)]
    pub fn place<'a, H: Borrow<U>, C>(
        self,
        place: &'a H,
        _: C,
        _: Unused<'_>,
        _: Unused<'_>,
    ) -> &'a U {
        place.borrow()
    }

    pub fn variable<'a, H: Borrow<U>, C>(
        self,
        place: &'a H,
        _: C,
        _: bool,
        _: Unused<'_>,
        _: Unused<'_>,
    ) -> &'a U {
        place.borrow()
    }
}

impl<U: ?Sized> LentMut<U> {
    pub fn value<'a, H: BorrowMut<U>>(
        self,
        value: H,
        _: Unused<'_>,
        slot: &'a mut Option<H>,
    ) -> &'a mut U {
        H::borrow_mut(slot.insert(value))
    }

    pub fn place<'a, H: BorrowMut<U>, C: Copier<H>>(
        self,
        place: &H,
        _: C,
        _: Unused<'_>,
        slot: &'a mut Option<H>,
    ) -> &'a mut U {
        H::borrow_mut(slot.insert(C::copy(place)))
    }

    pub fn variable<'a, H: BorrowMut<U>, C: Copier<H>>(
        self,
        place: &'a mut H,
        copier: C,
        wants_copy: bool,
        _: Unused<'_>,
        slot: &'a mut Option<H>,
    ) -> &'a mut U {
        H::borrow_mut(lend_mut(place, copier, wants_copy, slot))
    }

    pub fn view(&self) -> Writes {
        Writes
    }

    /// For a variable that only the user's own `&mut` can reach.
    pub fn unless_changed(self, wants_copy: bool, written: &str) -> Self {
        if !wants_copy {
            unusable(format!(
                "this call would change only a copy of `{written}`; write `&mut {written}`"
            ));
        }
        self
    }
}

/// `&mut place`, or a copy to change where the call is to yield one.
pub fn lend_mut<'a, H, C: Copier<H>>(
    place: &'a mut H,
    _: C,
    wants_copy: bool,
    slot: &'a mut Option<H>,
) -> &'a mut H {
    if wants_copy {
        slot.insert(C::copy(place))
    } else {
        place
    }
}

/// Stands for an argument of [`lend_mut`] when the call's result is worked out.
pub fn lent_mut() -> Argument<(), (), LentMut<()>> {
    argument()
}

impl Reborrowed {
    pub fn value<H>(self, value: H, _: Unused<'_>, _: Unused<'_>) -> H {
        value
    }

    pub fn place<'a, U: ToOwned<Owned: BorrowMut<U>> + ?Sized, C>(
        self,
        place: &&mut U,
        _: C,
        slot: &'a mut Option<U::Owned>,
        _: Unused<'_>,
    ) -> &'a mut U {
        slot.insert(U::to_owned(place)).borrow_mut()
    }

    pub fn variable<'a, U: ?Sized, C>(
        self,
        place: &'a mut &mut U,
        _: C,
        _: bool,
        _: Unused<'_>,
        _: Unused<'_>,
    ) -> &'a mut U {
        place
    }

    pub fn view(&self) -> Writes {
        Writes
    }

    pub fn unless_changed(self, _: bool, written: &str) -> Self {
        unusable(format!(
            "this call would change only a copy of `*{written}`; write `&mut *{written}`"
        ))
    }
}

/// A way that never changes the caller's value.
pub trait ReadingWay: Sized {
    fn view(&self) -> Reads {
        Reads
    }

    fn unless_changed(self, _: bool, _: &str) -> Self {
        self
    }
}

impl ReadingWay for Moved {}
impl<U: ?Sized> ReadingWay for Lent<U> {}
impl ReadingWay for Owned {}
impl<P> ReadingWay for Converted<P> {}
impl<U> ReadingWay for ConvertedAndLent<U> {}
impl<U> ReadingWay for CopiedAndConverted<U> {}

impl Owned {
    pub fn value<U: ToOwned + ?Sized>(self, value: &U, _: Unused<'_>, _: Unused<'_>) -> U::Owned {
        value.to_owned()
    }

    pub fn place<U: ToOwned + ?Sized, C>(
        self,
        place: &&U,
        _: C,
        _: Unused<'_>,
        _: Unused<'_>,
    ) -> U::Owned {
        U::to_owned(place)
    }

    pub fn variable<U: ToOwned + ?Sized, C>(
        self,
        place: &&U,
        _: C,
        _: bool,
        _: Unused<'_>,
        _: Unused<'_>,
    ) -> U::Owned {
        U::to_owned(place)
    }
}

/// An input type that becomes whatever a parameter's type makes `From` it, as a `Graph` does.
///
/// ```
/// #[derive(Clone, Debug)]
/// struct Digits(Vec<u8>);
///
/// impl metamorphic::authoring::Convertible for Digits {}
///
/// struct Count(usize);
///
/// impl From<Digits> for Count {
///     fn from(digits: Digits) -> Self {
///         Self(digits.0.len())
///     }
/// }
///
/// fn get(count: Count) -> usize {
///     count.0
/// }
///
/// use metamorphic::prelude::*;
/// let relations = metamorphic::suite! {
///     for digits in vec(0..9u8, 0..5).prop_map(Digits) { get(digits) == digits.0.len() }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub trait Convertible: Clone {}

pub struct Converted<P>(Hole<P>);
pub struct ConvertedAndLent<U>(Hole<U>);
pub struct CopiedAndConverted<U>(Hole<U>);

impl<P> Converted<P> {
    pub fn value<H: Into<P>>(self, value: H, _: Unused<'_>, _: Unused<'_>) -> P {
        value.into()
    }

    pub fn place<H: Into<P> + Clone, C>(self, place: &H, _: C, _: Unused<'_>, _: Unused<'_>) -> P {
        place.clone().into()
    }

    pub fn variable<H: Into<P> + Clone, C>(
        self,
        place: &H,
        _: C,
        _: bool,
        _: Unused<'_>,
        _: Unused<'_>,
    ) -> P {
        place.clone().into()
    }
}

impl<U> ConvertedAndLent<U> {
    pub fn value<'a, H: Into<U>>(self, value: H, slot: &'a mut Option<U>, _: Unused<'_>) -> &'a U {
        slot.insert(value.into())
    }

    pub fn place<'a, H: Into<U> + Clone, C>(
        self,
        place: &H,
        _: C,
        slot: &'a mut Option<U>,
        _: Unused<'_>,
    ) -> &'a U {
        slot.insert(place.clone().into())
    }

    pub fn variable<'a, H: Into<U> + Clone, C>(
        self,
        place: &H,
        _: C,
        _: bool,
        slot: &'a mut Option<U>,
        _: Unused<'_>,
    ) -> &'a U {
        slot.insert(place.clone().into())
    }
}

impl<U> CopiedAndConverted<U> {
    pub fn value<'a, H: Into<U> + Clone>(
        self,
        value: &H,
        slot: &'a mut Option<U>,
        _: Unused<'_>,
    ) -> &'a U {
        slot.insert(value.clone().into())
    }
}

super::level! { #[inline(always)]
    // First, so that a type that is still open is not taken for a `&mut`.
    SameOrCloned { [T: Clone] &&&&&&&Argument<T, T, Moved> => Moved, Moved; } fn fit;
    SameMutable { [U: ?Sized] &&&&&&Argument<&mut U, &mut U, Reborrowed> => Reborrowed, Reborrowed; } fn fit;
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
}
