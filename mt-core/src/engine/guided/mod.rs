//! Searches with coverage as a guide, for `cargo metamorphic fuzz`.
//!
//! Searchers are copies of the test binary. Each writes down a case before it runs it, so that a
//! crash or a hang loses nothing. A crew keeps them running, while the test shrinks what they find.

mod corpus;
mod crew;
mod journal;
mod operands;
mod searcher;

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::executor::Executor;
use super::failures::Failures;
use super::relation::Relation;
use super::runner::Runner;
use super::target::Target;
use crate::codec::{self, ToJson};
use crate::files;
use crate::model::fuzzing::{JOB, Job, TAKEN};
use crate::model::{Detail, Ending, Found, Outcome, ProblemKind};
use crew::{Crew, Find, Signals};
pub(crate) use searcher::serve_if_searcher;

/// A case that takes longer is a hang, unless the relation has a `timeout`.
const TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) fn job() -> Option<Job> {
    Job::from_json(&codec::parse(&std::env::var(JOB).ok()?).ok()?)
}

/// The file with the causes that this test's searchers are to pass over.
fn known_causes(job: &Job) -> PathBuf {
    Path::new(&job.scratch).join(format!("{}.known", std::process::id()))
}

/// Runs the relation as usual, and fuzzes it meanwhile and for the rest of its time.
pub(crate) fn run(mut runner: Runner, relation: &Relation, job: &Job) -> Outcome {
    let started = Instant::now();
    let _ = std::fs::write(Path::new(&job.scratch).join(TAKEN), "");
    let settings = &mut runner.settings;
    let time = settings.options.time.take().unwrap_or_default();
    let Some(body) = relation.body.filter(|_| !settings.options.is_costly()) else {
        return runner.run();
    };
    settings.options.fork = true;
    settings.searches_on = true;
    let (found, finds) = mpsc::channel();
    let signals = &Signals::default();
    let crew = Crew {
        relation: relation.description,
        job,
        seed: settings.seed(),
        timeout: *settings.options.timeout.get_or_insert(TIMEOUT),
        deadline: started + time,
        signals,
        finds: found,
    };
    let target = Target {
        relation: relation.description,
        control: None,
        body,
    };
    let mut search = Search {
        executor: Executor::new(target, settings),
        failures: Failures::new(job.fails_fast),
        job,
        signals,
        started,
    };
    std::thread::scope(|scope| {
        let crew = scope.spawn(|| crew.run());
        let mut outcome = runner.run_here(&mut search.failures);
        let is_unusable =
            (outcome.problem.as_ref()).is_some_and(|problem| problem.kind == ProblemKind::Unusable);
        let has_more = outcome.evidence.extent.sampled || !search.failures.is_empty();
        if is_unusable || !has_more {
            signals.must_stop.store(true, Relaxed);
            return outcome;
        }
        let examined = search.examine_all(&finds, &mut outcome);
        signals.must_stop.store(true, Relaxed);
        let (counts, searched) = crew
            .join()
            .unwrap_or_else(|payload| std::panic::resume_unwind(payload));
        for progress in counts {
            outcome.counts.held += progress.held;
            outcome.counts.discarded += progress.cases.saturating_sub(progress.held);
        }
        if !search.failures.is_empty() {
            outcome.problem = Some(search.failures.report(&mut outcome));
        } else if let Err(cause) = examined.and(searched) {
            outcome.problem = Some(ProblemKind::Incomplete.because(cause));
        }
        outcome.settings.options.time = Some(time);
        outcome.elapsed = started.elapsed();
        outcome
    })
}

struct Search<'a> {
    executor: Executor,
    failures: Failures,
    job: &'a Job,
    signals: &'a Signals,
    started: Instant,
}

impl Search<'_> {
    fn examine_all(&mut self, finds: &Receiver<Find>, outcome: &mut Outcome) -> Result<(), String> {
        while !self.failures.is_full() {
            // Without the file, searchers only send more of what is known.
            let known = self.failures.seen.to_json().to_string();
            let _ = files::write_atomically(&known_causes(self.job), &known);
            let Ok(find) = finds.recv() else { break };
            self.examine(find, outcome)?;
        }
        Ok(())
    }

    /// Confirms, shrinks and keeps a find, unless its cause is known.
    fn examine(&mut self, find: Find, outcome: &mut Outcome) -> Result<(), String> {
        let trial = self.executor.run(&find.plan, Detail::Ending);
        if find.has_hung && trial.ending != Ending::TimedOut {
            // A busy machine can stall a searcher.
            self.signals.has_hang.store(false, Relaxed);
        }
        if !trial.ending.is_failure() {
            return match find.has_hung {
                true => Ok(()),
                false => Err("a case failed while fuzzing, and not when it ran again; look for hidden state, a clock or a hash order".into()),
            };
        }
        let failure = (find.plan, trial);
        if let Some(found) = (self.failures).add(&mut self.executor, &outcome.settings, failure, 0)
        {
            let seconds = (find.at - self.started).as_secs_f64();
            found.found = Found::Pin(format!("found after {seconds:.2} s of fuzzing"));
            outcome.counts.violated += 1;
        }
        Ok(())
    }
}
