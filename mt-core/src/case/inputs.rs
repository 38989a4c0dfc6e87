//! What the case knows about its inputs, whatever their types.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::Location;
use std::rc::Rc;

use super::Case;
use super::chooser::reuse::Mark;
use super::conclusion::unusable;
use crate::choice::Choice;
use crate::model::{FatalStep, Pinned, Plan, Step, Stored};

/// Not the first, so that a run of one case still checks something.
const SIMPLEST_CASE: u64 = 7;

/// More combinations of fixtures than this would not end in reasonable time.
const MAX_COMBINATIONS: u64 = 100_000_000;

/// How an input that is not `Clone` can be built again.
pub(crate) struct Origin {
    pub name: &'static str,
    /// An `Rc<dyn Fn(&Case) -> T>`. `None` for an input that depends on another.
    pub rebuild: Option<Box<dyn Any>>,
}

/// What `draw` does inside the closures of a proptest strategy, which may run more than once.
#[derive(Default)]
pub(crate) enum Echo {
    #[default]
    Off,
    /// The strategy is being built and filtered: the last draw at each place is kept.
    Listening(Vec<(&'static Location<'static>, Mark)>),
    /// Its value is being taken: those draws are repeated, so that it is the filtered one.
    Repeating(Vec<(&'static Location<'static>, Mark)>),
}

/// A `known` option on the `use` of a pack.
#[derive(Clone)]
pub(crate) struct KnownFault {
    pub name: &'static str,
    /// The inputs that its condition takes.
    pub inputs: &'static [&'static str],
    pub condition: Condition,
}

type Condition = Rc<dyn Fn(&[&dyn Any]) -> bool>;

/// What the `use` of a pack, or an option, knows and generic code does not.
#[derive(Default)]
pub(crate) struct Provided {
    /// Generators, comparisons and abilities, found by their types.
    pub by_type: Vec<Box<dyn Any>>,
    /// Generators for lists, options and boxes of the types that an option names.
    pub holders: Vec<Box<dyn Any>>,
    /// Generators that replace those of the named inputs.
    pub by_name: Vec<(&'static str, Box<dyn Any>)>,
    pub known: Vec<KnownFault>,
    /// Whether the inputs have started to use them, after which they are not given again.
    pub in_use: bool,
}

impl Provided {
    pub(crate) fn find<V: Clone + 'static>(&self) -> Option<V> {
        self.by_type
            .iter()
            .find_map(|entry| entry.downcast_ref().cloned())
    }
}

/// The part that most cases leave empty.
#[derive(Default)]
pub(crate) struct Extras {
    pinned: Option<Pinned>,
    pinned_draws_used: usize,
    steps_begun: u64,
    pub origins: Vec<Origin>,
    pub echo: Echo,
    /// Whether the steps of a state have built the input being filled.
    pub has_history: bool,
    /// How the inputs that are states were built, by their names.
    pub histories: Vec<(&'static str, Rc<dyn Any>)>,
    /// The values of the running example, by the names of their inputs.
    pub examples: Vec<(&'static str, Box<dyn Any>)>,
}

impl Extras {
    pub(super) fn count_step(&mut self) -> u64 {
        self.steps_begun += 1;
        self.steps_begun
    }
}

#[derive(Default)]
pub struct Inputs {
    /// Each input's generator, built once for all cases.
    pub(crate) generators: RefCell<Vec<Box<dyn Any>>>,
    pub(crate) provided: RefCell<Provided>,
    /// The number of a fresh case, which says whose turn it is among fixtures.
    index: Cell<u64>,
    round: Cell<u64>,
    /// The seed of a fresh case with its attempt, from which a fixture's draws start.
    pub(crate) seed: Cell<Option<u64>>,
    /// How many fixtures have been taken, in all cases.
    pub(crate) turns_taken: Cell<u64>,
    is_simplest: Cell<bool>,
    /// The number of combinations of the fixtures met so far.
    fixtures: Cell<u64>,
    /// How many lists are being built, in which fixtures multiply with the length.
    pub(crate) open_lists: Cell<usize>,
    /// How many choices they took.
    pub(crate) choices: Cell<u64>,
    /// How many inputs are filled.
    pub(crate) filled: Cell<usize>,
    /// The stream that the last independent input started on.
    pub(crate) last_start: Cell<u64>,
    /// What inputs such as nodes must stay below.
    index_limit: Cell<usize>,
    pub(crate) fatal_step: RefCell<Option<FatalStep>>,
    /// Whether `provided` has a known fault.
    pub(crate) has_known: Cell<bool>,
    example: Cell<Option<u64>>,
    extras: RefCell<Extras>,
    has_extras: Cell<bool>,
}

impl Inputs {
    #[inline(always)]
    pub(super) fn begin(&self, plan: &Plan) {
        self.fixtures.set(1);
        self.filled.set(0);
        self.open_lists.set(0);
        self.index_limit.set(usize::MAX);
        if self.has_extras.replace(false) {
            self.extras.take();
            self.example.set(None);
        }
        let (seed, index, attempt, round) = match plan {
            Plan::Fresh {
                seed,
                index,
                attempt,
                round,
            } => (Some(*seed ^ (*attempt << 40)), *index, *attempt, *round),
            _ => (None, 0, 0, 0),
        };
        self.seed.set(seed);
        self.round.set(round);
        self.index.set(index);
        self.is_simplest.set(index == SIMPLEST_CASE && attempt == 0);
        match plan {
            Plan::Pinned(pinned) => self.extras().pinned = Some(Pinned::clone(pinned)),
            Plan::Example { number, .. } => {
                self.has_extras.set(true);
                self.example.set(Some(*number));
            }
            _ => {}
        }
    }

    /// The number of the case, and of its repeat.
    pub(crate) fn turn(&self) -> (u64, u64) {
        (self.index.get(), self.round.get())
    }

    /// Which `example` option is running, if any.
    pub fn example(&self) -> Option<u64> {
        self.example.get()
    }

    pub(crate) fn has_extras(&self) -> bool {
        self.has_extras.get()
    }

    pub(crate) fn extras(&self) -> std::cell::RefMut<'_, Extras> {
        self.has_extras.set(true);
        self.extras.borrow_mut()
    }

    /// Whether the inputs are to be empty and zero all at once, which chance seldom gives.
    #[inline(always)]
    pub(crate) fn is_simplest(&self) -> bool {
        self.is_simplest.get()
    }

    #[inline(always)]
    pub(crate) fn fixtures(&self) -> u64 {
        self.fixtures.get()
    }

    /// The position of this case's fixture among `count`. Inputs take turns like the digits of
    /// a counter, so that every combination comes up.
    pub(crate) fn take_turn(&self, count: usize) -> usize {
        let before = self.fixtures.get();
        let combinations = before.saturating_mul(count as u64);
        if combinations > MAX_COMBINATIONS {
            unusable(format!(
                "the `each` inputs have over {MAX_COMBINATIONS} combinations, too many to run; use `one_of` to sample some of them"
            ));
        }
        self.fixtures.set(combinations);
        self.turns_taken.update(|taken| taken + 1);
        (self.index.get() / before % count as u64) as usize
    }

    /// Says that index inputs of this case, such as nodes, must stay below `count`.
    pub fn limit_indices(&self, count: usize) {
        if count < self.index_limit.get() {
            self.index_limit.set(count);
        }
    }

    pub fn index_limit(&self) -> Option<usize> {
        match self.index_limit.get() {
            usize::MAX => None,
            limit => Some(limit),
        }
    }

    /// The input as the running pin holds it, if a pin is running.
    pub(crate) fn pinned(&self, name: &str) -> Option<Stored> {
        let stored = self
            .extras
            .borrow()
            .pinned
            .as_ref()?
            .inputs
            .iter()
            .find(|stored| stored.name == name)
            .cloned();
        stored.or_else(|| unusable(format!("it has no value for the input `{name}`")))
    }

    pub(super) fn pinned_steps(&self) -> Vec<Step> {
        let extras = self.extras.borrow();
        let inputs = extras.pinned.iter().flat_map(|pin| &pin.inputs);
        inputs.flat_map(|input| input.steps.clone()).collect()
    }

    /// The JSON of the next `draw`, if a pin is running that holds it by value.
    pub(crate) fn pinned_draw(&self) -> Option<String> {
        let extras = &mut *self.extras.borrow_mut();
        let drawn = extras
            .pinned
            .as_ref()?
            .drawn
            .get(extras.pinned_draws_used)?;
        extras.pinned_draws_used += 1;
        drawn.clone()
    }
}

/// What a generator gave for some choices.
pub(crate) struct Tried<T> {
    pub value: T,
    /// The choices as it read them.
    pub choices: Choice,
    /// How many combinations of fixtures it has, or 0.
    pub fixtures: u64,
}

impl Case {
    /// Runs a generator on these choices, and leaves no sign of it. `None` if that ends the case.
    pub(crate) fn try_choices<T>(
        &self,
        choices: &Choice,
        generate: &dyn Fn() -> T,
    ) -> Option<Tried<T>> {
        if self.conclusion.has_ended() {
            return None;
        }
        let inputs = &self.inputs;
        let (outer, turns_taken) = (inputs.fixtures.replace(1), inputs.turns_taken.get());
        let (index_limit, depth) = (inputs.index_limit.get(), self.chooser.tape().depth());
        self.chooser.tape().read_next(choices.clone());
        let mut value = None;
        self.journal
            .silently(|| self.contain(|| value = Some(self.chooser.group(0, generate))));
        self.conclusion.take();
        self.chooser.tape().close_to(depth);
        let choices = self.chooser.tape().written().and_then(Vec::pop);
        let fixtures = inputs.fixtures.replace(outer);
        let took_turns = inputs.turns_taken.replace(turns_taken) != turns_taken;
        inputs.index_limit.set(index_limit);
        inputs.open_lists.set(0);
        inputs.extras().has_history = false;
        Some(Tried {
            value: value?,
            choices: choices?,
            fixtures: if took_turns { fixtures } else { 0 },
        })
    }
}
