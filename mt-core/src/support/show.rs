//! Finds out how a concrete type can be shown in a report, and told apart for the empty checks.

use std::any::type_name;
use std::fmt::{self, Debug};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::infer::Hole;
use crate::case::evidence::Imprint;
use crate::generate::Generate;

/// Shows a value, or its type if it has no `Debug`.
pub struct Shown<'a, T: ?Sized>(&'a T, fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result);

impl<T: ?Sized> Debug for Shown<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}

pub struct Show<T: ?Sized>(fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result);

impl<T: ?Sized> Show<T> {
    pub fn of(self, value: &T) -> Shown<'_, T> {
        Shown(value, self.0)
    }
}

pub trait Number: Debug {}

impl<T: super::arithmetic::Checked + Debug> Number for T {}
impl Number for f32 {}
impl Number for f64 {}

/// Stands in for [`Show`] on the side of a comparison that is `()`.
pub struct Unit;

#[diagnostic::on_unimplemented(
    message = "this side is `()`, so the comparison checks nothing",
    label = "this gives no value",
    note = "compare what the function returns; a function with one `&mut` parameter yields the changed argument"
)]
pub trait IsAValue {}

impl Unit {
    pub fn of<T: IsAValue>(self, _: &T) -> Self {
        self
    }
}

impl Debug for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("()")
    }
}

fn by_type<T: ?Sized>(_: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "<{}>", type_name::<T>())
}

fn hashed<T: Hash + ?Sized>(value: &T) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn text_hash(value: &dyn Debug) -> u64 {
    hashed(&crate::case::observe::shown(value))
}

fn kept<T: PartialEq + Clone + 'static>(value: &T) -> Imprint {
    Imprint::Value(Box::new(value.clone()), |a, b| a.downcast_ref::<T>() == b.downcast_ref::<T>())
}

super::level! { #[inline]
    ShowDebug { [T: Debug + ?Sized] &Hole<T> => Show<T>, Show(T::fmt); } fn show;
    ShowType { [T: ?Sized] Hole<T> => Show<T>, Show(by_type); } fn show;

    // First, because a type that is not settled yet is a number and must not be taken for `()`.
    SideNumber { [T: Number] &&&Hole<T> => Show<T>, Show(T::fmt); } fn side;
    SideUnit { [] &&Hole<()> => Unit, Unit; } fn side;
    SideDebug { [T: Debug + ?Sized] &Hole<T> => Show<T>, Show(T::fmt); } fn side;
    SideType { [T: ?Sized] Hole<T> => Show<T>, Show(by_type); } fn side;

    // A number whose type is still open must not be taken for one that has `Hash`.
    ImprintFloat { [T: Generate + PartialEq] &&&Hole<T> => fn(&T) -> Imprint, kept; } fn imprint;
    ImprintHash { [T: Hash] &&Hole<T> => fn(&T) -> Imprint, |value| Imprint::Hash(hashed(value)); } fn imprint;
    ImprintText { [T: Debug] &Hole<T> => fn(&T) -> Imprint, |value| Imprint::Hash(text_hash(value)); } fn imprint;
    NoImprint { [T] Hole<T> => fn(&T) -> Imprint, |_| Imprint::Unknown; } fn imprint;

    DiffersByEq { [L: PartialEq<R>, R] &&&(Hole<L>, Hole<R>) => fn(&L, &R) -> bool, L::ne; } fn differs;
    DiffersBehindReference { ['a, L: PartialEq<R> + ?Sized, R] &&(Hole<&'a L>, Hole<R>) => fn(&&'a L, &R) -> bool, |left, right| **left != *right; } fn differs;
    DiffersByText { [L: Debug, R: Debug] &(Hole<L>, Hole<R>) => fn(&L, &R) -> bool, |left, right| text_hash(left) != text_hash(right); } fn differs;
    MayDiffer { [L, R] (Hole<L>, Hole<R>) => fn(&L, &R) -> bool, |_, _| true; } fn differs;
}
