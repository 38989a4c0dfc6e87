//! The loop of one searcher: fresh and mutated cases, of which those that reach new code are kept.

use std::path::Path;
use std::time::{Duration, Instant};

use mt_coverage::Comparison;

use super::corpus::{Corpus, Features};
use super::journal::{self, DONE, Journal, TROUBLE};
use super::signature::signature;
use crate::case::{Meter, Policy};
use crate::choice::{Choice, Rng};
use crate::codec::{self, ToJson, json_structs};
use crate::engine::relation::Relation;
use crate::engine::worker::Worker;
use crate::literals::Literals;
use crate::model::fuzzing::{Job, Progress, SOURCES};
use crate::model::{Detail, Ending, Plan, Trial};
use crate::mutate::{
    Dictionary, LONGEST, Material, Operands, joined, mutate, parted, size, substituted, swept,
};

/// The variable that holds the path of an [`Assignment`].
pub(super) const ASSIGNMENT: &str = "__METAMORPHIC_SEARCH";

const MOST_TOKENS: usize = 512;
/// How much work, in choices visited, the comparisons of one case may cause.
const SUBSTITUTION_BUDGET: usize = 20_000;
/// A sweep makes some hundreds of copies of its case.
const LARGEST_SWEPT: usize = 200;
const EXCHANGE_EVERY: Duration = Duration::from_secs(2);

pub(super) struct Assignment {
    pub journal: String,
    pub seed: u64,
    pub seconds: f64,
    /// The signatures of the failures to pass over.
    pub known: Vec<String>,
    /// A violation is news only if it runs an edge that none of these does.
    pub violations: Vec<String>,
}

json_structs! {
    Assignment { journal, seed, seconds, known, violations }
}

enum Stop {
    /// The journal has the case.
    Failure,
    OutOfTime,
    Trouble(String),
}

struct Searcher {
    assignment: Assignment,
    deadline: Instant,
    worker: Worker,
    journal: Journal,
    progress: Progress,
    rng: Rng,
    corpus: Corpus,
    features: Features,
    violating_edges: Features,
    hits: Vec<(usize, u8)>,
    literals: Dictionary,
    operands: Vec<Vec<u8>>,
    /// New cases whose comparisons have not been tried yet.
    untraced: Vec<Choice>,
}

fn read<T: ToJson>(path: impl AsRef<Path>) -> Option<T> {
    T::from_json(&codec::parse(&std::fs::read_to_string(path).ok()?).ok()?)
}

/// In a searcher's process, searches and exits. Otherwise does nothing.
pub(crate) fn serve_if_searcher(relation: &Relation, job: &Job) {
    let assignment = std::env::var_os(ASSIGNMENT).and_then(read::<Assignment>);
    let (Some(assignment), Some(body)) = (assignment, relation.body) else {
        return;
    };
    let description = relation.description;
    let Ok(journal) = Journal::create(&assignment.journal, description.path()) else {
        std::process::exit(1);
    };
    let options = (relation.description.options)();
    let policy = Policy::of(&options);
    let sources: Vec<String> = read(Path::new(&job.scratch).join(SOURCES)).unwrap_or_default();
    let mut literals = Literals::default();
    for folder in sources {
        literals.add_below(folder.as_ref());
    }
    let mut searcher = Searcher {
        deadline: Instant::now() + Duration::from_secs_f64(assignment.seconds),
        worker: Worker::new(description, body, policy, Meter::default(), None),
        journal,
        progress: Progress::default(),
        rng: Rng::from_state(assignment.seed),
        corpus: Corpus::new(&job.corpus, &description),
        features: Features::new(mt_coverage::edges()),
        violating_edges: Features::new(mt_coverage::edges()),
        hits: Vec::new(),
        literals: Dictionary::new(&literals),
        operands: Vec::new(),
        untraced: Vec::new(),
        assignment,
    };
    let Err(stop) = searcher.search();
    match stop {
        Stop::Failure => {}
        Stop::OutOfTime => searcher.journal.close(searcher.progress, DONE),
        Stop::Trouble(cause) => searcher.journal.close(
            searcher.progress,
            &format!("{TROUBLE}{}", cause.replace('\n', " ")),
        ),
    }
    std::process::exit(0);
}

fn both_ways(comparison: Comparison) -> [Operands; 2] {
    match comparison {
        Comparison::Numbers { left, right, bytes } => {
            [(right, left), (left, right)].map(|(found, wanted)| Operands::Numbers {
                found,
                wanted,
                bytes,
            })
        }
        Comparison::Bytes(left, right) => [(right.clone(), left.clone()), (left, right)]
            .map(|(found, wanted)| Operands::Bytes { found, wanted }),
    }
}

impl Searcher {
    fn search(&mut self) -> Result<std::convert::Infallible, Stop> {
        if mt_coverage::edges() == 0 {
            return Err(Stop::Trouble(
                "the test binary has no coverage counters; unset RUSTC_WORKSPACE_WRAPPER".into(),
            ));
        }
        for plan in self
            .assignment
            .violations
            .clone()
            .iter()
            .filter_map(|line| journal::plan_of(line))
        {
            self.execute(&plan, Detail::Ending);
            self.is_new_violation();
        }
        let mut index = 0;
        loop {
            for record in self.corpus.unseen_files() {
                let record = record.map_err(Stop::Trouble)?;
                self.try_case(&Plan::Extend { record, seed: 0 }, false)?;
            }
            let started = Instant::now();
            while started.elapsed() < EXCHANGE_EVERY {
                if let Some(case) = self.untraced.pop() {
                    let before = self.features.edges;
                    self.try_operands(&case)?;
                    if self.features.edges == before {
                        self.try_sweep(&case)?;
                    }
                }
                // Our generators know much that no mutation does, and a fresh case is cheap.
                for _ in 0..64 {
                    index += 1;
                    self.try_case(
                        &Plan::Fresh {
                            seed: self.assignment.seed,
                            index,
                            attempt: 0,
                            round: 0,
                        },
                        true,
                    )?;
                }
                for _ in 0..if self.corpus.len() == 0 { 0 } else { 128 } {
                    self.try_mutant()?;
                }
            }
        }
    }

    fn execute(&mut self, plan: &Plan, detail: Detail) -> Trial {
        self.journal.case(self.progress, plan);
        let trial = self.worker.run(plan, detail);
        mt_coverage::take_hits(&mut self.hits);
        trial
    }

    fn is_new_violation(&mut self) -> bool {
        self.hits.iter_mut().for_each(|(_, count)| *count = 1);
        self.violating_edges.add(&self.hits)
    }

    fn try_case(&mut self, plan: &Plan, is_to_be_stored: bool) -> Result<(), Stop> {
        if Instant::now() >= self.deadline {
            return Err(Stop::OutOfTime);
        }
        let mut trial = self.execute(plan, Detail::Ending);
        self.progress.cases += 1;
        self.progress.held += u64::from(trial.ending == Ending::Held);
        if trial.ending.is_failure() {
            let signature = signature(&trial.ending);
            let is_news = !self.assignment.known.contains(&signature)
                && (!signature.is_empty() || self.is_new_violation());
            return if is_news { Err(Stop::Failure) } else { Ok(()) };
        }
        if !self.features.add(&self.hits) {
            return Ok(());
        }
        if trial.record().is_none() {
            trial = self.execute(plan, Detail::Record);
        }
        let Some(record) = trial.notes.and_then(|notes| notes.record) else {
            return Ok(());
        };
        if is_to_be_stored {
            self.corpus.store(&record).map_err(Stop::Trouble)?;
        }
        let case = joined(record);
        if is_to_be_stored && self.untraced.len() < 64 {
            self.untraced.push(case.clone());
        }
        self.corpus.keep(case, &mut self.rng);
        self.progress.edges = self.features.edges;
        self.progress.corpus = self.corpus.len() as u64;
        Ok(())
    }

    fn plan_for(&mut self, case: Choice) -> Plan {
        Plan::Extend {
            record: parted(case),
            seed: self.rng.bits(),
        }
    }

    fn try_mutant(&mut self) -> Result<(), Stop> {
        let mut case = self.corpus.pick(&mut self.rng).clone();
        if self.rng.one_in(256) {
            return self.try_operands(&case);
        }
        if self.rng.one_in(1_024) {
            return self.try_sweep(&case);
        }
        let material = Material {
            donor: self.corpus.pick(&mut self.rng),
            literals: &self.literals,
            operands: &self.operands,
            longest: LONGEST,
        };
        mutate(&mut case, &material, &mut self.rng);
        let plan = self.plan_for(case);
        self.try_case(&plan, true)
    }

    /// Runs the case with its comparisons traced, and tries each with the other operand.
    fn try_operands(&mut self, case: &Choice) -> Result<(), Stop> {
        let plan = self.plan_for(case.clone());
        self.journal.case(self.progress, &plan);
        let mut comparisons = mt_coverage::trace(|| drop(self.worker.run(&plan, Detail::Ending)));
        mt_coverage::take_hits(&mut self.hits);
        let affordable = (SUBSTITUTION_BUDGET / size(case)).min(256);
        // With few comparisons, each can be tried in more of the places that hold its operand.
        let places = (affordable / comparisons.len().max(1)).clamp(3, 64);
        for _ in 0..comparisons.len().min(affordable) {
            let comparison = comparisons.swap_remove(self.rng.below(comparisons.len()));
            for operands in both_ways(comparison) {
                let copies = substituted(case, &operands, places, &mut self.rng);
                if let (Operands::Bytes { wanted, .. }, false) = (operands, copies.is_empty()) {
                    self.remember(wanted);
                }
                for copy in copies {
                    let plan = self.plan_for(copy);
                    self.try_case(&plan, true)?;
                }
            }
        }
        Ok(())
    }

    fn try_sweep(&mut self, case: &Choice) -> Result<(), Stop> {
        if size(case) > LARGEST_SWEPT {
            return Ok(());
        }
        for copy in swept(case, &mut self.rng) {
            let plan = self.plan_for(copy);
            self.try_case(&plan, true)?;
        }
        Ok(())
    }

    fn remember(&mut self, operand: Vec<u8>) {
        if self.operands.contains(&operand) {
            return;
        }
        if self.operands.len() == MOST_TOKENS {
            self.operands.swap_remove(self.rng.below(MOST_TOKENS));
        }
        self.operands.push(operand);
    }
}
