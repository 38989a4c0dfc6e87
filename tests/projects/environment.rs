//! Environment variables, replay lines and what reaches the terminal.

use crate::project::{Failing, Project, by_path};

#[test]
fn the_replay_line_gives_the_same_report() {
    let report = |text: &str| {
        text[text.find("relation violated").unwrap()..text.find("pinned").unwrap()].to_owned()
    };
    let first = Failing::new()
        .run("order", &[])
        .expect(false, &[" cargo test -p failing --lib -- --exact order\n"])
        .text;
    let seed = &first.split_once("replay: METAMORPHIC_SEED=").unwrap().1[..16];
    assert_eq!(
        report(&first),
        report(
            &Failing::new()
                .run("order", &[("METAMORPHIC_SEED", seed)])
                .text
        )
    );
    assert!(!first.contains('\x1b'));
}

#[test]
fn a_literal_of_the_source_is_tried_and_its_replay_line_finds_it_again() {
    let with_source = || {
        let failing = Failing::new();
        let folder = failing.0.path().join("src");
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join("lib.rs"), "const DAY: u32 = 86_400;").unwrap();
        failing
    };
    let long = [("METAMORPHIC_SEED", "1"), ("METAMORPHIC_CASES", "5000")];
    Failing::new().run("one_day", &long).expect(true, &[]);
    let first = with_source()
        .run("one_day", &long)
        .expect(false, &["86400"]);
    let line = first.text.split_once("replay: ").unwrap().1;
    let variables = Vec::from_iter(line.split(' ').map_while(|word| word.split_once('=')));
    with_source()
        .run("one_day", &variables)
        .expect(false, &["86400"]);
}

#[test]
fn a_bad_value_is_an_error_that_names_it() {
    for (name, value) in [
        ("METAMORPHIC_CASES", "many"),
        ("PROPTEST_CASES", "-1"),
        ("METAMORPHIC_SEED", "xyz"),
        ("METAMORPHIC_TIME", "30"),
        ("METAMORPHIC_STRICT", "maybe"),
    ] {
        Failing::new()
            .run("holds", &[(name, value)])
            .expect(false, &[&format!("{name}={value:?} must be")]);
    }
}

#[test]
fn warnings_show_although_the_test_passes() {
    let failing = Failing::new();
    failing.run("tolerated", &[]).expect(
        true,
        &["warning: relation violated: same(x) < 5", "x        = 5"],
    );
    failing
        .run("constant", &[])
        .expect(true, &["`zero` gave one output"]);
    assert!(!failing.pin("tolerated").exists());
    for test in ["tolerated", "constant"] {
        failing
            .run(test, &[("METAMORPHIC_STRICT", "1")])
            .expect(false, &[]);
    }
}

#[test]
fn other_tests_keep_their_panic_messages() {
    let run = Failing::new()
        .run("order plain_panic holds", &[])
        .expect(false, &["an ordinary message"]);
    assert_eq!(run.text.matches("panicked at").count(), 1);
}

#[test]
fn a_live_relation_runs_only_when_asked() {
    Failing::new()
        .run("costly", &[])
        .expect(true, &["1 ignored"]);
    Failing::new()
        .run("costly --ignored", &[])
        .expect(false, &["--lib -- --exact costly --ignored"]);
}

#[test]
fn a_record_holds_the_run() {
    let failing = Failing::new();
    failing.run(
        "holds order",
        &[
            ("METAMORPHIC_RECORD", "records"),
            ("METAMORPHIC_CASES", "300"),
            ("PROPTEST_CASES", "5"),
        ],
    );
    let mut paths = Vec::from_iter(
        std::fs::read_dir(failing.0.path().join("records"))
            .unwrap()
            .map(|entry| entry.unwrap().path()),
    );
    paths.sort();
    let [holds, order] = [0, 1].map(|index| {
        serde_json::from_slice::<serde_json::Value>(&std::fs::read(&paths[index]).unwrap()).unwrap()
    });
    assert_eq!(
        (holds["format"].as_u64(), holds["counts"]["held"].as_u64()),
        (Some(1), Some(300))
    );
    assert_eq!(holds["samples"].as_array().unwrap().len(), 8);
    assert_eq!(order["counterexample"]["values"][0]["value"], "[0, 0, -1]");
}

#[test]
fn a_cheap_test_goes_on_unless_it_has_a_count_or_a_seed() {
    Failing::new()
        .run("late", &[("METAMORPHIC_CASES", "256")])
        .expect(true, &[]);
    Failing::new()
        .run("late", &[("METAMORPHIC_SEED", "1")])
        .expect(true, &[]);
    // A busy machine may use up the spare time of one run, but not that of all.
    let mut runs = (0..20).map(|_| Failing::new().run("late", &[]));
    runs.find(|run| !run.passed)
        .unwrap()
        .expect(false, &["METAMORPHIC_CASES=261"]);
}

#[test]
#[ignore = "slow: it builds the library again, on proptest's default features"]
fn proptests_timeout_is_not_shared_among_cases() {
    let source = "#[cfg(test)] metamorphic::metamorphic! { #[mt(cases = 32)] for x: u8 {
        naps: { std::thread::sleep(std::time::Duration::from_millis(10)); x / 2 <= x }
    } }";
    let dependencies = format!("{}\nproptest = \"1\"", by_path());
    let project = Project::new("timed", "2024", &dependencies, source);
    project.write(".cargo/config.toml", "[env]\nPROPTEST_TIMEOUT = '100'");
    project.cargo("test --lib").expect(true, &["1 passed"]);
}

#[test]
fn a_missing_tokio_runtime_names_the_feature_and_is_not_pinned() {
    let failing = Failing::new();
    failing
        .run("without_tokio", &[])
        .expect(false, &["relation cannot run", r#"features = ["tokio"]"#]);
    assert!(!failing.pin("without_tokio").exists());
}

#[test]
fn the_warning_on_refused_inputs_shows_the_smallest() {
    Failing::new()
        .run("refused", &[("METAMORPHIC_CASES", "2000")])
        .expect(true, &["too large", "x = 990\n"]);
}
