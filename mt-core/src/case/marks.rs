//! The marks by which an error says that an answer is unusable, or that a limiter wants a wait.
//!
//! A mark is part of the error's text, so it survives `to_string`, boxing and a recording.

use std::fmt;
use std::time::Duration;

const INVALID: &str = "[invalid answer]";
const BUSY: &str = "[busy, wait ms: ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Invalid,
    Busy(Duration),
}

impl Mark {
    /// The first mark in the text of an error. A later one is part of its cause.
    pub fn of(error: &str) -> Option<Self> {
        error.match_indices('[').find_map(|(start, _)| {
            let rest = &error[start..];
            if rest.starts_with(INVALID) {
                return Some(Self::Invalid);
            }
            let (wait, _) = rest.strip_prefix(BUSY)?.split_once(']')?;
            Some(Self::Busy(Duration::from_millis(wait.parse().ok()?)))
        })
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid => f.write_str(INVALID),
            Self::Busy(wait) => {
                let milliseconds = wait.as_micros().div_ceil(1_000);
                write!(f, "{BUSY}{}]", milliseconds.min(u64::MAX.into()))
            }
        }
    }
}
