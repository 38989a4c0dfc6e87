//! `run`: one process for each relation, as many at a time as there are cores.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use clap::Args;

use crate::cargo::Selection;
use crate::discover::{self, Test};
use crate::{Finding, copies, records, say};

#[derive(Args)]
pub struct Options {
    /// Only relations whose path contains this
    filter: Option<String>,
    /// Share this much time among the relations, such as 30s or 10m
    #[arg(long, value_parser = |text: &str| mt_core::duration(text).ok_or("expected a time with a unit, such as 30s or 10m"))]
    time: Option<Duration>,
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
    selection: Selection,
}

/// Whether it passed, and what it has to say.
fn run_one(test: &Test, folder: &Path, time: Option<Duration>) -> (bool, String) {
    let attempt = |fork: bool| {
        let mut command = test.command();
        command.env("METAMORPHIC_RECORD", folder).envs(fork.then_some(("METAMORPHIC_FORK", "1")));
        command.envs(time.map(|time| ("METAMORPHIC_TIME", format!("{}ms", time.as_millis().max(1))))).output()
    };
    // Any end but the harness's own two is a crash, and forking finds its input.
    let first = attempt(false);
    let crashed = first.as_ref().is_ok_and(|output| !matches!(output.status.code(), Some(0 | 101)));
    let output = match if crashed { attempt(true) } else { first } {
        Ok(output) => output,
        Err(error) => return (false, format!("cannot run {}: {error}", test.executable.display())),
    };
    let (out, err) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    match out.split_once(" stdout ----\n").and_then(|(_, rest)| rest.rsplit_once("\nfailures:")) {
        _ if crashed && output.status.success() => {
            (false, "it crashed once, and passed when run again in child processes".into())
        }
        Some((report, _)) => (false, report.trim().into()),
        None => (output.status.success(), err.trim().into()),
    }
}

pub fn run(options: &Options) -> Finding {
    let default = records::default_folder(&options.selection)?;
    let mut tests = discover::tests(&options.selection, None)?;
    tests.retain(|test| options.filter.as_ref().is_none_or(|filter| test.relation.path.contains(filter)));
    let matching = tests.len();
    tests.retain(|test| options.include_ignored || !test.relation.is_ignored());
    if tests.is_empty() {
        return Err(format!(
            "nothing to run: {matching} relations match, and none that is not ignored; see `cargo metamorphic list`, or pass --include-ignored"
        ));
    }
    let chosen = options.record.clone().or_else(records::folder_from_environment);
    if chosen.is_none() {
        // Only our own folder is cleared, so that a report shows this run and no earlier one.
        let _ = std::fs::remove_dir_all(&default);
    }
    let folder = std::path::absolute(chosen.unwrap_or(default))
        .map_err(|error| format!("cannot use the record folder: {error}"))?;
    let cores = options.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let jobs = cores.min(tests.len());
    let (next, done, started) = (AtomicUsize::new(0), AtomicUsize::new(0), Instant::now());
    let work = || {
        let mut results = Vec::new();
        while let Some((position, test)) =
            Some(next.fetch_add(1, Ordering::Relaxed)).and_then(|position| Some((position, tests.get(position)?)))
        {
            // Time that a relation leaves, as one with only fixtures does, goes to the later ones.
            let share = options
                .time
                .map(|time| time.saturating_sub(started.elapsed()) / (tests.len() - position).div_ceil(jobs) as u32);
            let may_spread = share.is_some() && copies::can_be_copied(&test.relation);
            let count = if may_spread { (cores - position % jobs).div_ceil(jobs) } else { 1 };
            let (passed, words) = copies::run(count, &folder, |folder| run_one(test, folder, share));
            let state = if !passed {
                "FAILED"
            } else if words.starts_with("warning") {
                "warned"
            } else {
                "ok"
            };
            say(&format!(
                "[{}/{}] {state:6} {}",
                done.fetch_add(1, Ordering::Relaxed) + 1,
                tests.len(),
                test.relation.path
            ));
            results.push((position, passed, words));
        }
        results
    };
    let mut results = std::thread::scope(|scope| {
        Vec::from_iter(
            Vec::from_iter((0..jobs).map(|_| scope.spawn(work)))
                .into_iter()
                .flat_map(|job| job.join().unwrap_or_default()),
        )
    });
    results.sort();
    results.iter().filter(|(.., words)| !words.is_empty()).for_each(|(.., words)| say(&format!("\n{words}")));
    let passed = results.iter().filter(|(_, passed, _)| *passed).count();
    let (failed, ignored, seconds) = (tests.len() - passed, matching - tests.len(), started.elapsed().as_secs_f64());
    say(&format!(
        "\n{passed} passed, {failed} failed, {ignored} ignored, in {seconds:.1} s\nrecords: {}",
        folder.display()
    ));
    Ok(failed == 0)
}
