//! The files in `tests/stored` stand for what users have stored, and must always open.

use crate::project::{Project, expect};

/// The target, the relation, and the input that its pin gave when it was written.
const PINS: [(&str, &str, &str); 16] = [
    ("--test=failing", "order", "= [0, -1, 0]"),
    (
        "--test=failing",
        "exact",
        "[NaN, inf, -inf, -0.0, 5e-324], -17014118346046",
    ),
    ("--test=failing", "by_seed", "NoSerde(500)"),
    ("--test=failing", "drawn", "= \"xx\""),
    ("--test=failing", "aborting", "= 7"),
    ("--test=failing", "hanging", "= 2"),
    ("--test=failing", "recursive", "Pair(Leaf(3), Leaf(127))"),
    (
        "--test=failing",
        "standard_types_by_choices",
        "Mixed((Some(0), Err('a'), [0, 1], {0: \"\"}, 0..1, [[0]], 1ns))",
    ),
    (
        "--test=failing",
        "awkward_floats",
        "[0.21291890726713458, 1.0715660391465826e-75, 2.225073858507201e-308, 51.248178375505404]",
    ),
    (
        "--lib",
        "derived_enum",
        "= Scale(2.0, Add(Literal(0), Literal(100)))",
    ),
    (
        "--lib",
        "derived_struct",
        "count: 7, note: \"aa\", discount: Some(30), parts: {0: false, 1: false}",
    ),
    (
        "--lib",
        "derived_by_value",
        "sensor: 9223372036854775808, level: 1.0",
    ),
    (
        "--lib",
        "deserialized",
        "port: 1024, hosts: [\"\", \"\"], mode: Retry(0)",
    ),
    ("--lib", "arbitrary", "Point { x: 1000, y: -77 }"),
    ("--lib", "strategy", "Words([\"a\", \"e\", \"a\"])"),
    (
        "--lib",
        "state",
        "(0);\n  q.push_back(0)\n  q.push_back(9)\n  q.push_back(200)\n  q.rotate_left(2)\n",
    ),
];

fn pins_give_the_same_input(project: &Project) {
    for (target, test, input) in PINS {
        let mut command = project.command("cargo", &format!("test {target} -- --exact {test}"));
        expect(
            command.env_remove("METAMORPHIC_PINS"),
            101,
            &["pin 1 of", input],
        );
    }
}

fn recordings_answer_offline(project: &Project) {
    for (tests, passed) in [
        ("--test=failing recorded", "2 passed"),
        ("--lib measured", "1 passed"),
    ] {
        let mut command = project.command("cargo", &format!("test {tests}"));
        command.envs([("METAMORPHIC_CALLS", "replay"), ("OFFLINE", "1")]);
        expect(&mut command, 0, &[passed]);
    }
}

fn the_tool_reads_locks_and_records(project: &Project) {
    project.tool("check --file 84fc0ca.lock", 0, &["all 9 locked"]);
    // Most of the relations that this lock was made for are not kept here.
    let gone = "removed or rewritten: released::behaviour::options";
    project.tool("check --file 5f3f87b.lock", 1, &["of 383", gone]);
    for (commit, summary, input) in [
        (
            "5f3f87b",
            "13 relations: 9 failed, 2 warned",
            "Pair(Leaf(3), Leaf(127))",
        ),
        (
            "84fc0ca",
            "9 relations: 6 failed",
            "Add(Literal(0), Literal(100))",
        ),
    ] {
        let formats = "--html page.html --junit junit.xml --markdown summary.md";
        let text = project.tool(&format!("report records-{commit} {formats}"), 1, &[summary]);
        assert!(!text.contains("incomplete"), "{text}");
        for file in ["page.html", "junit.xml", "summary.md"] {
            assert!(project.read(file).contains(input), "{commit}: {file}");
        }
    }
}

#[test]
fn pins_recordings_locks_and_records_open() {
    let project = Project::copy_of("tests/stored");
    pins_give_the_same_input(&project);
    recordings_answer_offline(&project);
    the_tool_reads_locks_and_records(&project);
}

#[test]
#[ignore = "slow: it makes an optimised build"]
fn a_corpus_gives_the_same_cases() {
    let project = Project::copy_of("tests/stored");
    let arguments = "metamorphic fuzz searched --time 2s --corpus corpus";
    let mut command = project.command(env!("CARGO_BIN_EXE_cargo-metamorphic"), arguments);
    expect(
        command.env("SEARCH_LOG", project.path("log")),
        0,
        &["1 passed"],
    );
    let log = project.read("log");
    for case in [
        r#"searched [15, 12, 0] " 👇👇👇 👇👇👇 👇👇👇""#,
        r#"searched [0, 1, 3, 3, 3, 0, 1, 3] "a//..///""#,
        r#"searched [93, 53, 23, 1] "    vacmfyb""#,
        r#"searched [255, 1, 14, 1, 1] "瘜'""#,
    ] {
        assert!(log.contains(case), "{case}");
    }
}
