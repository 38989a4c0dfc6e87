//! The result of a step of `states!`: how it is compared, and whether it is a check that got lost.

use std::any::type_name;
use std::cell::Cell;
use std::fmt::{self, Debug};

use super::hole::Hole;
use crate::generate::states::Turn;
use crate::requirements::EndsAStep;

/// How much is read of an iterator that says it has no end, and of any other.
const OF_ENDLESS: usize = 1 << 8;
const OF_ANY: usize = 1 << 20;

pub struct Whole;
pub struct ByItems;

impl Whole {
    #[inline(always)]
    pub fn of<T>(self, _: &Turn<'_>, result: T) -> T {
        result
    }
}

impl ByItems {
    /// Outside `behave_alike` the iterator is dropped unread, as in Rust.
    pub fn of<I: Iterator>(self, turn: &Turn<'_>, result: I) -> Items<I::Item> {
        let is_endless = result.size_hint().0 == usize::MAX;
        let limit = if is_endless { OF_ENDLESS } else { OF_ANY };
        let tables = ["std::collections::hash::", "hashbrown::"];
        Items {
            read: turn.is_compared().then(|| result.take(limit).collect()),
            is_ordered: !tables.iter().any(|path| type_name::<I>().contains(path)),
        }
    }
}

pub struct Items<T> {
    read: Option<Vec<T>>,
    /// Equal hash tables list their entries in different orders.
    is_ordered: bool,
}

impl<T: PartialEq> PartialEq for Items<T> {
    fn eq(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs), false) = (&self.read, &other.read, self.is_ordered) else {
            return self.read == other.read;
        };
        let count = |items: &[T], item: &T| items.iter().filter(|one| *one == item).count();
        ours.len() == theirs.len()
            && (ours.iter()).all(|item| count(ours, item).max(1) == count(theirs, item))
    }
}

impl<T: Debug> Debug for Items<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.read {
            None => f.write_str("()"),
            Some(items) if self.is_ordered => items.fmt(f),
            Some(items) => f.debug_set().entries(items).finish(),
        }
    }
}

pub struct ByEquality;
pub struct NoEquality;

impl ByEquality {
    pub fn exists(self) -> bool {
        true
    }

    /// `None` where `==` says nothing, as of NaN.
    #[allow(clippy::eq_op)]
    pub fn of<T: PartialEq>(self, first: &T, second: &T) -> Option<bool> {
        (first == first || second == second).then(|| first == second)
    }
}

impl NoEquality {
    pub fn exists(self) -> bool {
        false
    }

    pub fn of<A, B>(self, _: &A, _: &B) -> Option<bool> {
        None
    }
}

/// Gives the closure that takes a step on the second state the types of its parameters.
pub fn second_run<T, R, F: FnOnce(T, &Turn<'_>, &R) -> T>(_: &Cell<Option<T>>, take: F) -> F {
    take
}

pub struct NotBare;

#[diagnostic::do_not_recommend]
impl EndsAStep for NotBare {}

type Text<T> = for<'a> fn(&'a T) -> Option<&'a dyn Debug>;

super::level! { #[inline(always)]
    // First, so that a call that never returns is taken for one that gives nothing.
    StepUnit { [] &&&Hole<()> => Whole, Whole; } fn step_result;
    StepEquality { [T: PartialEq] &&Hole<T> => Whole, Whole; } fn step_result;
    StepIterator { [T: Iterator] &Hole<T> => ByItems, ByItems; } fn step_result;
    StepOther { [T] Hole<T> => Whole, Whole; } fn step_result;

    WithEquality { [T: PartialEq] &Hole<T> => ByEquality, ByEquality; } fn equality;
    WithoutEquality { [T] Hole<T> => NoEquality, NoEquality; } fn equality;

    WithText { [T: Debug] &Hole<T> => Text<T>, |result| Some(result); } fn text_of_result;
    WithoutText { [T] Hole<T> => Text<T>, |_| None; } fn text_of_result;

    MayBeError { [T, E] &Hole<Result<T, E>> => fn(&Result<T, E>) -> bool, Result::is_err; } fn is_error;
    NoError { [T] Hole<T> => fn(&T) -> bool, |_| false; } fn is_error;

    EndsInBool { [] &Hole<bool> => bool, true; } fn step_ending;
    EndsOtherwise { [T] Hole<T> => NotBare, NotBare; } fn step_ending;
}
