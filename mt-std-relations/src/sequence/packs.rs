//! Packs for functions on lists.

use std::fmt::Debug;

use mt_core::compare::{Verdict, same_elements, subsequence, subset};
use mt_core::generate::vec;

use super::{chunk, concatenate, reverse, shuffle};
use crate::numeric::operands;
use crate::set::{duplicate, insert};

fn whole<T>(items: T) -> Vec<T> {
    vec![items]
}

fn one_by_one<T>(items: Vec<T>) -> Vec<Vec<T>> {
    items.into_iter().map(whole).collect()
}

/// Like `subsequence`, where elements that tie stand in for each other. The sort's key is not
/// known, but two elements tie if their order after sorting depends on their order before.
fn subsequence_but_for_ties<T: Clone + Debug + PartialEq>(
    part: Vec<T>,
    whole: Vec<T>,
    sort: impl Fn(Vec<T>) -> Vec<T>,
) -> Verdict {
    let exactly = subsequence(part.clone(), whole.clone());
    let pair = |a: &T, b: &T| sort(vec![a.clone(), b.clone()]);
    let mut rest = whole.iter();
    let has_place = |a: &T| rest.any(|b| a == b || pair(a, b) != pair(b, a));
    if exactly.holds() || part.iter().all(has_place) {
        Verdict::held()
    } else {
        exactly
    }
}

fn same_but_for_ties<T: Clone + Debug + PartialEq>(
    first: Vec<T>,
    second: Vec<T>,
    sort: impl Fn(Vec<T>) -> Vec<T>,
) -> Verdict {
    let lengths = (first.len(), second.len());
    Verdict::check(lengths.0 == lengths.1, || {
        format!("the lengths differ: {} and {}", lengths.0, lengths.1)
    })
    .and(subsequence_but_for_ties(first, second, sort))
}

crate::pack! {
    /// For a sort in ascending order.
    pub sorting<T: Ord>(sort: fn(Vec<T>) -> Vec<T>) {
        for x: Vec<T>, y: Vec<T>, item: T {
            /// Applies where elements that tie cannot be told apart. Skip it for a sort by a key.
            ignores_order: sort(shuffle(x)) == sort(x);
            /// Applies to every stable sort, and to others where elements that tie cannot be told apart.
            idempotent: sort(sort(x)) == sort(x);
            /// Applies to every sort: nothing is lost or added.
            keeps_elements: same_elements(sort(x), x);
            /// Applies to a sort by the type's own order. Skip it for any other order.
            ascends: sort(x).is_sorted();
            /// Applies to every sort: a new element does not reorder the others, but for ties.
            insertion_keeps_order: subsequence_but_for_ties(sort(x), sort(insert(x, item)), |pair| sort(pair));
            /// Applies to every sort: a run that is sorted already makes no difference, but for ties.
            ignores_sorted_runs: same_but_for_ties(sort(concatenate(sort(x), sort(y))), sort(concatenate(x, y)), |pair| sort(pair));
        }
    }

    /// For a function that removes repeats, whether all of them or only adjacent ones.
    pub dedup<T: PartialEq>(dedup: fn(Vec<T>) -> Vec<T>) {
        for x: Vec<T> {
            /// Applies if one pass removes all that the function is meant to.
            idempotent: same_elements(dedup(dedup(x)), dedup(x));
            /// Applies if only equal elements count as repeats. Skip it for a dedup by a key.
            loses_nothing: subset(x, dedup(x));
            /// Applies if the order is kept. Skip it for a dedup that sorts or hashes.
            keeps_order: subsequence(dedup(x), x);
            /// Applies to every dedup: an adjacent repeat adds nothing.
            ignores_a_repeat: dedup(duplicate(x)).len() == dedup(x).len();
        }
    }

    /// For a function that keeps the elements that pass some test.
    pub filter<T: PartialEq>(filter: fn(Vec<T>) -> Vec<T>) {
        for x: Vec<T>, y: Vec<T> {
            /// Applies if the test depends on the element alone.
            idempotent: same_elements(filter(filter(x)), filter(x));
            /// Applies if the order is kept. Skip it for a filter that swaps or hashes.
            only_removes: subsequence(filter(x), x);
            /// Applies if the test depends on the element alone.
            splits: same_elements(filter(concatenate(x, y)), concatenate(filter(x), filter(y)));
        }
    }

    /// For a function that changes each element on its own.
    pub map<T, U: PartialEq>(map: fn(Vec<T>) -> Vec<U>) {
        for x: Vec<T>, y: Vec<T> {
            /// Applies if each element gives exactly one result.
            keeps_length: map(x).len() == x.len();
            /// Applies if no state passes from one element to the next.
            splits: map(concatenate(x, y)) == concatenate(map(x), map(y));
            /// Applies if a result does not depend on the element's position.
            ignores_position: map(reverse(x)) == reverse(map(x));
        }
    }

    /// For a sum, a maximum, a count or the like, and the function that combines two results.
    pub aggregation<T, R: PartialEq>(aggregate: fn(Vec<T>) -> R, combine: fn(R, R) -> R) {
        for x: Vec<T> in vec(operands(), 0..24), y: Vec<T> in vec(operands(), 0..24) {
            /// Applies if `combine` is commutative. Skip it for a join of strings.
            ignores_order: aggregate(shuffle(x)) ~= aggregate(x);
            /// Applies if the result can be computed in parts, an empty one included.
            splits: aggregate(concatenate(x, y)) ~= combine(aggregate(x), aggregate(y));
        }
    }

    /// For a hasher, an encoder or a parser that is fed its input in pieces.
    pub chunked<T, R: PartialEq>(feed: fn(Vec<Vec<T>>) -> R) {
        for x: Vec<T> {
            /// Applies if the boundaries of the pieces, empty ones too, carry no meaning.
            equals_whole: feed(chunk(x)) == feed(whole(x));
            /// Applies if a piece may be as small as one element.
            one_at_a_time: feed(one_by_one(x)) == feed(whole(x));
        }
    }

    /// Like `chunked`, for text that is cut between characters.
    pub chunked_text<R: PartialEq>(feed: fn(Vec<String>) -> R) {
        for text: String {
            /// Applies if a token or a line end may be cut in two.
            equals_whole: feed(chunk(text)) == feed(whole(text));
        }
    }
}
