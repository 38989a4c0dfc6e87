//! Fits what a pack's argument returns to what the pack's signature wants.

use std::borrow::Cow;

use super::fallible::errored;
use super::hole::{Hole, hole};
use super::waiting::block_on;
use crate::case::unwind;
use crate::generate::running;
use crate::requirements::Fallible;

/// The type that a function gives, the type that is wanted, and what the pack does with it.
pub struct Giving<O, R, Use>(Hole<(O, R, Use)>);

/// The pack takes any type, so one that it leaves open stays as it is.
pub struct Passed;
/// The pack compares it, so a type without `PartialEq` has to be unwrapped or collected.
pub struct Compared;
/// The pack wants a number or a record, and never a `Result`.
pub struct Measured;

pub fn giving<O, R, Use>(_: &O, _: Hole<R>, _: Use) -> Giving<O, R, Use> {
    Giving(hole())
}

/// The pack's parameter that was called.
#[derive(Clone, Copy)]
pub struct Callee {
    pub name: &'static str,
    /// Whether its result is always compared with what went in.
    pub is_round_trip: bool,
}

fn unwrapped<F: Fallible>(output: F, callee: Callee) -> F::Output {
    output.answer(callee.name).unwrap_or_else(|message| {
        let but = callee
            .is_round_trip
            .then_some("but a round trip must give back what went in");
        errored(&running(), message, but);
        unwind()
    })
}

type Fit<O, R> = fn(O, Callee) -> R;

super::level! { #[inline]
    Awaited { [F: Future] &Hole<F> => fn(F) -> F::Output, block_on; } fn waiter;
    Ready { [T] Hole<T> => fn(T) -> T, |value| value; } fn waiter;

    // It must outlive what the function was lent.
    OwnReference { ['a, U: ToOwned + ?Sized] &&Hole<&'a U> => fn(&'a U) -> U::Owned, U::to_owned; } fn owner;
    OwnCow { ['a, U: ToOwned + ?Sized] &Hole<Cow<'a, U>> => fn(Cow<'a, U>) -> U::Owned, Cow::into_owned; } fn owner;
    OwnValue { [T] Hole<T> => fn(T) -> T, |value| value; } fn owner;

    AsGiven {
        [T] &&&&Giving<T, T, Passed> => Fit<T, T>, |output, _| output;
        // A `None` is a number too: infinity.
        [T] &&&&Giving<Option<T>, Option<T>, Measured> => Fit<Option<T>, Option<T>>, |output, _| output;
        [T: PartialEq] &&&&Giving<T, T, Compared> => Fit<T, T>, |output, _| output;
    } fn fitter;
    Unwrapped {
        [T, E: std::fmt::Debug, Use] &&&Giving<Result<T, E>, T, Use> => Fit<Result<T, E>, T>, unwrapped;
        [T, Use] &&&Giving<Option<T>, T, Use> => Fit<Option<T>, T>, unwrapped;
    } fn fitter;
    CollectedAndOwned {
        ['a, I: Iterator<Item = &'a U>, U: ToOwned<Owned = T> + ?Sized + 'a, T, Use] &&&Giving<I, Vec<T>, Use>
            => Fit<I, Vec<T>>, |items, _| items.map(U::to_owned).collect();
    } fn fitter;
    CollectedInVec { [I: Iterator<Item = T>, T, Use] &&Giving<I, Vec<T>, Use> => Fit<I, Vec<T>>, |items, _| items.collect(); } fn fitter;
    Collected { [I: Iterator, C: FromIterator<I::Item>, Use] &Giving<I, C, Use> => Fit<I, C>, |items, _| items.collect(); } fn fitter;
    // Left to the compiler, which coerces it or reports the mismatch.
    Unfitted { [O, R, Use] Giving<O, R, Use> => Fit<O, O>, |output, _| output; } fn fitter;
}
