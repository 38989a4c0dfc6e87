//! Packs for functions of any kind.

use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hash, Hasher};

fn hash<T: Hash>(value: &T) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Whether the results for a-b, b-c and a-c can come from one order.
#[inline]
fn is_transitive(first: Ordering, second: Ordering, across: Ordering) -> bool {
    (first == second.reverse() && first.is_ne()) || across == first.then(second)
}

crate::pack! {
    /// For a function that normalises, cleans or saturates.
    pub idempotent<T: PartialEq>(f: fn(T) -> T) {
        for x: T {
            /// Applies if one pass leaves nothing for a second to do.
            twice_is_once: f(f(x)) ~= f(x);
        }
    }

    /// For a function that is its own inverse.
    pub involution<T: PartialEq>(f: fn(T) -> T) {
        for x: T {
            /// Applies to a reversal, a negation, a transposition and the like.
            twice_is_nothing: f(f(x)) ~= x;
        }
    }

    /// For a function and a transformation that should make no difference to it.
    pub invariant<T, R: PartialEq>(f: fn(T) -> R, transform: fn(T) -> T) {
        for x: T {
            /// Applies if `transform` keeps everything that `f` depends on.
            ignores_the_change: f(transform(x)) ~= f(x);
        }
    }

    /// For an encoder and its decoder. The decoder may return a `Result` or an `Option`.
    pub round_trip<T: PartialEq, E>(encode: fn(T) -> E, decode: fn(E) -> T) {
        for x: T {
            /// Applies if the encoding loses nothing.
            restores: decode(encode(x)) ~= x;
        }
    }

    /// For a change to a state, and the change that takes it back.
    pub undo<S: PartialEq, A>(apply: fn(S, A) -> S, undo: fn(S, A) -> S) {
        for state: S, first: A, second: A {
            /// Applies if every action can be undone from every state.
            restores: undo(apply(state, first), first) ~= state;
            /// Applies if undoing goes back more than one step.
            unwinds: undo(undo(apply(apply(state, first), second), second), first) ~= state;
        }
    }

    /// For two implementations of one function.
    pub agree<T, R: PartialEq>(candidate: fn(T) -> R, reference: fn(T) -> R) {
        for x: T {
            /// Applies on every input that both accept.
            same_result: candidate(x) ~= reference(x);
        }
    }

    /// For a comparison function, as `sort_by` takes.
    pub ordering<T>(compare: fn(T, T) -> Ordering) {
        for a: T, b: T, c: T {
            /// Applies to every total order: a value ties with itself.
            reflexive: compare(a, a) == Ordering::Equal;
            /// Applies to every total order: swapping the values reverses the result.
            antisymmetric: compare(a, b) == compare(b, a).reverse();
            /// Applies to every total order, for its ties too.
            transitive: is_transitive(compare(a, b), compare(b, c), compare(a, c));
        }
    }

    /// For a type with its own `Eq`, `Ord` or `Hash`: `use packs::general::eq_ord_hash::<Version>()`.
    pub eq_ord_hash<T: Ord + Hash>() {
        for a: T, b: T {
            /// Applies to every `Eq` type.
            eq_is_symmetric: (a == b) == (b == a);
            /// Applies to every `Ord` type: it ties exactly the equal values.
            cmp_agrees_with_eq: Ord::cmp(&a, &b).is_eq() == (a == b);
            /// Applies to every `Ord` type: the operators use the same order.
            partial_cmp_agrees: PartialOrd::partial_cmp(&a, &b) == Some(Ord::cmp(&a, &b));
            /// Applies to every key of a hash table.
            equal_values_hash_alike: a != b || hash(a) == hash(b);
        }
        cmp: use ordering::<T>(|a, b| Ord::cmp(&a, &b));
    }
}
