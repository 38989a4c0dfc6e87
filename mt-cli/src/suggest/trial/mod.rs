//! Compiles candidates, leaves out those that do not compile, and runs the rest in child processes.

mod program;
mod running;
mod workshop;

use std::ops::Range;
use std::time::Duration;

use super::candidate::Candidate;
use super::values::Values;
pub use program::imports;
use running::Program;
pub use workshop::Bench;
use workshop::Errors;

/// The written relations have these, so that they pass as they did here.
pub const SEED: u64 = 1;
pub const CASES: u64 = 500;

/// The compiler's memory grows with the candidates in a program, and each program costs a link.
const LARGEST_PROGRAM: usize = 200;
const SMALLEST_PROGRAM: usize = 20;

/// So many are compiled and run before the next, which bounds the disk and shows progress.
const ROUND: usize = 800;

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

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Takes out the candidates in whose lines an error stands.
fn drop_culprits(
    kept: &mut Vec<usize>,
    places: &[Range<usize>],
    errors: &Errors,
) -> Result<(), String> {
    let before = kept.len();
    let mut places = places.iter();
    kept.retain(|_| {
        places
            .next()
            .is_some_and(|place| !errors.iter().any(|(line, _)| place.contains(line)))
    });
    if kept.len() < before {
        return Ok(());
    }
    let first = errors.first().map_or("", |(_, message)| message);
    Err(format!(
        "the candidates do not compile, and none of them is to blame; name fewer items, and report this:\n{first}"
    ))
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
        let source = |kept: &[usize]| program::program(candidates, kept, values, hunt);
        let all = Vec::from_iter(0..candidates.len());
        let rounds = all.len().div_ceil(ROUND);
        for (number, round) in all.chunks(ROUND).enumerate() {
            let what = match rounds {
                1 => what.to_owned(),
                _ => format!("{what}, part {} of {rounds}", number + 1),
            };
            eprintln!("compiling {} candidates for {what}", round.len());
            let programs = self.compile(round, source)?;
            let count: usize = programs.iter().map(|(_, kept)| kept.len()).sum();
            eprintln!("running the {count} that compile");
            let done = running::run_all(&programs, candidates, &self.copy)
                .map_err(|error| format!("cannot run the candidates: {error}"))?;
            for (position, tried) in done {
                results[position] = tried;
            }
        }
        Ok(results)
    }

    /// Programs for those of the candidates that compile, built side by side.
    fn compile(
        &self,
        positions: &[usize],
        source: impl Fn(&[usize]) -> (String, Vec<Range<usize>>),
    ) -> Result<Vec<Program>, String> {
        let count = positions
            .len()
            .div_ceil(LARGEST_PROGRAM)
            .next_multiple_of(cores());
        let size = positions.len().div_ceil(count).max(SMALLEST_PROGRAM);
        let mut waiting = Vec::from_iter(positions.chunks(size).map(Vec::from).enumerate());
        let mut programs = Vec::new();
        while !waiting.is_empty() {
            let (codes, places): (Vec<_>, Vec<_>) = waiting
                .iter()
                .map(|(number, kept)| {
                    let (code, places) = source(kept);
                    ((format!("candidates_{number}"), code), places)
                })
                .unzip();
            let built = self.build(&codes)?.into_iter().zip(places);
            for ((number, mut kept), (built, places)) in
                std::mem::take(&mut waiting).into_iter().zip(built)
            {
                match built {
                    Ok(executable) => programs.push((executable, kept)),
                    Err(errors) => {
                        drop_culprits(&mut kept, &places, &errors)?;
                        waiting.extend((!kept.is_empty()).then_some((number, kept)));
                    }
                }
            }
        }
        Ok(programs)
    }
}
