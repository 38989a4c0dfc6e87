//! Calls to a costly system: counted, tried again, and stopped at by a preview.

use std::collections::{BTreeMap, BTreeSet};

use syn::BinOp;

use super::changes::reads_by_name;
use super::errors;
use super::observation::Observation;
use super::settings::Settings;
use crate::tree::{Id, Kind, Place, Setting, Shape, Statement, Tree};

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

/// The part that a call plays, which decides what its errors mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Source,
    FollowUp,
    Helper,
}

#[derive(Default)]
pub struct Costly {
    /// By the operand of each `?`.
    pub roles: BTreeMap<Id, Role>,
    /// The runs of a pack's parameters, which any `use` may make costly.
    pub pack_calls: BTreeMap<Id, Role>,
    /// By the call, or by the `.await` after it.
    pub meters: BTreeMap<Id, Meter>,
    pub swaps: BTreeMap<Id, (Swap, Id)>,
    /// The operands of `?` that run again if they fail.
    pub retried: BTreeSet<Id>,
    /// Functions that an adaptor such as `map` is given, which count like those that are called.
    pub passed: BTreeSet<Id>,
}

impl Costly {
    pub fn is_in_a_retry(&self, tree: &Tree, id: Id) -> bool {
        tree.path_up(id).any(|outer| self.retried.contains(&outer))
    }

    /// The code that may run again, or in another place.
    pub fn repeated(&self) -> impl Iterator<Item = Id> + '_ {
        let twins = self.swaps.values().map(|(_, twin)| *twin);
        self.retried.iter().copied().chain(twins)
    }
}

pub fn run(tree: &Tree, settings: &Settings, observation: &Observation) -> Costly {
    let mut found = Costly::default();
    let is_costly = settings.options.is_costly();
    let attempts = tree
        .ids()
        .filter(|id| is_costly && matches!(tree[*id].kind, Kind::Try(_)));
    for operand in attempts.map(|id| tree[id].children[0]) {
        found
            .retried
            .extend(tree.callee(tree.core(operand)).map(|_| operand));
        if tree.setting != Setting::Adapter {
            found
                .roles
                .insert(operand, role(tree, observation, operand));
        }
    }
    // A pack's argument is tried again as a whole.
    found
        .retried
        .extend((is_costly && tree.setting == Setting::Adapter).then_some(0));
    for &call in observation.runs.keys() {
        let function = tree.function(call).unwrap_or_default();
        if settings.signature(&function).is_some() && tree.has_case(call) {
            found.pack_calls.insert(call, role(tree, observation, call));
        }
        found
            .swaps
            .extend(noise_swap(tree, settings, observation, call));
    }
    if !is_costly || tree.setting != Setting::Relation {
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
        found.swaps.extend(preview_swap(tree, observation, call));
    }
    found
}

/// That of the run whose result this is, also behind a `let`, an `.await` or a `map_err`.
fn role(tree: &Tree, observation: &Observation, id: Id) -> Role {
    let id = tree.core(id);
    let Some(run) = observation.runs.get(&id) else {
        let receiver = tree.method(id).map(|_| tree[id].children[0]);
        let inner = receiver.or_else(|| tree.variable(id)?.source.filter(|source| *source < id));
        return inner.map_or(Role::Helper, |inner| role(tree, observation, inner));
    };
    let is_as_generated =
        |operand: &Id| tree.is_input(tree.undressed(*operand)) || !tree.varies(*operand);
    let is_source = if run.is_alone {
        tree.operands(id).iter().all(is_as_generated)
            || errors::run(tree).iter().any(|source| source.call == id)
    } else {
        run.is_source
    };
    if is_source {
        Role::Source
    } else {
        Role::FollowUp
    }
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
    let is_a_fixtures_text =
        tree.is_input(receiver) && tree.method(call).is_some_and(|name| name == "text");
    let is_harmless =
        (reads_by_name(tree, receiver) || is_a_fixtures_text) && tree.finished(call) == call;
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

/// Whether `twin` can be written in the place of `call`.
fn can_stand_in(tree: &Tree, call: Id, twin: Id) -> bool {
    // The same `?` and `.await` give both the same type.
    let suffix = |id: Id| tree[tree.finished(id)].text.strip_prefix(&tree[id].text);
    let is_in_reach =
        |(id, place): (Id, &Place)| tree.has_only_inputs(id) || tree.mentions(call, place.variable);
    tree.has_case(call)
        && !tree[call].position.is_conditional
        && tree.places_in(twin).all(is_in_reach)
        && !tree.has_open_type(twin)
        && suffix(call) == suffix(twin)
}

type Swapped = Option<(Id, (Swap, Id))>;

fn preview_swap(tree: &Tree, observation: &Observation, call: Id) -> Swapped {
    let twin = *observation.twins.get(&call)?;
    (observation.runs.get(&call)?.is_source && twin > call && can_stand_in(tree, call, twin))
        .then(|| (tree.finished(call), (Swap::InPreview, tree.finished(twin))))
}

/// Whether the last claim says that two answers are alike, and so can tell noise from sameness.
/// A pack cannot know of a `pass_rate`, and pays for the code only where `compare` may apply.
fn tests_sameness(tree: &Tree, settings: &Settings) -> bool {
    let last = tree[0].children.last();
    let Some(claim) = last.and_then(|last| tree[*last].children.first()) else {
        return false;
    };
    let claim = &tree[tree.core(*claim)];
    match claim.kind {
        Kind::Comparison {
            operator: BinOp::Eq(_),
            is_approximate,
        } if settings.in_pack => {
            let is_run = |side: &Id| {
                let function = tree.function(*side).unwrap_or_default();
                settings.signature(&function).is_some()
            };
            is_approximate && claim.children.iter().all(is_run)
        }
        Kind::Call(_)
        | Kind::Comparison {
            operator: BinOp::Eq(_),
            ..
        } => settings.options.pass_rate.is_some(),
        _ => false,
    }
}

fn noise_swap(tree: &Tree, settings: &Settings, observation: &Observation, call: Id) -> Swapped {
    let run = observation.runs.get(&call).filter(|run| !run.is_source)?;
    let mut runs = observation.runs.iter();
    let (&source, _) = runs.find(|(_, other)| other.is_source && other.function == run.function)?;
    // A function among its arguments may draw, and then two source runs have different inputs.
    let is_steady = |id: Id| id == source || tree.callee(id).is_none() || tree.method(id).is_some();
    let is_sound = tests_sameness(tree, settings)
        && tree.within(source).all(is_steady)
        && can_stand_in(tree, call, source);
    is_sound.then(|| (tree.finished(call), (Swap::ForNoise, tree.finished(source))))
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
