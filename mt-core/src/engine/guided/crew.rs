//! Keeps a relation's searchers running, and passes on the cases at which they fail, crash or hang.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::journal::{self, Entry, Journal};
use super::searcher::{ASSIGNMENT, Assignment};
use crate::codec::ToJson;
use crate::model::fuzzing::{Job, Progress};
use crate::model::{Description, Plan};

/// The time in which a searcher may build its generators and shared systems.
const START_TIME: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(10);

/// A case for the test to run again.
pub(super) struct Find {
    pub plan: Plan,
    pub has_hung: bool,
    pub at: Instant,
}

/// What the test tells its crew.
#[derive(Default)]
pub(super) struct Signals {
    pub must_stop: AtomicBool,
    /// Once a hang is found, the next ones are no news, and are given up ten times as fast.
    pub has_hang: AtomicBool,
}

pub(super) struct Crew<'a> {
    pub relation: Description,
    pub job: &'a Job,
    pub seed: u64,
    pub timeout: Duration,
    pub deadline: Instant,
    pub signals: &'a Signals,
    pub finds: Sender<Find>,
}

/// The place of one searcher, and of those that follow it.
#[derive(Default)]
struct Slot {
    journal: PathBuf,
    process: Option<Child>,
    /// The journal as last read, and since when it has been so.
    text: String,
    since: Option<Instant>,
    finds_read: usize,
    assignment: Assignment,
}

impl Slot {
    fn progress(&self) -> Progress {
        Progress::of_journal(&self.text).map_or(self.assignment.progress, |(progress, _)| progress)
    }

    /// Gives how long the journal has not changed.
    fn read(&mut self) -> Duration {
        let text = std::fs::read_to_string(&self.journal).unwrap_or_default();
        if text != self.text {
            (self.text, self.since) = (text, None);
        }
        self.since.get_or_insert_with(Instant::now).elapsed()
    }

    fn new_finds(&mut self) -> Vec<Plan> {
        let text = std::fs::read_to_string(journal::finds_of(&self.journal)).unwrap_or_default();
        let whole = text
            .split_inclusive('\n')
            .filter(|line| line.ends_with('\n'));
        let lines = Vec::from_iter(whole.skip(self.finds_read));
        self.finds_read += lines.len();
        lines.into_iter().filter_map(journal::plan_of).collect()
    }

    fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.stop();
        let _ = std::fs::remove_file(&self.journal);
    }
}

impl Crew<'_> {
    /// Gives what the searchers counted, and what ended them early.
    pub(super) fn run(self) -> (Vec<Progress>, Result<(), String>) {
        let mut slots = Vec::from_iter((0..self.job.searchers as u64).map(|number| {
            let mut slot = Slot::default();
            slot.journal = Path::new(&self.job.scratch)
                .join(format!("{}-{number}.journal", std::process::id()));
            slot.assignment.seed = self.seed.wrapping_add((number + 1) << 56);
            slot
        }));
        let searched = self.keep_busy(&mut slots);
        (slots.iter().map(Slot::progress).collect(), searched)
    }

    fn keep_busy(&self, slots: &mut [Slot]) -> Result<(), String> {
        while !self.signals.must_stop.load(Relaxed) {
            for slot in slots.iter_mut() {
                self.check_on(slot)?;
                if slot.process.is_none() && Instant::now() < self.deadline {
                    self.start(slot)
                        .map_err(|error| format!("cannot start a searcher: {error}"))?;
                }
            }
            if slots.iter().all(|slot| slot.process.is_none()) {
                break;
            }
            std::thread::sleep(POLL);
        }
        Ok(())
    }

    fn start(&self, slot: &mut Slot) -> std::io::Result<()> {
        let mut progress = slot.progress();
        progress.restarts += u64::from(slot.since.take().is_some());
        let assignment = &mut slot.assignment;
        assignment.journal = slot.journal.display().to_string();
        assignment.known = super::known_causes(self.job).display().to_string();
        assignment.seed = assignment.seed.wrapping_add(1 << 32);
        assignment.seconds =
            (self.deadline.saturating_duration_since(Instant::now())).as_secs_f64();
        assignment.progress = progress;
        Journal::open(&slot.journal, self.relation.path())?.close(progress, journal::STARTING);
        let path = slot.journal.with_extension("assignment");
        std::fs::write(&path, assignment.to_json().to_string())?;
        let process = Command::new(std::env::current_exe()?)
            .args([
                self.relation.test_name(),
                "--exact",
                "--include-ignored",
                "--nocapture",
            ])
            .env(ASSIGNMENT, &path)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        slot.process = Some(process);
        Ok(())
    }

    fn send(&self, plan: Plan, has_hung: bool) {
        let at = Instant::now();
        let _ = self.finds.send(Find { plan, has_hung, at });
    }

    fn check_on(&self, slot: &mut Slot) -> Result<(), String> {
        let Some(process) = &mut slot.process else {
            return Ok(());
        };
        let has_ended = !matches!(process.try_wait(), Ok(None));
        let stalled = slot.read();
        for plan in slot.new_finds() {
            self.send(plan, false);
        }
        let limit = match journal::last_entry(&slot.text) {
            Entry::Starting => self.timeout + START_TIME,
            _ if self.signals.has_hang.load(Relaxed) => self.timeout / 10,
            _ => self.timeout,
        };
        if !has_ended && stalled < limit {
            return Ok(());
        }
        slot.stop();
        let line = match journal::last_entry(&slot.text) {
            Entry::Done => return Ok(()),
            Entry::Trouble(cause) => return Err(cause.into()),
            Entry::Starting => "",
            Entry::Case(line) => line,
        };
        let plan = journal::plan_of(line)
            .ok_or("a searcher ended before its first case; see whether `cargo test` passes")?;
        // The next searcher must not end at the same example or stored case.
        match plan {
            Plan::Fresh { index, .. } => slot.assignment.first_index = index + 1,
            Plan::Extend { seed: 0, .. } => slot.assignment.fatal.push(line.into()),
            _ => {}
        }
        if has_ended || !self.signals.has_hang.swap(true, Relaxed) {
            self.send(plan, !has_ended);
        }
        Ok(())
    }
}
