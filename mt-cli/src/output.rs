//! What every command prints with, and gives back.

use std::io::Write;

use mt_core::text::printable;

/// `Ok(false)` is a finding, and `Err` says why there could be none and what to do.
pub type Finding = Result<bool, String>;

/// Prints with nothing that a terminal would act on. A closed pipe is no error.
pub fn say(text: &str) {
    let _ = std::io::stdout().write_all(
        text.lines()
            .map(|line| printable(line) + "\n")
            .collect::<String>()
            .as_bytes(),
    );
}

pub fn relations(count: usize) -> String {
    format!("{count} relation{}", if count == 1 { "" } else { "s" })
}
