//! Any iterator behind one type, so that a pack can take one that borrows. Items are compared by
//! their `Debug` text.

use std::fmt::Debug;

use mt_core::case::discard;
use mt_core::compare::Verdict;

/// An iterator that goes on for longer is taken to have no end.
const LONGEST: usize = 10_000;

type Items = Vec<String>;

fn shown(item: impl Debug) -> String {
    format!("{item:?}")
}

fn pushed(mut items: Items, item: impl Debug) -> Items {
    items.push(shown(item));
    items
}

/// Every iterator whose items have `Debug`. A `dyn Iterator` would bypass its own `fold`.
pub trait Walk {
    #[doc(hidden)]
    fn step(&mut self) -> Option<String>;
    #[doc(hidden)]
    fn leap(&mut self, over: usize) -> Option<String>;
    #[doc(hidden)]
    fn hint(&self) -> (usize, Option<usize>);
    #[doc(hidden)]
    fn folded(self: Box<Self>) -> Items;
}

/// Every double-ended iterator whose items have `Debug`.
pub trait WalkBack: Walk {
    #[doc(hidden)]
    fn step_back(&mut self) -> Option<String>;
    #[doc(hidden)]
    fn leap_back(&mut self, over: usize) -> Option<String>;
    #[doc(hidden)]
    fn folded_back(self: Box<Self>) -> Items;
}

impl<I: Iterator<Item: Debug>> Walk for I {
    fn step(&mut self) -> Option<String> {
        self.next().map(shown)
    }

    fn leap(&mut self, over: usize) -> Option<String> {
        self.nth(over).map(shown)
    }

    fn hint(&self) -> (usize, Option<usize>) {
        self.size_hint()
    }

    fn folded(self: Box<Self>) -> Items {
        (*self).fold(Vec::new(), pushed)
    }
}

impl<I: DoubleEndedIterator<Item: Debug>> WalkBack for I {
    fn step_back(&mut self) -> Option<String> {
        self.next_back().map(shown)
    }

    fn leap_back(&mut self, over: usize) -> Option<String> {
        self.nth_back(over).map(shown)
    }

    fn folded_back(self: Box<Self>) -> Items {
        (*self).rfold(Vec::new(), pushed)
    }
}

fn drained(next: impl FnMut() -> Option<String>) -> Items {
    let items = Vec::from_iter(std::iter::from_fn(next).take(LONGEST));
    if items.len() == LONGEST {
        discard("an iterator of 10,000 items or more");
    }
    items
}

/// Whether `count` steps all gave an item. What follows a `None` is not specified.
fn advances(walk: &mut (impl Walk + ?Sized), count: usize) -> bool {
    (0..count).all(|_| walk.step().is_some())
}

pub(super) fn by_next(mut walk: Box<dyn Walk + '_>, skipped: usize) -> Items {
    drained(|| walk.step()).into_iter().skip(skipped).collect()
}

/// Takes `stepped` items with `next`, leaps over `leapt` with `nth`, and gives the rest.
pub(super) fn by_nth(mut walk: Box<dyn Walk + '_>, stepped: usize, leapt: usize) -> Items {
    match advances(&mut *walk, stepped)
        .then(|| walk.leap(leapt))
        .flatten()
    {
        Some(first) => [vec![first], drained(|| walk.step())].concat(),
        None => Vec::new(),
    }
}

pub(super) fn by_fold(mut walk: Box<dyn Walk + '_>, stepped: usize) -> Items {
    if advances(&mut *walk, stepped) {
        walk.folded()
    } else {
        Vec::new()
    }
}

pub(super) fn hints_are_true(mut walk: Box<dyn Walk + '_>) -> Verdict {
    let mut hints = Vec::new();
    let len = drained(|| {
        hints.push(walk.hint());
        walk.step()
    })
    .len();
    for (taken, (least, most)) in hints.into_iter().enumerate() {
        let left = len - taken;
        if left < least || most.is_some_and(|most| left > most) {
            return Verdict::violated(format!(
                "after {taken} items `size_hint` is {:?}, and {left} are left",
                (least, most)
            ));
        }
    }
    Verdict::held()
}

/// All items in order, taken from the back wherever `from_back` says so, and after that.
pub(super) fn by_both_ends(mut walk: Box<dyn WalkBack + '_>, from_back: &[bool]) -> Items {
    let ends = || from_back.iter().chain(std::iter::repeat(&true));
    let mut next_end = ends();
    let taken = drained(|| {
        if *next_end.next()? {
            walk.step_back()
        } else {
            walk.step()
        }
    });
    let (back, front): (Vec<_>, Vec<_>) = ends().zip(taken).partition(|(is_back, _)| **is_back);
    front
        .into_iter()
        .chain(back.into_iter().rev())
        .map(|(_, item)| item)
        .collect()
}

pub(super) fn by_next_back(mut walk: Box<dyn WalkBack + '_>, skipped: usize) -> Items {
    drained(|| walk.step_back())
        .into_iter()
        .skip(skipped)
        .collect()
}

pub(super) fn by_nth_back(mut walk: Box<dyn WalkBack + '_>, leapt: usize) -> Items {
    match walk.leap_back(leapt) {
        Some(last) => [vec![last], drained(|| walk.step_back())].concat(),
        None => Vec::new(),
    }
}

pub(super) fn by_rfold(mut walk: Box<dyn WalkBack + '_>, stepped: usize) -> Items {
    if (0..stepped).all(|_| walk.step_back().is_some()) {
        walk.folded_back()
    } else {
        Vec::new()
    }
}
