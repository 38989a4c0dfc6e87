//! Runs cases in a copy of the test binary, so that a crash takes only the copy down.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use super::relation::Relation;
use super::target::{Place, Target};
use super::worker::{self, Briefing, Reply, Request};
use crate::case::Meter;
use crate::codec::{self, ToJson};
use crate::model::{Ending, Evidence, Trial};

/// Holds the test's name, then the place of a negative control if that is what runs.
const ROLE: &str = "__METAMORPHIC_CHILD";

/// Sets replies apart from whatever else the child prints.
const REPLY: &str = "\u{1}metamorphic-reply:";

pub(super) struct Child {
    process: std::process::Child,
    requests: Box<dyn Write>,
    last_words: Arc<Mutex<String>>,
    stderr_closed: mpsc::Receiver<()>,
}

fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    BufReader::new(stream)
        .split(b'\n')
        .map_while(Result::ok)
        .map(|line| String::from_utf8_lossy(&line).into_owned())
}

fn decode<T: ToJson>(line: &str) -> Option<T> {
    T::from_json(&codec::parse(line).ok()?)
}

/// Requests go down a socket that is the child's stdout. On its stdin, the user's code or a
/// process that it starts could read them.
#[cfg(unix)]
mod channel {
    use std::io::{self, Read, Write};
    use std::os::fd::{AsFd, OwnedFd};
    use std::os::unix::net::UnixStream;
    use std::process::{Command, Stdio};

    pub fn open(command: &mut Command) -> io::Result<(impl Read + use<>, impl Write + use<>)> {
        let (ours, theirs) = UnixStream::pair()?;
        command.stdin(Stdio::null()).stdout(OwnedFd::from(theirs));
        Ok((ours.try_clone()?, ours))
    }

    pub fn requests() -> io::Result<impl Read> {
        io::stdout()
            .as_fd()
            .try_clone_to_owned()
            .map(UnixStream::from)
    }
}

#[cfg(not(unix))]
mod channel {
    use std::io::{self, Read, Write};
    use std::process::Command;

    pub fn open(command: &mut Command) -> io::Result<(impl Read + use<>, impl Write + use<>)> {
        let (their_input, requests) = io::pipe()?;
        let (replies, their_output) = io::pipe()?;
        command.stdin(their_input).stdout(their_output);
        Ok((replies, requests))
    }

    pub fn requests() -> io::Result<impl Read> {
        Ok(io::stdin())
    }
}

fn forward_replies(output: impl Read, replies: &mpsc::Sender<Reply>) {
    let unreadable = || {
        let ending = Ending::Unusable {
            message: "the reply of a child process could not be read; run without `fork`".into(),
        };
        Reply::Done {
            trial: Trial {
                ending,
                notes: None,
            },
            evidence: Evidence::default(),
        }
    };
    for line in lines(output) {
        if let Some((_, reply)) = line.split_once(REPLY)
            && replies
                .send(decode(reply).unwrap_or_else(unreadable))
                .is_err()
        {
            return;
        }
    }
}

impl Child {
    pub(super) fn spawn(
        target: &Target,
        briefing: &Briefing,
        replies: mpsc::Sender<Reply>,
    ) -> io::Result<Self> {
        let name = target.relation.test_name();
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args([name, "--exact", "--include-ignored", "--nocapture"])
            .env(ROLE, format!("{name} {}", target.control.to_json()))
            .env("RUST_BACKTRACE", "0")
            .stderr(Stdio::piped());
        let (output, requests) = channel::open(&mut command)?;
        let mut process = command.spawn()?;
        std::thread::spawn(move || forward_replies(output, &replies));
        let stderr = process.stderr.take();
        let last_words = Arc::new(Mutex::new(String::new()));
        let heard = Arc::clone(&last_words);
        let (closing, stderr_closed) = mpsc::channel();
        std::thread::spawn(move || {
            for line in stderr
                .into_iter()
                .flat_map(lines)
                .filter(|line| !line.trim().is_empty() && !line.starts_with("note:"))
            {
                *heard.lock().unwrap_or_else(PoisonError::into_inner) = line;
            }
            drop(closing);
        });
        let mut child = Self {
            process,
            requests: Box::new(requests),
            last_words,
            stderr_closed,
        };
        child.send(briefing);
        Ok(child)
    }

    /// A child that is gone shows as a missing reply.
    pub(super) fn send(&mut self, message: &impl ToJson) {
        let _ = self
            .requests
            .write_all(format!("{}\n", message.to_json()).as_bytes());
    }

    pub(super) fn has_ended(&mut self) -> bool {
        !matches!(self.process.try_wait(), Ok(None))
    }

    /// How the process ended, once its replies have stopped.
    pub(super) fn ending(&mut self) -> Ending {
        let _ = self.stderr_closed.recv_timeout(Duration::from_secs(2));
        let status = self
            .process
            .wait()
            .map_or_else(|error| error.to_string(), |status| status.to_string());
        let words = self
            .last_words
            .lock()
            .map(|words| words.clone())
            .unwrap_or_default();
        Ending::Crashed {
            cause: if words.is_empty() {
                status
            } else {
                format!("{status}; it last printed: {words}")
            },
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// In a child process, answers requests until the parent is done. Otherwise does nothing.
pub(crate) fn serve_if_child(relation: &Relation) {
    let role = std::env::var(ROLE).unwrap_or_default();
    let Some((_, place)) = role
        .split_once(' ')
        .filter(|(name, _)| *name == relation.description.test_name())
    else {
        return;
    };
    let body = decode::<Place>(place).map_or(relation.body, |place| {
        let attempt = &relation.controls[place.control].attempts[place.attempt];
        if place.is_replaced {
            Some(attempt.body)
        } else {
            attempt.unreplaced
        }
    });
    // Messages are read on the side, so that a child stuck in a case still ends with its parent.
    let (message, messages) = mpsc::channel();
    std::thread::spawn(move || {
        let _ = channel::requests()
            .into_iter()
            .flat_map(lines)
            .try_for_each(|line| message.send(line));
        std::process::exit(0);
    });
    if let (Some(body), Some(briefing)) = (
        body,
        messages
            .recv()
            .ok()
            .and_then(|line| decode::<Briefing>(&line)),
    ) {
        let meter = Meter::new(briefing.max_calls);
        *meter.calls() = briefing.calls;
        let requests = &mut messages.iter().map_while(|line| decode::<Request>(&line));
        let reply = |reply: Reply| {
            drop(io::stdout().write_all(format!("{REPLY}{}\n", reply.to_json()).as_bytes()))
        };
        worker::serve(
            relation.description,
            body,
            briefing.policy,
            meter,
            requests,
            Rc::new(reply),
        );
    }
    std::process::exit(0);
}
