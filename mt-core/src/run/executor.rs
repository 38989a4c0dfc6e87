//! Runs one case: on this thread, on a thread that may be given up, or in a child process.

use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::child::Child;
use super::settings::Settings;
use crate::case::evidence::{Evidence, Extent};
use crate::case::panics::Quiet;
use crate::case::trial::{Detail, Ending, Notes, Plan, Trial};
use crate::case::{Body, Case, Entered};
use crate::registry::Relation;

/// A worker's first case sets up shared systems, which `timeout` is not about.
const SETUP_TIME: Duration = Duration::from_secs(600);

/// A hung thread cannot be stopped, so only so many are left running.
const MAX_HUNG_THREADS: u32 = 4;

/// The code to run, and how a child process finds it again.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub relation: Relation,
    pub control: Option<(usize, usize)>,
    pub body: Body,
}

pub(super) struct Request {
    pub plan: Plan,
    pub detail: Detail,
    pub max_calls: Option<u64>,
}

pub(super) enum Reply {
    /// The case so far, in case it never ends.
    Progress(Notes),
    Done(Trial, Evidence, Extent),
}

/// The loop of a worker thread or process.
pub(super) fn serve(body: Body, requests: impl Iterator<Item = Request>, reply: impl Fn(Reply) + Clone + 'static) {
    let progress = reply.clone();
    let case = Case::new(Some(Box::new(move |notes| progress(Reply::Progress(notes)))));
    let _guards = (Entered::new(Some(Rc::clone(&case))), Quiet::new());
    for request in requests {
        case.watch.max_calls.set(request.max_calls);
        let trial = case.run(&request.plan, request.detail, &body);
        reply(Reply::Done(trial, case.watch.evidence.borrow().clone(), case.watch.extent.take()));
    }
}

pub(super) enum Executor {
    Here { case: Rc<Case>, body: Body, _guards: (Entered, Quiet) },
    Away(Box<Supervisor>),
}

impl Executor {
    pub(super) fn new(target: Target, settings: &Settings) -> Self {
        if settings.fork || settings.timeout.is_some() {
            let (evidence, extent) = Default::default();
            let settings = settings.clone();
            return Self::Away(Box::new(Supervisor {
                target,
                settings,
                worker: None,
                evidence,
                extent,
                hung_threads: 0,
            }));
        }
        let case = Case::new(None);
        case.watch.max_calls.set(settings.max_calls);
        Self::Here { _guards: (Entered::new(Some(Rc::clone(&case))), Quiet::new()), case, body: target.body }
    }

    #[inline(always)]
    pub(super) fn run(&mut self, plan: &Plan, detail: Detail) -> Trial {
        match self {
            Self::Here { case, body, .. } => case.run(plan, detail, body),
            Self::Away(supervisor) => supervisor.run(plan, detail),
        }
    }

    pub(super) fn evidence(&self) -> Evidence {
        match self {
            Self::Here { case, .. } => case.watch.evidence.borrow().clone(),
            Self::Away(supervisor) => supervisor.evidence.clone(),
        }
    }

    #[inline(always)]
    pub(super) fn extent(&self) -> Extent {
        match self {
            Self::Here { case, .. } => case.watch.extent.get(),
            Self::Away(supervisor) => supervisor.extent,
        }
    }

    /// Pins say nothing about how many cases the generators have.
    pub(super) fn forget_extent(&mut self) {
        match self {
            Self::Here { case, .. } => case.watch.extent.set(Extent::default()),
            Self::Away(supervisor) => supervisor.extent = Extent::default(),
        }
    }

    pub(super) fn has_too_many_hung_threads(&self) -> bool {
        matches!(self, Self::Away(supervisor) if supervisor.hung_threads >= MAX_HUNG_THREADS)
    }
}

pub(super) struct Supervisor {
    target: Target,
    settings: Settings,
    worker: Option<Worker>,
    evidence: Evidence,
    extent: Extent,
    hung_threads: u32,
}

struct Worker {
    link: Link,
    replies: Receiver<Reply>,
    is_set_up: bool,
}

enum Link {
    Thread(mpsc::Sender<Request>),
    Process(Child),
}

impl Supervisor {
    fn start(&self) -> Result<Worker, String> {
        let (reply, replies) = mpsc::channel();
        // After one hang, a test goes on in processes, which can be killed.
        let link = if self.settings.is_test && (self.settings.fork || self.hung_threads > 0) {
            Link::Process(
                Child::spawn(&self.target, reply).map_err(|error| format!("cannot start a child process: {error}"))?,
            )
        } else if self.settings.fork {
            return Err("`fork` works only when the relation runs as a test of `metamorphic!`".into());
        } else {
            let ((request, requests), body) = (mpsc::channel(), self.target.body);
            let work = move || serve(body, requests.into_iter(), move |message| drop(reply.send(message)));
            std::thread::Builder::new()
                .name(self.target.relation.test_name().into())
                .spawn(work)
                .map_err(|error| format!("cannot start a thread: {error}"))?;
            Link::Thread(request)
        };
        Ok(Worker { link, replies, is_set_up: false })
    }

    fn run(&mut self, plan: &Plan, detail: Detail) -> Trial {
        let mut worker = match self.worker.take().map_or_else(|| self.start(), Ok) {
            Ok(worker) => worker,
            Err(message) => return Trial { ending: Ending::Unusable { message }, notes: None },
        };
        // A recorded case reports as soon as it has its inputs, which ends the set-up.
        let detail = if worker.is_set_up || detail > Detail::Record { detail } else { Detail::Record };
        let request = Request { plan: plan.clone(), detail, max_calls: self.settings.max_calls };
        match &mut worker.link {
            Link::Thread(requests) => drop(requests.send(request)),
            Link::Process(child) => child.send(&request),
        }
        let (mut started, mut notes) = (Instant::now(), None);
        let ending = loop {
            let limit = self
                .settings
                .timeout
                .map_or(Duration::MAX, |limit| if worker.is_set_up { limit } else { limit.max(SETUP_TIME) });
            let left = limit.saturating_sub(started.elapsed());
            match (
                if left.is_zero() { Err(RecvTimeoutError::Timeout) } else { worker.replies.recv_timeout(left) },
                &mut worker.link,
            ) {
                (Ok(Reply::Progress(so_far)), _) => {
                    if !std::mem::replace(&mut worker.is_set_up, true) {
                        started = Instant::now();
                    }
                    notes = Some(Box::new(so_far));
                }
                (Ok(Reply::Done(trial, evidence, extent)), _) => {
                    self.extent = Extent {
                        fixtures: self.extent.fixtures.max(extent.fixtures),
                        sampled: self.extent.sampled | extent.sampled,
                    };
                    (self.evidence, self.worker) = (evidence, Some(worker));
                    return trial;
                }
                (Err(RecvTimeoutError::Timeout), link) => {
                    self.hung_threads += u32::from(matches!(link, Link::Thread(_)));
                    break Ending::TimedOut;
                }
                (Err(_), Link::Process(child)) => break child.ending(),
                (Err(_), Link::Thread(_)) => break Ending::Crashed { cause: "its thread ended".into() },
            }
        };
        // The next worker counts from zero. The lost case is taken to have made two calls.
        let spent = 2 + std::mem::take(&mut self.evidence.calls).iter().map(|(_, calls)| *calls).max().unwrap_or(0);
        self.settings.max_calls = self.settings.max_calls.map(|limit| limit.saturating_sub(spent));
        Trial { ending, notes }
    }
}
