//! Comparators for collections. They need only `PartialEq` of the elements.

use std::fmt::Debug;

use super::Verdict;
use super::elements::{Alike, Elements};
use crate::case::evidence::saw_sets;
use crate::case::panics::unusable;

pub(super) fn both<A: Elements<K>, B: Elements<L>, K, L>(comparator: &str, a: A, b: B) -> (Vec<A::Item>, Vec<B::Item>) {
    let (a, b) = (a.elements(), b.elements());
    // With nothing on the smaller side, a containment holds whatever the other side is.
    let had_elements = match comparator {
        "subset" | "prefix" | "subsequence" => !a.is_empty(),
        "superset" => !b.is_empty(),
        "disjoint" => !a.is_empty() && !b.is_empty(),
        _ => !a.is_empty() || !b.is_empty(),
    };
    saw_sets(comparator, had_elements);
    (a, b)
}

fn listed<T: Debug>(elements: &[T]) -> String {
    const SHOWN: usize = 8;
    let shown = crate::report::text::bounded(format_args!("{:?}", &elements[..elements.len().min(SHOWN)]));
    if elements.len() > SHOWN { format!("{shown} and {} more", elements.len() - SHOWN) } else { shown }
}

fn none_of<T: Debug>(elements: Vec<T>, what: &str) -> Verdict {
    Verdict::check(elements.is_empty(), || format!("{what}: {}", listed(&elements)))
}

/// Every element of `part` is in `whole`. Order and repeats do not count.
pub fn subset<A, B, K, L, M>(part: A, whole: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + Debug>,
    B: Elements<L>,
{
    let (mut part, whole) = both("subset", part, whole);
    part.retain(|a| !whole.iter().any(|b| a.alike(b)));
    none_of(part, "missing from the second")
}

/// Every element of `part` is in `whole`. Order and repeats do not count.
pub fn superset<A, B, K, L, M>(whole: A, part: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M>>,
    B: Elements<L, Item: Debug>,
{
    let (whole, mut part) = both("superset", whole, part);
    part.retain(|b| !whole.iter().any(|a| a.alike(b)));
    none_of(part, "missing from the first")
}

/// No element is in both.
pub fn disjoint<A, B, K, L, M>(first: A, second: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + Debug>,
    B: Elements<L>,
{
    let (mut first, second) = both("disjoint", first, second);
    first.retain(|a| second.iter().any(|b| a.alike(b)));
    none_of(first, "in both")
}

/// Takes from both sides every element that has a partner on the other.
pub(super) fn cancel<A: Alike<B, M>, B, M>(first: &mut Vec<A>, second: &mut Vec<B>) {
    second.reverse();
    first.retain(|a| second.iter().rposition(|b| a.alike(b)).map(|partner| second.remove(partner)).is_none());
    second.reverse();
}

/// The same elements, each as often, in any order.
pub fn same_elements<A, B, K, L, M>(first: A, second: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + Debug>,
    B: Elements<L, Item: Debug>,
{
    let (mut first, mut second) = both("same_elements", first, second);
    cancel(&mut first, &mut second);
    match (first.is_empty(), second.is_empty()) {
        (true, _) => none_of(second, "missing from the first"),
        (_, true) => none_of(first, "missing from the second"),
        _ => Verdict::violated(format!(
            "missing from the first: {}; missing from the second: {}",
            listed(&second),
            listed(&first)
        )),
    }
}

/// `whole` starts with `start`.
pub fn prefix<A, B, K, L, M>(start: A, whole: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + Debug>,
    B: Elements<L, Item: Debug>,
{
    let (start, whole) = both("prefix", start, whole);
    match start.iter().zip(&whole).position(|(a, b)| !a.alike(b)) {
        Some(index) => Verdict::violated(format!("at [{index}]: {:?} and {:?} differ", start[index], whole[index])),
        None => Verdict::check(start.len() <= whole.len(), || {
            format!("the first is longer: {} elements against {}", start.len(), whole.len())
        }),
    }
}

/// The elements of `part` are in `whole` in the same order, with or without gaps.
pub fn subsequence<A, B, K, L, M>(part: A, whole: B) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + Debug>,
    B: Elements<L>,
{
    let (part, whole) = both("subsequence", part, whole);
    let mut rest = whole.iter();
    match part.iter().position(|a| !rest.any(|b| a.alike(b))) {
        Some(index) => {
            Verdict::violated(format!("at [{index}]: {:?} is not in what is left of the second", part[index]))
        }
        None => Verdict::held(),
    }
}

/// The share of distinct elements that are in both (the Jaccard index) is at least `min`.
pub fn overlap<A, B, K, L, M>(first: A, second: B, min: f64) -> Verdict
where
    A: Elements<K, Item: Alike<B::Item, M> + PartialEq + Debug>,
    B: Elements<L, Item: PartialEq + Debug>,
{
    if !(0.0..=1.0).contains(&min) {
        unusable(format!("the share in `overlap` must be from 0 to 1, but it is {min}"));
    }
    fn distinct<T: PartialEq>(all: Vec<T>) -> Vec<T> {
        all.into_iter().fold(Vec::new(), |mut kept, element| {
            if !kept.contains(&element) {
                kept.push(element);
            }
            kept
        })
    }
    let (first, second) = both("overlap", first, second);
    let (mut first, mut second) = (distinct(first), distinct(second));
    let in_first = first.len();
    cancel(&mut first, &mut second);
    let (common, all) = (in_first - first.len(), in_first + second.len());
    Verdict::check(all == 0 || common as f64 / all as f64 >= min, || {
        let (only_first, only_second) = (listed(&first), listed(&second));
        format!(
            "{common} of {all} elements are in both, less than {min}; only in the first: {only_first}; only in the second: {only_second}"
        )
    })
}
