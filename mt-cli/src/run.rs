//! `run`: one process for each relation, as many at a time as there are cores.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use clap::Args;
use mt_core::codec::ToJson;
use mt_core::model::fuzzing::{JOB, Job};
use mt_core::model::protocol::RUN;

use crate::cargo::Selection;
use crate::discover::{self, Test};
use crate::ended::{Ended, verdict};
use crate::output::{Finding, say};
use crate::{copies, records};

#[derive(Args)]
pub struct Options {
    /// Only relations whose path contains this
    filter: Option<String>,
    /// Share this much time among the relations, such as 30s or 10m
    #[arg(long, value_parser = time_above_zero)]
    pub time: Option<Duration>,
    /// Also run ignored and live relations
    #[arg(long)]
    include_ignored: bool,
    /// Processes to run at a time [default: the number of cores]
    #[arg(short, long)]
    jobs: Option<std::num::NonZeroUsize>,
    /// Where to write records [default: METAMORPHIC_RECORD, or metamorphic/records in the target folder]
    #[arg(long)]
    record: Option<PathBuf>,
    #[command(flatten)]
    pub selection: Selection,
}

/// The folders of a run that fuzzes.
#[derive(Clone, Copy)]
pub struct Fuzzing<'a> {
    pub corpus: &'a Path,
    pub scratch: &'a Path,
    pub fails_fast: bool,
}

fn time_above_zero(text: &str) -> Result<Duration, &'static str> {
    let time = mt_options::duration(text)
        .ok()
        .filter(|time| !time.is_zero());
    time.ok_or("expected a time with a unit, such as 30s or 10m")
}

fn run_one(
    test: &Test,
    folder: &Path,
    time: Option<Duration>,
    job: Option<&Job>,
) -> std::io::Result<Ended> {
    let mut command = test.command();
    command.envs(job.map(|job| (JOB, job.to_json().to_string())));
    command
        .arg("--color=never")
        .env(RUN, "1")
        .env("METAMORPHIC_RECORD", folder);
    if let Some(time) = time {
        command.env("METAMORPHIC_TIME", format!("{}ms", time.as_millis().max(1)));
    }
    let first = command.output()?;
    if let Some(ended) = verdict(&first) {
        return Ok(ended);
    }
    // It crashed, and forking finds the input.
    let second = command.env("METAMORPHIC_FORK", "1").output()?;
    let failure = verdict(&second).filter(|ended| !ended.passed);
    Ok(failure.unwrap_or_else(|| {
        let errors = String::from_utf8_lossy(&first.stderr);
        Ended::failed(format!(
            "{} ended with no verdict ({}), and child processes found no input that ends it\n{}",
            test.relation.path,
            first.status,
            errors.trim()
        ))
    }))
}

/// Hands the tests out to the jobs.
struct Queue<'a> {
    tests: &'a [Test],
    folder: &'a Path,
    time: Option<Duration>,
    fuzzing: Option<Fuzzing<'a>>,
    cores: usize,
    jobs: usize,
    started: Instant,
    taken: AtomicUsize,
    done: AtomicUsize,
}

impl Queue<'_> {
    fn work(&self) -> Vec<(usize, Ended)> {
        let mut results = Vec::new();
        loop {
            let position = self.taken.fetch_add(1, Ordering::Relaxed);
            let Some(test) = self.tests.get(position) else {
                return results;
            };
            let ended = self.run(position, test);
            let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
            say(&format!(
                "[{done}/{}] {:6} {}",
                self.tests.len(),
                ended.state(),
                test.relation.path
            ));
            results.push((position, ended));
        }
    }

    fn run(&self, position: usize, test: &Test) -> Ended {
        // Time that a relation leaves, as one with only fixtures does, goes to the later ones.
        let turns = (self.tests.len() - position).div_ceil(self.jobs) as u32;
        let share = self
            .time
            .map(|time| time.saturating_sub(self.started.elapsed()) / turns);
        let may_spread = share.is_some() && copies::can_be_copied(&test.options);
        let cores = (self.cores - position % self.jobs).div_ceil(self.jobs);
        let job = self.fuzzing.map(|fuzzing| Job {
            corpus: fuzzing.corpus.display().to_string(),
            scratch: fuzzing.scratch.display().to_string(),
            searchers: cores,
            fails_fast: fuzzing.fails_fast,
        });
        let count = if may_spread && job.is_none() {
            cores
        } else {
            1
        };
        copies::run(count, self.folder, |folder| {
            run_one(test, folder, share, job.as_ref()).unwrap_or_else(|error| {
                Ended::failed(format!(
                    "cannot run {}: {error}",
                    test.binary.executable.display()
                ))
            })
        })
    }

    fn run_all(&self) -> Vec<Ended> {
        let mut results = Vec::new();
        std::thread::scope(|scope| {
            let jobs = Vec::from_iter((0..self.jobs).map(|_| scope.spawn(|| self.work())));
            for job in jobs {
                results.extend(job.join().unwrap_or_default());
            }
        });
        results.sort_by_key(|(position, _)| *position);
        results.into_iter().map(|(_, ended)| ended).collect()
    }
}

fn record_folder(options: &Options) -> Result<PathBuf, String> {
    if let Some(chosen) = options
        .record
        .clone()
        .or_else(records::folder_from_environment)
    {
        return std::path::absolute(chosen)
            .map_err(|error| format!("cannot use the record folder: {error}"));
    }
    // Only our own folder is cleared, so that a report shows this run and no earlier one.
    let folder = records::default_folder(&options.selection)?;
    let _ = std::fs::remove_dir_all(&folder);
    Ok(folder)
}

pub fn run(options: &Options, fuzzing: Option<Fuzzing<'_>>) -> Finding {
    options.selection.workspace()?;
    let mut tests = discover::tests(&options.selection, None)?;
    if let Some(filter) = &options.filter {
        tests.retain(|test| test.relation.path.contains(filter));
    }
    let matching = tests.len();
    tests.retain(|test| options.include_ignored || !test.options.is_ignored());
    if tests.is_empty() {
        return Err(format!(
            "nothing to run: the filter matches {}, and none that is not ignored; see `cargo metamorphic list`, or pass --include-ignored",
            crate::output::relations(matching)
        ));
    }
    let folder = record_folder(options)?;
    let cores = options
        .jobs
        .or(std::thread::available_parallelism().ok())
        .map_or(1, usize::from);
    let queue = Queue {
        tests: &tests,
        folder: &folder,
        time: options.time,
        fuzzing,
        cores,
        jobs: cores.min(tests.len()),
        started: Instant::now(),
        taken: AtomicUsize::new(0),
        done: AtomicUsize::new(0),
    };
    let results = queue.run_all();
    for ended in results.iter().filter(|ended| !ended.words.is_empty()) {
        say(&format!("\n{}", ended.words));
    }
    let passed = results.iter().filter(|ended| ended.passed).count();
    let failed = tests.len() - passed;
    let ignored = matching - tests.len();
    let seconds = queue.started.elapsed().as_secs_f64();
    say(&format!(
        "\n{passed} passed, {failed} failed, {ignored} ignored, in {seconds:.1} s"
    ));
    say(&format!("records: {}", folder.display()));
    Ok(failed == 0)
}
