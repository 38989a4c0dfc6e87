//! The one way to make a choice: at random, or from the record being replayed.

use std::cell::{Cell, RefCell, RefMut};
use std::panic::Location;

use super::budget::{Budget, Force};
use super::conclusion::unusable;
use crate::choice::{Choice, NOTHING, Record, Rng, Role, Tape, WhenSpent};
use crate::model::{Detail, Plan};

/// Half of a test thread's stack.
const MAX_STACK: usize = 1 << 20;

/// Where a value's random choices start. The same stream gives the same value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stream {
    pub state: u64,
    /// Whether the value is to be one small edit away from what the stream gives.
    pub nudge: bool,
}

/// What it takes to make a value again.
#[derive(Clone)]
pub(crate) struct Mark {
    rng: Rng,
    nudge: bool,
    force: Force,
    recent: Vec<(u64, Rng)>,
    /// The value's choices, in a case that is recorded.
    choices: Option<Choice>,
}

/// Where the choices of a case stood, for a call that is tried again.
pub(super) struct Checkpoint(Rng, Tapes);

#[derive(Clone, Default)]
struct Tapes {
    active: Tape,
    /// The inputs' tape while the statement runs, and the draws' while inputs are filled.
    other: Tape,
}

pub struct Chooser {
    rng: Cell<Rng>,
    nudge: Cell<bool>,
    force: Cell<Force>,
    made: Cell<u64>,
    /// Whether choices go through the tapes. Most cases hold and need no record.
    is_recording: Cell<bool>,
    is_filling: Cell<bool>,
    tapes: RefCell<Tapes>,
    memory: RefCell<Memory>,
    /// Whether `memory` has to be cleared for the next case.
    remembers: Cell<bool>,
    stack_base: Cell<usize>,
}

#[derive(Default)]
struct Memory {
    budget: Budget,
    /// The streams of earlier values, by kind, which later ones may repeat.
    recent: Vec<(u64, Rng)>,
}

fn stack_address() -> usize {
    let local = 0u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

impl Chooser {
    pub(super) fn new() -> Self {
        Self {
            rng: Cell::new(Rng::from_state(0)),
            nudge: Cell::new(false),
            force: Cell::new(Force::Nothing),
            made: Cell::new(0),
            is_recording: Cell::new(false),
            is_filling: Cell::new(false),
            tapes: RefCell::default(),
            memory: RefCell::default(),
            remembers: Cell::new(false),
            stack_base: Cell::new(0),
        }
    }

    #[inline(always)]
    pub(super) fn begin(&self, plan: &Plan, detail: Detail) {
        self.nudge.set(false);
        self.force.set(Force::Nothing);
        self.made.set(0);
        self.is_filling.set(false);
        if self.remembers.replace(false) {
            self.memory.take();
        }
        let (inputs, draws, when_spent) = match plan {
            Plan::Fresh {
                seed,
                index,
                attempt,
                ..
            } => {
                self.start_stream(*seed ^ (*attempt << 40), *index);
                if let Detail::Ending = detail {
                    return self.is_recording.set(false);
                }
                (None, None, WhenSpent::Random)
            }
            Plan::Replay { record, redraw } => {
                self.start_stream(redraw.unwrap_or(0), u64::MAX);
                (
                    Some(&record.inputs),
                    redraw.is_none().then_some(&record.draws),
                    WhenSpent::Simplest,
                )
            }
            Plan::Extend { record, seed } => {
                self.start_stream(*seed, u64::MAX);
                (Some(&record.inputs), Some(&record.draws), WhenSpent::Random)
            }
            Plan::Example { seed, .. } => {
                self.start_stream(*seed, u64::MAX);
                (None, None, WhenSpent::Random)
            }
            Plan::Pinned(pinned) => (None, Some(&pinned.draws), WhenSpent::Simplest),
        };
        self.is_recording.set(true);
        let active = Tape::new(draws.cloned(), when_spent);
        self.tapes.replace(Tapes {
            active,
            other: Tape::new(inputs.cloned(), when_spent),
        });
    }

    #[inline(always)]
    pub(crate) fn start_stream(&self, seed: u64, index: u64) {
        self.rng.set(Rng::for_case(seed, index));
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.rng.get(), self.tapes.borrow().clone())
    }

    pub(super) fn return_to(&self, Checkpoint(rng, tapes): &Checkpoint) {
        self.rng.set(*rng);
        self.tapes.replace(tapes.clone());
    }

    pub(super) fn finish(&self) -> Record {
        self.set_filling(false, Force::Nothing);
        let Tapes { active, other } = self.tapes.take();
        Record {
            inputs: other.finish(),
            draws: active.finish(),
        }
    }

    /// Says whether choices belong to the inputs or to the statement's draws.
    #[inline(always)]
    pub(crate) fn set_filling(&self, is_filling: bool, force: Force) {
        self.force.set(force);
        if self.is_filling.replace(is_filling) != is_filling && self.is_recording.get() {
            let Tapes { active, other } = &mut *self.tapes.borrow_mut();
            std::mem::swap(active, other);
        }
    }

    pub(crate) fn is_filling(&self) -> bool {
        self.is_filling.get()
    }

    #[inline(always)]
    pub(crate) fn is_recording(&self) -> bool {
        self.is_recording.get()
    }

    #[inline(always)]
    pub(crate) fn choices_made(&self) -> u64 {
        self.made.get()
    }

    /// How many generators that may recur are being built.
    pub(crate) fn depth(&self) -> usize {
        self.memory.borrow().budget.depth()
    }

    pub(crate) fn tape(&self) -> RefMut<'_, Tape> {
        RefMut::map(self.tapes.borrow_mut(), |tapes| &mut tapes.active)
    }

    fn memory(&self) -> RefMut<'_, Memory> {
        if !self.remembers.replace(true) {
            self.stack_base.set(stack_address());
        }
        self.memory.borrow_mut()
    }

    /// Uses the random stream for a decision that is not recorded, such as a style.
    pub(crate) fn random<T>(&self, decide: impl FnOnce(&mut Rng) -> T) -> T {
        let mut rng = self.rng.get();
        let decision = decide(&mut rng);
        self.rng.set(rng);
        decision
    }

    /// The choice to take instead of a random one, if any.
    #[inline(always)]
    fn given(&self, is_structure: bool) -> Option<Choice> {
        self.made.set(self.made.get().wrapping_add(1));
        let recorded = if self.is_recording.get() {
            self.tape().read()
        } else {
            None
        };
        match self.force.get() {
            Force::Nothing => return recorded,
            Force::Structure if !is_structure => return recorded,
            Force::Next => self.force.set(Force::Structure),
            Force::Structure | Force::Everything => {}
        }
        Some(recorded.unwrap_or_else(|| NOTHING.clone()))
    }

    /// Makes one value. `random` is told whether to end with a small edit.
    ///
    /// The value comes first and is described as a choice only if its case is recorded, so
    /// `random` is free to sort, repeat and edit.
    pub fn choose<T>(
        &self,
        random: impl FnOnce(&mut Rng, bool) -> T,
        decode: impl FnOnce(&Choice) -> T,
        encode: impl FnOnce(&T) -> Choice,
    ) -> T {
        let value = match self.given(false) {
            Some(choice) => decode(&choice),
            None => {
                let mut rng = self.rng.get();
                let value = random(&mut rng, self.nudge.replace(false));
                self.rng.set(rng);
                value
            }
        };
        if self.is_recording.get() {
            self.tape().write(encode(&value));
        }
        value
    }

    /// One of `count` variants, of which the first is the simplest.
    pub(crate) fn variant(&self, count: usize, random: &dyn Fn(&mut Rng) -> usize) -> usize {
        let given = self.given(true);
        self.position(given, count, random)
    }

    /// A position that is no random choice, such as the fixture whose turn it is.
    pub(crate) fn in_turn(&self, count: usize, turn: usize) -> usize {
        let recorded = if self.is_recording.get() {
            self.tape().read()
        } else {
            None
        };
        self.position(recorded, count, &|_| turn)
    }

    fn position(
        &self,
        given: Option<Choice>,
        count: usize,
        random: &dyn Fn(&mut Rng) -> usize,
    ) -> usize {
        let last = count as i128 - 1;
        let position = given.map_or_else(
            || self.random(random),
            |choice| choice.as_int(0, last) as usize,
        );
        if self.is_recording.get() {
            self.tape()
                .write(Choice::int(position as i128, 0, last, Role::Number));
        }
        position
    }

    /// Keeps the choices that `build` makes together.
    pub(crate) fn group<T>(&self, label: u64, build: impl FnOnce() -> T) -> T {
        if !self.is_recording.get() {
            return build();
        }
        let source = self.tape().read();
        let depth = self.open(
            source,
            Choice::Group {
                items: Vec::new(),
                label,
            },
        );
        let value = build();
        self.tape().close_to(depth);
        value
    }

    /// [`Self::group`] in two halves, for a caller that does not drive the building.
    pub(crate) fn open_group(&self, label: u64) -> Option<usize> {
        let source = self.is_recording().then(|| self.tape().read())?;
        Some(self.open(
            source,
            Choice::Group {
                items: Vec::new(),
                label,
            },
        ))
    }

    pub(crate) fn close_group(&self, opened: Option<usize>) {
        if let Some(depth) = opened {
            self.tape().close_to(depth);
        }
    }

    fn open(&self, source: Option<Choice>, shell: Choice) -> usize {
        let mut tape = self.tape();
        tape.push(source, shell);
        tape.depth() - 1
    }

    /// A list that the shrinker can shorten. `build` is given the length, within `min..=max`,
    /// unless that is its own to choose at random. Each element must be one choice or group.
    pub(crate) fn list<T>(
        &self,
        min: usize,
        max: usize,
        build: impl FnOnce(Option<usize>) -> T,
    ) -> T {
        let source = self.given(true);
        let len = source
            .as_ref()
            .map(|source| source.items().len().clamp(min, max));
        if !self.is_recording.get() {
            return build(len);
        }
        // The elements of a list that was only forced to be short are still random.
        let source = source
            .filter(|source| self.force.get() == Force::Nothing || !source.items().is_empty());
        let depth = self.open(
            source,
            Choice::List {
                items: Vec::new(),
                min,
            },
        );
        let value = build(len);
        self.tape().close_to(depth);
        value
    }

    /// Like [`Self::group`], for a generator that may call itself. `first` is how its choices
    /// are forced once the budget is spent.
    pub(crate) fn nested<T>(&self, label: u64, first: Force, build: impl FnOnce() -> T) -> T {
        let (depth, outer) = self.enter(label, first);
        let value = self.group(label, build);
        self.memory().budget.leave(depth);
        if let Some(outer) = outer {
            self.force.set(outer);
        }
        value
    }

    fn enter(&self, label: u64, first: Force) -> (usize, Option<Force>) {
        self.stack_depth();
        let budget = &mut self.memory().budget;
        let depth = budget.depth();
        let force = budget.enter(label, self.made.get(), self.rng.get(), first);
        (depth, force.map(|force| self.force.replace(force)))
    }

    /// Refuses to go so deep that the stack may overflow.
    fn stack_depth(&self) -> usize {
        drop(self.memory());
        let depth = self
            .stack_base
            .get()
            .wrapping_add(MAX_STACK / 16)
            .saturating_sub(stack_address());
        if depth > MAX_STACK {
            unusable("a recursive generator does not end; make its simplest choice the base case");
        }
        depth
    }

    /// Makes the choices of the `draw` at `location`, which may be in a function that recurs.
    pub(crate) fn at_site<T>(
        &self,
        location: &'static Location<'static>,
        build: impl FnOnce() -> T,
    ) -> T {
        let stack = self.stack_depth();
        if !self
            .memory()
            .budget
            .ends_at(location, stack, self.rng.get())
        {
            return build();
        }
        let outer = self.force.replace(Force::Everything);
        let value = build();
        self.force.set(outer);
        value
    }

    /// Whether the next value was asked to differ slightly. The caller now sees to that.
    pub(crate) fn take_nudge(&self) -> bool {
        self.nudge.replace(false)
    }

    #[inline(always)]
    pub(crate) fn next_state(&self) -> u64 {
        let mut rng = self.rng.get();
        let state = rng.bits();
        self.rng.set(rng);
        state
    }

    /// Builds a value on a stream of its own, which leaves the present stream as it was.
    #[inline(always)]
    pub(crate) fn branch<T>(
        &self,
        stream: Stream,
        size: Option<usize>,
        build: impl FnOnce() -> T,
    ) -> T {
        let outer = self.rng.get();
        let size = if let Some(size) = size {
            size
        } else {
            outer.size
        };
        self.rng.set(Rng {
            state: stream.state,
            size,
            ..outer
        });
        self.nudge.set(stream.nudge);
        let value = build();
        self.nudge.set(false);
        self.rng.set(outer);
        value
    }

    pub(crate) fn has_met(&self, kind: u64) -> bool {
        self.memory
            .borrow()
            .recent
            .iter()
            .any(|(known, _)| *known == kind)
    }

    /// Builds a value that, `in_sixteen` times of sixteen, repeats an earlier one of its kind.
    pub(crate) fn recurring<T>(
        &self,
        kind: u64,
        in_sixteen: usize,
        build: impl FnOnce() -> T,
    ) -> T {
        const REMEMBERED: usize = 256;
        let mut rng = self.rng.get();
        let own = Rng {
            state: rng.bits(),
            ..rng
        };
        let mut earlier = None;
        if rng.below(16) < in_sixteen {
            let recent = &self.memory().recent;
            // Half of the time one of the last few, as a cache or a queue meets them.
            let reach = if rng.one_in(2) {
                recent.len().min(6)
            } else {
                recent.len()
            };
            let end = recent.len() - rng.below(reach);
            earlier = recent[..end]
                .iter()
                .rfind(|(known, _)| *known == kind)
                .map(|(_, start)| *start);
        }
        let nudge = self.take_nudge() || (earlier.is_some() && rng.one_in(8));
        self.rng.set(rng);
        let start = earlier.unwrap_or(own);
        let value = self.branch(
            Stream {
                state: start.state,
                nudge,
            },
            Some(start.size),
            build,
        );
        let recent = &mut self.memory().recent;
        if earlier.is_none() {
            if recent.len() == REMEMBERED {
                recent.drain(..REMEMBERED / 2);
            }
            recent.push((kind, own));
        }
        value
    }

    /// Builds a value as one choice or group, so that [`Self::again`] can build it again.
    pub(crate) fn marked<T>(&self, build: impl FnOnce() -> T) -> (T, Mark) {
        let recent = self.memory().recent.clone();
        let mut mark = Mark {
            rng: self.rng.get(),
            nudge: self.nudge.get(),
            force: self.force.get(),
            recent,
            choices: None,
        };
        let value = build();
        mark.choices = self.last_written();
        (value, mark)
    }

    pub(crate) fn last_written(&self) -> Option<Choice> {
        self.is_recording
            .get()
            .then(|| self.tape().written()?.last().cloned())
            .flatten()
    }

    /// Makes the marked choices again, and leaves no sign of it in the case.
    pub(crate) fn again<T>(&self, mark: &Mark, build: impl FnOnce() -> T) -> T {
        let choices = mark
            .choices
            .clone()
            .map(|choices| Choice::group(vec![choices]));
        let tape = std::mem::replace(&mut *self.tape(), Tape::new(choices, WhenSpent::Simplest));
        let memory = std::mem::replace(
            &mut *self.memory(),
            Memory {
                recent: mark.recent.clone(),
                ..Memory::default()
            },
        );
        let rng = self.rng.replace(mark.rng);
        let nudge = self.nudge.replace(mark.nudge);
        let force = self.force.replace(mark.force);
        let _restore = OnDrop(Some(|| {
            *self.tape() = tape;
            self.memory.replace(memory);
            self.rng.set(rng);
            self.nudge.set(nudge);
            self.force.set(force);
        }));
        build()
    }
}

/// Runs also when the case unwinds, whose record must then be the real one.
struct OnDrop<F: FnOnce()>(Option<F>);

impl<F: FnOnce()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        if let Some(action) = self.0.take() {
            action();
        }
    }
}
