//! Recording a system's calls, and replaying them offline.

use std::fs;

use crate::project::{Failing, Run};

/// It stands for what users have stored, and must never be changed.
const SAMPLE: &str = include_str!("samples/calls-1.jsonl");
const REPLAY: [(&str, &str); 2] = [("METAMORPHIC_CALLS", "replay"), ("OFFLINE", "1")];

fn run(failing: &Failing, variables: &[(&str, &str)]) -> Run {
    Run::of(
        failing
            .command("recorded", variables)
            .current_dir(failing.0.path()),
    )
}

fn replay(recording: &str) -> Run {
    let failing = Failing::new();
    fs::create_dir(failing.0.path().join("calls")).unwrap();
    fs::write(failing.0.path().join("calls/halves.jsonl"), recording).unwrap();
    run(&failing, &REPLAY)
}

#[test]
fn a_recorded_run_replays_offline_and_says_so() {
    let failing = Failing::new();
    assert!(
        !run(&failing, &[])
            .expect(true, &[])
            .text
            .contains("replayed")
    );
    run(&failing, &REPLAY).expect(false, &["make it with METAMORPHIC_CALLS=fill"]);
    run(&failing, &[("METAMORPHIC_CALLS", "record")]).expect(true, &[]);
    run(&failing, &REPLAY).expect(true, &["answers were replayed from calls/halves.jsonl"]);
    run(&failing, &[("METAMORPHIC_CALLS", "tape")])
        .expect(false, &["must be record, replay, fill or live"]);
}

#[test]
fn format_1_still_opens_however_it_was_saved() {
    replay(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n\r\n"))).expect(true, &["2 held"]);
    replay(&SAMPLE.replace("\"answer\":0", "\"answer\":9"))
        .expect(false, &["relation violated", "= 9"]);
}

#[test]
fn a_damaged_recording_is_an_error_with_its_line() {
    replay(&format!("{}\n", &SAMPLE[..SAMPLE.len() - 5]))
        .expect(false, &["halves.jsonl:4: this is not a recorded call"]);
    replay(&SAMPLE.replace("\"format\":1", "\"format\":3"))
        .expect(false, &["halves.jsonl:1: format 3 is newer"]);
    replay(&SAMPLE.replace("\"request\":5", "\"request\":6")).expect(
        false,
        &[
            "has no answer to 5",
            "the version",
            "METAMORPHIC_CALLS=fill",
        ],
    );
}

fn line(request: u32, answer: u32, more: &str) -> String {
    format!("{{\"format\":1,\"request\":{request},\"answer\":{answer},{more}}}\n")
}

#[test]
fn the_newest_recording_counts() {
    let wrong = line(
        1,
        9,
        r#""relation":"failing::recorded","system":{},"run":"a""#,
    );
    replay(&format!("{SAMPLE}{wrong}")).expect(false, &["relation violated", "= 9"]);
    let right = line(
        1,
        0,
        r#""relation":"failing::recorded","system":{},"run":"b""#,
    );
    replay(&format!("{SAMPLE}{wrong}{right}")).expect(true, &[]);
}

#[test]
fn a_relation_gets_its_own_answers_from_its_own_system() {
    let own = line(
        1,
        0,
        r#""relation":"failing::recorded","system":{},"run":"a""#,
    );
    let anothers = line(1, 9, r#""relation":"failing::other","system":{},"run":"a""#);
    replay(&format!("{SAMPLE}{own}{anothers}")).expect(true, &[]);
    let older_prompt = SAMPLE.replace("\"format\":1", r#""format":1,"system":{"prompt":"v1"}"#);
    replay(&older_prompt).expect(false, &["has no answer"]);
}
