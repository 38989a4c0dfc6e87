//! One run of a statement: where its choices come from, what it saw, and how it ended.
//!
//! `#[inline(always)]` marks what every passing case runs. Tests are debug builds, where a cheap
//! case costs over 5% more without it.

mod backtrace;
pub mod calling;
mod cause;
mod chooser;
mod conclusion;
mod inputs;
mod journal;
mod labels;
pub mod marks;
mod meter;
mod pacing;
mod panics;
mod steps;
pub(crate) mod transcript;
pub mod tries;
mod watch;

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use mt_options::{CallMode, Check, Options};

pub use cause::cause;
pub use chooser::Chooser;
pub(crate) use chooser::reuse::{self, Mark, Stream};
pub(crate) use chooser::{Force, size};
use conclusion::Conclusion;
pub(crate) use conclusion::stop;
pub use conclusion::{discard, errored, unusable, unwind};
use inputs::Inputs;
pub(crate) use inputs::{Echo, KnownFault, Origin};
use journal::Journal;
pub(crate) use journal::{Listener, shown};
pub(crate) use labels::Running;
pub use labels::{classify, cover, label_origin, note};
pub(crate) use meter::Meter;
use pacing::Pacer;
pub(crate) use panics::Quiet;
use watch::Watch;

use crate::model::{Description, Detail, Ending, NOISE_PROBE, Plan, Trial};

/// The reason for discarding a case whose transformation did nothing.
pub(crate) const UNCHANGED: &str = "a follow-up that equals its source";

/// The compiled form of a statement. It returns early when the case did not hold.
pub type Body = fn(&Case);

/// What the options say about running a case.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Policy {
    /// Whether a failed `?` can be a violation.
    pub judges_errors: bool,
    /// Whether answers may be recorded, so that a fixture must always ask the same questions.
    pub may_record: bool,
    /// Whether a case ends in place of its first costly call.
    pub previews: bool,
}

impl Policy {
    pub(crate) fn of(options: &Options) -> Self {
        Self {
            judges_errors: !options.is_costly() && !options.allows(Check::Errors),
            may_record: options.is_costly(),
            previews: false,
        }
    }
}

/// The state behind the running case. One value serves all the cases that a thread runs.
pub struct Case {
    pub chooser: Chooser,
    pub inputs: Inputs,
    pub journal: Journal,
    pub watch: Watch,
    pub conclusion: Conclusion,
    pub(crate) meter: Meter,
    pub(crate) policy: Policy,
    /// The path of its relation, and the options that the attributes give.
    pub path: &'static str,
    pub options: Options,
    call_mode: CallMode,
    relation: Option<Description>,
    calls: calling::Calls,
}

thread_local! {
    static CURRENT: RefCell<Option<Rc<Case>>> = const { RefCell::new(None) };
}

/// The case running on this thread.
#[inline]
pub fn current() -> Option<Rc<Case>> {
    CURRENT.with_borrow(Option::clone)
}

/// Makes a case the current one until dropped.
pub(crate) struct Entered(Option<Rc<Case>>);

impl Entered {
    pub(crate) fn new(case: &Rc<Case>) -> Self {
        Self(CURRENT.replace(Some(Rc::clone(case))))
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

impl Case {
    pub(crate) fn new(
        relation: Option<Description>,
        policy: Policy,
        meter: Meter,
        listener: Option<Listener>,
    ) -> Rc<Self> {
        let case = Self {
            chooser: Chooser::new(),
            inputs: Inputs::default(),
            journal: Journal::new(listener),
            watch: Watch::default(),
            conclusion: Conclusion::new(),
            meter,
            policy,
            path: relation.map_or("", |relation| relation.path()),
            options: relation.map_or_else(Options::default, |relation| (relation.options)()),
            call_mode: relation.map_or(CallMode::Live, |_| CallMode::current()),
            relation,
            calls: calling::Calls::default(),
        };
        case.watch
            .sees_all_follow_ups
            .set(case.options.pass_rate.is_some() && !case.options.allows(Check::UnchangedInput));
        Rc::new(case)
    }

    /// Runs `body` outside any relation, as a generator does in a plain `proptest!`.
    pub(crate) fn run_alone(plan: &Plan, body: &dyn Fn(&Self)) -> Trial {
        let case = Self::new(None, Policy::default(), Meter::default(), None);
        let _entered = Entered::new(&case);
        case.run(plan, Detail::Record, body)
    }

    /// The caller has entered this case.
    pub(crate) fn run(&self, plan: &Plan, detail: Detail, body: &dyn Fn(&Self)) -> Trial {
        self.chooser.begin(plan, detail);
        self.inputs.begin(plan);
        self.journal.begin(detail);
        self.conclusion.begin();
        self.calls.begin();
        self.contain(|| body(self));
        let mut ending = self.conclusion.take();
        if self.watch.sees_all_follow_ups.get() {
            ending = self.unless_unchanged(ending);
        }
        self.watch.end_case(
            &ending,
            self.inputs.fixtures(),
            self.chooser.choices_made() > 0,
        );
        if self.chooser.is_recording() {
            self.journal.keep_record(self.chooser.finish());
            backtrace::keep(&self.journal, &ending);
        }
        Trial {
            ending,
            notes: self.journal.take(),
        }
    }

    /// Two runs on one input measure noise, and say nothing about a pass rate.
    fn unless_unchanged(&self, ending: Ending) -> Ending {
        let is_unchanged = self.watch.has_changed.take() == Some(false);
        match ending {
            Ending::Held | Ending::Violated { .. }
                if is_unchanged && self.inputs.turn().1 != NOISE_PROBE =>
            {
                Ending::Discarded {
                    reason: UNCHANGED.into(),
                }
            }
            ending => ending,
        }
    }

    fn pacer(&self) -> Pacer {
        Pacer::of(
            &self
                .relation
                .map(|relation| relation.root())
                .unwrap_or_default(),
        )
    }

    /// Runs a part of the case, and turns an unwind out of it into the case's ending.
    #[inline(always)]
    pub fn contain(&self, part: impl FnOnce()) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(part)) {
            self.conclusion
                .end(panics::ending_of(payload, self.conclusion.blame()));
        }
    }
}
