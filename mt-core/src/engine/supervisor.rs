//! Has cases run on another thread or in a child process, and notices a hang or a crash.

use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::child::Child;
use super::target::Target;
use super::worker::{self, Briefing, ExitGuard, Reply, Request};
use crate::case::{Meter, Policy};
use crate::model::{Detail, Ending, Event, Evidence, FatalStep, Notes, Plan, Settings, Trial};

/// The time that setting up a shared system may take, whatever `timeout` is.
const SETUP_TIME: Duration = Duration::from_secs(600);

/// A hung thread cannot be stopped, so only so many are left running.
const MAX_HUNG_THREADS: u32 = 4;

/// How often a silent child is checked on. A process of its own may keep its output open.
const POLL: Duration = Duration::from_millis(200);

pub(super) struct Supervisor {
    target: Target,
    settings: Settings,
    policy: Policy,
    meter: Meter,
    link: Option<Link>,
    hung_threads: u32,
    pub setup_time: Duration,
}

struct Link {
    peer: Peer,
    replies: Receiver<Reply>,
    is_setting_up: bool,
}

enum Peer {
    Thread(Sender<Request>),
    Process(Child),
}

impl Supervisor {
    pub(super) fn new(target: Target, settings: Settings, policy: Policy, meter: Meter) -> Self {
        Self {
            target,
            settings,
            policy,
            meter,
            link: None,
            hung_threads: 0,
            setup_time: SETUP_TIME,
        }
    }

    pub(super) fn has_too_many_hung_threads(&self) -> bool {
        self.hung_threads >= MAX_HUNG_THREADS
    }

    fn start(&self) -> Result<Link, String> {
        let (reply, replies) = mpsc::channel();
        let options = &self.settings.options;
        // After one hang, a test goes on in processes, which can be killed.
        let peer = if self.settings.is_test && (options.fork || self.hung_threads > 0) {
            let briefing = Briefing {
                policy: self.policy,
                max_calls: options.max_calls,
                calls: self.meter.calls().clone(),
            };
            Peer::Process(
                Child::spawn(&self.target, &briefing, reply)
                    .map_err(|error| format!("cannot start a child process: {error}"))?,
            )
        } else if options.fork {
            return Err(
                "`fork` works only when the relation runs as a test of `metamorphic!`".into(),
            );
        } else {
            Peer::Thread(
                self.start_thread(reply)
                    .map_err(|error| format!("cannot start a thread: {error}"))?,
            )
        };
        Ok(Link {
            peer,
            replies,
            is_setting_up: true,
        })
    }

    fn start_thread(&self, reply: Sender<Reply>) -> std::io::Result<Sender<Request>> {
        let (request, requests) = mpsc::channel();
        let Self { target, policy, .. } = *self;
        let meter = self.meter.clone();
        std::thread::Builder::new()
            .name(target.relation.test_name().into())
            .spawn(move || {
                let _guard = ExitGuard::new(target.relation.path());
                worker::serve(
                    target.relation,
                    target.body,
                    policy,
                    meter,
                    &mut requests.into_iter(),
                    Rc::new(move |message| drop(reply.send(message))),
                );
            })?;
        Ok(request)
    }

    pub(super) fn run(&mut self, plan: &Plan, detail: Detail, evidence: &mut Evidence) -> Trial {
        let request = |fatal_step| Request {
            plan: plan.clone(),
            detail,
            fatal_step,
        };
        let mut running_step = None;
        let trial = self.ask(request(None), evidence, &mut running_step);
        let Some(number) = running_step else {
            return trial;
        };
        // The case never finished its record. It can if it takes that step's end as given.
        let ending = trial.ending;
        self.ask(
            request(Some(FatalStep { number, ending })),
            evidence,
            &mut None,
        )
    }

    fn ask(
        &mut self,
        request: Request,
        evidence: &mut Evidence,
        running_step: &mut Option<u64>,
    ) -> Trial {
        let mut link = match self.link.take().map_or_else(|| self.start(), Ok) {
            Ok(link) => link,
            Err(message) => {
                return Trial {
                    ending: Ending::Unusable { message },
                    notes: None,
                };
            }
        };
        match &mut link.peer {
            Peer::Thread(requests) => drop(requests.send(request)),
            Peer::Process(child) => child.send(&request),
        }
        let mut started = Instant::now();
        let mut notes = Notes::default();
        loop {
            match self.next_reply(&mut link, started) {
                Ok(Reply::Done {
                    trial,
                    evidence: seen,
                }) => {
                    evidence.merge(seen);
                    self.link = Some(link);
                    return trial;
                }
                Ok(Reply::Event(event)) => {
                    match (&event, &link.peer) {
                        (Event::SettingUp | Event::SetUp, _) => {
                            link.is_setting_up = matches!(event, Event::SettingUp);
                            started = Instant::now();
                        }
                        (Event::InStep(number), _) => *running_step = *number,
                        (Event::Called(function), Peer::Process(_)) => {
                            _ = self.meter.admit(function)
                        }
                        (Event::Returned { function, seconds }, Peer::Process(_)) => {
                            self.meter.add_time(function, *seconds)
                        }
                        _ => {}
                    }
                    notes.apply(event);
                }
                Err(ending) => {
                    return Trial {
                        ending,
                        notes: Some(Box::new(notes)),
                    };
                }
            }
        }
    }

    /// `Err` is the ending of a case that gave no more replies.
    fn next_reply(&mut self, link: &mut Link, started: Instant) -> Result<Reply, Ending> {
        let timeout = self.settings.options.timeout.unwrap_or(Duration::MAX);
        let limit = if link.is_setting_up {
            timeout.max(self.setup_time)
        } else {
            timeout
        };
        loop {
            let Some(left) = limit.checked_sub(started.elapsed()) else {
                self.hung_threads += u32::from(matches!(link.peer, Peer::Thread(_)));
                return Err(Ending::TimedOut);
            };
            match (link.replies.recv_timeout(left.min(POLL)), &mut link.peer) {
                (Ok(reply), _) => return Ok(reply),
                (Err(RecvTimeoutError::Timeout), Peer::Thread(_)) => {}
                (Err(RecvTimeoutError::Disconnected), Peer::Thread(_)) => {
                    return Err(Ending::Crashed {
                        cause: "its thread ended".into(),
                    });
                }
                (Err(error), Peer::Process(child)) => {
                    if error == RecvTimeoutError::Disconnected || child.has_ended() {
                        return Err(child.ending());
                    }
                }
            }
        }
    }
}
