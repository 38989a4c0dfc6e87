//! `audit`: which relation kills which mutant, by way of cargo-mutants.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Stdio;

use cargo_metadata::semver::Version;
use clap::Args;
use serde_json::Value;

use crate::cargo::{self, Selection};
use crate::discover::{self, Test};
use crate::output::{Finding, say};

/// Earlier ones do not name their mutants in `outcomes.json`.
const OLDEST_MUTANTS: Version = Version::new(26, 1, 0);

#[derive(Args)]
pub struct Options {
    /// Flags for cargo-mutants, such as --file src/sort.rs
    #[arg(last = true)]
    mutants_flags: Vec<String>,
    #[command(flatten)]
    selection: Selection,
}

/// Lists the relations, but makes no target folder and leaves `Cargo.lock` as it was.
fn tests_without_a_trace(
    selection: &Selection,
    target: Option<&Path>,
    scratch: &Path,
) -> Result<Vec<Test>, String> {
    let workspace = selection.workspace()?;
    let lock = workspace.workspace_root.join("Cargo.lock");
    let before = std::fs::read(&lock).ok();
    let temporary = (!workspace.target_directory.exists()).then(|| scratch.join("target"));
    let tests = discover::tests(selection, target.or(temporary.as_deref()));
    if std::fs::read(&lock).ok() != before {
        before
            .map_or_else(
                || std::fs::remove_file(&lock),
                |bytes| std::fs::write(&lock, bytes),
            )
            .map_err(|error| format!("cannot restore {lock}: {error}"))?;
    }
    tests
}

/// The relations that failed in one mutant's log.
fn killers<'a>(log: &str, tests: &'a [Test]) -> Vec<&'a str> {
    let mut running = "";
    let mut found = Vec::new();
    for line in log.lines() {
        if line.trim_start().starts_with("Running ") {
            running = line;
        }
        let failed = line
            .strip_prefix("test ")
            .and_then(|rest| rest.strip_suffix(" ... FAILED"));
        let has_failed = |test: &&Test| {
            let binary = test.relation.path.split("::").next().unwrap_or_default();
            Some(test.relation.test_name()) == failed && running.contains(&format!("{binary}-"))
        };
        found.extend(
            tests
                .iter()
                .find(has_failed)
                .map(|test| test.relation.path.as_str()),
        );
    }
    found
}

pub fn check_version() -> Result<(), String> {
    let install = "install it with `cargo install --locked cargo-mutants`";
    let output = cargo::command().args(["mutants", "--version"]).output();
    let Some(output) = output.ok().filter(|output| output.status.success()) else {
        return Err(format!("audit needs cargo-mutants; {install}"));
    };
    let text = String::from_utf8_lossy(&output.stdout);
    match text
        .split_whitespace()
        .find_map(|word| Version::parse(word).ok())
    {
        Some(version) if version < OLDEST_MUTANTS => Err(format!(
            "audit needs cargo-mutants {OLDEST_MUTANTS} or later, and this is {version}; {install}"
        )),
        _ => Ok(()),
    }
}

/// Copies the user's configuration, but for what says how to test.
fn write_config(selection: &Selection, copy: &Path) -> Result<(), String> {
    let path = selection
        .workspace()?
        .workspace_root
        .join(".cargo/mutants.toml");
    let mut config = toml::Table::new();
    if path.exists() {
        let text = mt_core::files::read_text(path.as_ref())
            .map_err(|error| format!("cannot read {path}: {error}"))?;
        config = text
            .parse()
            .map_err(|error| format!("{path} is not valid TOML; correct it\n{error}"))?;
    }
    config.retain(|name, _| !name.starts_with("test_") && name != "additional_cargo_test_args");
    std::fs::write(copy, config.to_string())
        .map_err(|error| format!("cannot write {}: {error}", copy.display()))
}

/// Runs cargo-mutants, and gives the outcome of each mutant.
fn mutate(
    selection: &Selection,
    flags: &[String],
    tests: &[Test],
    scratch: &Path,
) -> Result<Vec<Value>, String> {
    let config = scratch.join("mutants.toml");
    write_config(selection, &config)?;
    let mut mutants = cargo::command();
    mutants
        .arg("mutants")
        .args(selection.flags())
        .arg("--output")
        .arg(scratch);
    if !flags
        .iter()
        .any(|flag| flag == "--no-config" || flag.starts_with("--config"))
    {
        mutants.arg("--config").arg(config);
    }
    mutants.args(selection.release.then_some("--profile=release"));
    mutants.args(["--no-shuffle", "--colors=never", "--test-tool=cargo"]);
    mutants.args(
        selection
            .package
            .is_empty()
            .then_some("--test-workspace=true"),
    );
    mutants.args(flags);
    mutants.args(["--", "--tests", "--no-fail-fast", "--", "--exact"]);
    mutants.args(tests.iter().map(|test| test.relation.test_name()));
    mutants.envs([
        ("METAMORPHIC_PINS", "0"),
        ("METAMORPHIC_SHRINK_TIME", "1ms"),
        ("METAMORPHIC_SEED", "1"),
        ("CARGO_TERM_COLOR", "never"),
    ]);
    // A relative folder is inside each copy of the tree.
    mutants
        .envs(cargo::building_in(Path::new("target")))
        .env_remove("METAMORPHIC_RECORD")
        .stdout(Stdio::null());
    let status = mutants
        .status()
        .map_err(|error| format!("cannot run cargo-mutants: {error}"))?;
    if status.code() == Some(4) {
        return Err(
            "the relations fail with no mutation; make `cargo metamorphic run` pass first".into(),
        );
    }
    let text = std::fs::read(scratch.join("mutants.out/outcomes.json")).unwrap_or_default();
    let document: Value = serde_json::from_slice(&text).unwrap_or_default();
    let mut outcomes = document["outcomes"].as_array().cloned().unwrap_or_default();
    outcomes.retain(|outcome| outcome["scenario"]["Mutant"].is_object());
    if outcomes.is_empty() || !matches!(status.code(), Some(0 | 2 | 3)) {
        return Err(format!(
            "cargo-mutants tested no mutant, or stopped early ({status}); see its messages above, and check that the crate has code outside its tests"
        ));
    }
    Ok(outcomes)
}

fn say_list(heading: &str, lines: &[String]) {
    say(&format!("{heading}: {}\n{}", lines.len(), lines.join("\n")));
}

/// What became of a mutant that compiled.
pub enum Fate {
    Survived,
    /// By the relations with these paths, or with none by a hang or a crash.
    Killed(Vec<String>),
}

type Mutants = Vec<(String, Fate)>;

/// The relations that ran, and each viable mutant. They are listed from a build in `target`, or in
/// the workspace's own folder.
pub fn mutants(
    selection: &Selection,
    target: Option<&Path>,
    flags: &[String],
) -> Result<(Vec<Test>, Mutants), String> {
    let scratch =
        tempfile::tempdir().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let mut tests = tests_without_a_trace(selection, target, scratch.path())?;
    tests.retain(|test| !test.options.is_ignored() && !test.is_a_control());
    if tests.is_empty() {
        return Err("every relation is ignored, so none could kill a mutant; remove an `#[ignore]` or a `live`".into());
    }
    let mut mutants = Vec::new();
    for outcome in mutate(selection, flags, &tests, scratch.path())? {
        let log = scratch
            .path()
            .join("mutants.out")
            .join(outcome["log_path"].as_str().unwrap_or_default());
        let by = killers(
            &String::from_utf8_lossy(&std::fs::read(log).unwrap_or_default()),
            &tests,
        );
        let name = outcome["scenario"]["Mutant"]["name"]
            .as_str()
            .unwrap_or("a mutant")
            .to_owned();
        match outcome["summary"].as_str() {
            Some("MissedMutant") => mutants.push((name, Fate::Survived)),
            Some("CaughtMutant" | "Timeout") => mutants.push((
                name,
                Fate::Killed(by.into_iter().map(String::from).collect()),
            )),
            _ => {}
        }
    }
    Ok((tests, mutants))
}

pub fn audit(options: &Options) -> Finding {
    check_version()?;
    if !options.selection.exclude.is_empty() {
        return Err(
            "audit cannot leave out packages; name the ones to audit with --package".into(),
        );
    }
    let (tests, mutants) = mutants(&options.selection, None, &options.mutants_flags)?;
    let mut killed = Vec::new();
    let mut survivors = Vec::new();
    let mut useful = BTreeSet::new();
    for (name, fate) in &mutants {
        match fate {
            Fate::Survived => survivors.push(format!("  {name}")),
            Fate::Killed(by) if by.is_empty() => {
                killed.push(format!("  {name}\n      by a hang or a crash"))
            }
            Fate::Killed(by) => {
                killed.push(format!("  {name}\n      by {}", by.join(", ")));
                useful.extend(by);
            }
        }
    }
    let paths = tests.iter().map(|test| &test.relation.path);
    let idle = paths
        .filter(|path| !useful.contains(path))
        .map(|path| format!("  {path}"));
    say_list("Killed mutants", &killed);
    say_list("Mutants that no relation killed", &survivors);
    say_list("Relations that killed none", &Vec::from_iter(idle));
    Ok(survivors.is_empty())
}
