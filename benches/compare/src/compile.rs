//! Build times of generated crates that hold the same tests in either library.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

fn rounds() -> usize {
    let given = std::env::args().nth(2);
    given.map_or(3, |rounds| rounds.parse().expect("the number of rounds"))
}

const FUNCTIONS: &str = "
fn sort(mut xs: Vec<i32>, _: u32) -> Vec<i32> { xs.sort(); xs }
fn max(a: i32, b: i32, _: u32) -> i32 { a.max(b) }
fn trim(s: &str, _: u32) -> &str { s.trim() }
";

fn ours(count: usize) -> String {
    let relation = |n: usize| match n % 3 {
        0 => format!("r{n}: sort(shuffle(x), {n}) == sort(x, {n});\n"),
        1 => format!("r{n}: max(x, y, {n}) == max(y, x, {n});\n"),
        _ => format!("r{n}: trim(trim(s, {n}), {n}) == trim(s, {n});\n"),
    };
    format!(
        "use metamorphic::prelude::*;\nmetamorphic! {{\n{}}}",
        String::from_iter((0..count).map(relation))
    )
}

fn theirs(count: usize) -> String {
    let shuffled = "any::<Vec<i32>>().prop_flat_map(|x| (Just(x.clone()), Just(x).prop_shuffle()))";
    let test = |n: usize| match n % 3 {
        0 => format!(
            "#[test] fn r{n}((x, y) in {shuffled}) {{ prop_assert_eq!(sort(y, {n}), sort(x, {n})); }}\n"
        ),
        1 => format!(
            "#[test] fn r{n}(x in any::<i32>(), y in any::<i32>()) {{ prop_assert_eq!(max(x, y, {n}), max(y, x, {n})); }}\n"
        ),
        _ => format!(
            "#[test] fn r{n}(s in any::<String>()) {{ prop_assert_eq!(trim(trim(&s, {n}), {n}), trim(&s, {n})); }}\n"
        ),
    };
    format!(
        "use proptest::prelude::*;\nproptest! {{\n{}}}",
        String::from_iter((0..count).map(test))
    )
}

fn cargo(project: &Path, arguments: &[&str]) {
    let output = Command::new(env!("CARGO"))
        .args(arguments)
        .current_dir(project)
        .env_remove("CARGO_TARGET_DIR")
        .env_remove("CARGO_INCREMENTAL")
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

fn project(folder: PathBuf, dependency: &str) -> PathBuf {
    fs::create_dir_all(folder.join("src")).unwrap();
    // Cargo would build a path dependency incrementally, which it does not for a user's.
    let manifest = format!(
        "[package]\nname = \"subject\"\nedition = \"2024\"\n[profile.dev.package.\"*\"]\nincremental = false\n[dev-dependencies]\n{dependency}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("src/lib.rs"), "").unwrap();
    cargo(&folder, &["fetch"]);
    folder
}

fn seconds(project: &Path, tests: &str) -> f64 {
    fs::write(
        project.join("src/lib.rs"),
        format!("#![cfg(test)]{FUNCTIONS}{tests}"),
    )
    .unwrap();
    let _ = fs::remove_dir_all(project.join("target/debug/incremental"));
    let started = Instant::now();
    cargo(project, &["test", "--lib", "--no-run", "--timings"]);
    started.elapsed().as_secs_f64()
}

/// The seconds that each crate took in the last build, longest first, from cargo's own report.
fn timings(project: &Path) -> Vec<(String, f64)> {
    let page = fs::read_to_string(project.join("target/cargo-timings/cargo-timing.html")).unwrap();
    let (_, rest) = page.split_once("const UNIT_DATA = ").unwrap();
    let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Vec<serde_json::Value>>();
    let mut crates = BTreeMap::new();
    for unit in values.next().unwrap().unwrap() {
        let name = unit["name"].as_str().unwrap().to_owned();
        *crates.entry(name).or_insert(0.0) += unit["duration"].as_f64().unwrap();
    }
    let mut crates = Vec::from_iter(crates);
    crates.sort_by(|a, b| b.1.total_cmp(&a.1));
    crates
}

fn print_timings(crates: &[(String, f64)]) {
    let (slow, quick) = crates.split_at(crates.partition_point(|(_, seconds)| *seconds >= 0.5));
    println!("\n| Crate in our last cold build | Seconds |\n|---|---|");
    for (name, seconds) in slow {
        println!("| {name} | {seconds:.1} |");
    }
    let rest: f64 = quick.iter().map(|(_, seconds)| seconds).sum();
    println!("| {} others | {rest:.1} |", quick.len());
}

pub fn run() {
    let folder = std::env::temp_dir().join(format!("metamorphic-compile-{}", std::process::id()));
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let us = project(
        folder.join("ours"),
        &format!("metamorphic-testing = {{ path = {root:?} }}"),
    );
    let them = project(folder.join("theirs"), "proptest = \"1.12\"");
    let mut cold = Vec::new();
    println!("| Seconds | ours | proptest | ratio |\n|---|---|---|---|");
    for (name, count) in [("cold, 1 relation", 1), ("200 relations", 200)] {
        let mut best = [f64::INFINITY; 2];
        for _ in 0..rounds() {
            for (best, (project, tests)) in best
                .iter_mut()
                .zip([(&us, ours(count)), (&them, theirs(count))])
            {
                if count == 1 {
                    cargo(project, &["clean"]);
                }
                *best = best.min(seconds(project, &tests));
            }
        }
        if count == 1 {
            cold = timings(&us);
        }
        let [ours, theirs] = best;
        println!(
            "| {name} | {ours:.1} | {theirs:.1} | {:.2} |",
            ours / theirs
        );
    }
    println!(
        "| 2,000 relations | {:.1} | | |",
        seconds(&us, &ours(2_000))
    );
    print_timings(&cold);
    fs::remove_dir_all(folder).unwrap();
}
