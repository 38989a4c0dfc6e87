//! How a test process ended, read from its harness's output.

use std::process::Output;

/// How a test ended, and what it has to say.
#[derive(Default)]
pub struct Ended {
    pub passed: bool,
    pub words: String,
}

impl Ended {
    pub fn failed(words: String) -> Self {
        Self {
            passed: false,
            words,
        }
    }

    pub fn state(&self) -> &'static str {
        match self.passed {
            false => "FAILED",
            true if self.words.starts_with("warning") => "warned",
            true => "ok",
        }
    }
}

/// The harness's own verdict. An exit code is none, as the code under test can give any.
pub fn verdict(output: &Output) -> Option<Ended> {
    let out = String::from_utf8_lossy(&output.stdout);
    let errors = String::from_utf8_lossy(&output.stderr);
    if output.status.success() && out.contains("\ntest result: ok. 1 passed") {
        return Some(Ended {
            passed: true,
            words: errors.trim().into(),
        });
    }
    let (before, _) = out.rsplit_once("\ntest result: FAILED.")?;
    let captured = before
        .split_once(" stdout ----\n")
        .and_then(|(_, rest)| rest.rsplit_once("\nfailures:"));
    Some(Ended::failed(
        captured
            .map_or(&*errors, |(report, _)| report)
            .trim()
            .into(),
    ))
}
