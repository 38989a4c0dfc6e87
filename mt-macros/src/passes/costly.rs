//! Calls to a costly system: counted, tried again, and stopped at by a preview.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::reads_by_name;
use super::observation::Observation;
use super::settings::Settings;
use crate::tree::{Id, Kind, Setting, Shape, Statement, Tree};

#[derive(Debug, PartialEq)]
pub struct Meter {
    pub function: String,
    /// Whether it may be the system, and so keeps to a `rate`.
    pub is_system: bool,
    pub stop: Option<Stop>,
}

/// Where a preview stops, in place of making the call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Before,
    /// Once this argument is worked out, when it has seen the follow-up.
    After(Id),
}

/// When a run gives way to its twin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Swap {
    /// A source that comes first gives way to the follow-up, which a preview is to show.
    InPreview,
    /// A follow-up gives way to the source, so that the claim compares two of those.
    ForNoise,
}

#[derive(Default)]
pub struct Costly {
    /// By the call, or by the `.await` after it.
    pub meters: BTreeMap<Id, Meter>,
    pub swaps: BTreeMap<Id, (Swap, Id)>,
    /// The operands of `?` that run again if they fail.
    pub retried: BTreeSet<Id>,
    /// Functions that an adaptor such as `map` is given, which count like those that are called.
    pub passed: BTreeSet<Id>,
}

impl Costly {
    /// The code that may run again, or in another place.
    pub fn repeated(&self) -> impl Iterator<Item = Id> + '_ {
        let twins = self.swaps.values().map(|(_, twin)| *twin);
        self.retried.iter().copied().chain(twins)
    }
}

pub fn run(tree: &Tree, settings: &Settings, observation: &Observation) -> Costly {
    let mut found = Costly::default();
    if settings.options.retry.is_some() {
        let attempts = tree
            .ids()
            .filter(|id| matches!(tree[*id].kind, Kind::Try(_)));
        found.retried.extend(
            attempts
                .map(|id| tree[id].children[0])
                .filter(|id| tree.callee(tree.core(*id)).is_some()),
        );
        // A pack's argument is tried again as a whole.
        found
            .retried
            .extend((tree.setting == Setting::Adapter).then_some(0));
    }
    if !settings.options.is_costly() || tree.setting != Setting::Relation {
        return found;
    }
    for call in tree.ids() {
        let Some(function) = tree.function(call) else {
            continue;
        };
        let is_waited_for = tree.finished(call) != call;
        let meter = Meter {
            is_system: is_waited_for || observation.runs.contains_key(&call),
            stop: stop(tree, observation, call),
            function,
        };
        found.meters.insert(tree.awaited(call), meter);
        found.passed.extend(
            tree.arguments(call)
                .filter(|id| is_function_for_adaptor(tree, call, *id)),
        );
        found.swaps.extend(swap(tree, settings, observation, call));
    }
    found
}

/// A preview runs only what is known to be harmless.
fn stop(tree: &Tree, observation: &Observation, call: Id) -> Option<Stop> {
    let is_label = tree[call]
        .parent
        .is_some_and(|step| matches!(tree.statement(step), Some(Statement::Label)));
    if is_label || observation.transformations.contains(&call) {
        return None;
    }
    let is_made = |id: &Id| {
        matches!(
            tree[tree.undressed(*id)].kind,
            Kind::Call(_) | Kind::Macro { .. } | Kind::Composite(Shape::Vec, _)
        )
    };
    if let Some(last) = tree.arguments(call).filter(is_made).last() {
        return Some(Stop::After(last));
    }
    let Some(receiver) = tree.method(call).map(|_| tree[call].children[0]) else {
        return Some(Stop::Before);
    };
    let is_harmless = reads_by_name(tree, receiver) && tree.finished(call) == call;
    // In a chain such as `ask(follow_up(x)).len()`, the receiver is where it stops.
    let stops_within = observation
        .runs
        .contains_key(&tree.core(tree.undressed(receiver)));
    (!is_harmless && !stops_within).then_some(Stop::Before)
}

/// Only the adaptor's name says that the path is a function of one argument.
fn is_function_for_adaptor(tree: &Tree, call: Id, argument: Id) -> bool {
    const ADAPTORS: &str =
        "map flat_map filter_map and_then for_each any all find_map try_for_each";
    let name = tree[argument].text.rsplit("::").next().unwrap_or_default();
    tree.method(call)
        .is_some_and(|method| ADAPTORS.split(' ').any(|known| method == known))
        && matches!(tree[argument].kind, Kind::Composite(Shape::Constant, _))
        && name.starts_with(char::is_lowercase)
        && name != "true"
        && name != "false"
}

/// Whether the last claim may hold between two answers whose texts differ.
fn is_lenient(tree: &Tree) -> bool {
    let claim = tree[0]
        .children
        .last()
        .and_then(|last| tree[*last].children.first());
    claim.is_some_and(|claim| {
        matches!(
            tree[tree.core(*claim)].kind,
            Kind::Call(_)
                | Kind::Comparison {
                    is_approximate: true,
                    ..
                }
        )
    })
}

fn swap(
    tree: &Tree,
    settings: &Settings,
    observation: &Observation,
    call: Id,
) -> Option<(Id, (Swap, Id))> {
    let twin = *observation.twins.get(&call)?;
    // The same `?` and `.await` give both the same type.
    let suffix = |id: Id| tree[tree.finished(id)].text.strip_prefix(&tree[id].text);
    let can_swap = tree.has_case(call)
        && !tree[call].position.is_conditional
        && tree.has_only_inputs(twin)
        && !tree.has_open_type(twin)
        && suffix(call) == suffix(twin);
    let swap = match observation.runs.get(&call)?.is_source {
        true if twin > call => Swap::InPreview,
        false if settings.options.pass_rate.is_some() && is_lenient(tree) => Swap::ForNoise,
        _ => return None,
    };
    can_swap.then_some((tree.finished(call), (swap, tree.finished(twin))))
}

#[cfg(test)]
mod tests {
    use super::{Costly, Settings, Stop, Swap};
    use crate::testing::tree;

    fn run(statement: &str, options: &[(&str, &str)]) -> Costly {
        let options = mt_options::Options::from_pairs(options.iter().copied()).unwrap();
        let tree = tree(statement);
        super::run(
            &tree,
            &Settings {
                options,
                ..Settings::default()
            },
            &crate::passes::observation::run(&tree),
        )
    }

    #[test]
    fn cheap_calls_are_left_alone() {
        assert!(run("ask(typo(t))? == ask(t)?", &[]).meters.is_empty());
    }

    #[test]
    fn a_preview_runs_the_transformation_and_stops_at_the_system() {
        let found = run("ask(t)? == ask(typo(t))?", &[("retry", "1")]);
        let stops = Vec::from_iter(found.meters.values().map(|meter| meter.stop));
        assert!(matches!(
            stops[..],
            [Some(Stop::Before), Some(Stop::After(_)), None]
        ));
        assert_eq!(
            Vec::from_iter(found.swaps.values().map(|(swap, _)| *swap)),
            [Swap::InPreview]
        );
        assert_eq!(found.retried.len(), 2);
    }
}
