//! A line on the terminal that shows a long run moving.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use mt_options::CallMode;

use crate::model::{Counts, Extent, Outcome, Settings};

const QUIET_START: Duration = Duration::from_secs(2);
const INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct StatusLine {
    name: &'static str,
    started: Instant,
    /// `None` where there is no terminal.
    due: Option<Duration>,
}

impl StatusLine {
    pub(super) fn new(outcome: &Outcome) -> Self {
        let wanted = outcome.settings.is_test && io::stderr().is_terminal();
        Self {
            name: outcome.relation.name(),
            started: Instant::now(),
            due: wanted.then_some(QUIET_START),
        }
    }

    /// Says what a run will cost, if that may come as a surprise.
    pub(super) fn announce(
        &self,
        outcome: &Outcome,
        extent: Extent,
        cases: u64,
        calls_a_case: u64,
    ) {
        let Settings {
            options, is_test, ..
        } = &outcome.settings;
        let is_over_cases = cases > options.cases();
        if !is_test || !(options.live || is_over_cases) || CallMode::current() == CallMode::Replay {
            return;
        }
        let calls = if calls_a_case == 0 {
            String::new()
        } else {
            format!(" and about {} calls", cases * calls_a_case)
        };
        let mut line = format!("\n{}: {cases} cases{calls} are planned", self.name);
        if is_over_cases {
            line += &format!(
                ", as every fixture runs although `cases` is {}",
                options.cases()
            );
        }
        if extent.fixtures > 1 && options.sample.is_none() {
            line += "; `#[mt(sample = 5)]` or METAMORPHIC_SAMPLE=5 runs only five fixtures";
        }
        let _ = writeln!(io::stderr(), "{line}");
    }

    pub(super) fn show(&mut self, counts: &Counts) {
        if self.due.is_some_and(|due| self.started.elapsed() >= due) {
            let name = self.name;
            let elapsed = self.started.elapsed();
            let Counts {
                held,
                violated,
                errored,
                ..
            } = counts;
            self.due = Some(elapsed + INTERVAL);
            let line = format!(
                "\x1b[K{name:.32}: {held} held, {violated} violated, {errored} errors, {} s\r",
                elapsed.as_secs()
            );
            let _ = io::stderr().write_all(line.as_bytes());
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        if self.due.is_some_and(|due| due > QUIET_START) {
            let _ = io::stderr().write_all(b"\x1b[K");
        }
    }
}
