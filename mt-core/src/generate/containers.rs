//! Collections, options, results, tuples, arrays and ranges of generated values.

use std::any::Any;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;

use super::parts::{Given, Siblings, part, parts};
use super::standard::Bytes;
use super::{Generate, Lengths, in_running_case, through};
use crate::case::{Case, reuse};

impl<T: Generate> Generate for Vec<T> {
    fn generate() -> Self {
        in_running_case()
    }

    fn build(case: &Case) -> Self {
        parts(case, Lengths::Any)
    }

    fn order(&self, other: &Self) -> Ordering {
        let first_difference = self
            .iter()
            .zip(other)
            .map(|(a, b)| a.order(b))
            .find(|order| order.is_ne());
        first_difference.unwrap_or(self.len().cmp(&other.len()))
    }
}

/// A deque whose contents wrap around the end of its buffer, as they do in use.
fn wrapped<T>(mut values: Vec<T>) -> VecDeque<T> {
    let mut deque = VecDeque::with_capacity(values.len());
    deque.extend(values.split_off(values.len() / 2));
    for value in values.into_iter().rev() {
        deque.push_front(value);
    }
    deque
}

fn range<T: PartialOrd>((a, b): (T, T)) -> Range<T> {
    if b < a { b..a } else { a..b }
}

fn inclusive_range<T: PartialOrd>((a, b): (T, T)) -> RangeInclusive<T> {
    if b < a { b..=a } else { a..=b }
}

through! {
    [T: Generate] VecDeque<T>: Vec<T>, wrapped;
    [T: Generate] LinkedList<T>: Vec<T>, Self::from_iter;
    [T: Generate] Box<[T]>: Vec<T>, Self::from;
    [T: Generate + Ord] BinaryHeap<T>: Vec<T>, Self::from;
    [T: Generate + Ord] BTreeSet<T>: Vec<T>, Self::from_iter;
    [T: Generate + Hash + Eq, S: BuildHasher + Default + 'static] HashSet<T, S>: Vec<T>, Self::from_iter;
    [K: Generate + Ord, V: Generate] BTreeMap<K, V>: Vec<(K, V)>, Self::from_iter;
    [K: Generate + Hash + Eq, V: Generate, S: BuildHasher + Default + 'static] HashMap<K, V, S>: Vec<(K, V)>, Self::from_iter;
    [T: Generate] Box<T>: T, Self::new;
    [T: Generate] Rc<T>: T, Self::new;
    [T: Generate] Arc<T>: T, Self::new;
    [T: Generate] (T,): T, |only| (only,);
    [] Box<str>: String, Self::from;
    [] std::path::PathBuf: String, Self::from;
    [T: Generate + PartialOrd] Range<T>: (T, T), range;
    [T: Generate + PartialOrd] RangeInclusive<T>: (T, T), inclusive_range;
}

impl<T: Generate, const N: usize> Generate for [T; N] {
    fn generate() -> Self {
        in_running_case()
    }

    fn build(case: &Case) -> Self {
        let mut array: Option<Self> = None;
        let bytes = (&mut array as &mut dyn Any).downcast_mut::<Option<[u8; N]>>();
        if let Some(bytes) = bytes.filter(|_| Given::<u8>::find(case).is_none()) {
            *bytes = Some(Bytes::build(case).0);
        }
        if let Some(array) = array {
            return array;
        }
        parts(case, Lengths::Between(N, N))
            .try_into()
            .unwrap_or_else(|_| unreachable!("a list has the length that it was asked for"))
    }

    fn fits_in(depth: u32) -> bool {
        N == 0 || T::fits_in(depth)
    }
}

/// A list of at most one, so that it shrinks to `None`.
pub(crate) fn optional<T>(case: &Case, build: impl FnOnce() -> T) -> Option<T> {
    case.chooser.list(0, 1, |given| {
        let is_some = case.chooser.random(|rng| !rng.one_in(4));
        given
            .map_or_else(
                || is_some || reuse::take_nudge(&case.chooser),
                |len| len == 1,
            )
            .then(build)
    })
}

impl<T: Generate> Generate for Option<T> {
    fn generate() -> Self {
        in_running_case()
    }

    fn build(case: &Case) -> Self {
        optional(case, || part(case))
    }
}

impl<T: Generate, E: Generate> Generate for Result<T, E> {
    fn generate() -> Self {
        in_running_case()
    }

    fn build(case: &Case) -> Self {
        case.chooser.group(0, || {
            match case.chooser.variant(2, &|rng| usize::from(rng.one_in(3))) {
                0 => Ok(part(case)),
                _ => Err(part(case)),
            }
        })
    }

    fn fits_in(depth: u32) -> bool {
        T::fits_in(depth)
    }
}

impl Generate for () {
    fn generate() {}

    fn build(case: &Case) {
        case.chooser.group(0, || {});
    }
}

macro_rules! tuples {
    ([$($done:ident)*]) => {};
    ([$($part:ident)*] $next:ident $($rest:ident)*) => {
        impl<A: Generate, $($part: Generate,)* $next: Generate> Generate for (A, $($part,)* $next) {
            fn generate() -> Self {
                in_running_case()
            }

            fn build(case: &Case) -> Self {
                case.chooser.group(0, || {
                    let mut siblings = Siblings::new(case, [$(stringify!($part),)* "", ""].len());
                    (
                        siblings.next(|| part::<A>(case)),
                        $(siblings.next(|| part::<$part>(case)),)*
                        siblings.next(|| part::<$next>(case)),
                    )
                })
            }

            fn order(&self, other: &Self) -> Ordering {
                self.0.order(&other.0).then_with(|| self.1.order(&other.1))
            }

            fn fits_in(depth: u32) -> bool {
                A::fits_in(depth) $(&& $part::fits_in(depth))* && $next::fits_in(depth)
            }
        }
        tuples!([$($part)* $next] $($rest)*);
    };
}

tuples!([] B C D E F G H I J);
