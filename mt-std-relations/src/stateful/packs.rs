//! Packs for any `States`, which need no `PartialEq`, and for iterators.

use mt_core::generate::{States, behave_alike, draw};

use super::walk::{
    Walk, WalkBack, by_both_ends, by_fold, by_next, by_next_back, by_nth, by_nth_back, by_rfold,
    hints_are_true,
};

crate::pack! {
    /// For a step that should only read.
    pub reading<S, A>(states: States<S>, read: fn(S, A) -> S) {
        for state: S in states, argument: A {
            /// Applies if no later step can tell that `read` was called.
            changes_nothing: behave_alike(read(state, argument), state, states);
        }
    }

    /// For two steps whose order should not matter.
    pub commuting<S, A, B>(states: States<S>, first: fn(S, A) -> S, second: fn(S, B) -> S, independent: fn(A, B) -> bool) {
        for state: S in states, a: A, b: B {
            /// Applies to the arguments that `independent` accepts.
            either_order: behave_alike(second(first(state, a), b), first(second(state, b), a), states) where independent(a, b);
        }
    }

    /// For a step that is safe to repeat.
    pub idempotent<S, A>(states: States<S>, step: fn(S, A) -> S) {
        for state: S in states, argument: A {
            /// Applies if a second call with the same argument has nothing left to do.
            twice_is_once: behave_alike(step(step(state, argument), argument), step(state, argument), states);
        }
    }

    /// For a step, and the step that takes it back.
    pub undo<S, A>(states: States<S>, apply: fn(S, A) -> S, undo: fn(S, A) -> S) {
        for state: S in states, argument: A {
            /// Applies if the step can be undone from every state.
            restores: behave_alike(undo(apply(state, argument), argument), state, states);
        }
    }

    /// For `Clone::clone`, or a closure that serialises a state and reads it back.
    pub copying<S>(states: States<S>, copy: fn(&S) -> S) {
        /// Applies if the copy keeps all that later steps depend on, and shares nothing that they change.
        behaves_alike: {
            // An input would reach the claim as a clone, and not as the original.
            let original = draw(states);
            let copied = copy(&original);
            behave_alike(copied, original, states)
        }
    }

    /// For a function that gives an iterator, which may borrow from its argument.
    pub iterator<C>(iterate: fn(&C) -> impl Walk) {
        for collection: C, stepped: usize in 0..4usize, leapt: usize in 0..70usize {
            /// Applies to every iterator that ends.
            size_hint_is_true: hints_are_true(iterate(collection));
            /// Applies to every iterator that ends.
            nth_agrees_with_next: by_next(iterate(collection), stepped + leapt) == by_nth(iterate(collection), stepped, leapt);
            /// Applies to every iterator that ends.
            fold_agrees_with_next: by_next(iterate(collection), stepped) == by_fold(iterate(collection), stepped);
        }
    }

    /// For a function that gives a double-ended iterator. Use `iterator` on it as well.
    pub double_ended<C>(iterate: fn(&C) -> impl WalkBack) {
        for collection: C, from_back: Vec<bool>, stepped: usize in 0..4usize, leapt: usize in 0..70usize {
            /// Applies to every such iterator: its two ends meet, and give each item once.
            ends_meet: by_next(iterate(collection), 0) == by_both_ends(iterate(collection), from_back);
            /// Applies to every such iterator.
            nth_back_agrees_with_next_back: by_next_back(iterate(collection), leapt) == by_nth_back(iterate(collection), leapt);
            /// Applies to every such iterator.
            rfold_agrees_with_next_back: by_next_back(iterate(collection), stepped) == by_rfold(iterate(collection), stepped);
        }
    }
}
