//! Searches with coverage as a guide, for `cargo metamorphic fuzz`.
//!
//! Searchers are copies of the test binary. Each writes down a case before it runs it, and exits
//! if that fails. So this side learns of a violation, a crash and a hang in the same way.

mod corpus;
mod journal;
mod searcher;
mod signature;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::executor::Executor;
use super::relation::Relation;
use super::runner::Runner;
use super::shrinker::shrink;
use super::target::Target;
use crate::codec::{self, ToJson};
use crate::model::fuzzing::{JOB, Job, Progress, TAKEN};
use crate::model::{Counterexample, Detail, Ending, Found, Outcome, Part, Plan, ProblemKind};
use searcher::Assignment;
pub(crate) use searcher::serve_if_searcher;
use signature::signature;

/// A case that takes longer is a hang, unless the relation has a `timeout`.
const TIMEOUT: Duration = Duration::from_secs(2);
/// A searcher's first case may also set up a shared system.
const START_TIME: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(10);
/// How many violations are shrunk in search of a different one, and how many failures are kept.
const MOST_VIOLATIONS: usize = 8;
const MOST_FAILURES: usize = 16;

pub(crate) fn job() -> Option<Job> {
    Job::from_json(&codec::parse(&std::env::var(JOB).ok()?).ok()?)
}

/// Runs the relation as usual, and then fuzzes it for the rest of its time.
pub(crate) fn run(mut runner: Runner, relation: &Relation, job: &Job) -> Outcome {
    let started = Instant::now();
    let _ = std::fs::write(Path::new(&job.scratch).join(TAKEN), "");
    let time = runner.settings.options.time.take().unwrap_or_default();
    let Some(body) = relation
        .body
        .filter(|_| !runner.settings.options.is_costly())
    else {
        return runner.run();
    };
    let options = &mut runner.settings.options;
    options.fork = true;
    options.timeout.get_or_insert(TIMEOUT);
    let mut outcome = runner.run();
    let is_unusable = outcome
        .problem
        .as_ref()
        .is_some_and(|problem| problem.kind == ProblemKind::Unusable);
    if is_unusable || !(outcome.evidence.extent.sampled || outcome.counterexample.is_some()) {
        return outcome;
    }
    let target = Target {
        relation: relation.description,
        control: None,
        body,
    };
    let mut search = Search {
        executor: Executor::new(target, &outcome.settings),
        failures: Vec::from_iter(outcome.counterexample.take()),
        violations: Vec::new(),
        outcome: &mut outcome,
        job,
        started,
        deadline: started + time,
        spawned: 0,
    };
    let searched = search.run();
    let mut failures = search.failures.into_iter();
    outcome.counterexample = failures.next();
    outcome.others = failures.collect();
    if outcome.counterexample.is_some() {
        outcome.problem = Some(ProblemKind::Violated.because(""));
    } else if let Err(cause) = searched {
        outcome.problem = Some(ProblemKind::Incomplete.because(cause));
    }
    outcome.settings.options.time = Some(time);
    outcome.elapsed = started.elapsed();
    outcome
}

fn inputs(found: &Counterexample) -> Vec<&str> {
    let lines = found
        .case
        .trace
        .lines
        .iter()
        .filter(|line| line.part == Part::Input);
    lines.map(|line| line.value.as_str()).collect()
}

struct Running {
    process: Child,
    journal: PathBuf,
    /// The journal as last read, and since when it has been so.
    text: String,
    since: Instant,
}

impl Running {
    fn read(&mut self) {
        let text = std::fs::read_to_string(&self.journal).unwrap_or_default();
        if text != self.text {
            self.text = text;
            self.since = Instant::now();
        }
    }

    fn progress(&self) -> Progress {
        Progress::of_journal(&self.text)
            .map(|(progress, _)| progress)
            .unwrap_or_default()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        let _ = std::fs::remove_file(&self.journal);
    }
}

struct Search<'a> {
    outcome: &'a mut Outcome,
    executor: Executor,
    job: &'a Job,
    started: Instant,
    deadline: Instant,
    spawned: u64,
    failures: Vec<Counterexample>,
    /// The violating cases that have been shrunk, as journals hold them.
    violations: Vec<String>,
}

impl Search<'_> {
    fn spawn(&mut self) -> Result<Running, String> {
        self.spawned += 1;
        let journal = Path::new(&self.job.scratch).join(format!(
            "{}-{}.journal",
            std::process::id(),
            self.spawned
        ));
        let mut known = Vec::from_iter(
            self.failures
                .iter()
                .map(|found| signature(&found.case.ending)),
        );
        known.retain(|signature| !signature.is_empty() || self.violations.len() >= MOST_VIOLATIONS);
        let assignment = Assignment {
            journal: journal.display().to_string(),
            seed: self
                .outcome
                .settings
                .seed()
                .wrapping_add(self.spawned << 32),
            seconds: self
                .deadline
                .saturating_duration_since(Instant::now())
                .as_secs_f64(),
            known,
            violations: self.violations.clone(),
        };
        let path = journal.with_extension("assignment");
        let spawn = || {
            std::fs::write(&path, assignment.to_json().to_string())?;
            Command::new(std::env::current_exe()?)
                .args([
                    self.outcome.relation.test_name(),
                    "--exact",
                    "--include-ignored",
                    "--nocapture",
                ])
                .env(searcher::ASSIGNMENT, &path)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
        };
        let process = spawn().map_err(|error| format!("cannot start a searcher: {error}"))?;
        Ok(Running {
            process,
            journal,
            text: String::new(),
            since: Instant::now(),
        })
    }

    fn run(&mut self) -> Result<(), String> {
        let mut searchers: Vec<Running> = Vec::new();
        let timeout = self.outcome.settings.options.timeout.unwrap_or(TIMEOUT);
        let most_failures = if self.job.fails_fast {
            1
        } else {
            MOST_FAILURES
        };
        while self.failures.len() < most_failures {
            while searchers.len() < self.job.searchers && Instant::now() < self.deadline {
                searchers.push(self.spawn()?);
            }
            if searchers.is_empty() {
                break;
            }
            std::thread::sleep(POLL);
            for position in (0..searchers.len()).rev() {
                let searcher = &mut searchers[position];
                let status = searcher.process.try_wait().ok().flatten();
                searcher.read();
                let Progress { held, cases, .. } = searcher.progress();
                let limit = if cases == 0 {
                    timeout + START_TIME
                } else {
                    timeout
                };
                if status.is_none() && searcher.since.elapsed() < limit {
                    continue;
                }
                let text = std::mem::take(&mut searchers.swap_remove(position).text);
                self.outcome.counts.held += held;
                self.outcome.counts.discarded += cases.saturating_sub(held);
                match (journal::last_entry(&text), status) {
                    (journal::Entry::Done, _) => {}
                    (journal::Entry::Trouble(cause), _) => return Err(cause.into()),
                    (journal::Entry::Case(line), status) => self.examine(line, status.is_none())?,
                }
            }
        }
        Ok(())
    }

    /// Confirms, shrinks and keeps the failure at which a searcher ended, unless it is known.
    fn examine(&mut self, line: &str, has_hung: bool) -> Result<(), String> {
        let seconds = self.started.elapsed().as_secs_f64();
        let is_known = |failures: &[Counterexample], ending: &Ending| {
            failures
                .iter()
                .any(|found| signature(&found.case.ending) == signature(ending))
        };
        if has_hung && is_known(&self.failures, &Ending::TimedOut) {
            return Ok(());
        }
        let plan: Plan = journal::plan_of(line)
            .ok_or("a searcher ended before its first case; see whether `cargo test` passes")?;
        let trial = self.executor.run(&plan, Detail::Values);
        let is_violation = matches!(trial.ending, Ending::Violated { .. });
        if !trial.ending.is_failure() {
            // A busy machine can stall a searcher. Any other end needs a cause.
            return match has_hung {
                true => Ok(()),
                false => Err("a case failed while fuzzing, and not when it ran again; look for hidden state, a clock or a hash order".into()),
            };
        }
        if is_violation {
            self.violations.push(line.into());
        } else if is_known(&self.failures, &trial.ending) {
            return Ok(());
        }
        let mut found = shrink(&mut self.executor, &self.outcome.settings, &plan, trial, 0);
        found.found = Found::Pin(format!("found after {seconds:.2} s of fuzzing"));
        let is_twin = |other: &Counterexample| {
            inputs(other) == inputs(&found) && other.case.ending.same_failure(&found.case.ending)
        };
        if !self.failures.iter().any(is_twin) {
            self.outcome.counts.violated += 1;
            self.failures.push(found);
        }
        Ok(())
    }
}
