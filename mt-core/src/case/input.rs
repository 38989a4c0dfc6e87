//! Gives each input of a case its value: generated, replayed or read from a pin.

use std::any::Any;
use std::cell::OnceCell;
use std::fmt::Debug;

use super::Case;
use super::choice::Choice;
use super::panics::unusable;
use super::trial::{Blame, Detail, Part, Stored};
use crate::generate::Gen;

/// Not the first, so that a run of one case still checks something.
const SIMPLEST_CASE: u64 = 7;

type Restore<T> = fn(&str) -> Result<T, String>;

/// What the concrete type of an input can do, found where that type is known.
pub struct Abilities<T> {
    pub(crate) store: Option<fn(&T) -> Option<String>>,
    pub(crate) restore: Option<Restore<T>>,
    /// For a value that index inputs point into: how many places it has.
    pub(crate) places: Option<fn(&T) -> usize>,
}

impl<T> Clone for Abilities<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Abilities<T> {}

/// What the `use` of a pack knows and the pack's generic code does not.
#[derive(Default)]
pub(super) struct Provided {
    /// [`Abilities`] and generator constructors, found by their types.
    by_type: Vec<Box<dyn Any>>,
    /// Generators that replace those of the named inputs.
    by_name: Vec<(&'static str, Box<dyn Any>)>,
    /// Whether the inputs have started to use them, after which they are not given again.
    in_use: bool,
}

impl Provided {
    fn find<V: Copy + 'static>(&self) -> Option<V> {
        self.by_type.iter().find_map(|entry| entry.downcast_ref().copied())
    }
}

pub enum Source<'a, T> {
    /// The type's own generator. `None` in a pack, for a type that the `use` settles.
    Default(Option<fn() -> Gen<T>>),
    /// A strategy that is the same for every case, and so is built once.
    Fixed(&'a dyn Fn() -> Gen<T>),
    /// A strategy that depends on earlier inputs.
    Dependent(&'a dyn Fn() -> T),
}

pub struct Input<'a, T> {
    pub name: &'static str,
    pub slot: &'a OnceCell<T>,
    pub abilities: Abilities<T>,
    pub source: Source<'a, T>,
}

/// An [`Input`] of any type.
pub trait Fill {
    fn has_places(&self) -> bool;
    fn fill(&self, case: &Case);
}

impl<T: Debug + 'static> Input<'_, T> {
    fn generator(&self, case: &Case) -> Option<Gen<T>> {
        case.provided.borrow_mut().in_use = true;
        let provided = case.provided.borrow();
        if let Some((_, replacement)) = provided.by_name.iter().find(|(name, _)| *name == self.name) {
            let (name, kind) = (self.name, std::any::type_name::<T>());
            let wrong = || unusable(format!("the generator given for `{name}` must make values of type `{kind}`"));
            return Some(replacement.downcast_ref::<Gen<T>>().unwrap_or_else(wrong).clone());
        }
        match self.source {
            Source::Default(own) => match provided.find().or(own) {
                Some(build) => Some(build()),
                None => unusable(format!(
                    "no generator for `{0}: {1}`; add `{0} in <strategy>` to the `use`",
                    self.name,
                    std::any::type_name::<T>()
                )),
            },
            Source::Fixed(build) => Some(build()),
            Source::Dependent(_) => None,
        }
    }

    fn generate(&self, case: &Case, position: usize) -> T {
        let generators = case.generators.borrow();
        let known: &[Box<dyn Any>] = &generators;
        let built = if position < known.len() { known[position].downcast_ref::<Option<Gen<T>>>() } else { None };
        match (built, &self.source) {
            (Some(Some(generator)), _) => generator.build(case),
            (Some(None), Source::Dependent(build)) => build(),
            _ => {
                drop(generators);
                let generator = self.generator(case);
                let len = case.generators.borrow().len().max(position + 1);
                case.generators.borrow_mut().resize_with(len, || Box::new(()));
                case.generators.borrow_mut()[position] = Box::new(generator);
                self.generate(case, position)
            }
        }
    }

    /// The slow path, which keeps each input's choices in a group of its own.
    fn generate_on_tape(&self, case: &Case, position: usize) -> T {
        let abilities = case.provided.borrow().find().unwrap_or(self.abilities);
        let value = match case.pinned_input(self.name) {
            Some(Stored { json: Some(json), .. }) => {
                let restored = abilities
                    .restore
                    .map_or_else(|| Err("its type no longer works with serde".into()), |restore| restore(&json));
                let kind = std::any::type_name::<T>();
                restored.unwrap_or_else(|cause| unusable(format!("its `{}` is not a `{kind}`: {cause}", self.name)))
            }
            Some(Stored { choices, .. }) => {
                case.tapes[0].borrow_mut().start(Some(Choice::group(vec![choices])));
                case.group(0, || self.generate(case, position))
            }
            None => case.group(0, || self.generate(case, position)),
        };
        if case.detail.get() == Detail::Values {
            let choices =
                case.tapes[0].borrow().clone().finish().into_items().pop().unwrap_or(Choice::group(Vec::new()));
            let json = abilities.store.and_then(|store| store(&value));
            case.edit_notes(|notes| notes.stored.push(Stored { name: self.name.into(), json, choices }));
            case.note(self.name, Part::Input, &value);
        }
        value
    }
}

impl<T: Debug + 'static> Fill for Input<'_, T> {
    fn has_places(&self) -> bool {
        self.abilities.places.is_some()
    }

    fn fill(&self, case: &Case) {
        let (position, resume) = case.begin_input();
        let value =
            if case.taped.get() { self.generate_on_tape(case, position) } else { self.generate(case, position) };
        case.end_input(resume);
        if let Some(places) = self.abilities.places {
            case.limit_indices(places(&value));
        }
        let _ = self.slot.set(value);
    }
}

impl Case {
    /// Fills inputs that do not depend on each other, graphs before their nodes.
    pub fn fill(&self, inputs: &[&dyn Fill]) {
        self.filling.set(true);
        self.simplest.set(self.index.get() == SIMPLEST_CASE);
        self.blame.set(Blame::Generator);
        // Plain loops: iterator adaptors cost more than a small input in a debug build.
        let mut turn = 0;
        while turn < 2 * inputs.len() {
            let input = inputs[turn % inputs.len()];
            if input.has_places() == (turn < inputs.len()) {
                input.fill(self);
            }
            turn += 1;
        }
        self.blame.set(Blame::Function);
        self.filling.set(false);
        self.simplest.set(false);
        if self.taped.get() {
            self.checkpoint();
        }
    }

    /// Starts an input on a stream of its own or, now and then, on the previous input's, which
    /// makes the two equal or one edit apart.
    #[inline(always)]
    fn begin_input(&self) -> (usize, u64) {
        let position = self.filled.replace(self.filled.get() + 1);
        let mut rng = self.rng.get();
        let start = rng.bits();
        match if position == 0 { 15 } else { start & 15 } {
            0 => {}
            1..=3 => self.nudge.set(true),
            _ => self.last_start.set(start),
        }
        let resume = std::mem::replace(&mut rng.state, self.last_start.get());
        self.rng.set(rng);
        (position, resume)
    }

    #[inline(always)]
    fn end_input(&self, resume: u64) {
        self.nudge.set(false);
        self.rng.set(super::Rng { state: resume, ..self.rng.get() });
    }

    /// Keeps a drawn value for the pin, or swaps it for the one that the running pin holds.
    pub(crate) fn settle_draw<T>(&self, value: T, abilities: Abilities<T>) -> T {
        let pinned =
            self.pinned.borrow_mut().as_mut().filter(|pin| !pin.drawn.is_empty()).and_then(|pin| pin.drawn.remove(0));
        let value = match (pinned, abilities.restore) {
            (Some(json), Some(restore)) => {
                restore(&json).unwrap_or_else(|cause| unusable(format!("its draw {json} does not fit: {cause}")))
            }
            _ => value,
        };
        self.edit_notes(|notes| notes.drawn.push(abilities.store.and_then(|store| store(&value))));
        value
    }

    /// Whether the statement itself is running, and not a generator.
    pub(crate) fn is_in_statement(&self) -> bool {
        self.blame.get() != Blame::Generator
    }

    fn pinned_input(&self, name: &str) -> Option<Stored> {
        let stored = self.pinned.borrow().as_ref()?.inputs.iter().find(|stored| stored.name == name).cloned();
        stored.or_else(|| unusable(format!("it has no value for the input `{name}`")))
    }

    /// Whether a pack's `use` still has to provide its generators.
    pub fn needs_providing(&self) -> bool {
        !self.provided.borrow().in_use
    }

    /// Makes a generator's constructor or a comparison known to the pack's generic code.
    pub fn provide<V: Copy + 'static>(&self, value: Option<V>) {
        self.provided.borrow_mut().by_type.extend(value.map(|value| Box::new(value) as Box<dyn Any>));
    }

    pub fn provide_abilities<T: 'static>(&self, abilities: Abilities<T>) {
        self.provide(abilities.store.map(|_| abilities));
    }

    pub(crate) fn provided<V: Copy + 'static>(&self) -> Option<V> {
        self.provided.borrow().find()
    }

    /// The outermost `use` runs first, so its replacement is the one found.
    pub fn replace<T: 'static>(&self, name: &'static str, _: crate::support::Hole<T>, generator: &dyn Fn() -> Gen<T>) {
        if self.needs_providing() {
            let generator = self.drawing(generator);
            self.provided.borrow_mut().by_name.push((name, Box::new(generator)));
        }
    }
}
