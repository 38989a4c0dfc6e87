//! Cases that are earlier ones, mutated or spliced, among the later cases of a run.
//!
//! They are a function of the seed and the crate's literals, so a replay has them too.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use crate::choice::{Choice, Rng};
use crate::literals::Literals;
use crate::model::{Description, Plan, Trial};
use crate::mutate::{Dictionary, LONGEST, Material, joined, mutate, parted};

const MOST_PARENTS: usize = 64;

/// Of so many cases, one is recorded as a parent.
const PARENT_EVERY: u64 = 32;

/// A mutant costs several fresh cases. At one in four, fewer faults were found in the same time.
const MUTANT_EVERY: u64 = 16;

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
    literals: Arc<Dictionary>,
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

impl Mutator {
    pub(super) fn new(relation: &Description, seed: u64) -> Self {
        Self {
            seed,
            parents: Vec::new(),
            literals: literals_of(relation),
        }
    }

    fn wants_parent(&self, index: u64) -> bool {
        self.parents.is_empty() || index % PARENT_EVERY == 1
    }

    pub(super) fn kind_of(&self, index: u64) -> Kind {
        if self.wants_parent(index) {
            Kind::Parent
        } else if index.is_multiple_of(MUTANT_EVERY) {
            Kind::Mutant(Box::new(self.mutant(index)))
        } else {
            Kind::Fresh
        }
    }

    /// Is shown each fresh case that was checked, and so met the relation's preconditions.
    pub(super) fn adopt(&mut self, index: u64, trial: &Trial) {
        let Some(record) = trial.record().filter(|_| self.wants_parent(index)) else {
            return;
        };
        if self.parents.len() == MOST_PARENTS {
            self.parents.remove(0);
        }
        self.parents.push(joined(record.clone()));
    }

    fn mutant(&self, index: u64) -> Plan {
        let mut rng = Rng::for_case(!self.seed, index);
        let mut parent = || &self.parents[rng.below(self.parents.len())];
        let mut case = parent().clone();
        let material = Material {
            donor: parent(),
            literals: &self.literals,
            operands: &[],
            // A function that is slow on long input has too few cases to be given any.
            longest: LONGEST.min(LONGEST_FRESH + index as usize / 8),
        };
        mutate(&mut case, &material, &mut rng);
        Plan::Extend {
            record: parted(case),
            seed: rng.bits(),
        }
    }
}
