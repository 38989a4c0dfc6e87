//! Runs cases on the calling thread, for the engine or at a supervisor's request.

use std::cell::Cell;
use std::io::Write;
use std::rc::Rc;

use crate::case::{Body, Case, Entered, Listener, Meter, Policy, Quiet};
use crate::model::{Calls, Description, Detail, Event, Evidence, FatalStep, Plan, Trial};

pub(super) struct Worker {
    pub case: Rc<Case>,
    body: Body,
    _entered: Entered,
    _quiet: Quiet,
}

impl Worker {
    pub(super) fn new(
        relation: Description,
        body: Body,
        policy: Policy,
        meter: Meter,
        listener: Option<Listener>,
    ) -> Self {
        let case = Case::new(Some(relation), policy, meter, listener);
        Self {
            _entered: Entered::new(&case),
            _quiet: Quiet::new(),
            case,
            body,
        }
    }

    pub(super) fn run(&self, plan: &Plan, detail: Detail) -> Trial {
        self.case.run(plan, detail, &self.body)
    }
}

/// What a child process needs to know first.
pub(super) struct Briefing {
    pub policy: Policy,
    pub max_calls: Option<u64>,
    pub calls: Vec<Calls>,
}

pub(super) struct Request {
    pub plan: Plan,
    pub detail: Detail,
    pub fatal_step: Option<FatalStep>,
}

pub(super) enum Reply {
    Event(Event),
    Done { trial: Trial, evidence: Evidence },
}

/// The loop of a supervised thread or process.
pub(super) fn serve(
    relation: Description,
    body: Body,
    policy: Policy,
    meter: Meter,
    requests: &mut dyn Iterator<Item = Request>,
    reply: Rc<dyn Fn(Reply)>,
) {
    let tell = Rc::clone(&reply);
    let worker = Worker::new(
        relation,
        body,
        policy,
        meter,
        Some(Box::new(move |event| tell(Reply::Event(event)))),
    );
    reply(Reply::Event(Event::SetUp));
    for request in requests {
        worker.case.inputs.fatal_step.replace(request.fatal_step);
        let trial = worker.run(&request.plan, request.detail);
        reply(Reply::Done {
            trial,
            evidence: worker.case.watch.take(),
        });
    }
}

/// Until dropped, keeps a `process::exit(0)` on this thread from passing for a green test.
pub(super) struct ExitGuard {
    outer: Option<&'static str>,
}

/// Exiting drops the calling thread's locals, on the platforms that drop any.
struct Exiting(Cell<Option<&'static str>>);

thread_local! {
    static EXITING: Exiting = const { Exiting(Cell::new(None)) };
}

impl ExitGuard {
    pub(super) fn new(relation: &'static str) -> Self {
        Self {
            outer: EXITING.with(|exiting| exiting.0.replace(Some(relation))),
        }
    }
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        EXITING.with(|exiting| exiting.0.set(self.outer));
    }
}

impl Drop for Exiting {
    fn drop(&mut self) {
        if let Some(relation) = self.0.get() {
            let _ = writeln!(
                std::io::stderr(),
                "\nthe process exited in the middle of `{relation}`; run the same command again to find the input"
            );
            std::process::abort();
        }
    }
}
