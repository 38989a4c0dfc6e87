//! The library adds no warning, and installs in the usual ways.

use std::process::Command;

use crate::project::{Project, ROOT, Run, by_path};

const STRICT: &str = include_str!("consumer/strict.rs");

fn renamed(source: &str) -> String {
    format!("renamed = {{ package = \"metamorphic-testing\", {source} }}")
}

#[test]
fn no_warning_in_either_edition_with_a_renamed_dependency() {
    for edition in ["2021", "2024"] {
        let dependencies = by_path().replace(
            "metamorphic-testing = { ",
            "renamed = { package = \"metamorphic-testing\", ",
        );
        let project = Project::new(&format!("strict{edition}"), edition, &dependencies, STRICT);
        project.cargo("test --lib").expect(
            true,
            &[
                "tests::sort_shuffle_x_eq_sort_x ... ok",
                "tests::small::ascends ... ok",
            ],
        );
        assert!(
            !project
                .cargo("clippy --all-targets")
                .expect(true, &[])
                .text
                .contains("warning")
        );
    }
}

#[test]
fn a_build_without_tests_gets_nothing() {
    let project = Project::new(
        "plain",
        "2024",
        "",
        "metamorphic::metamorphic! { no_such_function(x) == x; }",
    );
    let manifest = std::fs::read_to_string(project.0.path().join("Cargo.toml")).unwrap();
    project.write(
        "Cargo.toml",
        &format!("{manifest}[dependencies]\n{}", by_path()),
    );
    project.cargo("build").expect(true, &[]);
}

/// Cargo unifies features, so whatever we turn on is on in the user's tests too.
#[test]
fn no_feature_changes_how_a_dependency_behaves() {
    let project = Project::new(
        "features",
        "2024",
        &format!("metamorphic-testing = {{ path = {ROOT:?} }}"),
        "",
    );
    let tree = project
        .cargo("tree --quiet --edges features,no-proc-macro --prefix none")
        .expect(true, &["serde_json feature"]);
    let only_adds_items = ["default", "std", "alloc", "result", "public_imp"];
    let only_adds_speed = ["aarch64_neon"];
    // What proptest's `std` turns on, as it does for any of its users.
    let through_proptest = [
        "rand",
        "chacha20",
        "getrandom",
        "regex-syntax",
        "num-traits",
    ];
    for line in tree.text.lines() {
        let Some((package, feature)) = line.split_once(" feature \"") else {
            continue;
        };
        let feature = feature.split('"').next().unwrap();
        let is_theirs = through_proptest.contains(&package)
            || (package, feature) == ("proptest", "regex-syntax");
        assert!(
            is_theirs || only_adds_items.contains(&feature) || only_adds_speed.contains(&feature),
            "{line}"
        );
    }
}

#[test]
#[ignore = "needs cargo-nextest"]
fn works_under_nextest() {
    let project = Project::new(
        "failing_nextest",
        "2024",
        &by_path(),
        include_str!("consumer/failing.rs"),
    );
    project
        .cargo("nextest run --no-fail-fast order holds aborting")
        .expect(false, &["1 passed, 2 failed", "[0, 0, -1]", "x  = 7"]);
}

#[test]
#[ignore = "slow, and sees only what is committed"]
fn installs_from_git() {
    Project::new(
        "from_git",
        "2024",
        &renamed(&format!("git = \"file://{ROOT}\"")),
        STRICT,
    )
    .cargo("test --lib")
    .expect(true, &[]);
}

#[test]
#[ignore = "slow"]
fn installs_from_packages() {
    let out = tempfile::tempdir().unwrap();
    let names = [
        "mt-options",
        "mt-macros",
        "mt-core-runtime",
        "mt-std-relations",
        "metamorphic-testing",
    ];
    let mut package = Command::new(env!("CARGO"));
    package
        .current_dir(ROOT)
        .args([
            "package",
            "--no-verify",
            "--allow-dirty",
            "--exclude-lockfile",
            "--target-dir",
        ])
        .arg(out.path());
    Run::of(package.args(names.iter().flat_map(|name| ["-p", name]))).expect(true, &[]);
    let folder = out.path().join("package");
    let version = env!("CARGO_PKG_VERSION");
    let mut patches = String::new();
    for name in names {
        Run::of(
            Command::new("tar")
                .current_dir(&folder)
                .arg("xf")
                .arg(format!("{name}-{version}.crate")),
        )
        .expect(true, &[]);
        patches += &format!(
            "{name} = {{ path = {:?} }}\n",
            folder.join(format!("{name}-{version}"))
        );
    }
    let dependencies = format!(
        "{}\n[patch.crates-io]\n{patches}",
        renamed(&format!("version = \"{version}\""))
    );
    Project::new("from_packages", "2024", &dependencies, STRICT)
        .cargo("test --lib")
        .expect(true, &[]);
}
