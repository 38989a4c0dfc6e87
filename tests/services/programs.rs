//! A system that is another program.

#![cfg(unix)]

use std::process::Command;
use std::time::Duration;

use metamorphic::calls::{Error, run_command};

use crate::assert_says;

fn shell(script: &str, input: &str, seconds: u64) -> Result<String, Error> {
    run_command(
        Command::new("sh").args(["-c", script]),
        input,
        Duration::from_secs(seconds),
    )
}

#[test]
fn its_output_is_the_answer_and_anything_else_an_error() {
    let large = "é; $(date) `x`\n".repeat(50_000);
    assert!(shell("cat", &large, 60).unwrap() == large);
    assert_eq!(
        shell("sleep 600 & echo done", &large, 60).unwrap(),
        "done\n"
    );
    assert_says(
        shell("echo no model >&2; exit 3", "", 60).unwrap_err(),
        &["3", "no model"],
    );
    assert!(shell("printf '\\377'", "", 60).unwrap_err().is_invalid());
    let missing = run_command(&mut Command::new("no-such-program"), "", Duration::MAX);
    assert_says(missing.unwrap_err(), &["cannot start `no-such-program`"]);
}

#[test]
fn a_timeout_ends_every_process_that_it_started() {
    let folder = tempfile::tempdir().unwrap();
    let beats = folder.path().join("beats");
    let mut command = Command::new("sh");
    command
        .args(["-c", "(while :; do echo >>beats; sleep 0.02; done) & wait"])
        .current_dir(&folder);
    assert_says(
        run_command(&mut command, "", Duration::from_secs(1)).unwrap_err(),
        &["did not end within 1s"],
    );
    let count = || {
        std::thread::sleep(Duration::from_millis(200));
        std::fs::read(&beats).unwrap().len()
    };
    assert_eq!(count(), count());
}
