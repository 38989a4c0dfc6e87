//! Makes [`States`] a proptest strategy. A state need not be `Clone`, so its tree builds it again.

use std::cell::Cell;
use std::fmt::Debug;

use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::States;
use crate::case::{self, Mark, reuse};
use crate::generate::drawing::unheard;
use crate::generate::tree::{Tree, build_alone};
use crate::generate::{Gen, recipe, running};
use crate::model::Plan;

/// The value tree of [`States`].
pub struct StateTree<T> {
    generator: Gen<T>,
    source: Source<T>,
}

enum Source<T> {
    /// In a relation, whose record is shrunk instead.
    Case { first: Cell<Option<T>>, mark: Mark },
    /// In a plain `proptest!`: a tree of the choices alone.
    Choices(Box<Tree<()>>),
}

impl<T: Debug + 'static> Strategy for States<T> {
    type Tree = StateTree<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let generator = self.generator();
        let source = match case::current() {
            Some(case) => {
                let (state, mark) = unheard(&case, || {
                    reuse::marked(&case.chooser, || generator.build(&case))
                });
                Source::Case {
                    first: Cell::new(Some(state)),
                    mark,
                }
            }
            None => {
                let generator = generator.clone();
                Source::Choices(Box::new(
                    recipe(move |case| drop(generator.build(case))).new_tree(runner)?,
                ))
            }
        };
        Ok(StateTree { generator, source })
    }
}

impl<T: Debug> ValueTree for StateTree<T> {
    type Value = T;

    fn current(&self) -> T {
        match &self.source {
            Source::Case { first, mark } => first.take().unwrap_or_else(|| {
                let case = running();
                case.journal
                    .silently(|| reuse::again(&case.chooser, mark, || self.generator.build(&case)))
            }),
            Source::Choices(tree) => {
                let plan = Plan::Replay {
                    record: tree.record(),
                    redraw: None,
                };
                let built = build_alone(&self.generator, &plan);
                built
                    .unwrap_or_else(|ending| {
                        panic!("the steps failed when taken again: {ending:?}")
                    })
                    .0
            }
        }
    }

    fn simplify(&mut self) -> bool {
        match &mut self.source {
            Source::Choices(tree) => tree.simplify(),
            Source::Case { .. } => false,
        }
    }

    fn complicate(&mut self) -> bool {
        match &mut self.source {
            Source::Choices(tree) => tree.complicate(),
            Source::Case { .. } => false,
        }
    }
}
