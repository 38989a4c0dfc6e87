//! The states that a start and some steps can reach.

mod tree;
mod turn;

use std::fmt::{self, Debug};
use std::rc::Rc;

use super::{Gen, recipe, running};
use crate::case::{Case, Stream, reuse, unwind};
use crate::choice::{FULL_SIZE, Rng};
use crate::compare::Verdict;
use crate::model::{Line, Part};
pub(super) use turn::repeating;
pub use turn::{Piece, Turn, step_began, step_result};

type Action<T> = Box<dyn Fn(T, &Turn<'_>) -> T>;

struct Step<T> {
    text: &'static [Piece],
    take: Action<T>,
}

impl<T> Step<T> {
    fn code(&self) -> String {
        let code = |piece: &Piece| match *piece {
            Piece::Value(_, code) | Piece::Code(code) => code,
        };
        self.text.iter().map(code).collect()
    }
}

/// What `states!` fills.
pub struct Steps<T>(Vec<Step<T>>);

impl<T> Steps<T> {
    pub fn add(&mut self, text: &'static [Piece], take: impl Fn(T, &Turn<'_>) -> T + 'static) {
        self.0.push(Step {
            text,
            take: Box::new(take),
        });
    }
}

struct Machine<T> {
    start_text: &'static [Piece],
    start: Box<dyn Fn(&Turn<'_>) -> T>,
    steps: Vec<Step<T>>,
}

/// A strategy for every state that the steps of a `states!` reach.
pub struct States<T>(Rc<Machine<T>>);

impl<T> Clone for States<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> Debug for States<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "States<{}>", std::any::type_name::<T>())
    }
}

pub fn states<T>(
    start_text: &'static [Piece],
    start: impl Fn(&Turn<'_>) -> T + 'static,
    add: impl FnOnce(&mut Steps<T>),
) -> States<T> {
    let mut steps = Steps(Vec::new());
    add(&mut steps);
    States(Rc::new(Machine {
        start_text,
        start: Box::new(start),
        steps: steps.0,
    }))
}

/// Edge values alone would fill a history of this many steps with the same few keys.
const LONG: usize = 24;

/// Mostly a few steps, and now and then hundreds.
fn random_length(rng: &mut Rng) -> usize {
    match rng.below(32) {
        0..6 => rng.below(4),
        6..20 => 1 + rng.below(rng.size.min(16)),
        28.. if rng.size == FULL_SIZE => FULL_SIZE + rng.below(300),
        _ => rng.below(rng.size.min(64) + 1),
    }
}

/// The steps of one history, each as often as it is likely. Most histories leave some out, so
/// that a structure can grow without being emptied again.
fn random_menu(rng: &mut Rng, count: usize) -> Vec<usize> {
    let keeps_all = rng.one_in(4);
    let mut menu = Vec::new();
    for step in 0..count {
        let weight = if keeps_all {
            1
        } else {
            rng.pick(&[0, 0, 1, 1, 4])
        };
        menu.resize(menu.len() + weight, step);
    }
    if menu.is_empty() && count > 0 {
        menu.push(rng.below(count));
    }
    menu
}

/// Hands `take` the position of each step of a history, for as long as it says to go on.
fn walk(
    case: &Case,
    count: usize,
    text_of: &dyn Fn(usize) -> String,
    take: &mut dyn FnMut(usize) -> bool,
) {
    let chooser = &case.chooser;
    chooser.list(0, usize::MAX, |given| {
        let len = chooser.random(random_length);
        let menu = chooser.random(|rng| random_menu(rng, count));
        if menu.is_empty() {
            return;
        }
        let did_spread = chooser.random(|rng| {
            let spreads = len >= LONG && rng.one_in(2);
            std::mem::replace(&mut rng.spreads, spreads)
        });
        for _ in 0..given.unwrap_or(len) {
            let stream = Stream {
                state: reuse::next_state(chooser),
                nudge: false,
            };
            let step = || {
                let chosen = chooser.variant(count, &|rng| rng.pick(&menu));
                take(case.step_for(chosen, count, text_of))
            };
            if !reuse::branch(chooser, stream, None, || chooser.group(0, step)) {
                break;
            }
        }
        chooser.random(|rng| rng.spreads = did_spread);
    });
}

/// A failure in a step ends the case only once all inputs have values, so that it can be pinned.
fn leave_if_failed(case: &Case) {
    if case.conclusion.has_ended() && !case.chooser.is_filling() {
        unwind();
    }
}

impl<T> Machine<T> {
    fn reach(&self, case: &Case) -> T {
        case.inputs.extras().has_history = true;
        let is_shown = case.journal.wants_values();
        let turn = Turn::new(case, is_shown);
        let mut state = Some(
            case.chooser
                .group(0, || case.journal.silently(|| (self.start)(&turn))),
        );
        turn.show_start(self.start_text);
        walk(
            case,
            self.steps.len(),
            &|position| self.steps[position].code(),
            &mut |position| {
                if case.conclusion.has_ended() {
                    return false;
                }
                let step = &self.steps[position];
                let turn = Turn::new(case, is_shown);
                state = state.take().map(|state| (step.take)(state, &turn));
                if let Some(line) = turn.line(step.text) {
                    case.journal.note(&line.name, Part::Step, line.value);
                }
                !case.conclusion.has_ended()
            },
        );
        leave_if_failed(case);
        state.unwrap_or_else(|| unreachable!("every step gives the state back"))
    }
}

impl<T: 'static> States<T> {
    pub(super) fn generator(&self) -> Gen<T> {
        let machine = Rc::clone(&self.0);
        recipe(move |case| case.chooser.group(0, || machine.reach(case)))
    }
}

fn outcome(line: Option<&Line>) -> &str {
    line.map_or("a step that cannot be taken", |line| {
        if line.value.is_empty() {
            "()"
        } else {
            &line.value
        }
    })
}

/// Takes the same drawn steps on both states, and holds if every step gives equal results.
///
/// It shows differences that `==` cannot see. Results are compared by their `Debug` text.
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
    let mut pair = Some((first, second));
    let mut verdict = Verdict::held();
    let mut take = |position: usize| {
        let step = &steps[position];
        let Some((first, second)) = pair.take() else {
            return false;
        };
        let leader = Turn::leading(&case);
        let first = (step.take)(first, &leader);
        let Some(line) = leader.line(step.text) else {
            // The other must not be able to take it either.
            let follower = leader.follower();
            let second = if follower.has_all_values() {
                (step.take)(second, &follower)
            } else {
                second
            };
            if let Some(line) = follower.line(step.text) {
                verdict =
                    Verdict::violated(format!("`{}` can be taken only on the second", line.name));
            }
            pair = Some((first, second));
            return verdict.holds();
        };
        if case.journal.wants_values() {
            case.journal.note(
                &format!("on both: {}", line.name),
                Part::Step,
                line.value.clone(),
            );
        }
        if case.conclusion.has_ended() {
            return false;
        }
        let follower = leader.follower();
        pair = Some((first, (step.take)(second, &follower)));
        let other = follower.line(step.text);
        verdict = Verdict::check(
            other
                .as_ref()
                .is_some_and(|other| other.value == line.value),
            || {
                format!(
                    "`{}` gives {} on the first, and {} on the second",
                    line.name,
                    outcome(Some(&line)),
                    outcome(other.as_ref())
                )
            },
        );
        verdict.holds() && !case.conclusion.has_ended()
    };
    walk(
        &case,
        steps.len(),
        &|position| steps[position].code(),
        &mut take,
    );
    leave_if_failed(&case);
    verdict
}
