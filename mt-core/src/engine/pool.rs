//! Runs cases side by side, and hands them back in the order in which they were asked for.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use super::executor::Executor;
use super::routine::Routine;
use crate::case::Policy;
use crate::model::{Detail, Ending, Evidence, NOISE_PROBE, Settings, Trial};

pub(super) struct Task {
    pub index: u64,
    pub is_probe: bool,
    pub detail: Detail,
}

/// Each repeat of a case with its attempt, and what they showed.
pub(super) struct Done {
    pub trials: Vec<(u64, Trial)>,
    pub evidence: Evidence,
}

pub(super) struct Pool {
    /// `None` once the threads are to end.
    tasks: Option<Sender<(u64, Task)>>,
    results: Receiver<(u64, Done)>,
    early: HashMap<u64, Done>,
    sent: u64,
    taken: u64,
    threads: Vec<JoinHandle<()>>,
}

fn carry_out(task: &Task, routine: &Routine, executor: &mut Executor) -> Vec<(u64, Trial)> {
    if task.is_probe {
        return vec![(
            0,
            executor.run(&routine.plan(task.index, 0, NOISE_PROBE), task.detail),
        )];
    }
    let mut trials = Vec::new();
    let mut attempt = 0;
    for round in 0.. {
        let trial = routine.run(executor, task.index, &mut attempt, round, task.detail);
        let goes_on = routine.goes_on(round, &trial.ending);
        trials.push((attempt, trial));
        if !goes_on {
            break;
        }
    }
    trials
}

impl Pool {
    /// The threads share the meter of `first`, and know what its cases have shown so far.
    pub(super) fn new(
        first: &Executor,
        settings: &Settings,
        routine: Routine,
    ) -> std::io::Result<Self> {
        let (tasks, queue) = mpsc::channel::<(u64, Task)>();
        let (finished, results) = mpsc::channel();
        let queue = Arc::new(Mutex::new(queue));
        let spawn = |_| {
            let queue = Arc::clone(&queue);
            let finished = finished.clone();
            let target = first.target;
            let meter = first.meter.clone();
            let extent = first.extent();
            // A child process would count its calls apart.
            let settings = Settings {
                is_test: false,
                ..settings.clone()
            };
            std::thread::Builder::new()
                .name(target.relation.test_name().into())
                .spawn(move || {
                    let mut executor =
                        Executor::with(target, &settings, Policy::of(&settings.options), meter);
                    while let Some((number, task)) =
                        queue.lock().ok().and_then(|queue| queue.recv().ok())
                    {
                        executor.merge(Evidence {
                            extent,
                            ..Evidence::default()
                        });
                        let trials = carry_out(&task, &routine, &mut executor);
                        let _ = finished.send((
                            number,
                            Done {
                                trials,
                                evidence: executor.take_evidence(),
                            },
                        ));
                    }
                })
        };
        let threads = (0..settings.concurrency)
            .map(spawn)
            .collect::<Result<_, _>>()?;
        Ok(Self {
            tasks: Some(tasks),
            results,
            early: HashMap::new(),
            sent: 0,
            taken: 0,
            threads,
        })
    }

    /// The number of tasks that were sent and not yet taken back.
    pub(super) fn pending(&self) -> u64 {
        self.sent - self.taken
    }

    pub(super) fn send(&mut self, task: Task) {
        if let Some(tasks) = &self.tasks {
            let _ = tasks.send((self.sent, task));
        }
        self.sent += 1;
    }

    /// Waits for the oldest pending task.
    pub(super) fn take(&mut self) -> Done {
        let wanted = self.taken;
        self.taken += 1;
        loop {
            if let Some(done) = self.early.remove(&wanted) {
                return done;
            }
            let Ok((number, done)) = self.results.recv() else {
                let ending = Ending::Crashed {
                    cause: "its thread ended".into(),
                };
                return Done {
                    trials: vec![(
                        0,
                        Trial {
                            ending,
                            notes: None,
                        },
                    )],
                    evidence: Evidence::default(),
                };
            };
            self.early.insert(number, done);
        }
    }
}

impl Drop for Pool {
    /// Every task that was sent still runs, so that the calls made do not depend on timing.
    fn drop(&mut self) {
        self.tasks = None;
        for thread in self.threads.drain(..) {
            let _ = thread.join();
        }
    }
}
