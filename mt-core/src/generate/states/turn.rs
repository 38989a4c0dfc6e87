//! One step being taken: its values, its results, and how it ended.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::rc::Rc;

use crate::case::{Case, Mark, reuse, shown};
use crate::generate::{Gen, label_of};
use crate::model::{Blame, Ending, Line, Part};

/// A part of a step's text.
pub enum Piece {
    Code(&'static str),
    /// The place of one of its values, and the code that stands there.
    Value(usize, &'static str),
}

/// What the second state of `behave_alike` takes over from the first.
#[derive(Clone, Default)]
struct Script {
    values: Vec<Rc<dyn Any>>,
    /// The choices of the step's own code. `None` if it did not get that far.
    draws: Option<Mark>,
}

#[derive(PartialEq)]
enum Role {
    Alone,
    Leader,
    Follower,
}

pub struct Turn<'a> {
    pub case: &'a Case,
    role: Role,
    is_shown: bool,
    script: RefCell<Script>,
    values_used: Cell<usize>,
    texts: RefCell<Vec<String>>,
    /// The results of a step that is shown and was taken.
    results: RefCell<Option<Vec<String>>>,
}

/// Keeps a result of the step that is being taken, if it is to be shown or compared.
pub fn step_result(case: &Case, result: &dyn Debug) {
    if case.inputs.keeps_results.get() {
        let text = shown(result);
        case.inputs
            .extras()
            .results
            .extend((text != "()").then_some(text));
    }
}

/// Says that the step being taken has run a statement.
pub fn step_began(case: &Case) {
    case.inputs.step_has_begun.set(true);
}

impl<'a> Turn<'a> {
    pub(super) fn new(case: &'a Case, is_shown: bool) -> Self {
        Self {
            case,
            role: Role::Alone,
            is_shown,
            script: RefCell::default(),
            values_used: Cell::new(0),
            texts: RefCell::default(),
            results: RefCell::default(),
        }
    }

    pub(super) fn leading(case: &'a Case) -> Self {
        Self {
            role: Role::Leader,
            ..Self::new(case, true)
        }
    }

    pub(super) fn follower(&self) -> Self {
        Self {
            role: Role::Follower,
            script: self.script.clone(),
            ..Self::new(self.case, true)
        }
    }

    pub(super) fn has_all_values(&self) -> bool {
        self.script.borrow().draws.is_some()
    }

    /// Passes on a value that stands in the step's text.
    pub fn shows<V: Debug>(&self, value: V) -> V {
        if self.is_shown {
            self.texts.borrow_mut().push(shown(&value));
        }
        value
    }

    /// Runs a part of the step. A discard passes over the step, and gives `false`.
    fn attempt(&self, blame: Blame, part: &mut dyn FnMut()) -> bool {
        let case = self.case;
        let outer = case.conclusion.set_blame(blame);
        let has_claimed = case.conclusion.has_claimed.get();
        case.chooser
            .group(0, || case.journal.silently(|| case.contain_step(part)));
        case.conclusion.set_blame(outer);
        case.conclusion.has_claimed.set(has_claimed);
        !matches!(
            case.conclusion.take_unless_failed(),
            Some(Ending::Discarded { .. })
        )
    }

    /// The value of one of the step's binders, unless it has none, as an empty range has not.
    pub fn value<V: Clone + Debug + 'static>(&self, build: impl Fn() -> V) -> Option<V> {
        if self.role == Role::Follower {
            let position = self.values_used.replace(self.values_used.get() + 1);
            let value = self
                .script
                .borrow()
                .values
                .get(position)?
                .downcast_ref::<V>()?
                .clone();
            return Some(self.shows(value));
        }
        let mut value = None;
        self.attempt(Blame::Generator, &mut || {
            value = Some(repeating(self.case, &build))
        });
        let value = self.shows(value?);
        if self.role == Role::Leader {
            self.script.borrow_mut().values.push(Rc::new(value.clone()));
        }
        Some(value)
    }

    pub fn default_value<V: Clone + Debug + 'static>(
        &self,
        own: Option<fn() -> Gen<V>>,
    ) -> Option<V> {
        self.value(|| crate::generate::derived::default_value(self.case, own))
    }

    /// Runs the step's own code.
    pub fn run(&self, code: impl FnOnce()) {
        let mut code = Some(code);
        self.run_erased(&mut || code.take().map_or((), |code| code()));
    }

    fn run_erased(&self, code: &mut dyn FnMut()) {
        let case = self.case;
        let outer = case.inputs.keeps_results.replace(self.is_shown);
        let outer_has_begun = case.inputs.step_has_begun.replace(false);
        let mut attempt = || self.attempt(Blame::Function, code);
        let was_taken = match &self.role {
            Role::Alone => attempt(),
            Role::Leader => {
                let (was_taken, mark) = reuse::marked(&case.chooser, attempt);
                self.script.borrow_mut().draws = Some(mark);
                was_taken
            }
            Role::Follower => self
                .script
                .borrow()
                .draws
                .as_ref()
                .is_some_and(|mark| reuse::again(&case.chooser, mark, attempt)),
        };
        case.inputs.keeps_results.set(outer);
        // One that is given up halfway may have changed the state, and so belongs to its history.
        let has_changed = case.inputs.step_has_begun.replace(outer_has_begun);
        if self.is_shown {
            let results = std::mem::take(&mut case.inputs.extras().results);
            self.results
                .replace((was_taken || has_changed).then_some(results));
        }
    }

    fn text(&self, pieces: &[Piece], has_values: bool) -> String {
        let texts = self.texts.borrow();
        let text = pieces.iter().map(|piece| match piece {
            Piece::Value(position, _) if has_values => texts[*position].as_str(),
            Piece::Value(_, code) | Piece::Code(code) => code,
        });
        text.collect()
    }

    /// The step as code, with its results. `None` if it is not shown, or was passed over.
    pub(super) fn line(&self, pieces: &[Piece]) -> Option<Line> {
        let value = self.results.borrow().as_ref()?.join(", ");
        Some(Line {
            name: self.text(pieces, true),
            value,
            part: Part::Step,
        })
    }

    pub(super) fn show_start(&self, pieces: &[Piece]) {
        if self.is_shown {
            // A `draw` in a loop or a branch has no one value to show.
            let places = pieces
                .iter()
                .filter(|piece| matches!(piece, Piece::Value(..)))
                .count();
            let text = self.text(pieces, places == self.texts.borrow().len());
            self.case.journal.note(&text, Part::Step, String::new());
        }
    }
}

/// Builds a value that often repeats an earlier one of its type, as keys do.
pub(crate) fn repeating<V>(case: &Case, build: impl FnOnce() -> V) -> V {
    let in_sixteen = case
        .chooser
        .random(|rng| [2, 6, 9, 12][rng.theme as usize >> 24 & 3]);
    reuse::recurring(&case.chooser, label_of::<V>(), in_sixteen, build)
}
