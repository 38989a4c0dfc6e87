//! Fits an argument to its parameter by moving, copying, borrowing or converting it.

use std::borrow::{Borrow, BorrowMut};
use std::cell::OnceCell;

use super::hole::{Hole, No, Yes, hole, never};
use super::source::{Borrowable, Changeable, Reborrowable, Source};

/// One argument: the type held, the parameter's type, and the way from one to the other.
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

/// An argument has two slots, for a value that is borrowed and for one that may be changed. With
/// only one, taking a changed value back would conflict with a result that borrows.
type Slot<'s, T = ()> = &'s mut Option<T>;

// Each way has `pass`, and `borrows_mutably`, which says how it needs a variable. That is given
// whether the variable may be emptied, and whether it may be changed.

pub struct Moved;
pub struct Changing<U: ?Sized>(Hole<U>);
pub struct Reborrowed;
/// A way that leaves its source as it is.
pub struct Reading<How: ?Sized>(Hole<How>);

impl Moved {
    #[inline(always)]
    pub fn borrows_mutably<A, B>(&self, may_empty: A, _: B) -> A {
        may_empty
    }

    #[inline(always)]
    pub fn pass<S: Source>(&self, source: S, _: Slot<'_>, _: Slot<'_>) -> S::Held {
        source.owned()
    }
}

impl<U: ?Sized> Changing<U> {
    pub fn borrows_mutably<A, B>(&self, _: A, may_change: B) -> B {
        may_change
    }

    pub fn pass<'r, S: Changeable<'r, Held: BorrowMut<U>>>(
        &self,
        source: S,
        _: Slot<'_>,
        slot: Slot<'r, S::Held>,
    ) -> &'r mut U {
        source.changed(slot).borrow_mut()
    }
}

impl Reborrowed {
    pub fn borrows_mutably<A, B>(&self, _: A, _: B) -> Yes {
        Yes
    }

    pub fn pass<S: Reborrowable>(&self, source: S, _: Slot<'_>, _: Slot<'_>) -> S::Reference {
        source.reborrowed()
    }
}

impl<How: ?Sized> Reading<How> {
    #[inline(always)]
    pub fn borrows_mutably<A, B>(&self, _: A, _: B) -> No {
        No
    }
}

pub struct Borrowed<U: ?Sized>(Hole<U>);
pub struct Owned;
pub struct Converted<P>(Hole<P>);
pub struct ConvertedAndBorrowed<U>(Hole<U>);
pub struct ClonedAndConverted<U>(Hole<U>);
pub struct InSlice<U: ?Sized>(Hole<U>);
pub struct InVec<U: ?Sized>(Hole<U>);
pub struct InOption<U: ?Sized>(Hole<U>);

impl<U: ?Sized> Reading<Borrowed<U>> {
    #[inline(always)]
    pub fn pass<'r, 's, S: Borrowable<'r, 's, Held: Borrow<U> + 'r>>(
        &self,
        source: S,
        slot: Slot<'s, S::Kept>,
        _: Slot<'_>,
    ) -> &'r U {
        source.borrowed(slot).borrow()
    }
}

impl Reading<Owned> {
    pub fn pass<'a, U: ToOwned + ?Sized + 'a>(
        &self,
        source: impl Source<Held = &'a U>,
        _: Slot<'_>,
        _: Slot<'_>,
    ) -> U::Owned {
        U::to_owned(source.owned())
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

impl<P> Reading<Converted<P>> {
    pub fn pass(&self, source: impl Source<Held: Into<P>>, _: Slot<'_>, _: Slot<'_>) -> P {
        source.owned().into()
    }
}

impl<U> Reading<ConvertedAndBorrowed<U>> {
    pub fn pass<'s>(
        &self,
        source: impl Source<Held: Into<U>>,
        slot: Slot<'s, U>,
        _: Slot<'_>,
    ) -> &'s U {
        slot.insert(source.owned().into())
    }
}

impl<U> Reading<ClonedAndConverted<U>> {
    pub fn pass<'a, 's, T: Into<U> + Clone + 'a>(
        &self,
        source: impl Source<Held = &'a T>,
        slot: Slot<'s, U>,
        _: Slot<'_>,
    ) -> &'s U {
        slot.insert(T::clone(source.owned()).into())
    }
}

/// A list that an argument made, and the references to its elements.
type List<'r, Kept, U> = (Option<Kept>, OnceCell<Vec<&'r U>>);

impl<U: ?Sized> Reading<InSlice<U>> {
    pub fn pass<'r, 's, T: Borrow<U> + 'r, S: Borrowable<'r, 's, Held = Vec<T>>>(
        &self,
        source: S,
        slot: Slot<'s, List<'r, S::Kept, U>>,
        _: Slot<'_>,
    ) -> &'s [&'r U] {
        let (list, references) = slot.insert((None, OnceCell::new()));
        references.get_or_init(|| source.borrowed(list).iter().map(T::borrow).collect())
    }
}

impl<U: ?Sized> Reading<InVec<U>> {
    pub fn pass<'r, 's, T: Borrow<U> + 'r, S: Borrowable<'r, 's, Held = Vec<T>>>(
        &self,
        source: S,
        slot: Slot<'s, S::Kept>,
        _: Slot<'_>,
    ) -> Vec<&'r U> {
        source.borrowed(slot).iter().map(T::borrow).collect()
    }
}

impl<U: ?Sized> Reading<InOption<U>> {
    pub fn pass<'r, 's, T: Borrow<U> + 'r, S: Borrowable<'r, 's, Held = Option<T>>>(
        &self,
        source: S,
        slot: Slot<'s, S::Kept>,
        _: Slot<'_>,
    ) -> Option<&'r U> {
        source.borrowed(slot).as_ref().map(T::borrow)
    }
}

/// Declares levels whose way is made of nothing.
macro_rules! ways {
    ($($name:ident { $([$($generics:tt)*] ($($level:tt)*) $held:ty, $parameter:ty => $way:ty, $body:expr;)+ })*) => {
        super::level! { #[inline(always)] $($name {
            $([$($generics)*] $($level)* Argument<$held, $parameter, $way> => $way, $body;)+
        } fn fit;)* }
    };
}

// What Rust itself would do comes first.
ways! {
    // First of all, so that a type that is still open is not taken for a `&mut`.
    SameOrCloned { [T: Clone] (&&&&&&&) T, T => Moved, Moved; }
    SameMutable { [U: ?Sized] (&&&&&&) &mut U, &mut U => Reborrowed, Reborrowed; }
    Same { [T] (&&&&&) T, T => Moved, Moved; }
    CoercedMutable {
        [U: ?Sized, V: ?Sized] (&&&&) &mut U, &V => Reborrowed, Reborrowed;
        [U: ?Sized, V: ?Sized] (&&&&) &mut U, &mut V => Reborrowed, Reborrowed;
    }
    Reference {
        [T] (&&&) T, &T => Reading<Borrowed<T>>, Reading(hole());
        [T] (&&&) T, &mut T => Changing<T>, Changing(hole());
    }
    View {
        [T: Borrow<U>, U: ?Sized] (&&) T, &U => Reading<Borrowed<U>>, Reading(hole());
        [T: BorrowMut<U>, U: ?Sized] (&&) T, &mut U => Changing<U>, Changing(hole());
    }
    Other {
        [U: ToOwned<Owned = P> + ?Sized, P] (&) &U, P => Reading<Owned>, Reading(hole());
        [T: Convertible, P: From<T>] (&) T, P => Reading<Converted<P>>, Reading(hole());
        [T: Convertible, U: From<T>] (&) T, &U => Reading<ConvertedAndBorrowed<U>>, Reading(hole());
        [T: Convertible, U: From<T>] (&) &T, &U => Reading<ClonedAndConverted<U>>, Reading(hole());
        [T: Borrow<U>, U: ?Sized] (&) Vec<T>, &[&U] => Reading<InSlice<U>>, Reading(hole());
        [T: Borrow<U>, U: ?Sized] (&) Vec<T>, Vec<&U> => Reading<InVec<U>>, Reading(hole());
        [T: Borrow<U>, U: ?Sized] (&) Option<T>, Option<&U> => Reading<InOption<U>>, Reading(hole());
    }
    // Left to the compiler, which coerces it or reports the mismatch.
    AsItIs { [T, P] () T, P => Moved, Moved; }
}
