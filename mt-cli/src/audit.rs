//! `audit`: which relation kills which mutant, by way of cargo-mutants.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Stdio;

use clap::Args;
use serde_json::Value;

use crate::cargo::{self, Selection};
use crate::discover::{self, Test};
use crate::{Finding, say};

#[derive(Args)]
pub struct Options {
    /// Flags for cargo-mutants, such as --file src/sort.rs
    #[arg(last = true)]
    mutants_flags: Vec<String>,
    #[command(flatten)]
    selection: Selection,
}

/// Lists the relations with the build elsewhere, and leaves `Cargo.lock` as it was.
fn tests_without_a_trace(selection: &Selection, scratch: &Path) -> Result<Vec<Test>, String> {
    let lock = selection.workspace()?.workspace_root.join("Cargo.lock");
    let before = std::fs::read(&lock).ok();
    let tests = discover::tests(selection, Some(&scratch.join("target")));
    if std::fs::read(&lock).ok() != before {
        before
            .map_or_else(|| std::fs::remove_file(&lock), |bytes| std::fs::write(&lock, bytes))
            .map_err(|error| format!("cannot restore {}: {error}", lock.display()))?;
    }
    tests
}

/// The relations that failed in one mutant's log.
fn killers<'a>(log: &str, tests: &'a [Test]) -> Vec<&'a str> {
    let (mut running, mut found) = ("", Vec::new());
    for line in log.lines() {
        if line.trim_start().starts_with("Running ") {
            running = line;
        }
        let failed = line.strip_prefix("test ").and_then(|rest| rest.strip_suffix(" ... FAILED"));
        let is_running =
            |test: &&Test| running.contains(&format!("{}-", test.relation.path.split("::").next().unwrap_or_default()));
        found.extend(
            tests
                .iter()
                .filter(|test| Some(test.relation.test_name()) == failed)
                .find(is_running)
                .map(|test| test.relation.path.as_str()),
        );
    }
    found
}

pub fn audit(options: &Options) -> Finding {
    let selection = &options.selection;
    if !cargo::command().args(["mutants", "--version"]).output().is_ok_and(|output| output.status.success()) {
        return Err("audit needs cargo-mutants; install it with `cargo install --locked cargo-mutants`".into());
    }
    if !selection.exclude.is_empty() {
        return Err("audit cannot leave out packages; name the ones to audit with --package".into());
    }
    let scratch = tempfile::tempdir().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let mut tests = tests_without_a_trace(selection, scratch.path())?;
    tests.retain(|test| !test.relation.is_ignored() && !test.relation.statement.starts_with("catches("));
    if tests.is_empty() {
        return Err("every relation is ignored, so none could kill a mutant; remove an `#[ignore]` or a `live`".into());
    }
    let mut mutants = cargo::command();
    mutants
        .arg("mutants")
        .args(selection.flags())
        .arg("--output")
        .arg(scratch.path())
        .args(selection.release.then_some("--profile=release"));
    mutants
        .args(["--no-config", "--no-shuffle", "--colors=never", "--test-tool=cargo"])
        .args(selection.package.is_empty().then_some("--test-workspace=true"));
    mutants
        .args(&options.mutants_flags)
        .args(["--", "--tests", "--no-fail-fast", "--", "--exact"])
        .args(tests.iter().map(|test| test.relation.test_name()));
    mutants.envs([
        ("METAMORPHIC_PINS", "0"),
        ("METAMORPHIC_SHRINK_TIME", "1ms"),
        ("METAMORPHIC_SEED", "1"),
        ("CARGO_TERM_COLOR", "never"),
    ]);
    mutants.env_remove("METAMORPHIC_RECORD").env_remove("CARGO_TARGET_DIR").stdout(Stdio::null());
    let status = mutants.status().map_err(|error| format!("cannot run cargo-mutants: {error}"))?;
    if status.code() == Some(4) {
        return Err("the relations fail with no mutation; make `cargo metamorphic run` pass first".into());
    }
    let results = scratch.path().join("mutants.out");
    let outcomes = std::fs::read(results.join("outcomes.json"))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok())
        .unwrap_or_default();
    let outcomes = Vec::from_iter(
        outcomes["outcomes"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|outcome| outcome["scenario"]["Mutant"].is_object()),
    );
    if outcomes.is_empty() || !matches!(status.code(), Some(0 | 2 | 3)) {
        return Err(format!(
            "cargo-mutants tested no mutant, or stopped early ({status}); see its messages above, and check that the crate has code outside its tests"
        ));
    }
    let (mut killed, mut survivors, mut useful) = (Vec::new(), Vec::new(), BTreeSet::new());
    for outcome in outcomes {
        let log = std::fs::read(results.join(outcome["log_path"].as_str().unwrap_or_default())).unwrap_or_default();
        let (name, by) = (
            outcome["scenario"]["Mutant"]["name"].as_str().unwrap_or("a mutant"),
            killers(&String::from_utf8_lossy(&log), &tests),
        );
        match outcome["summary"].as_str() {
            Some("MissedMutant") => survivors.push(format!("  {name}")),
            Some("CaughtMutant" | "Timeout") if by.is_empty() => {
                killed.push(format!("  {name}\n      by a hang or a crash"))
            }
            Some("CaughtMutant" | "Timeout") => killed.push(format!("  {name}\n      by {}", by.join(", "))),
            _ => {}
        }
        useful.extend(by);
    }
    let idle = Vec::from_iter(
        tests
            .iter()
            .filter(|test| !useful.contains(test.relation.path.as_str()))
            .map(|test| format!("  {}", test.relation.path)),
    );
    for (heading, lines) in [
        ("Killed mutants", &killed),
        ("Mutants that no relation killed", &survivors),
        ("Relations that killed none", &idle),
    ] {
        say(&format!("{heading}: {}\n{}", lines.len(), lines.join("\n")));
    }
    Ok(survivors.is_empty())
}
