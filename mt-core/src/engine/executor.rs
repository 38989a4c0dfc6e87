//! Executes a case wherever the options say, and gathers the evidence of all cases.

use std::sync::Arc;

use super::supervisor::Supervisor;
use super::target::Target;
use super::watchdog::Heartbeat;
use super::worker::{ExitGuard, Worker};
use crate::case::{Meter, Policy};
use crate::model::{Detail, Evidence, Extent, Plan, Settings, Trial};

enum Host {
    Here {
        worker: Worker,
        _guard: ExitGuard,
    },
    /// On a thread that may be given up, or in a child process.
    Away(Box<Supervisor>),
}

pub(super) struct Executor {
    pub target: Target,
    host: Host,
    pub meter: Meter,
    evidence: Evidence,
    heartbeat: Option<Heartbeat>,
    /// Where calls are costly, the further tries of a case that times out.
    retries: Option<u64>,
}

impl Executor {
    pub(super) fn new(target: Target, settings: &Settings) -> Self {
        let options = &settings.options;
        Self::with(
            target,
            settings,
            Policy::of(options),
            Meter::new(options.max_calls),
        )
    }

    pub(super) fn with(target: Target, settings: &Settings, policy: Policy, meter: Meter) -> Self {
        let options = &settings.options;
        let host = if options.fork || options.timeout.is_some() {
            Host::Away(Box::new(Supervisor::new(
                target,
                settings.clone(),
                policy,
                meter.clone(),
            )))
        } else {
            Host::Here {
                worker: Worker::new(target.relation, target.body, policy, meter.clone(), None),
                _guard: ExitGuard::new(target.relation.path()),
            }
        };
        Self {
            target,
            host,
            meter,
            evidence: Evidence::default(),
            heartbeat: Heartbeat::new(target, settings),
            retries: options.is_costly().then(|| options.retry.unwrap_or(0)),
        }
    }

    /// Runs the cases to come as `settings` now say.
    pub(super) fn move_away(&mut self, settings: &Settings) {
        self.evidence();
        let (policy, meter) = (Policy::of(&settings.options), self.meter.clone());
        self.host = Host::Away(Box::new(Supervisor::new(
            self.target,
            settings.clone(),
            policy,
            meter,
        )));
    }

    pub(super) fn run(&mut self, plan: &Plan, detail: Detail) -> Trial {
        match (&mut self.heartbeat, plan) {
            (
                Some(heartbeat),
                Plan::Fresh {
                    index, attempt: 0, ..
                },
            ) => heartbeat.begin(*index),
            (Some(_), _) => return self.run_shared(&Arc::new(plan.clone()), detail),
            (None, _) => {}
        }
        self.run_begun(plan, detail)
    }

    /// Saves the copy of a plan that the watchdog would need.
    pub(super) fn run_shared(&mut self, plan: &Arc<Plan>, detail: Detail) -> Trial {
        if let Some(heartbeat) = &mut self.heartbeat {
            heartbeat.begin_shared(Arc::clone(plan));
        }
        let trial = self.run_begun(plan, detail);
        self.rest();
        trial
    }

    /// Says that no case is running here. Between two fresh cases that would only cost time.
    pub(super) fn rest(&self) {
        self.heartbeat.iter().for_each(Heartbeat::rest);
    }

    #[inline(always)]
    fn run_begun(&mut self, plan: &Plan, detail: Detail) -> Trial {
        match &mut self.host {
            Host::Here { worker, .. } => worker.run(plan, detail),
            Host::Away(supervisor) => {
                let mut run = || supervisor.run(plan, detail, &mut self.evidence);
                match self.retries {
                    Some(retries) => super::errors::without_timeouts(retries, run),
                    None => run(),
                }
            }
        }
    }

    pub(super) fn evidence(&mut self) -> &Evidence {
        if let Host::Here { worker, .. } = &self.host {
            self.evidence.merge(worker.case.watch.take());
        }
        &self.evidence
    }

    /// Whether the evidence so far has a `cover`.
    pub(super) fn has_required_labels(&self) -> bool {
        self.evidence
            .labels
            .iter()
            .any(|label| label.required > 0.0)
    }

    /// The same as the evidence's, and cheap enough to ask after every case.
    pub(super) fn extent(&self) -> Extent {
        match &self.host {
            Host::Here { worker, .. } => self.evidence.extent.with(worker.case.watch.extent()),
            Host::Away(_) => self.evidence.extent,
        }
    }

    /// What was seen since this was last called, for another executor to merge.
    pub(super) fn take_evidence(&mut self) -> Evidence {
        self.evidence();
        std::mem::take(&mut self.evidence)
    }

    pub(super) fn merge(&mut self, evidence: Evidence) {
        self.evidence.merge(evidence);
    }

    /// Pins are no cases: they say nothing about the generators, and have no share in a label.
    pub(super) fn forget_cases(&mut self) {
        self.evidence();
        self.evidence.extent = Extent::default();
        self.evidence.labels.clear();
    }

    pub(super) fn has_too_many_hung_threads(&self) -> bool {
        matches!(&self.host, Host::Away(supervisor) if supervisor.has_too_many_hung_threads())
    }
}
