//! Packs for a system that takes a list of commands and gives its log of events.

use mt_core::compare::same_elements;
use mt_core::generate::{default_for, vec};

use super::{keeps_happens_before, retry, swap_independent};
use crate::sequence::concatenate;

crate::pack! {
    /// For a system in which some commands do not affect each other.
    pub ordering<C, E: PartialEq + Clone>(run: fn(Vec<C>) -> Vec<E>, independent: fn(C, C) -> bool, causes: fn(E, E) -> bool) {
        for commands: Vec<C> in vec(default_for::<C>(), 4..16) {
            /// Applies if events hold no time or sequence number.
            independent_commands_commute: same_elements(run(swap_independent(commands, |a, b| independent(a.clone(), b.clone()))), run(commands));
            /// Applies if `causes` holds only for events that must be in that order.
            keeps_causal_order: keeps_happens_before(run(commands), run(swap_independent(commands, |a, b| independent(a.clone(), b.clone()))), |a, b| causes(a.clone(), b.clone()));
        }
    }

    /// For a system that carries out each command at most once.
    pub retries<C, E: PartialEq>(run: fn(Vec<C>) -> Vec<E>) {
        for commands: Vec<C> {
            /// Applies if commands carry an id, and the log holds only their effects.
            retry_changes_nothing: run(retry(commands)) == run(commands);
        }
    }

    /// For a system whose log measures its work: `factor` is 2 for linear work, 4 for quadratic.
    pub bounded_work<C, E>(run: fn(Vec<C>) -> Vec<E>, factor: f64) {
        for commands: Vec<C> in vec(default_for::<C>(), 8..32) {
            /// Applies if the bound holds from eight commands on.
            doubling_stays_in_bound: run(concatenate(commands, commands)).len() as f64 <= factor * run(commands).len() as f64;
        }
    }
}
