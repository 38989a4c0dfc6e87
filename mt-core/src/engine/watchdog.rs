//! One thread that notices a case which runs for long, and has the test say which it is.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::supervisor::Supervisor;
use super::target::Target;
use crate::case::{Meter, Policy};
use crate::model::{Counterexample, Detail, Evidence, Found, Outcome, Plan, Settings, Trial};

pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(500);

/// The `timeout` of the replay line, and the time for building the inputs again.
const TIMEOUT: Duration = Duration::from_secs(2);

/// Values of [`Pulse::case`]. Any between them is the number of a fresh case, from 1.
const IDLE: u64 = 0;
const FIRST_OTHER: u64 = 1 << 63;

/// What the watchdog sees of one run.
struct Pulse {
    target: Target,
    settings: Settings,
    case: AtomicU64,
    /// A case that its number does not give, with the number of the last that does.
    other: Mutex<Option<(Arc<Plan>, u64)>>,
}

struct Watched {
    pulse: Weak<Pulse>,
    case: u64,
    since: Instant,
}

static WATCHED: Mutex<Vec<Watched>> = Mutex::new(Vec::new());

/// Tells the watchdog which case is running, for one store a case.
pub(super) struct Heartbeat {
    pulse: Arc<Pulse>,
    number: u64,
    others: u64,
}

impl Heartbeat {
    /// `None` if nobody is to be told, or a `timeout` ends a long case.
    pub(super) fn new(target: Target, settings: &Settings) -> Option<Self> {
        if !settings.is_test
            || settings.on_long_case.is_none()
            || settings.options.timeout.is_some()
        {
            return None;
        }
        let pulse = Arc::new(Pulse {
            target,
            settings: settings.clone(),
            case: AtomicU64::new(IDLE),
            other: Mutex::new(None),
        });
        WATCHED.lock().ok()?.push(Watched {
            pulse: Arc::downgrade(&pulse),
            case: IDLE,
            since: Instant::now(),
        });
        static THREAD: Once = Once::new();
        THREAD.call_once(|| drop(std::thread::Builder::new().spawn(watch)));
        Some(Self {
            pulse,
            number: 0,
            others: FIRST_OTHER,
        })
    }

    #[inline(always)]
    pub(super) fn begin(&mut self, index: u64) {
        self.number = index + 1;
        self.pulse.case.store(self.number, Relaxed);
    }

    pub(super) fn begin_shared(&mut self, plan: Arc<Plan>) {
        if let Ok(mut other) = self.pulse.other.lock() {
            *other = Some((plan, self.number));
        }
        self.others += 1;
        self.pulse.case.store(self.others, Relaxed);
    }

    pub(super) fn rest(&self) {
        self.pulse.case.store(IDLE, Relaxed);
        if let Ok(mut other) = self.pulse.other.lock() {
            *other = None;
        }
    }
}

fn watch() {
    loop {
        std::thread::sleep(POLL);
        let mut stalled = Vec::new();
        let mut runs = WATCHED.lock().unwrap_or_else(PoisonError::into_inner);
        // A run is told of once.
        runs.retain_mut(|run| {
            let Some(pulse) = run.pulse.upgrade() else {
                return false;
            };
            let case = pulse.case.load(Relaxed);
            if case == IDLE || case != run.case {
                (run.case, run.since) = (case, Instant::now());
            }
            let has_stalled = run.since.elapsed() >= PATIENCE;
            stalled.extend(has_stalled.then_some((pulse, case)));
            !has_stalled
        });
        drop(runs);
        for (pulse, case) in stalled {
            pulse.tell(case);
        }
    }
}

impl Pulse {
    fn plan(&self, case: u64) -> Option<(Plan, u64)> {
        if case < FIRST_OTHER {
            let seed = self.settings.seed();
            let (index, attempt, round) = (case - 1, 0, 0);
            return Some((
                Plan::Fresh {
                    seed,
                    index,
                    attempt,
                    round,
                },
                case,
            ));
        }
        let (plan, last) = self.other.lock().ok()?.clone()?;
        Some((Plan::clone(&plan), last + 1))
    }

    /// Builds the inputs again, in a child process, where that cannot disturb the running case.
    fn inputs(&self, plan: &Plan, mut settings: Settings) -> Trial {
        settings.options.fork = true;
        let policy = Policy::of(&settings.options);
        let mut supervisor = Supervisor::new(self.target, settings, policy, Meter::default());
        supervisor.setup_time = TIMEOUT;
        supervisor.run(plan, Detail::Inputs, &mut Evidence::default())
    }

    fn tell(&self, case: u64) -> Option<()> {
        let (plan, number) = self.plan(case)?;
        let mut outcome = Outcome::new(self.target.relation, self.settings.clone());
        outcome.settings.options.timeout = Some(TIMEOUT);
        let found = match plan {
            Plan::Pinned(_) => Found::Pin("a pin".into()),
            _ => Found::Case(number),
        };
        let trial = self.inputs(&plan, outcome.settings.clone());
        outcome.counterexample = Some(Counterexample::unshrunk(&trial, found));
        self.settings.on_long_case.map(|tell| tell(&outcome))
    }
}
