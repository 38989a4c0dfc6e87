//! The proof of the standard packs: each relation passes on a correct implementation, and
//! fails on a plausible wrong one.

use std::collections::BTreeSet;

use metamorphic::Relation;

/// Applies each pack to its right arguments, as tests, and to its wrong ones, as `wrong()`.
macro_rules! proofs {
    ($domain:ident: $($pack:ident $(<$($types:ty),*>)? ($($right:tt)*) $(, $(<$($wrong_types:ty),*>)? ($($wrong:tt)*))+;)*) => {
        metamorphic::metamorphic! { $(#[mt(strict)] $pack: use metamorphic::packs::$domain::$pack $(::<$($types),*>)? ($($right)*);)* }

        pub fn wrong() -> Vec<metamorphic::Relation> {
            [$($(metamorphic::suite! { use metamorphic::packs::$domain::$pack $(::<$($wrong_types),*>)? ($($wrong)*) }),+),*].concat()
        }
    };
}

mod audio;
mod audit;
mod catalogue;
mod conversation;
mod extraction;
mod general;
mod graph;
mod image;
mod learning;
mod numeric;
mod retrieval;
mod search;
mod sequence;
mod set;
mod stateful;
mod text;
mod traces;

fn wrong() -> Vec<Relation> {
    [
        audio::wrong(),
        conversation::wrong(),
        extraction::wrong(),
        image::wrong(),
        learning::wrong(),
        text::wrong(),
        traces::wrong(),
        general::wrong(),
        graph::wrong(),
        numeric::wrong(),
        retrieval::wrong(),
        search::wrong(),
        sequence::wrong(),
        set::wrong(),
        stateful::wrong(),
    ]
    .concat()
}

/// Such as `sequence::sorting`.
fn pack_of(relation: &Relation) -> String {
    let path = relation.pack().unwrap().replace(' ', "");
    path.trim_start_matches("metamorphic::packs::")
        .split("::<")
        .next()
        .unwrap()
        .to_owned()
}

#[test]
fn every_relation_says_when_it_applies_and_catches_a_wrong_implementation() {
    let wrong = wrong();
    let mut faults = Vec::new();
    for relation in metamorphic::relations() {
        let name = format!("{}::{}", pack_of(relation), relation.name());
        if !relation.docs().starts_with("Applies") {
            faults.push(format!("{name} does not say when it applies"));
        }
        let mut twins = wrong
            .iter()
            .filter(|twin| twin.name() == relation.name() && pack_of(twin) == pack_of(relation));
        let is_caught = |twin: &Relation| {
            let outcome = twin.runner().seed(1).run();
            outcome.is_violated() && !outcome.to_string().contains("panicked")
        };
        if !twins.any(is_caught) {
            faults.push(format!("{name} catches no wrong implementation"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(metamorphic::relations().len() >= 120);
}

fn alarms(seeds: std::ops::Range<u64>, cases: u64) -> BTreeSet<String> {
    let first_alarm = |relation: &&Relation| {
        seeds
            .clone()
            .map(|seed| relation.runner().seed(seed).cases(cases).run())
            .find(|outcome| !outcome.passed())
    };
    let relations = metamorphic::relations();
    std::thread::scope(|scope| {
        let halves = [0, 1].map(|half| {
            let relations = &relations;
            let first_alarm = &first_alarm;
            scope.spawn(move || {
                Vec::from_iter(
                    relations
                        .iter()
                        .skip(half)
                        .step_by(2)
                        .filter_map(first_alarm)
                        .map(|outcome| outcome.to_string()),
                )
            })
        });
        halves
            .into_iter()
            .flat_map(|half| half.join().unwrap())
            .collect()
    })
}

#[test]
#[ignore = "slow"]
fn no_false_alarm_in_ten_runs() {
    let alarms = alarms(1..11, 256);
    assert!(alarms.is_empty(), "{}", String::from_iter(alarms));
}

#[test]
#[ignore = "slow: run it with --release"]
fn no_false_alarm_in_100_000_cases() {
    let alarms = alarms(0..1, 100_000);
    assert!(alarms.is_empty(), "{}", String::from_iter(alarms));
}

#[test]
#[ignore = "slow: run it with --release"]
fn no_false_alarm_in_1_000_runs() {
    let alarms = alarms(1..1_001, 256);
    assert!(alarms.is_empty(), "{}", String::from_iter(alarms));
}
