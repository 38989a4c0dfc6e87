//! Holds the current code to release 0.1: the crate in `tests/release-0.1`, and what it stored.
//!
//! Never edit this test, except to correct a wrong result, with the reason in the commit.

use std::fs;
use std::path::Path;
use std::process::Command;

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

struct User(tempfile::TempDir);

impl User {
    fn new() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let user = Self(tempfile::tempdir().unwrap());
        let folder = user.0.path();
        copy(&root.join("tests/release-0.1"), folder);
        fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
        let manifest = manifest.replace("\"../..\"", &format!("{root:?}"));
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        user
    }

    /// Runs a line of the form `NAME=value… program arguments…`.
    #[track_caller]
    fn run(&self, line: &str, code: i32, wanted: &[&str]) {
        let (variables, words): (Vec<_>, Vec<_>) = line.split(' ').partition(|w| w.contains('='));
        let mut command = Command::new(match words[0] {
            "cargo" => env!("CARGO"),
            _ => env!("CARGO_BIN_EXE_cargo-metamorphic"),
        });
        for (name, _) in std::env::vars() {
            if name == "CI" || name.starts_with("METAMORPHIC_") || name.starts_with("PROPTEST_") {
                command.env_remove(name);
            }
        }
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects");
        let output = command
            .args(&words[1..])
            .envs(variables.iter().filter_map(|pair| pair.split_once('=')))
            .env("CARGO_TARGET_DIR", target)
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(
            output.status.code() == Some(code) && wanted.iter().all(|part| text.contains(part)),
            "`{line}`: expected {code} and {wanted:?}, got {}:\n{text}",
            output.status
        );
    }
}

fn pins_bring_their_values_back(user: &User) {
    let floats = "[0.21291890726713458, 1.0715660391465826e-75, 2.225073858507201e-308, \
                  51.248178375505404]";
    let mixed = "Mixed((Some(0), Err('a'), [0, 1], {0: \"\"}, 0..1, [[0]], 1ns))";
    for (test, value) in [
        ("order", "= [0, -1, 0]"),
        ("exact", "[NaN, inf, -inf, -0.0, 5e-324], -17014118346046"),
        ("by_seed", "NoSerde(500)"),
        ("drawn", "= \"xx\""),
        ("aborting", "= 7"),
        ("hanging", "= 2"),
        ("recursive", "Pair(Leaf(3), Leaf(127))"),
        ("standard_types_by_choices", mixed),
        ("awkward_floats", floats),
    ] {
        let line = format!("cargo test --test failing -- --exact {test}");
        user.run(&line, 101, &["pin 1 of", value]);
    }
}

fn variables_keep_their_meaning(user: &User) {
    for (variables, test, code, wanted) in [
        (
            "METAMORPHIC_CALLS=replay OFFLINE=1",
            "recorded",
            0,
            "2 passed",
        ),
        ("METAMORPHIC_CALLS=live", "recorded", 0, "2 passed"),
        ("METAMORPHIC_CALLS=record", "recorded", 0, "2 passed"),
        (
            "METAMORPHIC_PINS=0 METAMORPHIC_SEED=9f3c21d07a5be418",
            "order",
            101,
            "[0, 0, -1]",
        ),
        (
            "METAMORPHIC_PINS=0 METAMORPHIC_SHRINK_TIME=1m NO_COLOR=1",
            "order",
            101,
            "[0, 0, -1]",
        ),
        ("METAMORPHIC_STRICT=1", "constant", 101, "gave one output"),
        (
            "METAMORPHIC_CASES=300 PROPTEST_CASES=5",
            "constant",
            0,
            "300 cases",
        ),
        ("PROPTEST_CASES=400", "constant", 0, "400 cases"),
        ("METAMORPHIC_TIME=20ms", "holds", 0, "1 passed"),
        (
            "METAMORPHIC_FORK=1 CI=true",
            "overflows_the_stack",
            101,
            "CI is set",
        ),
        (
            "METAMORPHIC_RECORD=new METAMORPHIC_SHARD=1/2",
            "holds",
            0,
            "1 passed",
        ),
    ] {
        user.run(
            &format!("{variables} cargo test --test failing {test}"),
            code,
            &[wanted],
        );
    }
}

fn the_tool_reads_what_it_wrote(user: &User) {
    user.run("tool check --file metamorphic.lock", 0, &["all 383 locked"]);
    user.run(
        "tool list --json -p released --all-features",
        0,
        &["released::behaviour::options"],
    );
    user.run("tool report new", 1, &["shard 2/2 is missing"]);
    let formats = "--html page.html --junit junit.xml --markdown summary.md";
    user.run(
        &format!("tool report records {formats}"),
        1,
        &["13 relations: 9 failed, 2 warned"],
    );
    for file in ["page.html", "junit.xml", "summary.md"] {
        let text = fs::read_to_string(user.0.path().join(file)).unwrap();
        assert!(text.contains("Pair(Leaf(3), Leaf(127))"), "{file}");
    }
    let flags = "--time 50ms --jobs 1 --include-ignored --record ran --workspace";
    user.run(
        &format!("tool run failing::holds {flags}"),
        0,
        &["1 passed"],
    );
    user.run(
        "tool lock --no-default-features --manifest-path Cargo.toml",
        0,
        &["locked"],
    );
}

#[test]
fn programs_and_files_of_release_0_1_keep_working() {
    let user = User::new();
    user.run(
        "METAMORPHIC_SEED=1 cargo test --lib",
        0,
        &[" 0 failed; 2 ignored"],
    );
    pins_bring_their_values_back(&user);
    variables_keep_their_meaning(&user);
    the_tool_reads_what_it_wrote(&user);
}
