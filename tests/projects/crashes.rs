//! A crash or a hang does not lose its input.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::project::Failing;

#[test]
fn an_abort_is_shrunk_and_pinned() {
    let failing = Failing::new();
    failing
        .run("aborting", &[])
        .expect(false, &["x  = 7", "the process crashed"]);
    failing
        .run("aborting", &[])
        .expect(false, &["pin 1 of", "x  = 7"]);
}

#[test]
fn a_stack_overflow_is_shrunk_without_an_edit() {
    Failing::new()
        .run("overflows_the_stack", &[("METAMORPHIC_FORK", "1")])
        .expect(false, &["x  = 100", "stack overflow", "METAMORPHIC_FORK=1"]);
}

#[test]
fn forking_changes_no_result() {
    Failing::new()
        .run("order", &[("METAMORPHIC_FORK", "1")])
        .expect(false, &["[0, 0, -1]"]);
    Failing::new()
        .run("constant", &[("METAMORPHIC_FORK", "1")])
        .expect(true, &["gave one output"]);
}

#[test]
fn a_hang_is_shrunk() {
    Failing::new()
        .run("hanging", &[])
        .expect(false, &["x  = 2", "timed out"]);
}

#[test]
fn the_same_command_again_finds_every_crash_and_its_pin_fails_one_test() {
    let failing = Failing::new();
    let tests = "holds overflows_the_stack unguarded --test-threads=1";
    let first = failing.run(tests, &[]).expect(false, &[]);
    assert!(!first.text.contains("test result"), "{}", first.text);
    let shrunk = ["= 100\n", "stack overflow", "= 7\n", "1 passed; 2 failed"];
    failing
        .run(tests, &[])
        .expect(false, &shrunk)
        .expect(false, &["pinned: "]);
    failing
        .run(tests, &[])
        .expect(false, &shrunk)
        .expect(false, &["pin 1 of"]);
}

#[test]
fn a_late_crash_is_found_again_also_without_a_pin() {
    let failing = Failing::new();
    let variables = [("CI", "1"), ("METAMORPHIC_TIME", "60s")];
    failing.run("rare_abort", &variables).expect(false, &[]);
    for _ in 0..2 {
        failing
            .run("rare_abort", &variables)
            .expect(false, &["the process crashed", "not pinned"]);
    }
}

#[test]
fn a_step_that_crashes_is_shown_shrunk_and_pinned() {
    let failing = Failing::new();
    for found in ["pinned: ", "pin 1 of"] {
        let run = failing
            .run("deep_step", &[])
            .expect(false, &["stack overflow", "\n  depth(", found]);
        assert_eq!(
            run.text.matches("\n  stack.push(0)").count(),
            2,
            "{}",
            run.text
        );
    }
    failing
        .run("deep_step", &[("EDITED", "1")])
        .expect(true, &[]);
}

#[test]
fn a_long_case_says_its_input_and_how_to_shrink_it() {
    let failing = Failing::new();
    let mut command = failing.command("endless", &[]);
    let mut test = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut said = String::new();
    let mut errors = BufReader::new(test.stderr.take().unwrap());
    while !said.contains("replay: ") && errors.read_line(&mut said).unwrap() > 0 {}
    test.kill().unwrap();
    test.wait().unwrap();
    assert!(
        said.contains("a case has run for 10 s: hangs(x) == x"),
        "{said}"
    );
    assert!(
        said.contains("x = 2\n") || said.contains("x = 3\n"),
        "{said}"
    );
    let line = said.split_once("replay: ").unwrap().1;
    let variables = Vec::from_iter(line.split(' ').map_while(|word| word.split_once('=')));
    failing
        .run("endless", &variables)
        .expect(false, &["= 2\n", "timed out", "pinned: "]);
}
