//! A file that stands while a relation runs. If the process dies, the next run finds it, and runs
//! the same cases where a crash costs only a child process.
//!
//! It holds a line with the seed and the length of the run, and then a dot for each block of cases.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use mt_options::StableHasher;

use super::executor::Executor;
use crate::files;
use crate::model::{Description, Settings};

/// A note is brought up to date once in so many cases.
pub(super) const BLOCK: u64 = 256;

const RUNNING: &str = "running";
/// A note whose process is known to have died.
const LEFT: &str = "left";

/// Removes its file when dropped.
pub(crate) struct CrashNote(PathBuf);

/// Whether the last process of this binary died. Each death is seen by one process only.
fn has_died(folder: &Path) -> bool {
    static HAS_DIED: OnceLock<bool> = OnceLock::new();
    *HAS_DIED.get_or_init(|| {
        // There, each test has a process of its own, and other notes are those of live ones.
        if std::env::var_os("NEXTEST").is_some() {
            return false;
        }
        let notes = fs::read_dir(folder).into_iter().flatten().flatten();
        let running = (notes.map(|note| note.path()))
            .filter(|path| path.extension().is_some_and(|state| state == RUNNING));
        let left = running.filter(|path| fs::rename(path, path.with_extension(LEFT)).is_ok());
        left.count() > 0
    })
}

/// Takes over the seed of a note, and the block in which its run ended.
fn resume(note: &str, length: &str, settings: &mut Settings) -> Option<()> {
    let (line, dots) = note.split_once('\n')?;
    let (seed, earlier_length) = line.split_once(' ')?;
    let seed = seed.parse().ok()?;
    if earlier_length != length || settings.options.seed.is_some_and(|given| given != seed) {
        return None;
    }
    settings.random_seed = seed;
    settings.forks_from = Some(dots.len() as u64 * BLOCK);
    Some(())
}

impl CrashNote {
    /// Reads what an earlier run left into `settings`, and writes this run's note if it can.
    pub(crate) fn new(relation: &Description, settings: &mut Settings) -> Option<Self> {
        // A child process would run one case at a time.
        if settings.options.fork || settings.concurrency > 1 {
            return None;
        }
        let package = StableHasher::of_value(&relation.root());
        let folder = files::beside_the_binary(&format!("{package:016x}"))?;
        // A relation that did not get to run last time may crash too, and take the report with it.
        if has_died(&folder) && !settings.options.is_costly() {
            settings.forks_from = Some(0);
        }
        let path = folder.join(format!("{}.{RUNNING}", files::name_for(relation.path())));
        let length = format!("{:?} {:?}", settings.options.cases, settings.options.time);
        for earlier in [path.with_extension(LEFT), path.clone()] {
            if let Ok(note) = fs::read_to_string(&earlier) {
                resume(&note, &length, settings);
                let _ = fs::remove_file(earlier);
            }
        }
        settings.options.fork = settings.forks_from == Some(0);
        fs::create_dir_all(&folder).ok()?;
        let mut file = File::create(&path).ok()?;
        let _ = file.write_all(format!("{} {length}\n", settings.seed()).as_bytes());
        settings.crash_note = Some(Arc::new(file));
        Some(Self(path))
    }

    /// Has the next run find the crash again, where no pin will.
    pub(crate) fn leave(self) {
        let _ = fs::rename(&self.0, self.0.with_extension(LEFT));
    }
}

impl Drop for CrashNote {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

/// Notes that the block from this case on begins, and forks if the last run ended in it.
pub(super) fn begin_block(number: u64, settings: &mut Settings, executor: &mut Executor) {
    if let Some(mut file) = settings.crash_note.as_deref() {
        let _ = file.write_all(b".");
    }
    if settings.forks_from == Some(number) {
        settings.options.fork = true;
        executor.move_away(settings);
    }
}
