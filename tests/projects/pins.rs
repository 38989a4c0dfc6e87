//! A failure is saved, runs first from then on, and is never overwritten or skipped.

use std::fs;

use crate::project::{Failing, Project, Run, by_path};

const HOLDS: &str = r#"{ "pins": [ { "inputs": { "x": { "value": 3 } } } ], "format": 1 }"#;

fn values(run: &Run) -> Vec<&str> {
    run.text
        .lines()
        .filter(|line| line.contains("  = "))
        .collect()
}

#[test]
fn a_pin_brings_back_the_same_values() {
    for test in ["order", "exact", "by_seed", "drawn"] {
        let failing = Failing::new();
        let first = failing
            .run(test, &[])
            .expect(false, &["pinned: metamorphic-regressions/"]);
        let pin = fs::read_to_string(failing.pin(test)).unwrap();
        assert_eq!(
            values(&first),
            values(&failing.run(test, &[]).expect(false, &["pin 1 of"]))
        );
        assert_eq!(pin.contains("stored by seed"), test == "by_seed", "{pin}");
        assert_eq!(pin, fs::read_to_string(failing.pin(test)).unwrap());
    }
}

/// These samples stand for what users have stored, and must never be changed.
#[test]
fn format_1_still_opens() {
    let awkward = "([NaN, inf, -inf, -0.0, 5e-324], -170141183460469231731687303715884105728, 340282366920938463463374607431768211455, {(0, true): Dot";
    for (test, sample, wanted) in [
        (
            "order",
            include_str!("samples/pin-1-order.json"),
            &[
                "x                     = [0, 0, -1]",
                "shuffle(x)            = [0, -1, 0]",
            ][..],
        ),
        (
            "exact",
            include_str!("samples/pin-1-exact.json"),
            &[
                &awkward[..70],
                "Box { side: Some(None) }}, \"é\\n\")",
                "Graph(2 nodes; 0-1:5)",
            ],
        ),
        (
            "by_seed",
            include_str!("samples/pin-1-by-seed.json"),
            &["NoSerde(500)"],
        ),
        (
            "drawn",
            include_str!("samples/pin-1-drawn.json"),
            &["\"by value\""],
        ),
    ] {
        Failing::with_pin(test, sample)
            .run(test, &[])
            .expect(false, &["pin 1 of"])
            .expect(false, wanted);
    }
}

#[test]
fn a_hand_edited_pin_reads_as_before() {
    let pin = include_str!("samples/pin-1-order.json");
    Failing::with_pin(
        "order",
        format!("\u{feff}\r\n{}\r\n\r\n", pin.replace('\n', "\r\n")),
    )
    .run("order", &[])
    .expect(false, &["pin 1 of", "[0, 0, -1]"]);
    Failing::with_pin("order", b"\xff\xfe{\0}\0")
        .run("order", &[])
        .expect(false, &["failing.order.json", "save it as UTF-8"]);
    Failing::with_pin("holds", HOLDS)
        .run("holds", &[])
        .expect(true, &[]);
}

#[test]
fn a_bad_pin_is_named_and_left_alone() {
    for (pin, cause) in [
        (HOLDS[..30].to_owned(), "not valid JSON"),
        (String::new(), "not valid JSON"),
        (
            format!("<<<<<<< HEAD\n{HOLDS}\n=======\n{HOLDS}\n>>>>>>> theirs\n"),
            "line 1 is a merge-conflict marker",
        ),
        (HOLDS.replace(": 1 }", ": 99 }"), "format 99, newer"),
        (HOLDS.replace('3', "\"three\""), "its `x` is not a `u32`"),
        (
            HOLDS.replace("\"x\"", "\"y\""),
            "no value for the input `x`",
        ),
        (HOLDS.replace("value", "valeu"), "neither a \"value\""),
    ] {
        let failing = Failing::with_pin("holds", &pin);
        failing.run("holds", &[]).expect(
            false,
            &["metamorphic-regressions/failing.holds.json", cause],
        );
        assert_eq!(fs::read_to_string(failing.pin("holds")).unwrap(), pin);
    }
}

#[test]
fn in_ci_or_a_read_only_tree_the_pin_is_printed_to_paste() {
    let in_ci = Failing::new();
    let read_only = Failing::new();
    let mut permissions = fs::metadata(read_only.0.path()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(read_only.0.path(), permissions).unwrap();
    for (failing, variables, cause) in [
        (in_ci, &[("CI", "true")][..], "CI is set"),
        (read_only, &[], "read-only"),
    ] {
        let run = failing.run("order", variables).expect(false, &[cause]);
        assert_eq!(fs::read_dir(failing.0.path()).unwrap().count(), 0);
        let printed = run
            .text
            .lines()
            .find(|line| line.starts_with("  {"))
            .unwrap();
        Failing::with_pin("order", printed)
            .run("order", &[])
            .expect(false, &["pin 1 of"]);
    }
}

#[test]
fn writers_in_several_processes_keep_earlier_pins() {
    let failing = Failing::with_pin("order", HOLDS.replace('3', "[1]"));
    let spawn = |_| {
        failing
            .command("order", &[])
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut child in Vec::from_iter((0..8).map(spawn)) {
        assert!(!child.wait().unwrap().success());
    }
    let file: serde_json::Value =
        serde_json::from_slice(&fs::read(failing.pin("order")).unwrap()).unwrap();
    assert_eq!(
        file["pins"][0]["inputs"]["x"]["value"],
        serde_json::json!([1])
    );
    assert_eq!(
        file["pins"][1]["inputs"]["x"]["value"],
        serde_json::json!([0, 0, -1])
    );
    assert_eq!(
        fs::read_dir(failing.pin("order").parent().unwrap())
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn a_state_is_pinned_by_its_steps() {
    for test in ["stepped", "in_a_step"] {
        let failing = Failing::new();
        failing
            .run(test, &[])
            .expect(false, &["list.push(0)", "pinned: "]);
        failing
            .run(test, &[])
            .expect(false, &["list.push(0)", "pin 1"]);
        failing.run(test, &[("REPAIRED", "1")]).expect(true, &[]);
    }
}

/// A workspace with a root package, whose member has a library and a binary with the same test.
fn workspace(name: &str, relations: &str) -> Project {
    let project = Project::new(&format!("{name}_root"), "2024", "", "");
    let root = format!(
        "[package]\nname = \"{name}_root\"\nedition = \"2024\"\n[workspace]\nmembers = [\"member\"]\n[profile.dev]\ndebug = false"
    );
    project.write("Cargo.toml", &root);
    let member = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n[dev-dependencies]\n{}",
        by_path()
    );
    project.write("member/Cargo.toml", &member);
    let source =
        format!("#[cfg(test)] mod tests {{ metamorphic::metamorphic! {{ {relations} }} }}");
    project.write("member/src/lib.rs", &source);
    project.write("member/src/main.rs", &format!("fn main() {{}} {source}"));
    project
}

#[test]
fn a_member_replays_from_the_root_and_each_target_has_its_own_pins() {
    let project = workspace("twins", "for x: u8 { small: x < 9 }");
    let report = project.cargo("test -p twins --no-fail-fast").expect(
        false,
        &["twins.tests.small.json", "twins-bin.tests.small.json"],
    );
    let lines = Vec::from_iter(
        report
            .text
            .lines()
            .filter_map(|line| Some(line.split_once(" cargo ")?.1)),
    );
    assert_eq!(lines.len(), 2, "{}", report.text);
    for line in lines {
        project.cargo(line).expect(false, &["0 passed; 1 failed"]);
    }
}

#[test]
fn a_pin_follows_a_relation_that_a_namesake_renames() {
    let project = workspace("renamed_pin", "for x: u8 { x < 9 }");
    project
        .cargo("test -p renamed_pin --lib")
        .expect(false, &["pinned: "]);
    let both = "#[cfg(test)] mod tests { metamorphic::metamorphic! { for x: u8 { x < 9 } for x in 0..3u8 { x < 9 } } }";
    project.write("member/src/lib.rs", both);
    project
        .cargo("test -p renamed_pin --lib")
        .expect(false, &["pin 1"]);
    project.write(
        "member/src/lib.rs",
        "#[cfg(test)] metamorphic::metamorphic! { for x: u8 { other: x / 2 <= x } }",
    );
    project
        .cargo("test -p renamed_pin --lib")
        .expect(true, &["no relation of this build reads"]);
}

#[test]
fn a_pin_that_its_generator_no_longer_gives_says_so() {
    let hint = "may no longer give this value; if it is meant to be left out, delete pin 1 of metamorphic-regressions/failing.narrowed.json";
    let failing = Failing::new();
    failing.run("narrowed", &[]).expect(false, &["pinned: "]);
    let unchanged = failing.run("narrowed", &[]).expect(false, &["pin 1 of"]);
    assert!(!unchanged.text.contains("no longer"), "{}", unchanged.text);
    failing
        .run("narrowed", &[("EDITED", "1")])
        .expect(false, &["= 0", hint]);

    let without_choices =
        r#"{"format": 1, "generators": "n in 0..5", "pins": [{"inputs": {"n": {"value": 0}}}]}"#;
    Failing::with_pin("narrowed", without_choices)
        .run("narrowed", &[("EDITED", "1")])
        .expect(false, &["has changed from `n in 0..5`", hint]);
}

#[test]
fn the_pin_of_a_fixture_follows_its_row() {
    let failing = Failing::new();
    failing
        .run("fixture", &[])
        .expect(false, &["(2, 9)", "pinned: "]);
    failing
        .run("fixture", &[("EDITED", "moved")])
        .expect(false, &["(2, 9)", "pin 1 of"]);
    let corrected = failing
        .run("fixture", &[("EDITED", "corrected")])
        .expect(true, &[]);
    assert!(!corrected.text.contains("warning"), "{}", corrected.text);

    Failing::with_pin(
        "fixture",
        r#"{"format": 1, "pins": [{"inputs": {"row": {"value": [2, 9]}}}]}"#,
    )
    .run("fixture", &[("EDITED", "corrected")])
    .expect(false, &["(2, 9)", "may no longer give this value"]);
}

#[test]
fn a_pin_whose_choices_give_another_value_warns() {
    let failing = Failing::new();
    failing
        .run("remapped", &[])
        .expect(false, &["NoSerde(500)"]);
    failing
        .run("remapped", &[("EDITED", "1")])
        .expect(true, &["now gives another `own`"]);
}

#[test]
fn a_pin_finds_its_steps_in_any_order_and_misses_none() {
    let failing = Failing::new();
    failing.run("reordered", &[]).expect(false, &["pinned: "]);
    failing
        .run("reordered", &[("EDITED", "swapped")])
        .expect(false, &["pin 1 of", "[0, 0]"]);
    failing
        .run("reordered", &[("EDITED", "removed")])
        .expect(true, &["no longer has"]);
}

#[test]
fn a_pin_can_be_given_in_a_variable() {
    let pin = HOLDS.replace('3', "86400");
    Failing::new()
        .run(
            "one_day",
            &[("METAMORPHIC_PIN", &pin), ("METAMORPHIC_PINS", "0")],
        )
        .expect(
            false,
            &["pin 1 of METAMORPHIC_PIN", "86400", "METAMORPHIC_PIN='{"],
        );
}
