//! The library adds no warning, and installs in the usual ways.

use std::process::Command;

use crate::project::{Project, ROOT, Run, by_path};

const STRICT: &str = include_str!("consumer/strict.rs");

/// Installs the library from `source`, and runs the README's example and a strict crate on it.
fn runs_the_readme(name: &str, source: &str, patches: &str) {
    let readme = include_str!("../../README.md")
        .split("```rust")
        .nth(1)
        .unwrap();
    let example = readme
        .split("```")
        .next()
        .unwrap()
        .split_once('\n')
        .unwrap()
        .1;
    let dependency = format!("metamorphic-testing = {{ {source} }}\n{patches}");
    Project::new(name, "2024", &dependency, example)
        .cargo("test --lib")
        .expect(
            false,
            &["relation violated: sort(shuffle(x)) == sort(x)", "pinned: "],
        );
    let renamed = format!("renamed = {{ package = \"metamorphic-testing\", {source} }}\n{patches}");
    Project::new(name, "2024", &renamed, STRICT)
        .cargo("test --lib")
        .expect(true, &[]);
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

/// A project with no features, whose dependencies are only ours and `more`.
fn with_default_features(name: &str, more: &str, source: &str) -> Project {
    let dependencies = format!("metamorphic-testing = {{ path = {ROOT:?} }}\n{more}");
    Project::new(name, "2024", &dependencies, source)
}

/// A linked crate brings its impls with it, and a second impl can make a type ambiguous.
#[test]
fn the_default_build_leaves_inference_alone() {
    let source = r#"
        pub fn production(rest: &[u8], numbers: Vec<i64>, floats: Vec<f64>, flags: Vec<bool>, names: Vec<String>) {
            assert_eq!(rest, []);
            assert_eq!(numbers, []);
            assert_eq!(floats, vec![]);
            assert_eq!(flags, Vec::new());
            assert!(names.len() == 0u8.into() && names.len() == "0".parse().unwrap());
            assert!(numbers.len() == std::iter::empty::<usize>().sum());
        }

        #[cfg(test)]
        mod tests {
            use metamorphic::prelude::*;
            metamorphic! { for x: Vec<u8> { reverse(reverse(x)) == x; } }
        }"#;
    let project = with_default_features("inferring", "inventory = \"0.3.29\"", source);
    let run = project.cargo("test --lib").expect(true, &["1 passed"]);
    assert!(!run.text.contains("warning"), "{}", run.text);

    for gated in [
        "use metamorphic::fixtures::csv;",
        "fn f() { metamorphic::calls::stubbed() }",
        "use metamorphic::prelude::*; metamorphic! { use packs::text::fairness(str::len); }",
    ] {
        project.write("src/lib.rs", gated);
        project
            .cargo("test --lib")
            .expect(false, &["gated behind the `models` feature"]);
    }
}

/// Cargo unifies features, so whatever we turn on is on in the user's tests too.
#[test]
fn no_feature_changes_how_a_dependency_behaves() {
    let project = with_default_features("features", "", "");
    let tree = project
        .cargo("tree --quiet --edges features,no-proc-macro --prefix none")
        .expect(true, &["serde_core feature"]);
    let only_adds_items = ["default", "std", "alloc", "result"];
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
        assert!(is_theirs || only_adds_items.contains(&feature), "{line}");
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
        .cargo("nextest run --no-fail-fast -- --exact order holds aborting")
        .expect(false, &["1 passed, 2 failed", "[0, 0, -1]", "x  = 7"]);
}

#[test]
#[ignore = "slow, and sees only what is committed"]
fn installs_from_git() {
    runs_the_readme("from_git", &format!("git = \"file://{ROOT}\""), "");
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
        assert!(
            folder.join(format!("{name}-{version}/LICENSE")).is_file(),
            "{name}"
        );
        patches += &format!(
            "{name} = {{ path = {:?} }}\n",
            folder.join(format!("{name}-{version}"))
        );
    }
    runs_the_readme(
        "from_packages",
        &format!("version = \"{version}\""),
        &format!("[patch.crates-io]\n{patches}"),
    );
}
