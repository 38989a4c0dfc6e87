//! Takes the same steps on two states, and compares their results.

use std::cell::Cell;

use super::history::{Aim, Keys, walk};
use super::turn::{Taken, Turn};
use super::{States, Step, leave_if_failed};
use crate::case::Case;
use crate::compare::Verdict;
use crate::generate::running;
use crate::model::{Part, SignKind};

/// Takes the same drawn steps on both states, and holds if every step gives equal results.
///
/// It shows differences that `==` cannot see. A step's result is compared by `PartialEq`, an
/// iterator by its items, and anything else by its whole `Debug` text. If no step of the run gives
/// a result, the relation fails as empty.
///
/// ```
/// use metamorphic::generate::States;
/// use metamorphic::{behave_alike, states};
///
/// fn stacks() -> States<Vec<u8>> {
///     states! {
///         let mut stack = Vec::new();
///         for top: u8 { stack.push(top); }
///         stack.pop();
///     }
/// }
///
/// let relations = metamorphic::suite! {
///     for stack in stacks() {
///         undone: {
///             let before = stack.clone();
///             stack.push(1);
///             stack.pop();
///             behave_alike(stack, before, stacks())
///         }
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
///
/// # Panics
/// If no case is running on this thread.
pub fn behave_alike<T>(first: T, second: T, states: States<T>) -> Verdict {
    let case = running();
    let steps = &states.0.steps;
    let (mut first, second) = (Some(first), Cell::new(Some(second)));
    let mut verdict = Verdict::held();
    let mut has_compared = false;
    walk(&case, steps, Aim::Read, &mut |position, keys| {
        let Some(state) = first.take() else {
            return false;
        };
        let (state, ours, theirs) = on_both(&case, &steps[position], keys, state, &second);
        first = Some(state);
        if let Some(ours) = ours.as_ref().filter(|_| case.journal.wants_values()) {
            let name = format!("on both: {}", ours.line.name);
            case.journal
                .note(&name, Part::Step, ours.line.value.clone());
        }
        if case.conclusion.has_ended() {
            return false;
        }
        has_compared |= theirs.as_ref().is_some_and(Taken::shows_something);
        verdict = compare(ours.as_ref(), theirs.as_ref());
        verdict.holds()
    });
    leave_if_failed(&case);
    case.watch
        .expect(SignKind::ResultCompared, "behave_alike", has_compared);
    verdict
}

fn on_both<T>(
    case: &Case,
    step: &Step<T>,
    keys: Keys,
    first: T,
    second: &Cell<Option<T>>,
) -> (T, Option<Taken>, Option<Taken>) {
    let leader = Turn::leading(case, step.pieces, keys);
    let first = (step.take)(first, &leader, second);
    if !case.conclusion.has_ended() {
        leader.bring_along(second, |state, follower| {
            (step.take)(state, follower, &Cell::new(None))
        });
    }
    (first, leader.taken(), leader.followed())
}

fn compare(ours: Option<&Taken>, theirs: Option<&Taken>) -> Verdict {
    let only_on = |taken: &Taken, which: &str| {
        Verdict::violated(format!(
            "`{}` can be taken only on the {which}",
            taken.line.name
        ))
    };
    match (ours, theirs) {
        (None, None) => Verdict::held(),
        (Some(taken), None) => only_on(taken, "first"),
        (None, Some(taken)) => only_on(taken, "second"),
        (Some(ours), Some(theirs)) => Verdict::check(theirs.agrees_with(ours), || {
            let (step, first, second) = (&ours.line.name, &ours.line.value, &theirs.line.value);
            if first == second {
                format!("`{step}` gives unequal results, which both show as {first}")
            } else {
                let [first, second] =
                    [first, second].map(|text| if text.is_empty() { "()" } else { text });
                format!("`{step}` gives {first} on the first, and {second} on the second")
            }
        }),
    }
}
