//! Packs for sets and maps. A set is any type that can be collected and iterated, in any order.

use mt_core::compare::{disjoint, same_elements, subset, superset};
use mt_core::generate::{Gen, default_for, draw, from_fn, vec};

use super::{duplicate, insert};
use crate::sequence::{concatenate, shuffle};

/// Sets of elements from `pool`, so that those of one case overlap.
fn overlapping<S: FromIterator<T> + 'static, T: Clone + std::fmt::Debug + PartialEq + 'static>(
    pool: &[T],
) -> Gen<S> {
    let pool = pool.to_vec();
    from_fn(move || {
        let mut members = Vec::new();
        for position in draw(vec(0..pool.len(), 0..=pool.len())) {
            members.extend((!members.contains(&pool[position])).then(|| pool[position].clone()));
        }
        S::from_iter(members)
    })
}

/// The elements that the sets of one case are taken from.
fn pools<T: Clone + std::fmt::Debug + 'static>() -> Gen<Vec<T>> {
    vec(default_for::<T>(), 1..24)
}

fn joined<S: IntoIterator>(first: S, second: S) -> Vec<S::Item> {
    first.into_iter().chain(second).collect()
}

fn distinct_keys<K: PartialEq, V>(entries: Vec<(K, V)>) -> Vec<(K, V)> {
    entries.into_iter().fold(Vec::new(), |mut kept, entry| {
        if kept.iter().all(|(key, _)| *key != entry.0) {
            kept.push(entry);
        }
        kept
    })
}

crate::pack! {
    /// For the union of two sets.
    pub union<S: FromIterator<T> + IntoIterator<Item = T>, T: PartialEq>(union: fn(S, S) -> S) {
        for pool: Vec<T> in pools(), a: S in overlapping(pool), b: S in overlapping(pool), c: S in overlapping(pool) {
            /// Applies to every union.
            commutative: same_elements(union(a, b), union(b, a));
            /// Applies to every union.
            associative: same_elements(union(union(a, b), c), union(a, union(b, c)));
            /// Applies to sets, and not to bags.
            idempotent: same_elements(union(a, a), a);
            /// Applies where the elements are kept as they are. Skip it for a set that joins them, as a set of ranges does.
            loses_nothing: superset(union(a, b), joined(a, b));
        }
    }

    /// For the intersection of two sets.
    pub intersection<S: FromIterator<T> + IntoIterator<Item = T>, T: PartialEq>(intersection: fn(S, S) -> S) {
        for pool: Vec<T> in pools(), a: S in overlapping(pool), b: S in overlapping(pool) {
            /// Applies to every intersection.
            commutative: same_elements(intersection(a, b), intersection(b, a));
            /// Applies to every intersection.
            idempotent: same_elements(intersection(a, a), a);
            /// Applies where the elements are kept as they are. Skip it for a set that cuts them, as a set of ranges does.
            within_both: subset(intersection(a, b), a).and(subset(intersection(a, b), b));
        }
    }

    /// For the elements of one set that are not in another.
    pub difference<S: FromIterator<T> + IntoIterator<Item = T>, T: PartialEq>(difference: fn(S, S) -> S) {
        for pool: Vec<T> in pools(), a: S in overlapping(pool), b: S in overlapping(pool), c: S in overlapping(pool) {
            /// Applies to every difference.
            removes_the_second: disjoint(difference(a, b), b);
            /// Applies where the elements are kept as they are: nothing else goes. Skip it for a set of ranges.
            keeps_the_rest: subset(a, joined(difference(a, b), b));
            /// Applies to every difference.
            ignores_order_of_removals: same_elements(difference(difference(a, b), c), difference(difference(a, c), b));
        }
    }

    /// For the elements that are in exactly one of two sets.
    pub symmetric_difference<S: FromIterator<T> + IntoIterator<Item = T>, T: PartialEq>(either: fn(S, S) -> S) {
        for pool: Vec<T> in pools(), a: S in overlapping(pool), b: S in overlapping(pool) {
            /// Applies to every symmetric difference.
            commutative: same_elements(either(a, b), either(b, a));
            /// Applies to every symmetric difference.
            undoes_itself: same_elements(either(either(a, b), b), a);
        }
    }

    /// For the three operations of one set type together. `a` is the universe of De Morgan's laws.
    pub algebra<S: FromIterator<T> + IntoIterator<Item = T>, T: PartialEq>(union: fn(S, S) -> S, intersection: fn(S, S) -> S, difference: fn(S, S) -> S) {
        for pool: Vec<T> in pools(), a: S in overlapping(pool), b: S in overlapping(pool), c: S in overlapping(pool) {
            /// Applies to every algebra of sets.
            de_morgan_of_union: same_elements(difference(a, union(b, c)), intersection(difference(a, b), difference(a, c)));
            /// Applies to every algebra of sets.
            de_morgan_of_intersection: same_elements(difference(a, intersection(b, c)), union(difference(a, b), difference(a, c)));
            /// Applies to every algebra of sets.
            distributive: same_elements(intersection(a, union(b, c)), union(intersection(a, b), intersection(a, c)));
            /// Applies where the elements are kept as they are: a set is what it shares and what it does not. Skip it for a set of ranges.
            splits: same_elements(joined(intersection(a, b), difference(a, b)), a);
        }
    }

    /// For any exact container that is built from elements and asked about one.
    pub membership<T: PartialEq, S>(build: fn(Vec<T>) -> S, contains: fn(&S, T) -> bool) {
        for items: Vec<T>, item: T, other: T {
            /// Applies to every set, and to a Bloom filter too.
            finds_what_was_added: contains(build(insert(items, item)), item);
            /// Applies to every set.
            ignores_insertion_order: contains(build(shuffle(insert(items, other))), item) == contains(build(insert(items, other)), item);
            /// Applies to an exact set. Skip it for one with false positives.
            ignores_other_elements: contains(build(insert(items, other)), item) == contains(build(items), item) where other != item;
        }
    }

    /// For the number of elements in a set that is built from a list.
    pub cardinality<T>(count: fn(Vec<T>) -> usize) {
        for items: Vec<T>, item: T {
            /// Applies to sets, and not to bags.
            ignores_a_repeat: count(shuffle(duplicate(items))) == count(items);
            /// Applies to an exact count.
            grows_by_at_most_one: (count(items)..=count(items) + 1).contains(&count(insert(items, item)));
        }
    }

    /// For a map that is built by inserting entries in order.
    pub map<K: PartialEq, V: PartialEq, M>(build: fn(Vec<(K, V)>) -> M, get: fn(&M, K) -> Option<V>) {
        for entries: Vec<(K, V)>, key: K, other: K, old: V, new: V {
            /// Applies if inserting a key again replaces its value.
            last_write_wins: get(build(concatenate(insert(entries, (key, old)), vec![(key, new)])), key) == Some(new);
            /// Applies to a map that evicts nothing.
            ignores_other_keys: get(build(concatenate(vec![(key, old)], vec![(other, new)])), key) == Some(old) where other != key;
            /// Applies to a map that evicts nothing. No key repeats here.
            ignores_insertion_order: {
                let all = distinct_keys(insert(entries, (key, old)));
                get(build(shuffle(all)), key) == get(build(all), key)
            }
        }
    }

    /// For the merge of two replicas, as in a CRDT or a lattice.
    pub merge<S: PartialEq>(merge: fn(S, S) -> S) {
        for a: S, b: S, c: S {
            /// Applies if updates may arrive in any order.
            commutative: merge(a, b) == merge(b, a);
            /// Applies if updates may be relayed in batches.
            associative: merge(merge(a, b), c) == merge(a, merge(b, c));
            /// Applies if an update may arrive twice.
            idempotent: merge(merge(a, b), b) == merge(a, b);
        }
    }
}
