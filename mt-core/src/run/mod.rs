//! Runs a relation: settings, pins, cases, shrinking and checks, into one [`Outcome`].

mod checks;
mod child;
mod executor;
mod explain;
pub(crate) mod harness;
mod progress;
pub(crate) mod rate;
mod sampling;
pub(crate) mod settings;
mod wire;

use std::time::Instant;

use crate::case::Body;
use crate::case::trial::{Detail, Ending, Plan};
use crate::outcome::{Counterexample, Found, Outcome, Problem, ProblemKind, Shown, Shrinking, Warning};
use crate::pin::PinFile;
use crate::registry::Relation;
use executor::{Executor, Target};
use settings::Settings;

/// A run that is being set up. See [`Relation::runner`].
#[derive(Clone, Debug)]
#[must_use = "call `run`"]
pub struct Runner {
    relation: Relation,
    settings: Settings,
    invalid: Result<(), String>,
}

impl Runner {
    pub(crate) fn new(relation: Relation) -> Self {
        let mut settings = Settings::default();
        let invalid = settings.apply_options(relation.options());
        Self { relation, settings, invalid }
    }

    /// Overrides the `seed` option.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Overrides the `cases` option.
    pub fn cases(mut self, cases: u64) -> Self {
        (self.settings.cases, self.settings.time) = (cases, None);
        self
    }

    /// Runs the relation. Prints nothing and does not panic.
    pub fn run(self) -> Outcome {
        let started = Instant::now();
        let mut outcome = Outcome::new(self.relation, self.settings);
        outcome.problem = match (self.invalid, self.relation.0.body) {
            (Err(message), _) => Some(ProblemKind::Unusable.because(message)),
            (Ok(()), Some(body)) => run_body(&mut outcome, body).err(),
            (Ok(()), None) => None,
        };
        if outcome.problem.is_none() {
            outcome.problem = run_controls(&mut outcome).err();
        }
        outcome.elapsed = started.elapsed();
        outcome
    }
}

fn run_body(outcome: &mut Outcome, body: Body) -> Result<(), Problem> {
    let mut executor = Executor::new(Target { relation: outcome.relation, control: None, body }, &outcome.settings);
    let ran = run_pins(outcome, &mut executor).and_then(|()| sampling::run(outcome, &mut executor));
    let evidence = executor.evidence();
    if outcome.rate.is_some() {
        outcome.evidence.calls = evidence.calls
    } else {
        outcome.evidence = evidence
    }
    ran?;
    checks::judge(outcome, executor.extent())
}

fn run_pins(outcome: &mut Outcome, executor: &mut Executor) -> Result<(), Problem> {
    if !outcome.settings.pins {
        return Ok(());
    }
    let file = PinFile::of(&outcome.relation);
    for (index, pin) in file.read().map_err(|cause| ProblemKind::Unusable.because(cause))?.into_iter().enumerate() {
        let name = format!("pin {} of {}", index + 1, file.name());
        let trial = executor.run(&Plan::Pinned(Box::new(pin)), Detail::Values);
        outcome.counts.pins += 1;
        match &trial.ending {
            Ending::Held => {}
            Ending::Discarded { reason } => {
                let message = format!("{name} is now discarded by {reason}, so it checks nothing; edit or delete it");
                outcome.warnings.push(Warning { check: "stale_pin", message });
            }
            Ending::Unusable { message } => {
                return Err(ProblemKind::Unusable
                    .because(format!("{name} no longer fits: {message}\nedit the pin, or delete it")));
            }
            Ending::Errored { message } => {
                return Err(ProblemKind::Incomplete.because(format!("{name} could not be checked: {message}")));
            }
            Ending::OutOfCalls => return Err(ProblemKind::Incomplete.because(format!("`max_calls` ran out at {name}"))),
            _ => {
                let (case, shrinking) = (Shown::of(&trial), Shrinking::default());
                outcome.counts.violated += 1;
                outcome.counterexample =
                    Some(Counterexample { case, rerun: None, found: Found::Pin(name), shrinking, pin: None });
                return Err(ProblemKind::Violated.because(""));
            }
        }
    }
    executor.forget_extent();
    Ok(())
}

fn run_controls(outcome: &mut Outcome) -> Result<(), Problem> {
    for (index, control) in outcome.relation.0.controls.iter().enumerate() {
        let (mut catchers, mut unfinished) = (Vec::new(), String::new());
        for (attempt, &(name, options, body)) in control.attempts.iter().enumerate() {
            let mut settings = Settings { seed: outcome.settings.seed, ..Settings::default() };
            let valid = settings
                .apply_options(options)
                .and_then(|()| if outcome.settings.is_test { settings.apply_environment() } else { Ok(()) });
            valid.map_err(|message| ProblemKind::Unusable.because(message))?;
            (settings.shrink_time, settings.record) = (std::time::Duration::ZERO, None);
            let mut executor =
                Executor::new(Target { relation: outcome.relation, control: Some((index, attempt)), body }, &settings);
            let mut replaced = Outcome::new(outcome.relation, settings);
            match sampling::run(&mut replaced, &mut executor) {
                Err(_) if replaced.counterexample.as_ref().is_some_and(|found| found.case.ending.blames_the_test()) => {
                    unfinished += &format!("\n`{name}` panicked outside the function");
                }
                Err(Problem { kind: ProblemKind::Violated, .. }) => catchers.push(name),
                Err(Problem { message, .. }) => unfinished += &format!("\n`{name}` did not finish: {message}"),
                Ok(()) => {}
            }
        }
        let (replacement, missed) = (control.replacement, catchers.is_empty());
        outcome.caught.push((replacement, catchers));
        if missed {
            return Err(ProblemKind::Empty.because(format!(
                "the negative control `{replacement}` was not caught: no case was violated with that replacement{unfinished}\n\
                 add a relation or a known answer that tells the two apart"
            )));
        }
    }
    Ok(())
}
