//! The turns that all the threads and processes of a package's tests take at a service.
//!
//! Each line of waiting is a file in the temporary folder, which holds the time of its next turn.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use mt_options::StableHasher;

use super::unusable;
use crate::files::{FolderLock, write_atomically};

/// The line in which every call waits after a limiter has refused one.
const LIMITER: &str = "limiter";

pub(super) struct Pacer(PathBuf);

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn next_turn(line: &Path) -> Duration {
    let text = std::fs::read_to_string(line).unwrap_or_default();
    Duration::from_micros(text.parse().unwrap_or(0))
}

impl Pacer {
    pub(super) fn of(package: &Path) -> Self {
        let package = StableHasher::of_value(package);
        Self(std::env::temp_dir().join(format!("metamorphic-{package:016x}.turns")))
    }

    /// Moves a line's next turn, and gives where it was.
    fn advance(&self, name: &str, to: impl FnOnce(Duration) -> Duration) -> Duration {
        let advance = || -> io::Result<Duration> {
            let _lock = FolderLock::wait_for(&self.0)?;
            let line = self.0.join(name);
            let turn = next_turn(&line).max(now());
            write_atomically(&line, &to(turn).as_micros().to_string())?;
            Ok(turn)
        };
        advance().unwrap_or_else(|error| {
            unusable(format!(
                "cannot write to {}: {error}; set TMPDIR",
                self.0.display()
            ))
        })
    }

    /// Books a call to `function`, `pace` after the last one, and gives the wait until then.
    pub(super) fn book(&self, function: &str, pace: Duration) -> Duration {
        let name = format!("{:016x}", StableHasher::of_text(function));
        self.advance(&name, |turn| turn + pace)
            .saturating_sub(now())
    }

    pub(super) fn pause_all(&self, wait: Duration) {
        self.advance(LIMITER, |end| end.max(now() + wait));
    }

    /// What is left of the longest wait that a limiter has asked for.
    pub(super) fn pause(&self) -> Duration {
        next_turn(&self.0.join(LIMITER)).saturating_sub(now())
    }
}
