//! The one way to make a choice: at random, or from the record being replayed.
//!
//! This file starts and ends a case's choices. `draws` has the primitive draws, `size` bounds
//! recursion, and `reuse` makes a value again.

mod budget;
mod draws;
pub(crate) mod reuse;
pub(crate) mod size;

use std::cell::{Cell, RefCell, RefMut};

use crate::choice::{Choice, Record, Rng, Tape, WhenSpent};
use crate::model::{Detail, Plan};
pub(crate) use budget::Force;
use reuse::Reuse;
use size::Size;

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
    size: Size,
    reuse: Reuse,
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
            size: Size::default(),
            reuse: Reuse::default(),
        }
    }

    #[inline(always)]
    pub(super) fn begin(&self, plan: &Plan, detail: Detail) {
        self.nudge.set(false);
        self.force.set(Force::Nothing);
        self.made.set(0);
        self.is_filling.set(false);
        self.size.clear();
        self.reuse.clear();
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

    pub(crate) fn tape(&self) -> RefMut<'_, Tape> {
        RefMut::map(self.tapes.borrow_mut(), |tapes| &mut tapes.active)
    }

    pub(crate) fn last_written(&self) -> Option<Choice> {
        self.is_recording
            .get()
            .then(|| self.tape().written()?.last().cloned())
            .flatten()
    }
}
