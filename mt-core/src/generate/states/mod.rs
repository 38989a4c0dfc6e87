//! The states that a start and some steps can reach.

mod alike;
mod copy;
mod history;
mod text;
mod transcript;
mod tree;
mod turn;

use std::cell::Cell;
use std::fmt::{self, Debug};
use std::rc::Rc;

use super::{Gen, recipe};
use crate::case::{Case, unwind};
use crate::model::{Part, SignKind};
pub use alike::behave_alike;
pub use copy::input_gen;
pub(crate) use copy::{check_copy, unshared};
pub(super) use history::repeating;
use history::{Aim, walk};
pub use turn::{Piece, Turn};

/// Its last parameter holds the second state of `behave_alike`.
type Action<T> = Box<dyn Fn(T, &Turn<'_>, &Cell<Option<T>>) -> T>;

struct Step<T> {
    written: &'static str,
    pieces: &'static [Piece],
    take: Action<T>,
    was_taken: Cell<bool>,
}

impl<T> Step<T> {
    fn code(&self) -> String {
        let code = |piece: &Piece| match *piece {
            Piece::Value(_, code) | Piece::Code(code) => code,
        };
        self.pieces.iter().map(code).collect()
    }
}

/// What `states!` fills.
pub struct Steps<T>(Vec<Step<T>>);

impl<T> Steps<T> {
    pub fn add(
        &mut self,
        written: &'static str,
        pieces: &'static [Piece],
        take: impl Fn(T, &Turn<'_>, &Cell<Option<T>>) -> T + 'static,
    ) {
        self.0.push(Step {
            written,
            pieces,
            take: Box::new(take),
            was_taken: Cell::new(false),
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

/// A failure in a step ends the case only once all inputs have values, so that it can be pinned.
fn leave_if_failed(case: &Case) {
    if case.conclusion.has_ended() && !case.chooser.is_filling() {
        unwind();
    }
}

impl<T: Debug> Machine<T> {
    fn reach(&self, case: &Case) -> T {
        case.inputs.extras().has_history = true;
        transcript::start(case, std::any::type_name::<T>(), self.start_text);
        let is_shown = case.journal.wants_values();
        let turn = Turn::new(case, self.start_text, is_shown);
        let mut state = Some(
            case.chooser
                .group(0, || case.journal.silently(|| (self.start)(&turn))),
        );
        turn.show_start();
        let no_second = Cell::new(None);
        walk(case, &self.steps, Aim::Build, &mut |position, _| {
            if case.conclusion.has_ended() {
                return false;
            }
            let step = &self.steps[position];
            transcript::step(case, step.pieces);
            let turn = Turn::new(case, step.pieces, is_shown);
            state = (state.take()).map(|state| (step.take)(state, &turn, &no_second));
            if let Some(taken) = turn.taken() {
                (case.journal).note(&taken.line.name, Part::Step, taken.line.value);
            } else {
                transcript::skipped(case);
            }
            if turn.is_complete() && !step.was_taken.replace(true) {
                case.watch.expect(SignKind::StepTaken, step.written, true);
            }
            // Through a cell, a `&self` method may be there for what it does.
            if turn.has_dropped_an_error() && !text::shows_a_cell(&format!("{state:?}")) {
                case.watch.saw_dropped_error(step.written);
            }
            !case.conclusion.has_ended()
        });
        for step in self.steps.iter().filter(|step| !step.was_taken.get()) {
            case.watch.expect(SignKind::StepTaken, step.written, false);
        }
        leave_if_failed(case);
        state.unwrap_or_else(|| unreachable!("every step gives the state back"))
    }
}

impl<T: Debug + 'static> States<T> {
    pub(super) fn generator(&self) -> Gen<T> {
        let machine = Rc::clone(&self.0);
        recipe(move |case| case.chooser.group(0, || machine.reach(case)))
    }
}
