//! One run of a relation, from its settings to its [`Outcome`].

use std::time::Instant;

use mt_options::Check;

use super::executor::Executor;
use super::failures::Failures;
use super::pinned::{self, NamedPin};
use super::relation::Relation;
use super::target::Target;
use super::{checks, controls, errors, samples, sampling};
use crate::case::{Body, Running};
use crate::model::{Outcome, Problem, ProblemKind, Settings};

/// A run that is being set up. See [`Relation::runner`].
///
/// ```
/// let relations = metamorphic::suite! { for x: u32 { x.count_ones() < 3 } };
/// let outcome = relations[0].runner().seed(1).cases(1_000).run();
/// assert_eq!(outcome.value("x"), Some("7"));
/// ```
#[derive(Clone, Debug)]
#[must_use = "call `run`"]
pub struct Runner {
    pub(super) relation: Relation,
    pub(crate) settings: Settings,
    /// The pins to run first, or why the relation cannot run at all.
    pub(crate) pins: Result<Vec<NamedPin>, String>,
}

impl Relation {
    /// Prepares a run that gives its outcome as a value, with no pins and no environment.
    pub fn runner(&self) -> Runner {
        Runner::new(*self)
    }
}

impl Runner {
    pub(crate) fn new(relation: Relation) -> Self {
        Self {
            relation,
            settings: Settings::new((relation.description.options)()),
            pins: Ok(Vec::new()),
        }
    }

    /// Overrides the `seed` option.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.options.seed = Some(seed);
        self
    }

    /// Overrides the `cases` option.
    pub fn cases(mut self, cases: u64) -> Self {
        self.settings.options.cases = Some(cases);
        self.settings.options.time = None;
        self
    }

    /// Runs all the cases, also behind a failure, and gives one outcome for each cause: the place
    /// of a panic, the claim that failed, or the names given to `authoring::cause`. It gives none if
    /// the relation has no problem, and at most 16.
    ///
    /// ```
    /// fn share(total: u8, people: u8) -> u8 {
    ///     let each = total / people;
    ///     each + 200
    /// }
    ///
    /// let relations = metamorphic::suite! { share(total, people) >= 200 };
    /// let failures = relations[0].runner().seed(1).failures();
    /// assert!(failures.iter().any(|failure| failure.value("people") == Some("0")));
    /// ```
    pub fn failures(mut self) -> Vec<Outcome> {
        self.settings.searches_on = true;
        let mut first = self.run();
        let others = std::mem::take(&mut first.others);
        let others = Vec::from_iter(others.into_iter().map(|found| Outcome {
            counterexample: Some(found),
            ..first.clone()
        }));
        let first = first.problem.is_some().then_some(first);
        first.into_iter().chain(others).collect()
    }

    /// Runs the relation. Prints nothing and does not panic.
    pub fn run(self) -> Outcome {
        // A thread that drives a tokio runtime may not wait on another.
        #[cfg(feature = "tokio")]
        if tokio::runtime::Handle::try_current().is_ok() {
            let run = std::thread::spawn(|| self.run_here(&mut Failures::new(false)));
            return run
                .join()
                .unwrap_or_else(|payload| std::panic::resume_unwind(payload));
        }
        self.run_here(&mut Failures::new(false))
    }

    pub(super) fn run_here(self, failures: &mut Failures) -> Outcome {
        let started = Instant::now();
        let relation = self.relation;
        let mut outcome = Outcome::new(relation.description, self.settings);
        let ran = match (self.pins, relation.body) {
            (Err(message), _) => Err(ProblemKind::Unusable.because(message)),
            (Ok(pins), Some(body)) => run_body(&mut outcome, body, &pins, failures),
            (Ok(_), None) => Ok(()),
        };
        outcome.problem = ran
            .and_then(|()| controls::run(&mut outcome, relation.controls))
            .err();
        outcome.elapsed = started.elapsed();
        outcome
    }
}

fn run_body(
    outcome: &mut Outcome,
    body: Body,
    pins: &[NamedPin],
    failures: &mut Failures,
) -> Result<(), Problem> {
    let running = Running::new();
    let target = Target {
        relation: outcome.relation,
        control: None,
        body,
    };
    let mut executor = Executor::new(target, &outcome.settings);
    let mut ran = pinned::run(outcome, &mut executor, pins, failures);
    if ran.is_ok() && (failures.is_empty() || (outcome.settings.searches_on && !failures.is_full()))
    {
        executor.forget_cases();
        ran = sampling::run(outcome, &mut executor, failures);
    } else {
        outcome.evidence = executor.evidence().clone();
    }
    if !failures.is_empty() {
        ran = Err(failures.report(outcome));
    }
    outcome.calls = executor.meter.calls().clone();
    for message in running.warnings() {
        outcome.warn(Check::OtherThread, message);
    }
    samples::warn_of_one_answer(outcome);
    errors::judge(outcome, ran)?;
    checks::judge(outcome)
}
