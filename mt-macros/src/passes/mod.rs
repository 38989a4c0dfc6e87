//! Small passes over a [`Tree`], each of which decides one thing and writes no code.

pub mod arithmetic;
pub mod borrows;
pub mod changes;
pub mod conditions;
pub mod costly;
pub mod errors;
pub mod inference;
pub mod locks;
pub mod observation;
pub mod outputs;
pub mod ownership;
pub mod rows;
pub mod settings;
pub mod steps;

use std::collections::BTreeSet;

use crate::tree::{Id, Tree};
use settings::Settings;

/// A tree, and all that the passes decided about it.
pub struct Plan {
    pub tree: Tree,
    pub settings: Settings,
    pub arithmetic: arithmetic::Arithmetic,
    pub sources: Vec<errors::Source>,
    pub early: Option<conditions::Early>,
    pub observation: observation::Observation,
    pub rows: rows::Rows,
    pub costly: costly::Costly,
    pub ownership: ownership::Ownership,
    pub inference: inference::Inference,
    pub locks: BTreeSet<Id>,
    pub reading: Option<Vec<Id>>,
    /// The uses of which generated code asks the compiler whether they change their variable.
    pub asked: BTreeSet<Id>,
}

pub fn run(tree: Tree, settings: Settings) -> Plan {
    let arithmetic = arithmetic::run(&tree);
    let sources = errors::run(&tree);
    let early = conditions::run(&tree);
    let observation = observation::run(&tree);
    let costly = costly::run(&tree, &settings, &observation);
    // Code that may run again, or somewhere else, must find its variables still there.
    let moved_about = costly
        .repeated()
        .chain(early.iter().map(|early| early.condition));
    let kept = moved_about.flat_map(|id| tree.places_in(id).map(|(_, place)| place.variable));
    let ownership = ownership::run(&tree, &settings, &kept.collect());
    let reading = steps::reading(&tree);
    let asked = (arithmetic.asked())
        .chain(sources.iter().flat_map(|source| source.earlier.clone()))
        .chain(early.iter().flat_map(|early| early.uses.clone()))
        .chain(observation.dropped.values().flatten().copied())
        .chain(ownership.rebuilt.values().flatten().copied())
        .chain(reading.iter().flatten().copied())
        .filter(|id| changes::of(&tree, *id) == changes::Change::Asked)
        .collect();
    Plan {
        inference: inference::run(&tree, &settings),
        locks: locks::run(&tree),
        rows: rows::run(&tree, &observation),
        arithmetic,
        sources,
        early,
        observation,
        costly,
        ownership,
        reading,
        asked,
        tree,
        settings,
    }
}
