//! Packs for functions on lists.

use mt_core::compare::{same_elements, subsequence, subset};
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

mt_core::pack! {
    /// For a sort in ascending order.
    pub sorting<T: Ord>(sort: fn(Vec<T>) -> Vec<T>) {
        for x: Vec<T>, y: Vec<T>, item: T {
            /// Applies where equal elements cannot be told apart.
            ignores_order: sort(shuffle(x)) == sort(x);
            /// Applies to every stable sort, and to others where equal elements are identical.
            idempotent: sort(sort(x)) == sort(x);
            /// Applies to every sort: nothing is lost or added.
            keeps_elements: same_elements(sort(x), x);
            /// Applies to a sort by the type's own order. Skip it for any other order.
            ascends: sort(x).is_sorted();
            /// Applies to every sort: a new element does not reorder the others.
            insertion_keeps_order: subsequence(sort(x), sort(insert(x, item)));
            /// Applies to every sort: a run that is sorted already makes no difference.
            ignores_sorted_runs: sort(concatenate(sort(x), sort(y))) == sort(concatenate(x, y));
        }
    }

    /// For a function that removes repeats, whether all of them or only adjacent ones.
    pub dedup<T: PartialEq>(dedup: fn(Vec<T>) -> Vec<T>) {
        for x: Vec<T> {
            /// Applies if one pass removes all that the function is meant to.
            idempotent: dedup(dedup(x)) == dedup(x);
            /// Applies to every dedup: one copy of each element stays.
            loses_nothing: subset(x, dedup(x));
            /// Applies if the order is kept. Skip it for a dedup that sorts or hashes.
            keeps_order: subsequence(dedup(x), x);
            /// Applies to every dedup: an adjacent repeat leaves no trace.
            ignores_a_repeat: dedup(duplicate(x)) == dedup(x);
        }
    }

    /// For a function that keeps the elements that pass some test.
    pub filter<T: PartialEq>(filter: fn(Vec<T>) -> Vec<T>) {
        for x: Vec<T>, y: Vec<T> {
            /// Applies if the test depends on the element alone.
            idempotent: filter(filter(x)) == filter(x);
            /// Applies to every filter: it keeps the order and adds nothing.
            only_removes: subsequence(filter(x), x);
            /// Applies if the test depends on the element alone.
            splits: filter(concatenate(x, y)) == concatenate(filter(x), filter(y));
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
