//! Compiles candidates, leaves out those that do not compile, and runs the rest in child processes.

mod workshop;

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use super::candidate::{Candidate, group};
use super::values::Values;
pub use workshop::Bench;

/// The written relations have these, so that they pass as they did here.
pub const SEED: u64 = 1;
pub const CASES: u64 = 500;

const TIME_LIMIT: Duration = Duration::from_secs(5);
const BATCH: usize = 16;

/// The compiler's memory grows with the candidates in one program.
const LARGEST_PROGRAM: usize = 600;

/// The candidates whose failure may be a bug share this much time, on top of their cases.
const HUNT: Duration = Duration::from_secs(40);
const LONGEST_HUNT: Duration = Duration::from_millis(800);

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Held,
    /// It checked too little, or could not run.
    Empty,
    Violated,
    Panicked,
}

/// The result of one relation. A pack has several, and a candidate that does not compile none.
#[derive(Clone)]
pub struct Tried {
    pub name: String,
    pub verdict: Verdict,
    /// How many cases hold before one fails.
    pub held: u64,
    pub report: String,
}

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

/// What a file of relations starts with.
pub fn imports<'a>(code: &str, traits: impl Iterator<Item = &'a String>) -> String {
    let library = if code.contains("generate::") {
        "{generate, prelude::*}"
    } else {
        "prelude::*"
    };
    let mut lines = BTreeSet::from_iter(traits.map(|path| format!("use {path} as _;\n")));
    lines.insert(format!("use metamorphic::{library};\n"));
    String::from_iter(lines)
}

/// The program that tries the candidates, and the lines that each has in it.
fn program(
    candidates: &[Candidate],
    kept: &[usize],
    values: &Values<'_>,
    hunt: Duration,
) -> (String, Vec<Range<usize>>) {
    let sources = Vec::from_iter(kept.iter().map(|&position| {
        let candidate = &candidates[position];
        let options = if candidate.seeks_a_bug() {
            format!("shrink_time = \"100ms\", time = \"{}ms\"", hunt.as_millis().max(1))
        } else {
            "shrink_time = \"0s\"".into()
        };
        let helper = &candidate.helper;
        let lines = group(&candidate.binders, candidate.lines()).join("\n");
        format!("fn candidate_{position}() -> Vec<metamorphic::Relation> {{ {helper} metamorphic::suite! {{ #[mt({options})]\n{lines}\n}} }}\n")
    }));
    let traits = values
        .api
        .functions
        .iter()
        .filter_map(|function| function.import.as_ref());
    let mut code = format!(
        "#![allow(warnings)]\n{}{}",
        imports("generate::", traits),
        values.helpers(&sources.concat()).0
    );
    let mut line = code.lines().count() + 1;
    let mut places = Vec::new();
    for source in sources {
        places.push(line..line + source.lines().count());
        line += source.lines().count();
        code += &source;
    }
    let table = String::from_iter(
        kept.iter()
            .map(|position| format!("({position}, candidate_{position}),")),
    );
    code += &format!(
        "const CANDIDATES: &[(usize, fn() -> Vec<metamorphic::Relation>)] = &[{table}];\nconst SEED: u64 = {SEED};\nconst CASES: u64 = {CASES};\n"
    );
    (code + include_str!("runner.rs.in"), places)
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
    let (sender, lines) = mpsc::channel();
    let output = child.stdout.take().map(BufReader::new);
    std::thread::spawn(move || {
        let all = output
            .into_iter()
            .flat_map(|output| output.split(b'\n'))
            .map_while(Result::ok);
        all.filter_map(|line| serde_json::from_slice::<Vec<Value>>(line.strip_prefix(&[1])?).ok())
            .try_for_each(|results| sender.send(results))
    });
    let results = std::iter::from_fn(|| lines.recv_timeout(TIME_LIMIT).ok());
    let results = results
        .map(|relations| relations.iter().map(tried).collect())
        .collect();
    let _ = child.kill();
    child.wait()?;
    Ok(results)
}

impl Bench {
    /// The results of each candidate.
    pub fn try_all(
        &self,
        what: &str,
        candidates: &[Candidate],
        values: &Values<'_>,
    ) -> Result<Vec<Vec<Tried>>, String> {
        let mut results = vec![Vec::new(); candidates.len()];
        let hunters = candidates.iter().filter(|one| one.seeks_a_bug()).count();
        let hunt = LONGEST_HUNT.min(HUNT / hunters.max(1) as u32);
        let all = Vec::from_iter(0..candidates.len());
        let programs = all.len().div_ceil(LARGEST_PROGRAM);
        for (number, part) in all.chunks(LARGEST_PROGRAM).enumerate() {
            let what = match programs {
                1 => what.to_owned(),
                _ => format!("{what}, part {} of {programs}", number + 1),
            };
            let mut kept = part.to_vec();
            let source = |kept: &[usize]| program(candidates, kept, values, hunt);
            let Some(executable) = self.compile(&what, &mut kept, source)? else {
                continue;
            };
            eprintln!("running {} candidates for {what}", kept.len());
            let done = self
                .run(&executable, candidates, &kept)
                .map_err(|error| format!("cannot run the candidates: {error}"))?;
            for (position, tried) in done {
                results[position] = tried;
            }
        }
        Ok(results)
    }

    /// Takes candidates out of `kept` until the rest compile, if any are left.
    fn compile(
        &self,
        what: &str,
        kept: &mut Vec<usize>,
        source: impl Fn(&[usize]) -> (String, Vec<Range<usize>>),
    ) -> Result<Option<PathBuf>, String> {
        while !kept.is_empty() {
            eprintln!("compiling {} candidates for {what}", kept.len());
            let (code, places) = source(kept);
            let errors = match self.build(&code)? {
                Ok(executable) => return Ok(Some(executable)),
                Err(errors) => errors,
            };
            let before = kept.len();
            let mut places = places.iter();
            kept.retain(|_| {
                places
                    .next()
                    .is_some_and(|place| !errors.iter().any(|(line, _)| place.contains(line)))
            });
            if kept.len() == before {
                let first = errors.first().map_or("", |(_, message)| message);
                return Err(format!(
                    "the candidates do not compile, and none of them is to blame; name fewer items, and report this:\n{first}"
                ));
            }
        }
        Ok(None)
    }

    /// Runs the candidates on every core. One that crashes or hangs has no result.
    fn run(
        &self,
        executable: &Path,
        candidates: &[Candidate],
        kept: &[usize],
    ) -> std::io::Result<Vec<(usize, Vec<Tried>)>> {
        let batches = Vec::from_iter(kept.chunks(BATCH.min(kept.len().div_ceil(4))));
        let taken = AtomicUsize::new(0);
        let work = || {
            let mut done = Vec::new();
            while let Some(mut batch) = batches.get(taken.fetch_add(1, Ordering::Relaxed)).copied()
            {
                while !batch.is_empty() {
                    let argument = |&position: &usize| {
                        let seeks_a_bug = candidates[position].seeks_a_bug();
                        format!("{position}{}", if seeks_a_bug { "!" } else { "" })
                    };
                    let finished = run_batch(
                        executable,
                        &self.copy,
                        &Vec::from_iter(batch.iter().map(argument)),
                    )?;
                    // The next one, if any, crashed or hung.
                    let next = batch.len().min(finished.len() + 1);
                    done.extend(batch.iter().copied().zip(finished));
                    batch = &batch[next..];
                }
            }
            Ok(done)
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let done: std::io::Result<Vec<_>> = std::thread::scope(|scope| {
            let threads = Vec::from_iter((0..cores).map(|_| scope.spawn(work)));
            threads
                .into_iter()
                .filter_map(|thread| thread.join().ok())
                .collect()
        });
        Ok(Vec::from_iter(done?.into_iter().flatten()))
    }
}
