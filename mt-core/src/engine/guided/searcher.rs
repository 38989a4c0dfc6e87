//! The loop of one searcher: fresh and mutated cases, of which those that reach new code are kept.

use std::path::Path;
use std::time::{Duration, Instant};

use super::corpus::{Corpus, Features};
use super::journal::{self, DONE, Journal, TROUBLE};
use crate::case::{Meter, Policy};
use crate::choice::{Choice, Record, Rng};
use crate::codec::{self, ToJson, json_structs};
use crate::engine::relation::Relation;
use crate::engine::worker::Worker;
use crate::literals::Literals;
use crate::model::fuzzing::{Job, Progress, SOURCES};
use crate::model::{Cause, Detail, Ending, Plan, Trial};
use crate::mutate::{Dictionary, LONGEST, Material, joined, mutate, parted};

/// The variable that holds the path of an [`Assignment`].
pub(super) const ASSIGNMENT: &str = "__METAMORPHIC_SEARCH";

const EXCHANGE_EVERY: Duration = Duration::from_secs(2);
/// A searcher whose memory has grown by more gives way to a new one.
const MOST_GROWTH: u64 = 256 << 20;
/// How many finds a searcher may be ahead of the test, which has to shrink them.
const MOST_WAITING: usize = 32;

#[derive(Default)]
pub(super) struct Assignment {
    pub journal: String,
    /// The file with the causes to pass over.
    pub known: String,
    pub seed: u64,
    pub seconds: f64,
    /// What the searchers before this one counted, and where they ended.
    pub progress: Progress,
    pub first_index: u64,
    pub fatal: Vec<String>,
}

json_structs! {
    Assignment { journal, known, seed, seconds, progress, first_index, fatal }
}

pub(super) enum Stop {
    /// Out of time or of memory.
    Done,
    Trouble(String),
}

pub(super) struct Searcher {
    assignment: Assignment,
    deadline: Instant,
    memory_limit: u64,
    pub worker: Worker,
    pub journal: Journal,
    pub progress: Progress,
    pub rng: Rng,
    corpus: Corpus,
    features: Features,
    /// The causes that the test knows, and those that it has been sent.
    known: Vec<Cause>,
    sent: Vec<Cause>,
    pub hits: Vec<(usize, u8)>,
    literals: Dictionary,
    pub operands: Vec<Vec<u8>>,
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
    crate::engine::orphan::exit_with_parent();
    let description = relation.description;
    let Ok(journal) = Journal::open(assignment.journal.as_ref(), description.path()) else {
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
        progress: assignment.progress,
        memory_limit: u64::MAX,
        rng: Rng::from_state(assignment.seed),
        corpus: Corpus::new(&job.corpus, &description),
        features: Features::new(mt_coverage::edges()),
        known: Vec::new(),
        sent: Vec::new(),
        hits: Vec::new(),
        literals: Dictionary::new(&literals),
        operands: Vec::new(),
        untraced: Vec::new(),
        assignment,
    };
    let Err(stop) = searcher.search(options.examples.len() as u64);
    match stop {
        Stop::Done => searcher.journal.close(searcher.progress, DONE),
        Stop::Trouble(cause) => searcher.journal.close(
            searcher.progress,
            &format!("{TROUBLE}{}", cause.replace('\n', " ")),
        ),
    }
    std::process::exit(0);
}

impl Searcher {
    fn search(&mut self, examples: u64) -> Result<std::convert::Infallible, Stop> {
        if mt_coverage::edges() == 0 {
            return Err(Stop::Trouble(
                "the test binary has no coverage counters; unset RUSTC_WORKSPACE_WRAPPER".into(),
            ));
        }
        // This builds the generators and shared systems, whose time and memory are no case's.
        self.worker.run(&self.fresh(0), Detail::Inputs);
        let examples = Vec::from_iter((0..examples).filter_map(|number| {
            let seed = self.assignment.seed;
            let trial = self
                .worker
                .run(&Plan::Example { number, seed }, Detail::Inputs);
            trial.notes?.record
        }));
        mt_coverage::take_hits(&mut self.hits);
        for record in examples {
            self.corpus.keep(joined(record.clone()), &mut self.rng);
            self.try_stored(record)?;
        }
        let mut index = self.assignment.first_index;
        loop {
            for record in self.corpus.unseen_files() {
                self.try_stored(record.map_err(Stop::Trouble)?)?;
            }
            self.memory_limit = self
                .memory_limit
                .min(mt_coverage::peak_memory() + MOST_GROWTH);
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
                    self.try_case(&self.fresh(index), true)?;
                    index += 1;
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

    fn fresh(&self, index: u64) -> Plan {
        let (seed, attempt, round) = (self.assignment.seed, 0, 0);
        Plan::Fresh {
            seed,
            index,
            attempt,
            round,
        }
    }

    fn try_stored(&mut self, record: Record) -> Result<(), Stop> {
        let plan = Plan::Extend { record, seed: 0 };
        let fatal = &self.assignment.fatal;
        if !fatal.is_empty() && fatal.contains(&journal::line_of(&plan)) {
            return Ok(());
        }
        self.try_case(&plan, false)
    }

    /// Hands a failing case to the test, unless its cause is known.
    fn send(&mut self, plan: &Plan, cause: Cause) -> Result<(), Stop> {
        let explains = |causes: &[Cause]| causes.iter().any(|known| known.explains(&cause));
        if explains(&self.known) || explains(&self.sent) {
            return Ok(());
        }
        self.known = read(&self.assignment.known).unwrap_or_default();
        self.sent
            .retain(|sent| !self.known.iter().any(|known| known.explains(sent)));
        if explains(&self.known) || self.sent.len() >= MOST_WAITING {
            return Ok(());
        }
        self.sent.push(cause);
        journal::add_find(self.assignment.journal.as_ref(), plan)
            .map_err(|error| Stop::Trouble(format!("cannot write to a temporary folder: {error}")))
    }

    pub(super) fn try_case(&mut self, plan: &Plan, is_to_be_stored: bool) -> Result<(), Stop> {
        let is_too_large = self.progress.cases.is_multiple_of(32)
            && mt_coverage::peak_memory() > self.memory_limit;
        if is_too_large || Instant::now() >= self.deadline {
            return Err(Stop::Done);
        }
        let mut trial = self.execute(plan, Detail::Ending);
        self.progress.cases += 1;
        self.progress.held += u64::from(trial.ending == Ending::Held);
        if trial.ending.is_failure() {
            return self.send(plan, Cause::of(&trial));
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

    pub(super) fn plan_for(&mut self, case: Choice) -> Plan {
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
}
