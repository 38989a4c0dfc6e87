//! Inputs from examples and grammars.

mod examples;
#[cfg(feature = "grammar")]
mod grammars;
mod patterns;
mod sources;

use metamorphic::{Outcome, Relation};

fn run(relation: &Relation, seed: u64, cases: u64) -> Outcome {
    relation.runner().seed(seed).cases(cases).run()
}

/// The text of the input `name` in the shrunk failure.
fn shrunk(outcome: &Outcome, name: &str) -> String {
    let failure = outcome
        .failure()
        .unwrap_or_else(|| panic!("no failure: {outcome}"));
    let value = failure.values.into_iter().find(|(known, _)| known == name);
    value.expect("no such input").1
}

fn assert_refused(outcome: &Outcome, words: &str) {
    let report = outcome.to_string();
    assert!(!outcome.passed() && !outcome.is_violated(), "{report}");
    assert!(report.contains(words), "{report}");
}
