//! Relations between the logs of two runs.

pub(crate) mod packs;

use std::fmt::Debug;

use mt_core::case::discard;
use mt_core::compare::Verdict;
use mt_core::generate::{draw, one_of};

/// Wherever an event comes before one that it `causes` in the source log, and the follow-up log
/// has the effect, it has the cause before it.
///
/// ```
/// # use metamorphic::traces::*;
/// let causes = |a: &&str, b: &&str| (*a, *b) == ("send", "receive");
/// let log = ["send", "tick", "receive"];
/// assert!(keeps_happens_before(&log, &["tick", "send", "receive"], causes).holds());
/// ```
pub fn keeps_happens_before<E: PartialEq + Debug>(
    source: &[E],
    follow_up: &[E],
    causes: impl Fn(&E, &E) -> bool,
) -> Verdict {
    let first = |log: &[E], event: &E| log.iter().position(|own| own == event);
    for effect in source {
        let Some((here, there)) = first(source, effect).zip(first(follow_up, effect)) else {
            continue;
        };
        if let Some(cause) = source[..here]
            .iter()
            .find(|cause| causes(cause, effect) && !follow_up[..there].contains(cause))
        {
            return Verdict::violated(format!(
                "{cause:?} happened before {effect:?} only in the source run"
            ));
        }
    }
    Verdict::held()
}

/// With two neighbours that are `independent` swapped. Commands with no such pair are discarded.
///
/// ```
/// # use metamorphic::traces::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for x in Just(vec![1, 1, 2]) {
///         swap_independent(x, |a, b| a != b) == [1, 2, 1];
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn swap_independent<C>(mut commands: Vec<C>, independent: impl Fn(&C, &C) -> bool) -> Vec<C> {
    let places = Vec::from_iter(
        (1..commands.len()).filter(|&at| independent(&commands[at - 1], &commands[at])),
    );
    if places.is_empty() {
        discard("commands with no two independent neighbours");
    }
    let at = draw(one_of(places));
    commands.swap(at - 1, at);
    commands
}

/// With one command sent again at some later point, if there is any.
///
/// ```
/// # use metamorphic::traces::*;
/// let relations = metamorphic::suite! {
///     for x: Vec<u8> {
///         metamorphic::subsequence(x, retry(x));
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn retry<C: Clone>(mut commands: Vec<C>) -> Vec<C> {
    if !commands.is_empty() {
        let first = draw(0..commands.len());
        commands.insert(draw(first + 1..=commands.len()), commands[first].clone());
    }
    commands
}
