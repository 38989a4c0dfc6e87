//! Tries candidates, each in a child process behind the fence, on every core.

mod child;
mod compile;
mod fate;
mod manifest;
mod program;
mod scratch_crate;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::candidate::{Candidate, Standing};
use super::fence::Launcher;
use super::inputs::Inputs;
pub use child::CALL_LIMIT;
pub use fate::{Failure, Fate, Tried, Verdict};
pub use manifest::LIBRARY;
pub use program::{CASES, SEED, imports};
pub use scratch_crate::{ScratchCrate, copy_tree, files_in};

/// So many are compiled and run before the next, which bounds the disk and shows progress.
const ROUND: usize = 800;

/// The candidates whose failure may be a bug share this much time, on top of their cases.
const HUNT: Duration = Duration::from_secs(40);
const LONGEST_HUNT: Duration = Duration::from_millis(800);

pub struct Trials {
    pub scratch: ScratchCrate,
    pub launcher: Launcher,
    /// The positions of the functions that were stopped.
    pub effects: BTreeSet<usize>,
}

/// A compiled candidate.
struct Job {
    position: usize,
    program: PathBuf,
    /// The positions of the plain calls of its functions.
    calls: Vec<usize>,
    /// The positions of the candidates that imply it.
    stronger: Vec<usize>,
}

impl Job {
    fn new((position, program): (usize, PathBuf), candidates: &[Candidate]) -> Self {
        let own = &candidates[position];
        let earlier = |test: &dyn Fn(&Candidate) -> bool| {
            Vec::from_iter((0..position).filter(|&at| test(&candidates[at])))
        };
        Self {
            position,
            program,
            calls: earlier(&|other| {
                other.standing == Standing::Smoke && own.functions.contains(&other.functions[0])
            }),
            stronger: earlier(&|other| other.implies(own) && !own.is_hunted_after(other)),
        }
    }

    /// Whether the fates so far leave nothing to learn from it.
    fn is_needless(&self, fates: &[Fate]) -> bool {
        let is_unusable = |&at: &usize| match &fates[at] {
            Fate::Stalled(stall) => stall.is_a_bug,
            fate => matches!(fate, Fate::HadEffects),
        };
        let has_held = |&at: &usize| fates[at].is(&[Verdict::Held]);
        self.calls.iter().any(is_unusable) || self.stronger.iter().any(has_held)
    }
}

impl Trials {
    pub fn new(scratch: ScratchCrate) -> Result<Self, String> {
        let launcher = Launcher::tried_on(&scratch.empty_program()?)
            .map_err(|error| format!("cannot start a child process: {error}"))?;
        Ok(Self {
            scratch,
            launcher,
            effects: BTreeSet::new(),
        })
    }

    /// The fate of each candidate.
    pub fn run(
        &mut self,
        what: &str,
        candidates: &[Candidate],
        inputs: &Inputs<'_>,
    ) -> Result<Vec<Fate>, String> {
        let mut fates = vec![Fate::NotRun; candidates.len()];
        let hunters = candidates.iter().filter(|one| one.seeks_a_bug()).count();
        let hunt = LONGEST_HUNT.min(HUNT / hunters.max(1) as u32);
        let source = |kept: &[usize]| program::program(candidates, kept, inputs, hunt);
        let all = Vec::from_iter(0..candidates.len());
        let rounds = all.len().div_ceil(ROUND);
        for (number, round) in all.chunks(ROUND).enumerate() {
            let what = match rounds {
                1 => what.to_owned(),
                _ => format!("{what}, part {} of {rounds}", number + 1),
            };
            eprintln!("compiling {} candidates for {what}", round.len());
            let compiled = compile::compile(&self.scratch, round, source)?;
            eprintln!("running the {} that compile", compiled.len());
            let jobs = compiled.into_iter().map(|one| Job::new(one, candidates));
            self.run_jobs(&Vec::from_iter(jobs), &mut fates)
                .map_err(|error| format!("cannot run the candidates: {error}"))?;
        }
        for (candidate, fate) in candidates.iter().zip(&fates) {
            // Where it is not known which of two functions had the effect, both are left out.
            let is_explained = candidate.functions.iter().any(|f| self.effects.contains(f));
            if matches!(fate, Fate::HadEffects) && !is_explained && !candidate.is_about_a_type {
                self.effects.extend(&candidate.functions);
            }
        }
        Ok(fates)
    }

    fn run_jobs(&self, jobs: &[Job], fates: &mut [Fate]) -> std::io::Result<()> {
        // Behind the fence, a function sees the files that it will see in a test.
        let empty = tempfile::tempdir()?;
        let folder = match self.launcher.no_fence {
            None => self.scratch.package_folder(),
            Some(_) => empty.path(),
        };
        let shared = Mutex::new((jobs.iter(), fates));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || {
            let (queue, fates) = &mut *lock();
            queue.find(|job| !job.is_needless(fates))
        };
        let work = || {
            while let Some(Job {
                position, program, ..
            }) = next()
            {
                let fate = child::run(&|| {
                    let mut command = self.launcher.command(program);
                    command.arg(position.to_string()).current_dir(folder);
                    command
                })?;
                lock().1[*position] = fate;
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let threads = Vec::from_iter((0..compile::cores()).map(|_| scope.spawn(work)));
            threads.into_iter().flat_map(|one| one.join()).collect()
        })
    }
}
