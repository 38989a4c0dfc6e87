//! Keeps two threads or processes from paying for the same answer at the same time.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

/// A claim is touched this often while its call runs. One that is not was left by a killed run.
const HEARTBEAT: Duration = Duration::from_millis(500);
const STALE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(5);

thread_local! {
    /// Two futures of one case must not wait for each other.
    static HELD: RefCell<Vec<PathBuf>> = const { RefCell::new(Vec::new()) };
}

/// The right to ask one question, until dropped.
pub(super) struct Claim {
    path: PathBuf,
    _heartbeat: Sender<()>,
}

impl Claim {
    /// `None` if this thread has it already.
    #[inline]
    pub(super) fn wait_for(question: u64) -> io::Result<Option<Self>> {
        let path = std::env::temp_dir().join(format!("metamorphic-{question:016x}.claim"));
        if HELD.with_borrow(|held| held.contains(&path)) {
            return Ok(None);
        }
        let file = loop {
            match File::create_new(&path) {
                Ok(file) => break file,
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) => {}
            }
            let age = path
                .metadata()
                .and_then(|file| file.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > STALE) {
                std::fs::remove_file(&path).or_else(|error| {
                    if error.kind() == ErrorKind::NotFound {
                        Ok(())
                    } else {
                        Err(error)
                    }
                })?;
            }
            std::thread::sleep(POLL);
        };
        let (heartbeat, dropped) = mpsc::channel();
        std::thread::spawn(move || {
            while dropped.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                let _ = file.set_modified(SystemTime::now());
            }
        });
        HELD.with_borrow_mut(|held| held.push(path.clone()));
        Ok(Some(Self {
            path,
            _heartbeat: heartbeat,
        }))
    }
}

impl Drop for Claim {
    #[inline]
    fn drop(&mut self) {
        HELD.with_borrow_mut(|held| held.retain(|path| *path != self.path));
        let _ = std::fs::remove_file(&self.path);
    }
}
