//! The adapter to proptest: a relation's cases are a strategy, whose value tree is our shrinker.
//!
//! proptest's runner calls the test on each batch of cases, and on a failure walks the tree.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Debug};

use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::{TestCaseError, TestError, TestRunner};

use crate::generate::test_runner;

/// The runner takes as long for one value as a cheap case does, so a value is this many cases.
const BATCH: u64 = 16;

/// A search for a failing case, and then for a smaller one.
pub(super) trait Hunt {
    /// The number of the next fresh case, unless the run has seen enough.
    fn next_case(&mut self) -> Option<u64>;

    /// Whether the run can go on after this case.
    fn passes(&mut self, index: u64) -> bool;

    /// Proposes a smaller form of the case that failed, if any is left to try.
    fn propose_smaller(&mut self) -> bool;

    /// Whether that proposal fails too.
    fn smaller_fails(&mut self) -> bool;
}

#[derive(Clone, Copy, Debug)]
enum Candidate {
    /// The batch that starts with this case.
    Fresh(u64),
    Smaller,
}

struct Cases<'a, H>(&'a RefCell<H>);

struct CaseTree<'a, H> {
    hunt: &'a RefCell<H>,
    candidate: Candidate,
}

impl<H> Debug for Cases<'_, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cases")
    }
}

impl<'a, H: Hunt> Strategy for Cases<'a, H> {
    type Tree = CaseTree<'a, H>;
    type Value = Candidate;

    fn new_tree(&self, _: &mut TestRunner) -> NewTree<Self> {
        match self.0.borrow_mut().next_case() {
            Some(index) => Ok(CaseTree {
                hunt: self.0,
                candidate: Candidate::Fresh(index),
            }),
            None => Err("the run has seen enough".into()),
        }
    }
}

impl<H: Hunt> ValueTree for CaseTree<'_, H> {
    type Value = Candidate;

    fn current(&self) -> Candidate {
        self.candidate
    }

    fn simplify(&mut self) -> bool {
        self.candidate = Candidate::Smaller;
        self.hunt.borrow_mut().propose_smaller()
    }

    /// The shrinker keeps its own best case, so a step back is just its next proposal.
    fn complicate(&mut self) -> bool {
        self.simplify()
    }
}

fn batch_passes(hunt: &mut impl Hunt, first: u64, is_over: &Cell<bool>) -> bool {
    let mut index = first;
    while hunt.passes(index) {
        if index + 1 == first + BATCH {
            return true;
        }
        let Some(next) = hunt.next_case() else {
            is_over.set(true);
            return true;
        };
        index = next;
    }
    false
}

/// Runs the hunt to its end. `Err` is the reason that proptest gave for a failure, which is
/// empty for one of the hunt's own.
pub(super) fn run<H: Hunt>(hunt: &RefCell<H>) -> Result<(), String> {
    let mut runner = test_runner(0);
    let is_over = Cell::new(false);
    let test = |candidate| {
        let passes = match candidate {
            Candidate::Fresh(first) => batch_passes(&mut *hunt.borrow_mut(), first, &is_over),
            Candidate::Smaller => !hunt.borrow_mut().smaller_fails(),
        };
        if passes {
            Ok(())
        } else {
            Err(TestCaseError::fail(""))
        }
    };
    while !is_over.get()
        && let Ok(tree) = Cases(hunt).new_tree(&mut runner)
    {
        if let Err(TestError::Fail(reason, _) | TestError::Abort(reason)) =
            runner.run_one(tree, test)
        {
            return Err(reason.to_string());
        }
    }
    Ok(())
}
