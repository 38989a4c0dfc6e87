//! Runs compiled candidates in child processes, on every core.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use super::{Tried, Verdict, cores};
use crate::suggest::candidate::Candidate;

/// For one relation.
const TIME_LIMIT: Duration = Duration::from_secs(5);
const BATCH: usize = 16;

/// An executable, and the positions of the candidates in it.
pub type Program = (PathBuf, Vec<usize>);

fn tried(result: &Value) -> Tried {
    let report = result["report"].as_str().unwrap_or_default().to_owned();
    let verdict = match (result["passed"] == true, result["violated"] == true) {
        (true, _) => Verdict::Held,
        (_, true) if report.contains("panicked at ") => Verdict::Panicked,
        (_, true) => Verdict::Violated,
        _ => Verdict::Empty,
    };
    Tried {
        name: result["name"].as_str().unwrap_or_default().into(),
        verdict,
        held: result["held"].as_u64().unwrap_or(0),
        report,
    }
}

/// What `runner.rs.in` is told of a candidate.
fn argument(position: usize, candidate: &Candidate) -> String {
    let main = candidate.functions.first();
    let family = main.zip(candidate.family.as_ref());
    let family = family.map_or(String::new(), |(main, family)| format!("{main} {family}"));
    let mark = if candidate.seeks_a_bug() { "!" } else { "" };
    format!("{position}{mark}:{family}")
}

/// Runs candidates until one crashes or hangs, and gives the results so far.
fn run_batch(
    program: &Path,
    folder: &Path,
    arguments: &[String],
) -> std::io::Result<Vec<Vec<Tried>>> {
    let mut command = Command::new(program);
    if cfg!(target_os = "linux") {
        // A size that is drawn must not take all of the machine's memory.
        command = Command::new("sh");
        command
            .args(["-c", "ulimit -v 4000000; exec \"$0\" \"$@\""])
            .arg(program);
    }
    let mut child = command
        .args(arguments)
        .current_dir(folder)
        .env("RUST_BACKTRACE", "0")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let (sender, lines) = mpsc::channel::<Option<Vec<Value>>>();
    let output = child.stdout.take().map(BufReader::new);
    std::thread::spawn(move || {
        let all = output
            .into_iter()
            .flat_map(|output| output.split(b'\n'))
            .map_while(Result::ok);
        all.filter_map(|line| serde_json::from_slice(line.strip_prefix(&[1])?).ok())
            .try_for_each(|results| sender.send(results))
    });
    let results = std::iter::from_fn(|| lines.recv_timeout(TIME_LIMIT).ok());
    let results = results
        .flatten()
        .map(|relations| relations.iter().map(tried).collect())
        .collect();
    let _ = child.kill();
    child.wait()?;
    Ok(results)
}

/// The results by position. A candidate that crashes or hangs has none.
pub fn run_all(
    programs: &[Program],
    candidates: &[Candidate],
    folder: &Path,
) -> std::io::Result<Vec<(usize, Vec<Tried>)>> {
    let batches = Vec::from_iter(programs.iter().flat_map(|(executable, kept)| {
        let batches = kept.chunks(BATCH.min(kept.len().div_ceil(4)));
        batches.map(move |batch| (executable, batch))
    }));
    let taken = AtomicUsize::new(0);
    let work = || {
        let mut done = Vec::new();
        while let Some(&(executable, mut batch)) =
            batches.get(taken.fetch_add(1, Ordering::Relaxed))
        {
            while !batch.is_empty() {
                let arguments = batch.iter().map(|&at| argument(at, &candidates[at]));
                let finished = run_batch(executable, folder, &Vec::from_iter(arguments))?;
                // The next one, if any, crashed or hung.
                let next = batch.len().min(finished.len() + 1);
                done.extend(batch.iter().copied().zip(finished));
                batch = &batch[next..];
            }
        }
        Ok(done)
    };
    let done: std::io::Result<Vec<_>> = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..cores()).map(|_| scope.spawn(work)));
        threads
            .into_iter()
            .filter_map(|thread| thread.join().ok())
            .collect()
    });
    Ok(Vec::from_iter(done?.into_iter().flatten()))
}
