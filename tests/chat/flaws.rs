//! The gate finds each planted flaw, and passes the repaired assistant.

use std::process::Command;

use crate::assistant::{self, Flaw};

const CAUGHT_BY: [(Flaw, &str); 5] = [
    (Flaw::DocumentOrder, "ignores_document_order"),
    (Flaw::ToolOrder, "ignores_tool_order"),
    (Flaw::InjectedResult, "an_instruction_causes_no_call"),
    (Flaw::ForgottenFact, "a_fact_survives_an_irrelevant_turn"),
    (Flaw::Name, "ignores_the_name"),
];

/// Runs the gate's relations that match `filter`, and gives their output and the limiter's refusals.
fn gate(flaws: &'static [Flaw], filter: &str, seed: u64) -> (String, u64) {
    let (url, load) = assistant::start(flaws, seed);
    // The runs share no limiter, and so must not wait for each other.
    let temporary = tempfile::tempdir().unwrap();
    let output = Command::new(std::env::current_exe().unwrap())
        .args([
            filter,
            "--ignored",
            "--skip",
            "flaws::",
            "--skip",
            "client::",
        ])
        .env("OPENAI_BASE_URL", url)
        .env("OPENAI_MODEL", "shop")
        .env_remove("OPENAI_API_KEY")
        .env("METAMORPHIC_SEED", seed.to_string())
        .env("METAMORPHIC_PINS", "0")
        .env("TMPDIR", temporary.path())
        .output()
        .unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (text, load.lock().unwrap().refused)
}

fn flaws_are_found(seed: u64) -> Result<(), String> {
    CAUGHT_BY.iter().try_for_each(|(flaw, relation)| {
        let (output, _) = gate(Vec::leak(vec![*flaw]), relation, seed);
        let is_found = output.contains("relation violated") && output.contains("1 failed");
        is_found.then_some(()).ok_or(format!("{flaw:?}: {output}"))
    })
}

fn repaired_passes(seed: u64) -> Result<u64, String> {
    let (output, refused) = gate(&[], "gate::", seed);
    output
        .contains("ok. 14 passed")
        .then_some(refused)
        .ok_or(output)
}

#[test]
fn each_flaw_is_found_by_a_shipped_pack() {
    flaws_are_found(1).unwrap_or_else(|output| panic!("{output}"));
    assert!(include_str!("gate.rs").lines().count() < 40);
}

#[test]
fn the_repaired_assistant_passes() {
    // Its noise falls on other cases each time, so one run in some hundreds is undecided.
    let passed = repaired_passes(1).or_else(|_| repaired_passes(2));
    passed.unwrap_or_else(|output| panic!("{output}"));
}

#[test]
#[ignore = "slow"]
fn the_repaired_assistant_passes_19_runs_in_20() {
    let runs = Vec::from_iter((1..=20).map(repaired_passes));
    let (passed, refused) = (
        runs.iter().flatten().count(),
        runs.iter().flatten().sum::<u64>(),
    );
    eprintln!("{passed} of 20 runs passed, with {refused} refusals by the limiter");
    assert!(passed >= 19, "{runs:?}");
}
