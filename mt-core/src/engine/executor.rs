//! Executes a case wherever the options say, and gathers the evidence of all cases.

use super::supervisor::Supervisor;
use super::worker::{ExitGuard, Worker};
use crate::case::{Body, Meter, Policy};
use crate::model::{Description, Detail, Evidence, Extent, Plan, Settings, Trial};

/// The code to run, and how a child process finds it again.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub relation: Description,
    pub control: Option<Place>,
    pub body: Body,
}

/// The position of a body among a relation's negative controls.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub control: usize,
    pub attempt: usize,
    pub is_replaced: bool,
}

enum Site {
    Here {
        worker: Worker,
        _guard: ExitGuard,
    },
    /// On a thread that may be given up, or in a child process.
    Away(Box<Supervisor>),
}

pub(super) struct Executor {
    pub target: Target,
    site: Site,
    pub meter: Meter,
    evidence: Evidence,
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
        let site = if options.fork || options.timeout.is_some() {
            Site::Away(Box::new(Supervisor::new(
                target,
                settings.clone(),
                policy,
                meter.clone(),
            )))
        } else {
            Site::Here {
                worker: Worker::new(target.relation, target.body, policy, meter.clone(), None),
                _guard: ExitGuard::new(target.relation.path()),
            }
        };
        Self {
            target,
            site,
            meter,
            evidence: Evidence::default(),
        }
    }

    #[inline(always)]
    pub(super) fn run(&mut self, plan: &Plan, detail: Detail) -> Trial {
        match &mut self.site {
            Site::Here { worker, .. } => worker.run(plan, detail),
            Site::Away(supervisor) => supervisor.run(plan, detail, &mut self.evidence),
        }
    }

    pub(super) fn evidence(&mut self) -> &Evidence {
        if let Site::Here { worker, .. } = &self.site {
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
    #[inline(always)]
    pub(super) fn extent(&self) -> Extent {
        match &self.site {
            Site::Here { worker, .. } => self.evidence.extent.with(worker.case.watch.extent()),
            Site::Away(_) => self.evidence.extent,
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
        matches!(&self.site, Site::Away(supervisor) if supervisor.has_too_many_hung_threads())
    }
}
