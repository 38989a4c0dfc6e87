//! Gives each input of a case its value: generated, replayed or read from a pin.

use std::any::{Any, type_name};
use std::cell::OnceCell;
use std::fmt::Debug;
use std::rc::Rc;

use mt_options::StableHasher;

use super::{Abilities, Gen, Given, pinned};
use crate::case::{Case, Force, Origin, Stream, reuse, shown, transcript, unusable};
use crate::choice::{Choice, FULL_SIZE, NOTHING};
use crate::model::protocol::Entry;
use crate::model::{Blame, Detail, Event, Part, Stored};

type Rebuild<T> = Rc<dyn Fn(&Case) -> T>;

pub enum Source<'a, T> {
    /// The type's own generator. `None` for a type that a `use` or an option gives one.
    Default(Option<fn() -> Gen<T>>),
    /// A strategy that is the same for every case, and so is built once.
    Fixed(&'a dyn Fn() -> Gen<T>),
    /// A strategy that depends on earlier inputs.
    Dependent(&'a dyn Fn() -> T),
}

pub struct Input<'a, T> {
    pub name: &'static str,
    pub slot: &'a OnceCell<T>,
    pub source: Source<'a, T>,
    pub abilities: Abilities<T>,
    /// Whether the type is `Clone`. Otherwise a copy is made by building the value again.
    pub is_clone: bool,
}

/// An [`Input`] of any type.
pub trait Fill {
    fn has_places(&self) -> bool;
    fn fill(&self, case: &Case);
    fn value_of(&self, name: &str) -> Option<&dyn Any>;
}

/// Fills inputs that do not depend on each other, graphs before their nodes.
pub fn fill(case: &Case, inputs: &[&dyn Fill], is_last: bool) {
    case.chooser.set_filling(
        true,
        if case.inputs.is_simplest() {
            Force::Everything
        } else {
            Force::Nothing
        },
    );
    case.conclusion.set_blame(Blame::Generator);
    // A plain loop: iterator adaptors cost more than a small input in a debug build.
    let mut turn = 0;
    while turn < 2 * inputs.len() {
        let input = inputs[turn % inputs.len()];
        if input.has_places() == (turn < inputs.len()) {
            input.fill(case);
        }
        turn += 1;
    }
    case.conclusion.set_blame(Blame::Function);
    case.chooser.set_filling(false, Force::Nothing);
    case.inputs.choices.set(case.chooser.choices_made());
    // A step of a state may have failed.
    if case.inputs.has_extras() && case.conclusion.has_ended() && is_last {
        crate::case::unwind();
    }
    if is_last && case.chooser.is_recording() && case.journal.detail() == Detail::Inputs {
        crate::case::discard("showing only its inputs");
    }
    if case.inputs.has_known.get() {
        test_known_faults(case, inputs);
    }
}

fn test_known_faults(case: &Case, inputs: &[&dyn Fill]) {
    let faults = case.inputs.provided.borrow().known.clone();
    for fault in faults {
        let value = |name: &&str| inputs.iter().find_map(|input| input.value_of(name));
        if let Some(values) = fault.inputs.iter().map(value).collect::<Option<Vec<_>>>() {
            let condition = &mut || (fault.condition)(&values);
            case.conclusion.set_aside_if(fault.name, condition);
        }
    }
}

/// A stream of its own or, now and then, the previous input's, which makes the two equal or one
/// edit apart.
#[inline(always)]
fn stream_of(case: &Case, position: usize) -> Stream {
    let own = reuse::next_state(&case.chooser);
    let dice = if position == 0 { 15 } else { own & 15 };
    if dice > 3 {
        case.inputs.last_start.set(own);
    }
    Stream {
        state: case.inputs.last_start.get(),
        nudge: dice > 0 && dice <= 3,
    }
}

impl<T: Debug + 'static> Fill for Input<'_, T> {
    fn has_places(&self) -> bool {
        self.abilities.places.is_some()
    }

    fn value_of(&self, name: &str) -> Option<&dyn Any> {
        Some(self.slot.get().filter(|_| self.name == name)?)
    }

    fn fill(&self, case: &Case) {
        let position = case.inputs.filled.replace(case.inputs.filled.get() + 1);
        let turns_taken = case.inputs.turns_taken.get();
        let value = reuse::branch(&case.chooser, stream_of(case, position), None, || {
            if case.chooser.is_recording() || !self.is_clone {
                self.generate_with_care(case, position)
            } else {
                self.generate(case, position)
            }
        });
        if case.inputs.turns_taken.get() != turns_taken
            && (case.policy.may_record || case.journal.wants_values())
        {
            follow_fixture(case, &value);
        }
        if let Some(places) = self.abilities.places {
            case.inputs.limit_indices(places(&value));
        }
        let _ = self.slot.set(value);
    }
}

impl<T: Debug + 'static> Input<'_, T> {
    fn new_generator(&self, case: &Case) -> Option<Gen<T>> {
        let name = self.name;
        case.inputs.provided.borrow_mut().in_use = true;
        let provided = case.inputs.provided.borrow();
        if let Some((_, replacement)) = provided.by_name.iter().find(|(known, _)| *known == name) {
            let wrong = || {
                unusable(format!(
                    "the generator given for `{name}` must make values of type `{}`",
                    type_name::<T>()
                ))
            };
            return Some(
                replacement
                    .downcast_ref::<Gen<T>>()
                    .unwrap_or_else(wrong)
                    .clone(),
            );
        }
        match self.source {
            Source::Default(own) => Given::find(case)
                .or_else(|| provided.find().or(own).map(|build| build()))
                .or_else(|| {
                    unusable(format!(
                        "no generator for `{name}: {}`; derive `metamorphic::Generate` for it, or add `{name} in <strategy>`",
                        type_name::<T>()
                    ))
                }),
            Source::Fixed(build) => Some(build()),
            Source::Dependent(_) => None,
        }
    }

    fn generate(&self, case: &Case, position: usize) -> T {
        let generators = case.inputs.generators.borrow();
        let known: &[Box<dyn Any>] = &generators;
        let built = if position < known.len() {
            known[position].downcast_ref::<Option<Gen<T>>>()
        } else {
            None
        };
        match (built, &self.source) {
            // After a history, an input is often one of its keys.
            (Some(Some(generator)), _)
                if case.inputs.has_extras()
                    && reuse::has_met(&case.chooser, super::label_of::<T>()) =>
            {
                super::states::repeating(case, || generator.build(case))
            }
            (Some(Some(generator)), _) => generator.build(case),
            (Some(None), Source::Dependent(build)) => build(),
            _ => {
                drop(generators);
                case.journal.tell(Event::SettingUp);
                keep_generator(case, position, Box::new(self.new_generator(case)));
                case.journal.tell(Event::SetUp);
                self.generate(case, position)
            }
        }
    }

    /// The slow path, which keeps the input's choices in a group of its own.
    fn generate_with_care(&self, case: &Case, position: usize) -> T {
        let abilities = case
            .inputs
            .provided
            .borrow()
            .find()
            .unwrap_or(self.abilities);
        let name = self.name;
        if let Some(value) = example_value::<T>(case, name) {
            case.chooser.tape().write(super::leaf::choices_of(&value));
            note_input(case, name, &value, None, false);
            return value;
        }
        let pinned = case.inputs.pinned(name);
        let by_value = pinned.as_ref().and_then(|stored| {
            let json = stored.json.clone()?;
            let restore: Rebuild<T> = Rc::new(move |_| restored(name, &json, abilities));
            let value = restore(case);
            let generate = || self.generate(case, position);
            (!pinned::follows_its_row(case, stored, &value, abilities.store, &generate))
                .then_some((value, Some(restore)))
        });
        let (value, rebuild) = by_value.unwrap_or_else(|| {
            if let Some(stored) = &pinned {
                case.chooser.tape().read_next(stored.choices.clone());
            }
            self.generate_marked(case, position)
        });
        if !self.is_clone {
            let rebuild = rebuild.map(|rebuild| Box::new(rebuild) as Box<dyn Any>);
            case.inputs.extras().origins.push(Origin { name, rebuild });
        }
        // A state is pinned by its steps, as a repair changes what they build.
        let has_history = std::mem::take(&mut case.inputs.extras().has_history);
        let json = abilities
            .store
            .filter(|_| case.journal.wants_values() && !has_history)
            .and_then(|store| store(&value));
        if let Some(stored) = pinned.filter(|stored| stored.json.is_none()) {
            pinned::check_shown(case, &stored, &shown(&value));
        }
        note_input(case, name, &value, json, has_history);
        tell_input(case, name, type_name::<T>(), &value);
        value
    }

    fn generate_marked(&self, case: &Case, position: usize) -> (T, Option<Rebuild<T>>) {
        let build = || case.chooser.group(0, || self.generate(case, position));
        if self.is_clone {
            return (build(), None);
        }
        let (value, mark) = reuse::marked(&case.chooser, build);
        let generator = case.inputs.generators.borrow()[position]
            .downcast_ref::<Option<Gen<T>>>()
            .cloned()
            .flatten();
        let rebuild = generator.map(|generator| -> Rebuild<T> {
            Rc::new(move |case| {
                reuse::again(&case.chooser, &mark, || {
                    case.chooser.group(0, || generator.build(case))
                })
            })
        });
        (value, rebuild)
    }
}

/// Notes which fixture this is. Where answers may be recorded, later choices depend on its
/// contents and not on its position, so that editing one fixture changes no other's questions.
fn follow_fixture(case: &Case, fixture: &dyn Debug) {
    // With `+`, a fixture from a file leaves out its line number.
    let text = shown(&format_args!("{fixture:+?}"));
    let identity = case.journal.edit(|notes| {
        let all = notes
            .fixture
            .take()
            .map_or(text.clone(), |others| format!("{others}, {text}"));
        StableHasher::of_text(notes.fixture.insert(all))
    });
    if let Some(seed) = case.inputs.seed.get().filter(|_| case.policy.may_record) {
        let lap = case.inputs.turn().0 / case.inputs.fixtures();
        case.chooser
            .start_stream(seed ^ identity, FULL_SIZE as u64 + lap);
    }
}

fn example_value<T: 'static>(case: &Case, name: &str) -> Option<T> {
    case.inputs.example()?;
    let position = case
        .inputs
        .extras()
        .examples
        .iter()
        .position(|(known, _)| *known == name)?;
    let (_, value) = case.inputs.extras().examples.remove(position);
    let wrong = |_| {
        unusable(format!(
            "the example for `{name}` must be of type `{}`",
            type_name::<T>()
        ))
    };
    Some(*value.downcast().unwrap_or_else(wrong))
}

fn keep_generator(case: &Case, position: usize, generator: Box<dyn Any>) {
    let mut generators = case.inputs.generators.borrow_mut();
    let len = generators.len().max(position + 1);
    generators.resize_with(len, || Box::new(()));
    generators[position] = generator;
}

fn restored<T>(name: &str, json: &str, abilities: Abilities<T>) -> T {
    let value = abilities.restore.map_or_else(
        || Err("its type no longer works with serde".into()),
        |restore| restore(json),
    );
    value.unwrap_or_else(|cause| {
        unusable(format!(
            "its `{name}` is not a `{}`: {cause}",
            type_name::<T>()
        ))
    })
}

fn tell_input(case: &Case, name: &str, ty: &str, value: &dyn Debug) {
    transcript::tell(case, &|| Entry::Input {
        name: name.into(),
        value: transcript::typed(ty, value),
    });
}

fn note_input(case: &Case, name: &str, value: &dyn Debug, json: Option<String>, has_history: bool) {
    if !case.journal.wants_values() && !case.journal.has_listener() {
        return;
    }
    let choices: Option<Choice> = case.chooser.last_written();
    choices
        .iter()
        .for_each(|choices| case.journal.tell(Event::Input(choices.clone())));
    if case.journal.wants_values() {
        let text = shown(value);
        case.journal.add(Event::Stored(Stored {
            name: name.into(),
            json,
            choices: choices.unwrap_or_else(|| NOTHING.clone()),
            shown: (!has_history).then(|| pinned::shortened(&text)),
            steps: Vec::new(),
        }));
        case.journal.note(name, Part::Input, text);
    }
}

/// A copy of an input that is not `Clone`, as it was before the statement changed it.
pub(crate) fn rebuilt<T: 'static>(case: &Case, name: &str, is_changed: bool) -> T {
    let extras = case.inputs.extras();
    let usable = extras
        .origins
        .iter()
        .find(|origin| origin.name == name && !is_changed);
    let rebuild = usable.and_then(|origin| {
        origin
            .rebuild
            .as_ref()?
            .downcast_ref::<Rebuild<T>>()
            .cloned()
    });
    drop(extras);
    let Some(rebuild) = rebuild else {
        unusable(format!(
            "this use of `{name}` needs a copy, but `{}` is not `Clone`, and the value was changed or depends on another input; \
             pass it with `&`, or move it only in its last use",
            type_name::<T>()
        ))
    };
    let blame = case.conclusion.set_blame(Blame::Generator);
    let value = case.journal.silently(|| rebuild(case));
    case.conclusion.set_blame(blame);
    value
}
