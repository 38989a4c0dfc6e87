//! The statistics of `pass_rate`.

use std::collections::{BTreeMap, HashMap, HashSet};

use mt_options::{Check, StableHasher};

use crate::model::interval::{self, Z, wilson};
use crate::model::{Ending, Extent, Outcome, Part, Problem, ProblemKind, Rate, Trial};

/// How many inputs' answers are remembered, so that memory stays flat.
const REMEMBERED: usize = 1_024;

pub(super) fn decide(rate: &Rate) -> Result<(), Problem> {
    let Rate {
        threshold,
        low,
        high,
        ..
    } = *rate;
    // No interval ever reaches 1, so that threshold can only mean "no violation".
    if rate.runs == 0 || low >= threshold || (threshold == 1.0 && rate.held == rate.runs) {
        Ok(())
    } else if high < threshold {
        Err(ProblemKind::Violated.because("the pass rate is below its threshold"))
    } else {
        let least = (Z * Z * threshold / (1.0 - threshold)).ceil();
        let advice = match rate.inputs {
            Some(inputs) => format!(
                "it rests on {inputs} distinct input(s), to which `cases` and `repeat` add none; add fixtures, or lower `pass_rate` to {:.2}\n\
                 even with no violation, this threshold takes {least} fixtures; if `each` only lists settings beside a random input, use `one_of`",
                (100.0 * low).floor() / 100.0
            ),
            None => format!(
                "raise `cases`; even with no violation, this threshold takes {least} independent runs"
            ),
        };
        Err(ProblemKind::Undecided.because(format!(
            "too few samples to decide: the threshold lies inside the interval\n{advice}"
        )))
    }
}

/// A good rate overall can hide a group that always fails.
pub(super) fn judge_groups(outcome: &mut Outcome) -> Result<(), Problem> {
    let Some(overall) = outcome.rate.clone() else {
        return Ok(());
    };
    let options = outcome.settings.options.clone();
    let mut undecided = None;
    for label in outcome.evidence.labels.clone() {
        let runs = label.held + label.violated;
        let inputs = overall.groups.get(&label.name).copied();
        let (low, high) = interval::of_group(label.held, runs, options.repeat(), inputs);
        let mut facts = format!(
            "the group {:?} held in {} of {runs} runs",
            label.name, label.held
        );
        facts.extend(inputs.map(|inputs| format!(" of {inputs} fixture(s)")));
        let Err(problem) = decide(&Rate {
            held: label.held,
            runs,
            low,
            high,
            ..overall.clone()
        }) else {
            continue;
        };
        match problem.kind {
            ProblemKind::Violated if options.per_group => {
                return Err(
                    ProblemKind::Violated.because(format!("{facts}, which is below the threshold"))
                );
            }
            ProblemKind::Violated => outcome.warn(
                Check::WeakGroup,
                format!(
                    "{facts}, which is below the threshold; `#[mt(per_group)]` makes this fail"
                ),
            ),
            _ if options.per_group => {
                undecided = Some(ProblemKind::Undecided.because(format!(
                    "{facts}, too few to decide; add inputs of that group, or raise `cases` if they are random"
                )))
            }
            _ => {}
        }
    }
    undecided.map_or(Ok(()), Err)
}

fn text_of(trial: &Trial, part: Part) -> String {
    let lines = trial.lines().iter().filter(|line| line.part == part);
    lines.map(|line| format!("{}\0", line.value)).collect()
}

pub(super) struct RateTally {
    rate: Rate,
    /// The case being repeated: its index, the runs that held, and all its runs.
    open: (u64, f64, f64),
    /// Over the cases so far, the sums of held², held × runs and runs².
    squares: [f64; 3],
    cases: u64,
    first_cases: Vec<u64>,
    answers: HashMap<u64, u64>,
    /// The hashes of the fixtures that were checked, and of those with each label.
    fixtures: HashSet<u64>,
    groups: BTreeMap<String, HashSet<u64>>,
    compares_noise: bool,
    /// Of the probes whose two answers differed, how many the claim accepted.
    accepted_differences: u64,
    /// Whether the claim has refused two equal answers, and so is no test of sameness.
    wants_a_change: bool,
}

impl RateTally {
    pub(super) fn new(threshold: f64) -> Self {
        let rate = Rate {
            threshold,
            held: 0,
            runs: 0,
            low: 0.0,
            high: 1.0,
            disagreements: 0,
            noise_pairs: 0,
            inputs: None,
            groups: BTreeMap::new(),
        };
        Self {
            rate,
            open: (0, 0.0, 0.0),
            squares: [0.0; 3],
            cases: 0,
            first_cases: Vec::new(),
            answers: HashMap::new(),
            fixtures: HashSet::new(),
            groups: BTreeMap::new(),
            compares_noise: false,
            accepted_differences: 0,
            wants_a_change: false,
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
        if let Some(fixture) = trial.fixture().map(StableHasher::of_text) {
            self.fixtures.insert(fixture);
            for label in trial.notes.iter().flat_map(|notes| &notes.labels) {
                self.groups
                    .entry(label.clone())
                    .or_default()
                    .insert(fixture);
            }
        }
        self.compares_noise |= trial
            .notes
            .as_ref()
            .is_some_and(|notes| notes.compares_noise);
        if !self.compares_noise {
            self.add_noise(trial);
        }
    }

    /// Repeats measure noise by the text of the answers, which a comparator may see through.
    pub(super) fn wants_probes(&self, repeat: u64) -> bool {
        repeat == 1 || self.compares_noise
    }

    pub(super) fn add_probe(&mut self, trial: &Trial) {
        if !self.compares_noise {
            return self.add_noise(trial);
        }
        let is_violated = matches!(trial.ending, Ending::Violated { .. });
        let mut answers = trial
            .lines()
            .iter()
            .filter(|line| line.part == Part::SourceOutput);
        let first = answers.next();
        let differs = answers.any(|line| {
            first.is_some_and(|first| first.name == line.name && first.value != line.value)
        });
        self.rate.noise_pairs += u64::from(is_violated || trial.ending == Ending::Held);
        self.rate.disagreements += u64::from(is_violated && differs);
        self.accepted_differences += u64::from(trial.ending == Ending::Held && differs);
        self.wants_a_change |= is_violated && !differs && first.is_some();
    }

    fn close_case(&mut self) {
        let (_, held, runs) = std::mem::take(&mut self.open);
        self.squares = [
            self.squares[0] + held * held,
            self.squares[1] + held * runs,
            self.squares[2] + runs * runs,
        ];
        self.cases += u64::from(runs > 0.0);
    }

    pub(super) fn first_cases(&self, count: u64) -> Vec<u64> {
        self.first_cases
            .iter()
            .take(count as usize)
            .copied()
            .collect()
    }

    /// Compares the answer to the unchanged input with the last one to the same input.
    fn add_noise(&mut self, trial: &Trial) {
        let answer = text_of(trial, Part::SourceOutput);
        if answer.is_empty() {
            return;
        }
        let question = StableHasher::of_text(&text_of(trial, Part::Input));
        let answer = StableHasher::of_text(&answer);
        if let Some(earlier) = self.answers.get(&question) {
            self.rate.noise_pairs += 1;
            self.rate.disagreements += u64::from(*earlier != answer);
        }
        if self.answers.len() < REMEMBERED || self.answers.contains_key(&question) {
            self.answers.insert(question, answer);
        }
    }

    /// Repeats of one random input are not independent, so they count for as much as the spread
    /// between inputs shows. A fixture counts once, whatever is drawn beside it, as the system may
    /// ignore that. A statement with no input counts by its runs.
    pub(super) fn rate(mut self, Extent { sampled, .. }: Extent) -> Rate {
        self.close_case();
        let runs = self.rate.runs as f64;
        let cases = self.cases as f64;
        let share = self.rate.held as f64 / runs.max(1.0);
        let [held_held, held_runs, runs_runs] = self.squares;
        let variance = (held_held - 2.0 * share * held_runs + share * share * runs_runs)
            / (runs * runs)
            * cases
            / (cases - 1.0);
        let distinct = self.fixtures.len() as u64;
        let effective = match share * (1.0 - share) / variance {
            _ if distinct > 0 => distinct as f64,
            _ if !sampled => runs,
            estimate if estimate.is_finite() => estimate.clamp(cases, runs),
            _ => cases,
        };
        let (low, high) = wilson(share * effective, effective, Z);
        if self.wants_a_change {
            self.rate.disagreements += self.accepted_differences;
        }
        for (label, fixtures) in self.groups {
            self.rate.groups.insert(label, fixtures.len() as u64);
        }
        Rate {
            low,
            high,
            inputs: (distinct > 0).then_some(distinct),
            ..self.rate
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate_of(cases: u64, repeats: u64, holds: fn(u64, u64) -> bool) -> Rate {
        let mut tally = RateTally::new(0.9);
        for (index, repeat) in
            (0..cases).flat_map(|index| (0..repeats).map(move |repeat| (index, repeat)))
        {
            let ending = if holds(index, repeat) {
                Ending::Held
            } else {
                Ending::Violated {
                    explanation: String::new(),
                }
            };
            tally.add(
                index,
                &Trial {
                    ending,
                    notes: None,
                },
            );
        }
        tally.rate(Extent {
            examples: 0,
            fixtures: 1,
            sampled: true,
        })
    }

    #[test]
    fn the_interval_is_wilsons() {
        let (low, high) = wilson(81.0, 263.0, Z);
        assert!((low - 0.2553).abs() < 1e-4 && (high - 0.3662).abs() < 1e-4);
        assert_eq!(wilson(0.0, 0.0, Z), (0.0, 1.0));
    }

    #[test]
    fn a_threshold_of_nine_tenths_takes_35_clean_runs() {
        assert!(decide(&rate_of(35, 1, |_, _| true)).is_ok());
        assert_eq!(
            decide(&rate_of(34, 1, |_, _| true)).unwrap_err().kind,
            ProblemKind::Undecided
        );
        assert_eq!(
            decide(&rate_of(100, 1, |index, _| index % 2 == 0))
                .unwrap_err()
                .kind,
            ProblemKind::Violated
        );
    }

    #[test]
    fn repeats_narrow_the_interval_only_where_they_differ() {
        let width = |rate: Rate| rate.high - rate.low;
        let once = width(rate_of(40, 1, |index, _| index % 4 > 0));
        assert!((width(rate_of(40, 8, |index, _| index % 4 > 0)) - once).abs() < 1e-9);
        assert!(
            width(rate_of(40, 8, |index, repeat| (index * index
                + repeat * repeat / 3)
                % 4
                > 0))
                < 0.7 * once
        );
    }
}
