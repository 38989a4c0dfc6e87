//! One run of a statement: where its choices come from and what it observed.

pub(crate) mod choice;
mod choose;
pub(crate) mod evidence;
pub(crate) mod input;
pub(crate) mod observe;
pub(crate) mod panics;
pub(crate) mod rng;
mod tape;
pub(crate) mod trial;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use crate::compare::Tolerance;
use choice::Choice;
use evidence::Watch;
use rng::Rng;
use tape::Tape;
use trial::{Blame, Detail, Ending, Notes, Pinned, Plan, Trial};

/// The compiled form of a statement. It returns early when the case did not hold.
pub type Body = fn(&Case);

type Progress = Box<dyn Fn(Notes)>;

/// The state behind the running case. One value serves all cases of a relation.
pub struct Case {
    rng: Cell<Rng>,
    index: Cell<u64>,
    detail: Cell<Detail>,
    /// Whether choices go through the tapes. Most cases hold and need no record.
    taped: Cell<bool>,
    /// The inputs' tape and the draws' tape.
    tapes: [RefCell<Tape>; 2],
    filling: Cell<bool>,
    pinned: RefCell<Option<Pinned>>,
    ending: Cell<Option<Ending>>,
    notes: Cell<Option<Box<Notes>>>,
    blame: Cell<Blame>,
    /// How many inputs are filled, and the stream that the last independent one started on.
    filled: Cell<usize>,
    last_start: Cell<u64>,
    /// Asks the next choice to differ slightly from what its stream gives.
    nudge: Cell<bool>,
    /// Whether the inputs are to be empty and zero all at once, which chance seldom gives.
    simplest: Cell<bool>,
    depth: Cell<usize>,
    index_limit: Cell<Option<usize>>,
    /// The number of fixture combinations that this case chose from.
    fixtures: Cell<u64>,
    sampled: Cell<bool>,
    /// Each input's generator, built once.
    generators: RefCell<Vec<Box<dyn Any>>>,
    provided: RefCell<input::Provided>,
    pub(crate) tolerance: Cell<Option<Tolerance>>,
    pub(crate) watch: Watch,
    /// Told of every step of a recorded case, in case the case never returns.
    progress: Option<Progress>,
}

thread_local! {
    static CURRENT: RefCell<Option<Rc<Case>>> = const { RefCell::new(None) };
}

/// The case running on this thread.
#[inline]
pub fn current() -> Option<Rc<Case>> {
    CURRENT.with_borrow(Option::clone)
}

pub(crate) fn is_running() -> bool {
    CURRENT.with_borrow(Option::is_some)
}

/// Makes a case the current one until dropped.
pub(crate) struct Entered(Option<Rc<Case>>);

impl Entered {
    pub(crate) fn new(case: Option<Rc<Case>>) -> Self {
        Self(CURRENT.replace(case))
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

impl Case {
    pub(crate) fn new(progress: Option<Progress>) -> Rc<Self> {
        Rc::new(Self {
            rng: Cell::new(Rng::from_state(0)),
            index: Cell::new(0),
            detail: Cell::new(Detail::Ending),
            taped: Cell::new(false),
            tapes: Default::default(),
            filling: Cell::new(false),
            pinned: RefCell::default(),
            ending: Cell::new(None),
            notes: Cell::new(None),
            blame: Cell::new(Blame::Function),
            filled: Cell::new(0),
            last_start: Cell::new(0),
            nudge: Cell::new(false),
            simplest: Cell::new(false),
            depth: Cell::new(0),
            index_limit: Cell::new(None),
            fixtures: Cell::new(1),
            sampled: Cell::new(false),
            generators: RefCell::default(),
            provided: RefCell::default(),
            tolerance: Cell::new(None),
            watch: Watch::default(),
            progress,
        })
    }

    /// Runs `body` once. The caller has entered this case.
    pub(crate) fn run(&self, plan: &Plan, detail: Detail, body: &dyn Fn(&Case)) -> Trial {
        self.begin(plan, detail);
        let ending = match catch_unwind(AssertUnwindSafe(|| body(self))) {
            Ok(()) => match self.ending.replace(None) {
                Some(ending) => ending,
                None => Ending::Unusable {
                    message: "the block returned before it reached its claim; skip a case with `assume!`".into(),
                },
            },
            Err(payload) => self.after_panic(payload),
        };
        self.watch.end_case(&ending, self.fixtures.get(), self.sampled.get());
        if self.taped.get() {
            let record = Choice::group(self.tapes.iter().map(|tape| tape.borrow_mut().finish()).collect());
            self.edit_notes(|notes| notes.record = Some(record));
            self.pinned.take();
        }
        Trial { ending, notes: self.notes.replace(None) }
    }

    fn begin(&self, plan: &Plan, detail: Detail) {
        self.detail.set(detail);
        self.filled.set(0);
        self.fixtures.set(1);
        self.sampled.set(false);
        self.index_limit.set(None);
        self.blame.set(Blame::Function);
        self.index.set(0);
        let (inputs, draws) = match plan {
            Plan::Fresh { seed, index } => {
                self.rng.set(Rng::for_case(*seed, *index));
                self.index.set(*index);
                if let Detail::Ending = detail {
                    return self.taped.set(false);
                }
                (None, None)
            }
            Plan::Replay { record, redraw } => {
                self.rng.set(Rng::for_case(redraw.unwrap_or(0), u64::MAX));
                (Some(record.item(0).clone()), redraw.is_none().then(|| record.item(1).clone()))
            }
            Plan::Pinned(pinned) => {
                self.pinned.replace(Some(Pinned::clone(pinned)));
                (None, Some(pinned.draws.clone()))
            }
        };
        self.taped.set(true);
        self.tapes[0].borrow_mut().start(inputs);
        self.tapes[1].borrow_mut().start(draws);
    }

    fn after_panic(&self, payload: Box<dyn Any + Send>) -> Ending {
        self.filling.set(false);
        self.nudge.set(false);
        self.simplest.set(false);
        self.depth.set(0);
        self.ending.set(None);
        panics::ending_of(payload, self.blame.get())
    }

    fn edit_notes(&self, edit: impl FnOnce(&mut Notes)) {
        let mut notes = self.notes.take().unwrap_or_default();
        edit(&mut notes);
        self.notes.set(Some(notes));
    }

    /// Reports the case so far to whoever may have to kill it.
    pub(crate) fn checkpoint(&self) {
        if let (Some(progress), true) = (&self.progress, self.taped.get()) {
            let record = Choice::group(self.tapes.iter().map(|tape| tape.borrow().clone().finish()).collect());
            self.edit_notes(|notes| progress(Notes { record: Some(record), ..notes.clone() }));
        }
    }
}
