//! Packs for any `States`. They compare with `behave_alike`, so a state needs no `PartialEq`.

use mt_core::generate::{States, behave_alike, draw};

mt_core::pack! {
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
}
