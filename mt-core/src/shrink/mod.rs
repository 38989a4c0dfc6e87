//! Searches for the simplest record that still fails.
//!
//! proptest pulls candidates one at a time, while a pass reads best as a loop that pushes them.
//! So the passes are `async` functions, polled by hand, that pause at every candidate.

mod floats;
mod foreign;
mod indices;
mod integers;
mod order;
mod pairs;
mod sites;
mod structure;
mod subtrees;
#[cfg(test)]
mod tests;
mod text;
mod twins;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use mt_options::StableHasher;

use crate::choice::{Choice, Int, Path, Record};
pub(crate) use order::compare;

/// How many sets of fresh draws are tried on smaller inputs before giving up.
const REDRAWS: u64 = 10;

/// The passes see a record as one tree, in which its two parts have these positions.
const INPUTS: usize = 0;
const DRAWS: usize = 1;

fn as_tree(record: Record) -> Choice {
    Choice::group(vec![record.inputs, record.draws])
}

/// A record to try.
#[derive(Clone, Debug)]
pub(crate) struct Proposal {
    pub record: Record,
    /// A seed for random draws, in place of the recorded ones.
    pub redraw: Option<u64>,
}

pub(crate) struct Proposer {
    passes: Rc<Passes>,
    running: Option<Pin<Box<dyn Future<Output = ()>>>>,
}

impl Proposer {
    /// With `redraw`, smaller inputs are also tried with new random draws.
    pub(crate) fn new(start: Record, redraw: bool) -> Self {
        let passes = Rc::new(Passes {
            best: RefCell::new(Rc::new(as_tree(start))),
            gains: Cell::new(0),
            tried: RefCell::default(),
            redraw: Cell::new(None),
            proposal: Cell::new(None),
            answer: Cell::new(None),
            twins: RefCell::default(),
            deadline: Cell::new(None),
        });
        let shared = Rc::clone(&passes);
        Self {
            passes,
            running: Some(Box::pin(async move { shared.run(redraw).await })),
        }
    }

    /// Ends the proposals then. In a large record, the search for the next one can take long.
    pub(crate) fn end_at(&self, deadline: Option<Instant>) {
        self.passes.deadline.set(deadline);
    }

    /// Takes the record of the last proposal, if that failed, and makes the next proposal.
    pub(crate) fn next(&mut self, answer: Option<Record>) -> Option<Proposal> {
        self.passes.answer.set(answer);
        if self
            .running
            .as_mut()?
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
            .is_ready()
        {
            self.running = None;
        }
        self.passes.proposal.take()
    }

    pub(crate) fn improves(&self, record: &Record) -> bool {
        self.passes.improves(record)
    }
}

struct Passes {
    best: RefCell<Rc<Choice>>,
    gains: Cell<u64>,
    tried: RefCell<HashSet<u64>>,
    redraw: Cell<Option<u64>>,
    proposal: Cell<Option<Proposal>>,
    answer: Cell<Option<Record>>,
    /// Equal parts, of which an edit to one is made to all.
    twins: RefCell<Vec<Path>>,
    deadline: Cell<Option<Instant>>,
}

impl Passes {
    async fn run(&self, redraw: bool) {
        for round in 0u64.. {
            let before = self.gains.get();
            self.remove_parts().await;
            self.shrink_texts().await;
            self.lower_values().await;
            self.change_twins().await;
            // The costly passes cannot wait for a standstill: two values that must stay close
            // would creep down in turns for ever.
            if self.gains.get() > before && round % 2 == 0 {
                continue;
            }
            self.rearrange().await;
            self.change_pairs().await;
            if self.gains.get() > before {
                continue;
            }
            self.remove_before_sites().await;
            self.remove_with_adjustments().await;
            self.scan_integers().await;
            self.lower_linked().await;
            self.patch_foreign().await;
            self.exchange_subtrees().await;
            self.change_variants().await;
            if redraw && !self.best().item(DRAWS).items().is_empty() {
                for seed in 0..REDRAWS {
                    self.redraw.set(Some(round * REDRAWS + seed));
                    self.remove_parts().await;
                    self.lower_values().await;
                    self.change_pairs().await;
                    if self.gains.get() > before {
                        break;
                    }
                }
                self.redraw.set(None);
            }
            if self.gains.get() == before {
                return;
            }
        }
    }

    fn is_late(&self) -> bool {
        self.deadline.get().is_some_and(|end| Instant::now() >= end)
    }

    fn best(&self) -> Rc<Choice> {
        Rc::clone(&self.best.borrow())
    }

    /// Inputs count before draws, because they are what the user reads first.
    fn improves(&self, record: &Record) -> bool {
        let best = self.best();
        compare(&record.inputs, best.item(INPUTS))
            .then_with(|| compare(&record.draws, best.item(DRAWS)))
            .is_lt()
    }

    /// Tries the best record with `edit` applied, and keeps it if it fails and is simpler.
    fn attempt(&self, edit: impl FnOnce(&mut Choice)) -> impl Future<Output = bool> {
        let mut record = Choice::clone(&self.best());
        edit(&mut record);
        self.propose(record)
    }

    /// Apart from `attempt`, so that it is compiled once and not for each edit.
    async fn propose(&self, mut record: Choice) -> bool {
        if self.is_late() {
            return std::future::pending().await;
        }
        self.mirror(&mut record);
        let best = self.best();
        let redraw = self.redraw.get();
        let unchanged = if redraw.is_some() {
            record.item(INPUTS) == best.item(INPUTS)
        } else {
            record == *best
        };
        if unchanged
            || !self
                .tried
                .borrow_mut()
                .insert(StableHasher::of_value(&(&record, redraw)))
        {
            return false;
        }
        let Ok([inputs, draws]) = <[Choice; 2]>::try_from(record.into_items()) else {
            return false;
        };
        self.proposal.set(Some(Proposal {
            record: Record { inputs, draws },
            redraw,
        }));
        let mut paused = false;
        std::future::poll_fn(|_| {
            if std::mem::replace(&mut paused, true) {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        })
        .await;
        let Some(record) = self.answer.take().filter(|record| self.improves(record)) else {
            return false;
        };
        self.best.replace(Rc::new(as_tree(record)));
        self.gains.set(self.gains.get() + 1);
        true
    }

    /// The paths of the choices that are `wanted`, parents first. A path may go stale.
    fn paths(&self, wanted: impl Fn(&Choice) -> bool) -> Vec<Path> {
        let mut found = Vec::new();
        if self.is_late() {
            return found;
        }
        self.best().walk(&mut Vec::new(), &mut |path, choice| {
            if path.len() > 1 && wanted(choice) {
                found.push(path.to_vec());
            }
        });
        found
    }

    fn int(&self, path: &[usize]) -> Option<Int> {
        match self.best().at(path) {
            Choice::Int(int) => Some(*int),
            _ => None,
        }
    }
}
