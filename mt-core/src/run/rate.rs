//! The statistics of `pass_rate`.

use std::collections::HashMap;

use crate::case::trial::{Ending, Part, Trial};
use crate::files::stable_hash;
use crate::outcome::{Problem, ProblemKind};

/// Standard deviations in a two-sided 95% interval.
const Z: f64 = 1.959_964;

/// How many inputs' answers are remembered, so that memory stays flat.
const REMEMBERED: usize = 1_024;

/// Wilson's score interval for a share.
pub(super) fn wilson(hits: f64, all: f64, z: f64) -> (f64, f64) {
    if all <= 0.0 {
        return (0.0, 1.0);
    }
    let centre = (hits + z * z / 2.0) / (all + z * z);
    let half = z * (hits * (all - hits) / all + z * z / 4.0).sqrt() / (all + z * z);
    ((centre - half).max(0.0), (centre + half).min(1.0))
}

#[derive(Clone, Debug)]
pub(crate) struct Rate {
    pub threshold: f64,
    pub held: u64,
    pub runs: u64,
    pub interval: (f64, f64),
    /// Of `noise_pairs` pairs of runs on the same unchanged input, how many answered differently.
    pub disagreements: u64,
    pub noise_pairs: u64,
}

impl Rate {
    pub(super) fn decide(&self) -> Result<(), Problem> {
        let Self { threshold, interval: (low, high), .. } = *self;
        // No interval ever reaches 1, so that threshold can only mean "no violation".
        if self.runs == 0 || low >= threshold || (threshold == 1.0 && self.held == self.runs) {
            Ok(())
        } else if high < threshold {
            Err(ProblemKind::Violated.because("the pass rate is below its threshold"))
        } else {
            let least = (Z * Z * threshold / (1.0 - threshold)).ceil();
            Err(ProblemKind::Undecided.because(format!(
                "too few samples to decide: the threshold lies inside the interval\n\
                 raise `cases` or `repeat`; even with no violation, this threshold takes {least} independent runs"
            )))
        }
    }
}

pub(super) struct Tally {
    rate: Rate,
    /// The case being repeated: its index, the runs that held, and all its runs.
    open: (u64, f64, f64),
    /// Over the cases so far, the sums of held², held × runs and runs².
    squares: [f64; 3],
    cases: u64,
    first_cases: Vec<u64>,
    answers: HashMap<u64, u64>,
}

impl Tally {
    pub(super) fn new(threshold: f64) -> Self {
        let rate = Rate { threshold, held: 0, runs: 0, interval: (0.0, 1.0), disagreements: 0, noise_pairs: 0 };
        Self {
            rate,
            open: (0, 0.0, 0.0),
            squares: [0.0; 3],
            cases: 0,
            first_cases: Vec::new(),
            answers: HashMap::new(),
        }
    }

    pub(super) fn add(&mut self, index: u64, trial: &Trial) {
        if let Ending::Errored { .. } = trial.ending {
            return;
        }
        if index != self.open.0 {
            self.close_case();
        }
        let held = u32::from(trial.ending == Ending::Held);
        self.open = (index, self.open.1 + f64::from(held), self.open.2 + 1.0);
        self.rate.held += u64::from(held);
        self.rate.runs += 1;
        if self.first_cases.len() < REMEMBERED {
            self.first_cases.push(index);
        }
        self.add_noise(trial);
    }

    fn close_case(&mut self) {
        let (_, held, runs) = std::mem::take(&mut self.open);
        self.squares = [self.squares[0] + held * held, self.squares[1] + held * runs, self.squares[2] + runs * runs];
        self.cases += u64::from(runs > 0.0);
    }

    pub(super) fn first_cases(&self, count: u64) -> Vec<u64> {
        self.first_cases.iter().take(count as usize).copied().collect()
    }

    /// Compares the answer to the unchanged input with the last one to the same input.
    pub(super) fn add_noise(&mut self, trial: &Trial) {
        let text = |part| {
            String::from_iter(
                trial.lines().iter().filter(|line| line.part == part).map(|line| format!("{}\0", line.value)),
            )
        };
        let answer = text(Part::SourceOutput);
        if answer.is_empty() {
            return;
        }
        let (question, answer) = (stable_hash(&text(Part::Input)), stable_hash(&answer));
        if let Some(earlier) = self.answers.get(&question) {
            self.rate.noise_pairs += 1;
            self.rate.disagreements += u64::from(*earlier != answer);
        }
        if self.answers.len() < REMEMBERED || self.answers.contains_key(&question) {
            self.answers.insert(question, answer);
        }
    }

    /// Repeats of one random input are not independent, so they count for as much as the spread
    /// between inputs shows. Fixtures are the whole population, and there every run counts.
    pub(super) fn rate(mut self, sampled: bool) -> Rate {
        self.close_case();
        let (runs, cases) = (self.rate.runs as f64, self.cases as f64);
        let share = self.rate.held as f64 / runs.max(1.0);
        let [held_held, held_runs, runs_runs] = self.squares;
        let variance =
            (held_held - 2.0 * share * held_runs + share * share * runs_runs) / (runs * runs) * cases / (cases - 1.0);
        let effective = match share * (1.0 - share) / variance {
            _ if !sampled => runs,
            estimate if estimate.is_finite() => estimate.clamp(cases, runs),
            _ => cases,
        };
        Rate { interval: wilson(share * effective, effective, Z), ..self.rate }
    }
}
