use crate::project::{Project, SOURCE};

#[test]
fn list_gives_the_registry_and_passes_features_on() {
    let project = Project::new(
        "listed",
        &format!(
            "{SOURCE}#[cfg(all(test, feature = \"extra\"))] metamorphic::metamorphic! {{ broken: double(x) == 1; }}"
        ),
    );
    let table = project.tool(
        "list",
        0,
        &[
            "listed::tests::odd",
            "src/lib.rs:10",
            "double(-x) == -double(x)",
        ],
    );
    assert_eq!(table.lines().count(), 4);
    let json: serde_json::Value =
        serde_json::from_str(&project.tool("list --json -p listed --features extra", 0, &[]))
            .unwrap();
    assert_eq!(
        (json.as_array().unwrap().len(), &json[0]["options"]["cases"]),
        (4, &"300".into())
    );
    assert!(!project.path("metamorphic-regressions").exists());
}

#[test]
fn run_filters_shares_time_and_survives_a_crash() {
    let crash = "pub fn aborts(x: u8) -> u8 { if x > 9 { std::process::abort() } x }\n#[cfg(test)] metamorphic::metamorphic! { crash: aborts(x) == x; }";
    let project = Project::new("ran", &format!("{SOURCE}{crash}"));
    project.tool(
        "run --record all",
        1,
        &["FAILED ran::crash", "x  = 10", "3 passed, 1 failed"],
    );
    project.tool(
        "run tests:: --time 900ms --record timed",
        0,
        &["[3/3]", "3 passed, 0 failed"],
    );
    for file in std::fs::read_dir(project.path("timed")).unwrap() {
        let record: serde_json::Value =
            serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        assert!(
            record["settings"]["time"]
                .as_f64()
                .is_some_and(|share| share <= 0.9)
        );
    }
    project.tool("run nothing_like_this", 3, &["nothing to run"]);
}

#[test]
fn spare_cores_run_copies_of_a_relation() {
    let source = r#"#![cfg(test)]
        fn sign_in() -> usize {
            std::fs::create_dir_all(format!("processes/{}", std::process::id())).unwrap();
            std::fs::read_dir("processes").unwrap().count()
        }
        static ONCE: std::sync::LazyLock<usize> = std::sync::LazyLock::new(sign_in);
        metamorphic::metamorphic! { for x: u8 { copied: *ONCE < 6 || x < 9 } }"#;
    let project = Project::new("copied", source);
    let records = || {
        Vec::from_iter(
            std::fs::read_dir(project.path("records"))
                .unwrap()
                .map(|file| file.unwrap().path()),
        )
    };
    project.tool(
        "run --time 300ms --jobs 3 --record records",
        0,
        &["1 passed"],
    );
    assert_eq!(
        (
            std::fs::read_dir(project.path("processes"))
                .unwrap()
                .count(),
            records().len()
        ),
        (3, 1)
    );
    // The sixth process fails, whatever the other two do.
    project.tool(
        "run --time 300ms --jobs 3 --record records",
        1,
        &["x  = 9", "1 failed"],
    );
    project.tool("report records", 1, &["1 relation: 1 failed"]);
}

#[test]
fn problems_say_what_to_do() {
    Project::new("empty", "").tool("list", 3, &["no relations found; add"]);
    let project = Project::new("unbuilt", "fn (");
    project.tool("run", 3, &["the tests do not build"]);
    project.tool("run --time soon", 2, &["such as 30s"]);
    project.tool("--help", 0, &["Examples:", "Exit codes:"]);
    let without_mutants = &mut project.command(env!("CARGO_BIN_EXE_cargo-metamorphic"), "audit");
    crate::project::expect(
        without_mutants
            .env("CARGO_HOME", project.path("home"))
            .env("PATH", ""),
        3,
        &["cargo install --locked cargo-mutants"],
    );
}

#[test]
fn an_exit_is_no_pass() {
    let source = "#![cfg(test)]
        fn quits(x: u8) -> u8 { if x > 9 { std::process::exit(0) } x }
        metamorphic::metamorphic! { quit: quits(x) == x; }";
    let project = Project::new("quitting", source);
    project.tool(
        "run --record records",
        1,
        &["x  = 10", "0 passed, 1 failed"],
    );
    project.tool("report records", 1, &["1 relation: 1 failed"]);
}

#[test]
#[cfg(unix)]
fn tests_start_as_under_cargo() {
    let source = r#"
        #[cfg(test)]
        mod tests {
            fn is_set(name: &str) -> bool { std::env::var(name).is_ok() }
            metamorphic::metamorphic! {
                for name in metamorphic::generate::each(["FROM_CONFIG", "FROM_RUNNER", "CARGO_PKG_VERSION"]) {
                    sees: is_set(name);
                }
            }
        }"#;
    let project = Project::new("started", source);
    project.write(
        "Cargo.toml",
        &format!("{}[lib]\nproc-macro = true\n", project.read("Cargo.toml")),
    );
    let config =
        "[env]\nFROM_CONFIG = '1'\n[target.'cfg(unix)']\nrunner = ['env', 'FROM_RUNNER=1']";
    project.write(".cargo/config.toml", config);
    project.tool("run --record records", 0, &["1 passed"]);
    project.write(
        ".cargo/config.toml",
        "[target.'cfg(unix)']\nrunner = 'false'",
    );
    project.tool("list", 3, &["it does not start"]);
}

#[test]
fn an_integration_test_finds_its_binary() {
    let project = Project::new("with_binary", "");
    project.write("src/bin/my-tool.rs", "fn main() {}");
    let test = r#"metamorphic::metamorphic! {
        for name in metamorphic::generate::each(["CARGO_BIN_EXE_my-tool"]) {
            found: std::env::var(name).as_deref() == Ok(env!("CARGO_BIN_EXE_my-tool"));
        }
    }"#;
    project.write("tests/uses.rs", test);
    project.tool("run --record records", 0, &["1 passed"]);
}

#[test]
#[cfg(unix)]
fn tests_end_with_the_tool() {
    let project = Project::new("abandoned", crate::project::CALLS_HOME);
    project.tests_end_with("run --time 60s --jobs 1 --record records", 1);
}
