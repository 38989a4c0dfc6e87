//! Makes a [`Gen`] a proptest strategy, with the whole proposer behind its value tree.

use std::cell::Cell;
use std::fmt::{self, Debug};

use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::Gen;
use crate::case::{self, Case};
use crate::choice::{FULL_SIZE, Record};
use crate::model::{Ending, Plan};
use crate::shrink::Proposer;

/// The value tree of a [`Gen`].
pub struct Tree<T> {
    best: T,
    candidate: Option<(T, Record)>,
    /// `None` inside a relation, where the case's record is shrunk instead.
    shrinking: Option<Shrinking<T>>,
}

struct Shrinking<T> {
    generator: Gen<T>,
    start: Record,
    /// The answers so far, from which a clone rebuilds its shrinker.
    answers: Vec<Option<Record>>,
    proposer: Option<Proposer>,
}

pub(super) fn build_alone<T>(generator: &Gen<T>, plan: &Plan) -> Result<(T, Record), Ending> {
    let value = Cell::new(None);
    let trial = Case::run_alone(plan, &|case| value.set(Some(generator.build(case))));
    match (value.take(), trial.record()) {
        (Some(value), Some(record)) => Ok((value, record.clone())),
        _ => Err(trial.ending),
    }
}

impl<T: Clone + Debug> Strategy for Gen<T> {
    type Tree = Tree<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        if let Some(case) = case::current() {
            return Ok(Tree {
                best: super::drawing::unheard(&case, || self.build(&case)),
                candidate: None,
                shrinking: None,
            });
        }
        loop {
            let seed = proptest::num::u64::ANY.new_tree(runner)?.current();
            match build_alone(
                self,
                &Plan::Fresh {
                    seed,
                    index: seed % (4 * FULL_SIZE as u64),
                    attempt: 0,
                    round: 0,
                },
            ) {
                Ok((best, start)) => {
                    let shrinking = Shrinking {
                        generator: self.clone(),
                        start,
                        answers: Vec::new(),
                        proposer: None,
                    };
                    return Ok(Tree {
                        best,
                        candidate: None,
                        shrinking: Some(shrinking),
                    });
                }
                Err(Ending::Discarded { reason }) => runner.reject_local(reason)?,
                Err(Ending::Unusable { message } | Ending::Panicked { message, .. }) => {
                    return Err(message.into());
                }
                Err(other) => return Err(format!("{other:?}").into()),
            }
        }
    }
}

impl<T> Tree<T> {
    /// The choices behind the current value, outside a relation.
    pub(super) fn record(&self) -> Record {
        let candidate = self.candidate.as_ref().map(|(_, record)| record);
        let best = self.shrinking.as_ref().map(|shrinking| {
            shrinking
                .answers
                .iter()
                .flatten()
                .next_back()
                .unwrap_or(&shrinking.start)
        });
        candidate.or(best).cloned().unwrap_or_default()
    }
}

impl<T> Shrinking<T> {
    /// Answers the last proposal, with its record if it failed, and builds the next.
    fn next(&mut self, mut answer: Option<Record>) -> Option<(T, Record)> {
        let proposer = self.proposer.get_or_insert_with(|| {
            let mut proposer = Proposer::new(self.start.clone(), false);
            self.answers
                .iter()
                .for_each(|answer| drop(proposer.next(answer.clone())));
            proposer
        });
        loop {
            self.answers.push(answer.clone());
            let plan = Plan::Replay {
                record: proposer.next(answer.take())?.record,
                redraw: None,
            };
            if let Ok(candidate) = build_alone(&self.generator, &plan)
                && proposer.improves(&candidate.1)
            {
                return Some(candidate);
            }
        }
    }
}

impl<T: Clone + Debug> ValueTree for Tree<T> {
    type Value = T;

    fn current(&self) -> T {
        self.candidate
            .as_ref()
            .map_or(&self.best, |(value, _)| value)
            .clone()
    }

    fn simplify(&mut self) -> bool {
        let record = self.candidate.take().map(|(value, record)| {
            self.best = value;
            record
        });
        self.candidate = self
            .shrinking
            .as_mut()
            .and_then(|shrinking| shrinking.next(record));
        self.candidate.is_some()
    }

    fn complicate(&mut self) -> bool {
        let had_candidate = self.candidate.take().is_some();
        if had_candidate {
            self.candidate = self
                .shrinking
                .as_mut()
                .and_then(|shrinking| shrinking.next(None));
        }
        had_candidate
    }
}

impl<T: Clone> Clone for Tree<T> {
    fn clone(&self) -> Self {
        let shrinking = self.shrinking.as_ref().map(|shrinking| Shrinking {
            generator: shrinking.generator.clone(),
            start: shrinking.start.clone(),
            answers: shrinking.answers.clone(),
            proposer: None,
        });
        Self {
            best: self.best.clone(),
            candidate: self.candidate.clone(),
            shrinking,
        }
    }
}

impl<T: Clone + Debug> Debug for Tree<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tree").field(&self.current()).finish()
    }
}
