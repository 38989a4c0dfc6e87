//! Cases that are earlier ones, mutated or spliced, among the later cases of a run.
//!
//! They are a function of the seed and the crate's literals, so a replay has them too.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::executor::Executor;
use crate::choice::{Choice, Rng};
use crate::literals::Literals;
use crate::model::{Description, Detail, Ending, Outcome, Plan, Settings, Trial};
use crate::mutate::{Dictionary, LONGEST, Material, Odds, joined, mutate_by, parted, size};

const MOST_PARENTS: usize = 64;

/// Of so many cases, one is recorded as a parent.
const PARENT_EVERY: u64 = 32;

/// A mutant costs several fresh cases. At one in four, fewer faults were found in the same time.
const MUTANT_EVERY: u64 = 16;

/// With examples, one of so many cases is fresh, and the others are mutants.
const FRESH_AMONG_EDITS: usize = 4;

/// The longest list of a fresh case.
const LONGEST_FRESH: usize = 257;

pub(super) enum Kind {
    Fresh,
    /// A fresh case whose record is wanted.
    Parent,
    Mutant(Box<Plan>),
}

pub(super) struct Mutator {
    seed: u64,
    parents: Vec<Choice>,
    /// The `example` options, which stay parents.
    written: Vec<Choice>,
    literals: Arc<Dictionary>,
    /// If an input is `like` some examples, the first case after those and the fixtures.
    edits_from: Option<u64>,
    odds: Odds,
    rng: Rng,
}

/// Reads a package's source once for all of its tests.
fn literals_of(relation: &Description) -> Arc<Dictionary> {
    static KNOWN: Mutex<Vec<(PathBuf, Arc<Dictionary>)>> = Mutex::new(Vec::new());
    let folder = relation.root().join("src");
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, dictionary)) = known.iter().find(|(read, _)| *read == folder) {
        return Arc::clone(dictionary);
    }
    let mut literals = Literals::default();
    literals.add_below(&folder);
    let dictionary = Arc::new(Dictionary::new(&literals));
    known.push((folder, Arc::clone(&dictionary)));
    dictionary
}

/// The choices of each `example` option, as the generators of its inputs record them.
fn written_examples(settings: &Settings, executor: &mut Executor) -> Vec<Choice> {
    let seed = settings.seed();
    let record_of = |number| {
        let trial = executor.run(&Plan::Example { number, seed }, Detail::Record);
        let record = trial.record()?.clone();
        let trial = executor.run(&Plan::Extend { record, seed }, Detail::Record);
        trial.record().cloned().map(joined)
    };
    let count = settings.options.examples.len() as u64;
    (0..count).filter_map(record_of).collect()
}

impl Mutator {
    pub(super) fn new(outcome: &Outcome, executor: &mut Executor) -> Self {
        let extent = executor.extent();
        Self {
            seed: outcome.settings.seed(),
            parents: Vec::new(),
            written: written_examples(&outcome.settings, executor),
            literals: literals_of(&outcome.relation),
            edits_from: (extent.examples > 0).then_some(extent.examples.max(extent.fixtures)),
            odds: Odds::default(),
            rng: Rng::for_case(!outcome.settings.seed(), u64::MAX),
        }
    }

    fn wants_parent(&self, index: u64) -> bool {
        self.parents.is_empty() || self.edits_from.is_some() || index % PARENT_EVERY == 1
    }

    pub(super) fn kind_of(&self, index: u64) -> Kind {
        let mut rng = Rng::for_case(!self.seed, index);
        let is_mutant = match self.edits_from {
            Some(first) => index >= first && !rng.one_in(FRESH_AMONG_EDITS),
            None => index.is_multiple_of(MUTANT_EVERY),
        };
        if is_mutant && !self.parents.is_empty() {
            Kind::Mutant(Box::new(self.mutant(index, &mut rng)))
        } else if self.wants_parent(index) {
            Kind::Parent
        } else {
            Kind::Fresh
        }
    }

    /// Is shown each fresh case that was checked, and so met the relation's preconditions.
    pub(super) fn adopt(&mut self, index: u64, trial: &Trial) {
        if self.wants_parent(index) {
            self.keep(trial);
        }
    }

    /// Runs a mutant. With examples, every other one that was checked becomes a parent: with more,
    /// the cases would drift away from the format.
    pub(super) fn run(&mut self, plan: &Arc<Plan>, executor: &mut Executor) -> Trial {
        let may_keep = self.edits_from.is_some() && self.rng.one_in(2);
        let detail = if may_keep {
            Detail::Record
        } else {
            Detail::Ending
        };
        let trial = executor.run_shared(plan, detail);
        self.odds.learn(trial.ending == Ending::Held);
        if may_keep && trial.ending == Ending::Held {
            self.keep(&trial);
        }
        trial
    }

    fn keep(&mut self, trial: &Trial) {
        let Some(parent) = trial.record().cloned().map(joined) else {
            return;
        };
        if self.edits_from.is_some() && size(&parent) > LONGEST {
            return;
        }
        if self.parents.len() == MOST_PARENTS {
            self.parents.remove(0);
        }
        self.parents.push(parent);
    }

    fn parent(&self, rng: &mut Rng) -> &Choice {
        let is_written = !self.written.is_empty() && rng.one_in(2);
        let parents = if is_written {
            &self.written
        } else {
            &self.parents
        };
        &parents[rng.below(parents.len())]
    }

    fn mutant(&self, index: u64, rng: &mut Rng) -> Plan {
        let mut case = self.parent(rng).clone();
        let material = Material {
            donor: self.parent(rng),
            literals: &self.literals,
            operands: &[],
            // A function that is slow on long input has too few cases to be given any.
            longest: LONGEST.min(LONGEST_FRESH + index as usize / 8),
        };
        mutate_by(&self.odds, &mut case, &material, rng);
        Plan::Extend {
            record: parted(case),
            seed: rng.bits(),
        }
    }
}
