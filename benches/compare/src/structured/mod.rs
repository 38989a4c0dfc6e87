//! Faults that need steps or a structured input, beside the peers' derives and state machines.

mod ours;
mod passing;
mod with_hegel;
mod with_proptest;

use crate::peers::{CASES, hegel_finds};

const RUNS: u64 = 20;

const FAULTS: [&str; 6] = [
    "lfu_cache 1.2.1",
    "im-rc 15.0.0",
    "radix_trie 0.1.3",
    "json-patch 1.2.0",
    "regex-syntax 0.6.21",
    "priority-queue 1.3.0",
];

fn lines_of(source: &str) -> usize {
    let is_code = |line: &&str| {
        !line.trim().is_empty() && !line.starts_with("//") && !line.starts_with("use ")
    };
    source.lines().filter(is_code).count()
}

pub fn run() {
    std::panic::set_hook(Box::new(|_| {}));
    println!("| | ours | proptest | hegeltest |\n|---|---|---|---|");
    for (row, relation) in ours::tests().iter().enumerate() {
        let outcomes = (0..RUNS).map(|seed| relation.runner().seed(seed).run());
        let reports = Vec::from_iter(
            outcomes
                .filter(|outcome| outcome.is_violated())
                .map(|outcome| outcome.to_string()),
        );
        let by_proptest = (0..RUNS)
            .filter(|&seed| with_proptest::TESTS[row](seed))
            .count();
        let by_hegel = (0..RUNS)
            .filter(|&seed| hegel_finds(seed, CASES, with_hegel::TESTS[row]))
            .count();
        println!(
            "| {} | {} | {by_proptest} | {by_hegel} |",
            FAULTS[row],
            reports.len()
        );
        // These show how well it shrinks.
        eprintln!(
            "lines of each report: {:?}",
            Vec::from_iter(reports.iter().map(|report| report.lines().count()))
        );
        if let Some(longest) = reports.iter().max_by_key(|report| report.len()) {
            eprintln!("{longest}");
        }
    }
    println!(
        "| lines of test code | {} | {} | {} |",
        lines_of(include_str!("ours.rs")) + 2,
        lines_of(include_str!("with_proptest.rs")),
        lines_of(include_str!("with_hegel.rs")),
    );
    passing::run();
}
