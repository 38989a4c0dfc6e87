//! One step being taken: its values, its results, and how it ended.

use std::any::{Any, type_name};
use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::rc::Rc;

use super::history::Keys;
use super::text::imprint;
use crate::case::{Case, Mark, reuse, shown};
use crate::compare::Verdict;
use crate::generate::Gen;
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

/// What a step gave, if it is shown.
#[derive(Default)]
struct Results {
    texts: Vec<String>,
    /// Those of the results before the last, and that of the last.
    imprints: (Vec<u64>, Option<u64>),
    /// On the second state, what `==` said of the two last results.
    is_equal: Option<bool>,
}

/// A step that is shown and was taken.
pub(super) struct Taken {
    pub line: Line,
    results: Results,
}

impl Taken {
    pub(super) fn shows_something(&self) -> bool {
        !self.results.imprints.0.is_empty()
            || self.results.imprints.1.is_some()
            || self.results.is_equal.is_some()
    }

    pub(super) fn agrees_with(&self, first: &Self) -> bool {
        let (own, other) = (&self.results.imprints, &first.results.imprints);
        own.0 == other.0 && self.results.is_equal.unwrap_or(own.1 == other.1)
    }
}

/// What only a step that is shown needs.
#[derive(Default)]
struct Shown {
    script: Script,
    values_used: usize,
    values: Vec<String>,
    results: Results,
    /// Whether a lock is held, which the second state may need too.
    is_locked: bool,
    /// What the second state gave, once it has had its turn.
    followed: Option<Option<Taken>>,
}

pub struct Turn<'a> {
    pub case: &'a Case,
    pieces: &'static [Piece],
    keys: Keys,
    role: Role,
    shown: Option<Box<RefCell<Shown>>>,
    has_begun: Cell<bool>,
    is_complete: Cell<bool>,
    has_dropped_an_error: Cell<bool>,
}

impl<'a> Turn<'a> {
    pub(super) fn new(case: &'a Case, pieces: &'static [Piece], is_shown: bool) -> Self {
        Self {
            case,
            pieces,
            keys: Keys::default(),
            role: Role::Alone,
            shown: if is_shown { Some(Box::default()) } else { None },
            has_begun: Cell::new(false),
            is_complete: Cell::new(false),
            has_dropped_an_error: Cell::new(false),
        }
    }

    pub(super) fn leading(case: &'a Case, pieces: &'static [Piece], keys: Keys) -> Self {
        Self {
            keys,
            role: Role::Leader,
            ..Self::new(case, pieces, true)
        }
    }

    fn with<R: Default>(&self, look: impl FnOnce(&mut Shown) -> R) -> R {
        match &self.shown {
            Some(shown) => look(&mut shown.borrow_mut()),
            None => R::default(),
        }
    }

    pub fn is_shown(&self) -> bool {
        self.shown.is_some()
    }

    pub fn is_compared(&self) -> bool {
        self.role != Role::Alone
    }

    /// Says that the step has run a statement.
    pub fn began(&self) {
        self.has_begun.set(true);
    }

    pub(super) fn is_complete(&self) -> bool {
        self.is_complete.get()
    }

    pub fn dropped_an_error(&self) {
        self.has_dropped_an_error.set(true);
    }

    pub(super) fn has_dropped_an_error(&self) -> bool {
        self.has_dropped_an_error.get()
    }

    /// Keeps a result to show and to compare. `text` is `None` if it has no `Debug`.
    pub fn result<R>(&self, _: &R, text: Option<&dyn Debug>, is_last: bool) {
        if self.is_shown() && is_something::<R>() {
            self.keep(type_name::<R>(), text, is_last);
        }
    }

    fn keep(&self, kind: &str, text: Option<&dyn Debug>, is_last: bool) {
        let imprint = text.filter(|_| self.is_compared()).map(imprint);
        let text = text.map_or_else(|| format!("<{kind}>"), shown);
        self.with(|Shown { results, .. }| {
            results.texts.extend((text != "()").then_some(text));
            if is_last {
                results.imprints.1 = imprint;
            } else {
                results.imprints.0.extend(imprint);
            }
        });
    }

    /// Notes a value that lives until the step ends.
    #[inline(always)]
    pub fn holds<V>(&self, _: &V) {
        if const { std::mem::needs_drop::<V>() } && self.role == Role::Leader {
            let guards = ["Guard<", "cell::Ref<", "cell::RefMut<"];
            let is_guard = guards.iter().any(|name| type_name::<V>().contains(name));
            self.with(|shown| shown.is_locked |= is_guard);
        }
    }

    /// Takes the step on the second state while the first one's last result is still there, so
    /// that `==` can compare results that borrow.
    pub fn beside<T, R>(
        &self,
        second: &Cell<Option<T>>,
        result: &R,
        take: impl FnOnce(T, &Turn<'_>, &R) -> T,
    ) {
        if self.role == Role::Leader && is_something::<R>() && !self.with(|shown| shown.is_locked) {
            self.with(|shown| {
                let draws = shown.script.draws.iter_mut();
                draws.for_each(|mark| mark.close_here(&self.case.chooser));
            });
            self.bring_along(second, |state, follower| take(state, follower, result));
        }
    }

    /// Keeps what `==` said of the last results.
    pub fn compared(&self, is_equal: Option<bool>) {
        self.with(|shown| shown.results.is_equal = is_equal);
    }

    /// Gives the second state its turn, unless it has had it, or a binder had no value.
    pub(super) fn bring_along<T>(
        &self,
        second: &Cell<Option<T>>,
        take: impl FnOnce(T, &Turn<'_>) -> T,
    ) {
        if let Some(follower) = self.follower() {
            second.set(second.take().map(|state| take(state, &follower)));
            self.with(|shown| shown.followed = Some(follower.taken()));
        }
    }

    fn follower(&self) -> Option<Self> {
        let script = self.with(|shown| shown.followed.is_none().then(|| shown.script.clone()))?;
        script.draws.as_ref()?;
        let follower = Self {
            role: Role::Follower,
            ..Self::new(self.case, self.pieces, true)
        };
        follower.with(|shown| shown.script = script);
        Some(follower)
    }

    pub(super) fn followed(&self) -> Option<Taken> {
        self.with(|shown| shown.followed.take().flatten())
    }

    /// Passes on a value that stands in the step's text.
    pub fn shows<V: Debug>(&self, value: V) -> V {
        if self.is_shown() {
            super::transcript::value(self.case, type_name::<V>(), &value);
            let text = shown(&value);
            self.with(|shown| shown.values.push(text));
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
            let value = self.with(|shown| {
                shown.values_used += 1;
                shown.script.values.get(shown.values_used - 1).cloned()
            })?;
            return Some(self.shows(value.downcast_ref::<V>()?.clone()));
        }
        let mut value = None;
        self.attempt(Blame::Generator, &mut || {
            value = Some(self.keys.next(self.case, &build))
        });
        let value = self.shows(value?);
        if self.role == Role::Leader {
            let kept = Rc::new(value.clone());
            self.with(|shown| shown.script.values.push(kept));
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
        let chooser = &self.case.chooser;
        let mut attempt = || self.attempt(Blame::Function, code);
        self.is_complete.set(match &self.role {
            Role::Alone => attempt(),
            Role::Leader => {
                self.with(|shown| shown.script.draws = Some(reuse::mark(chooser)));
                let (is_complete, mark) = reuse::marked(chooser, attempt);
                self.with(|shown| shown.script.draws = Some(mark));
                is_complete
            }
            Role::Follower => self
                .with(|shown| shown.script.draws.take())
                .is_some_and(|mark| reuse::again(chooser, &mark, attempt)),
        });
    }

    fn text(&self, values: Option<&[String]>) -> String {
        let text = self.pieces.iter().map(|piece| match (piece, values) {
            (Piece::Value(position, _), Some(values)) => values[*position].as_str(),
            (Piece::Value(_, code) | Piece::Code(code), _) => code,
        });
        text.collect()
    }

    /// The step as code, with its results. `None` if it is not shown, or was passed over.
    pub(super) fn taken(&self) -> Option<Taken> {
        // One that is given up halfway may have changed the state, and so belongs to its history.
        let is_taken = self.is_complete.get() || self.has_begun.get();
        let shown = &mut *self.shown.as_ref().filter(|_| is_taken)?.borrow_mut();
        let results = std::mem::take(&mut shown.results);
        let line = Line {
            name: self.text(Some(&shown.values)),
            value: results.texts.join(", "),
            part: Part::Step,
        };
        Some(Taken { line, results })
    }

    pub(super) fn show_start(&self) {
        self.with(|Shown { values, .. }| {
            // A `draw` in a loop or a branch has no one value to show.
            let is_place = |piece: &&Piece| matches!(piece, Piece::Value(..));
            let places = self.pieces.iter().filter(is_place).count();
            let text = self.text((places == values.len()).then_some(values));
            self.case.journal.note(&text, Part::Step, String::new());
        });
    }
}

/// A verdict is a claim, and `()` tells nothing.
fn is_something<R>() -> bool {
    ![type_name::<()>(), type_name::<Verdict>()].contains(&type_name::<R>())
}
