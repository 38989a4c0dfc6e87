//! Comparators for collections. They need only `PartialEq` and `Debug` of the elements.
//!
//! Finding an element takes constant time. So does proving one absent, for the standard types;
//! for any other, only `==` with every element can.

use std::any::type_name;
use std::fmt::Debug;

use super::Verdict;
use super::elements::{Alike, Elements};
use super::matching::{Haystack, Unmatched, cancel, unmatched};
use crate::case::{current, unusable};

/// The name of the type inside `wrapper`, if `name` is of that generic type or a reference to it.
fn inside<'a>(name: &'a str, wrapper: &str) -> Option<&'a str> {
    name.trim_start_matches('&')
        .trim_start_matches("mut ")
        .strip_prefix(wrapper.split_inclusive('<').next()?)
}

/// A `Result` or an `Option` iterates over its one value, which is seldom what was meant.
fn refuse_wrappers(comparator: &str, names: [&str; 2]) {
    let is_result = |name| inside(name, type_name::<Result<(), ()>>()).is_some();
    // Two optional numbers are two sets of at most one.
    let is_optional_whole = |name| {
        inside(name, type_name::<Option<()>>())
            .map(|value| value.trim_start_matches('&').trim_end_matches('>'))
            .is_some_and(|value| value.contains(['<', '[', ':']) || value == "str")
    };
    let kind = match names {
        _ if names.into_iter().any(is_result) => "a `Result`",
        _ if names.into_iter().all(is_optional_whole) => "two `Option`s",
        _ => return,
    };
    unusable(format!(
        "`{comparator}` was given {kind}, which it would take for a collection of one; add `?` to compare the contents"
    ));
}

pub(super) fn both<A: Elements<K>, B: Elements<L>, K, L>(
    comparator: &str,
    a: A,
    b: B,
) -> (Vec<A::Item>, Vec<B::Item>) {
    let a = a.elements();
    let b = b.elements();
    if a.len() < 2 || b.len() < 2 {
        refuse_wrappers(comparator, [type_name::<A>(), type_name::<B>()]);
    }
    // With nothing on the smaller side, a containment holds whatever the other side is.
    let had_elements = match comparator {
        "subset" | "prefix" | "subsequence" => !a.is_empty(),
        "superset" => !b.is_empty(),
        "disjoint" => !a.is_empty() && !b.is_empty(),
        _ => !a.is_empty() || !b.is_empty(),
    };
    if let Some(case) = current() {
        case.watch.saw_sets(comparator, had_elements);
    }
    (a, b)
}

fn listed<T: Debug>(elements: &[T], is_partial: bool) -> String {
    const SHOWN: usize = 8;
    let shown = crate::text::bounded(format_args!("{:?}", &elements[..elements.len().min(SHOWN)]));
    match elements.len().saturating_sub(SHOWN) {
        _ if is_partial => format!("{shown} and more"),
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

fn none_of<T: Debug>(found: &Unmatched<T>, what: &str) -> Verdict {
    Verdict::check(found.elements.is_empty(), || {
        format!("{what}: {}", listed(&found.elements, found.is_partial))
    })
}

/// Every element of `part` is in `whole`. Order and repeats do not count.
///
/// ```
/// use metamorphic::prelude::*;
///
/// assert!(subset([2, 2, 1], [1, 2, 3]).holds());
/// ```
pub fn subset<A, B, K, L, M>(part: A, whole: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + Debug>,
    B: Elements<L>,
{
    let (part, whole) = both("subset", part, whole);
    let haystack = &mut Haystack::new(&whole, part.len(), A::Item::text_of);
    none_of(
        &unmatched(part, haystack, false, |a| a, &|a, position| {
            a.alike(&whole[position])
        }),
        "missing from the second",
    )
}

/// Every element of `part` is in `whole`. Order and repeats do not count.
///
/// ```
/// use metamorphic::prelude::*;
///
/// assert!(superset("abc", "ca").holds());
/// ```
pub fn superset<A, B, K, L, M>(whole: A, part: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M>>,
    B: Elements<L, Item: Debug>,
{
    let (whole, part) = both("superset", whole, part);
    let haystack = &mut Haystack::new(&whole, part.len(), |a| a);
    none_of(
        &unmatched(part, haystack, false, |b| b, &|b, position| {
            whole[position].alike(b)
        }),
        "missing from the first",
    )
}

/// No element is in both.
///
/// ```
/// use metamorphic::prelude::*;
///
/// assert_eq!(disjoint([1, 2], [2, 3]).explanation(), Some("in both: [2]"));
/// ```
pub fn disjoint<A, B, K, L, M>(first: A, second: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + Debug>,
    B: Elements<L>,
{
    let (mut first, second) = both("disjoint", first, second);
    let mut haystack = Haystack::new(&second, first.len(), A::Item::text_of);
    first.retain(|a| haystack.find(a, false, &|position| a.alike(&second[position])));
    none_of(
        &Unmatched {
            elements: first,
            is_partial: false,
        },
        "in both",
    )
}

/// The same elements, each as often, in any order.
///
/// ```
/// use metamorphic::prelude::*;
///
/// assert!(same_elements([1, 2, 2], [2, 1, 2]).holds());
/// assert!(!same_elements([1, 2, 2], [2, 1]).holds());
/// ```
pub fn same_elements<A, B, K, L, M>(first: A, second: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + Debug>,
    B: Elements<L, Item: Debug>,
{
    let (first, second) = both("same_elements", first, second);
    let (first, second) = cancel(first, second);
    if first.elements.is_empty() {
        return none_of(
            &Unmatched {
                elements: second,
                is_partial: false,
            },
            "missing from the first",
        );
    }
    let verdict = none_of(&first, "missing from the second");
    if second.is_empty() || first.is_partial {
        return verdict;
    }
    verdict.reworded(|rest| format!("missing from the first: {}; {rest}", listed(&second, false)))
}

/// `whole` starts with `start`.
///
/// ```
/// use metamorphic::prelude::*;
///
/// assert!(prefix("ab", "abc").holds());
/// ```
pub fn prefix<A, B, K, L, M>(start: A, whole: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + Debug>,
    B: Elements<L, Item: Debug>,
{
    let (start, whole) = both("prefix", start, whole);
    match start.iter().zip(&whole).position(|(a, b)| !a.alike(b)) {
        Some(index) => Verdict::violated(format!(
            "at [{index}]: {:?} and {:?} differ",
            start[index], whole[index]
        )),
        None => Verdict::check(start.len() <= whole.len(), || {
            format!(
                "the first is longer: {} elements against {}",
                start.len(),
                whole.len()
            )
        }),
    }
}

/// The elements of `part` are in `whole` in the same order, with or without gaps.
///
/// ```
/// use metamorphic::prelude::*;
///
/// assert!(subsequence([1, 3], [1, 2, 3]).holds());
/// ```
pub fn subsequence<A, B, K, L, M>(part: A, whole: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + Debug>,
    B: Elements<L>,
{
    let (part, whole) = both("subsequence", part, whole);
    let mut rest = whole.iter();
    match part.iter().position(|a| !rest.any(|b| a.alike(b))) {
        Some(index) => Verdict::violated(format!(
            "at [{index}]: {:?} is not in what is left of the second",
            part[index]
        )),
        None => Verdict::held(),
    }
}

/// The share of distinct elements that are in both (the Jaccard index) is at least `min`.
///
/// ```
/// use metamorphic::prelude::*;
///
/// assert!(overlap([1, 2, 3], [2, 3, 4], 0.5).holds());
/// ```
pub fn overlap<A, B, K, L, M>(first: A, second: B, min: f64) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + PartialEq + Debug>,
    B: Elements<L, Item: PartialEq + Debug>,
{
    if !(0.0..=1.0).contains(&min) {
        unusable(format!(
            "the share in `overlap` must be from 0 to 1, but it is {min}"
        ));
    }
    let (first, second) = both("overlap", first, second);
    if have_the_same_members(&first, &second) {
        return Verdict::held();
    }
    let first = distinct(first);
    let second = distinct(second);
    let mut haystack = Haystack::new(&second, first.len(), |b| b);
    let is_shared = |a: &A::Item| haystack.find(a, true, &|position| a.alike(&second[position]));
    let (common, only_first): (Vec<_>, Vec<_>) = first.into_iter().partition(is_shared);
    let all = only_first.len() + second.len();
    Verdict::check(all == 0 || common.len() as f64 / all as f64 >= min, || {
        let untaken = (0..second.len()).filter(|&position| !haystack.is_taken(position));
        let only_second = Vec::from_iter(untaken.map(|position| &second[position]));
        format!(
            "{} of {all} elements are in both, less than {min}; only in the first: {}; only in the second: {}",
            common.len(),
            listed(&only_first, false),
            listed(&only_second, false)
        )
    })
}

/// Unlike counting the distinct elements, this proves at most one of them absent.
fn have_the_same_members<A: Alike<B, M>, B: Debug, M>(first: &[A], second: &[B]) -> bool {
    let mut in_second = Haystack::new(second, first.len(), |b| b);
    let is_in_second = |a: &A| in_second.find(a, false, &|position| a.alike(&second[position]));
    first.iter().all(is_in_second) && {
        let mut in_first = Haystack::new(first, second.len(), |a| a);
        let is_in_first = |b: &B| in_first.find(b, false, &|position| first[position].alike(b));
        second.iter().all(is_in_first)
    }
}

fn distinct<T: PartialEq + Debug>(all: Vec<T>) -> Vec<T> {
    let mut haystack = Haystack::new(&all, all.len(), |element| element);
    let is_first = |position: usize| {
        !haystack.find(&all[position], false, &|other| {
            other < position && all[other] == all[position]
        })
    };
    let is_first = Vec::from_iter((0..all.len()).map(is_first));
    all.into_iter()
        .zip(is_first)
        .filter(|(_, is_first)| *is_first)
        .map(|(element, _)| element)
        .collect()
}
