//! Which calls are the source run and its follow-ups, for the report and for the empty checks.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::{self, Change};
use super::outputs::{self, behind, is_run};
use crate::tree::{Id, Setting, Statement, Tree, Usage};

/// The runtime keeps one bit for each watched function.
const MAX_WATCHED: usize = 32;

/// A call of a function whose outputs must vary.
#[derive(Debug)]
pub struct Run {
    /// The function's number.
    pub function: u32,
    pub is_source: bool,
    /// Whether the function runs only once in the statement.
    pub is_alone: bool,
}

/// An argument that should differ from the source run's.
#[derive(Debug)]
pub struct FollowUp {
    pub original: Id,
    /// Whether several calls make it, which may undo each other on purpose.
    pub is_chain: bool,
}

#[derive(Default)]
pub struct Observation {
    pub runs: BTreeMap<Id, Run>,
    pub follow_ups: BTreeMap<Id, FollowUp>,
    /// For a follow-up the source run, and for the source the first follow-up.
    pub twins: BTreeMap<Id, Id>,
    /// The calls that only help to make a follow-up's input.
    pub transformations: BTreeSet<Id>,
    /// The statements whose dropped `bool` is a lost claim, unless one of these uses changes something.
    pub dropped: BTreeMap<Id, Vec<Id>>,
}

/// Tells a method from a function of the same name.
fn function(tree: &Tree, id: Id) -> (bool, Option<String>) {
    (tree.method(id).is_some(), tree.function(id))
}

pub fn run(tree: &Tree) -> Observation {
    let mut found = Observation::default();
    if tree.setting != Setting::Relation {
        return found;
    }
    let calls = Vec::from_iter(
        tree.ids()
            .filter(|id| is_run(tree, *id))
            .map(|id| (id, function(tree, id))),
    );
    let mut groups = Vec::<Vec<Id>>::new();
    for output in outputs::of(tree).calls {
        let wanted = function(tree, output);
        if !groups.iter().flatten().any(|known| *known == output) {
            groups.push(
                calls
                    .iter()
                    .filter(|(_, name)| *name == wanted)
                    .map(|(id, _)| *id)
                    .collect(),
            );
        }
    }
    // A function that runs twice is the one under test, and the others only help.
    if groups.iter().any(|runs| runs.len() > 1) {
        groups.retain(|runs| runs.len() > 1);
    }
    let mut are_changes_visible = !tree.ids().any(|id| {
        changes::of(tree, id) == Change::Yes || matches!(tree.statement(id), Some(Statement::Call))
    });
    for (number, runs) in (0..).zip(groups.iter().take(MAX_WATCHED)) {
        let source = runs.iter().copied().find(|run| is_on_inputs(tree, *run));
        // Failing that, the source is the run that takes least to make, or the last of those.
        let plainest = runs
            .iter()
            .rev()
            .min_by_key(|run| behind(tree, **run).len());
        for run in runs {
            let is_first =
                tree[*run].text == tree[source.or(plainest.copied()).unwrap_or(*run)].text;
            let role = Run {
                function: number,
                is_source: is_first && (number == 0 || runs.len() > 1),
                is_alone: runs.len() == 1,
            };
            found.runs.insert(*run, role);
            are_changes_visible &=
                source.is_none_or(|source| found.add_follow_ups(tree, *run, source));
        }
        found.add_twins(tree, runs, source);
    }
    found
        .follow_ups
        .retain(|id, _| are_changes_visible && tree.has_case(*id));
    found.dropped = tree
        .ids()
        .filter_map(|id| Some((id, uses_if_watchable(tree, id)?)))
        .collect();
    found
}

/// Whether it runs on the inputs as they are.
fn is_on_inputs(tree: &Tree, call: Id) -> bool {
    let operands = tree.operands(call);
    let is_input = |id: &Id| tree.is_input(tree.undressed(*id));
    operands.iter().all(|id| is_input(id) || !tree.varies(*id)) && operands.iter().any(is_input)
}

/// The uses in a dropped call, if every change that it could make goes through one of them.
fn uses_if_watchable(tree: &Tree, step: Id) -> Option<Vec<Id>> {
    let call = tree[step]
        .children
        .first()
        .filter(|_| matches!(tree.statement(step), Some(Statement::Call)))?;
    let is_visible = |id: Id| match tree.place(id) {
        Some(_) => matches!(changes::of(tree, id), Change::No | Change::Asked),
        None => tree[id].usage != Usage::Receiver || tree.varies(id),
    };
    let is_watchable =
        tree.has_case(step) && is_run(tree, tree.core(*call)) && tree.within(*call).all(is_visible);
    is_watchable.then(|| tree.places_in(*call).map(|(id, _)| id).collect())
}

fn calls_behind(tree: &Tree, id: Id) -> Vec<Id> {
    behind(tree, id)
        .into_iter()
        .filter(|id| is_run(tree, *id))
        .collect()
}

impl Observation {
    /// Notes how `run` differs from `source`. False if a difference cannot be watched, or need not be one.
    fn add_follow_ups(&mut self, tree: &Tree, run: Id, source: Id) -> bool {
        let mut is_visible = true;
        for (own, original) in tree.operands(run).into_iter().zip(tree.operands(source)) {
            let original = tree.undressed(original);
            if tree[tree.undressed(own)].text == tree[original].text {
                continue;
            }
            let is_hidden = tree[own].usage == Usage::Receiver
                && (tree.callee(own).is_none() || tree.method(own).is_some())
                && !tree.is_input(own);
            let makers = calls_behind(tree, own);
            // Idempotence and round trips feed the function's output back, which may equal its input.
            let is_own_output = makers
                .iter()
                .any(|maker| function(tree, *maker) == function(tree, run));
            is_visible &= tree.is_input(original) && !is_hidden && !is_own_output;
            self.follow_ups.insert(
                own,
                FollowUp {
                    original,
                    is_chain: makers.len() > 1,
                },
            );
        }
        is_visible
    }

    fn add_twins(&mut self, tree: &Tree, runs: &[Id], on_inputs: Option<Id>) {
        let Some(source) = runs
            .iter()
            .copied()
            .min_by_key(|run| calls_behind(tree, *run).len())
        else {
            return;
        };
        let waited_for = tree
            .ids()
            .filter(|id| is_run(tree, *id) && tree.finished(*id) != *id);
        let needed_by_all = Vec::from_iter(
            calls_behind(tree, source)
                .into_iter()
                .chain(waited_for)
                .map(|id| function(tree, id)),
        );
        for run in runs
            .iter()
            .copied()
            .filter(|run| tree[*run].text != tree[source].text)
        {
            let helpers = calls_behind(tree, run).into_iter();
            self.transformations
                .extend(helpers.filter(|id| !needed_by_all.contains(&function(tree, *id))));
            if on_inputs.is_some_and(|plain| tree[plain].text == tree[source].text) {
                self.twins.insert(run, source);
                self.twins.entry(source).or_insert(run);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::tree;

    #[test]
    fn the_source_is_the_run_on_the_inputs() {
        let tree = tree("{ let y = shuffle(x); sort(y) == sort(x) }");
        let found = super::run(&tree);
        let roles = Vec::from_iter(
            found
                .runs
                .iter()
                .map(|(id, run)| (tree[*id].text.as_str(), run.is_source)),
        );
        assert_eq!(roles, [("sort(y)", false), ("sort(x)", true)]);
        assert_eq!(
            (
                found.follow_ups.len(),
                found.transformations.len(),
                found.twins.len()
            ),
            (1, 1, 2)
        );
    }

    #[test]
    fn a_follow_up_that_is_the_functions_own_output_may_equal_its_source() {
        assert!(
            super::run(&tree("sort(sort(x)) == sort(x)"))
                .follow_ups
                .is_empty()
        );
    }

    #[test]
    fn a_dropped_call_is_watched_unless_it_may_change_something_out_of_sight() {
        assert_eq!(
            super::run(&tree("{ x.valid(); f(&mut x); SET.insert(x); x.ok() }"))
                .dropped
                .len(),
            1
        );
    }
}
