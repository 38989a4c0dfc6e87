//! Runs one compiled candidate in a child process, and finds the input of a hang or a crash.

use std::io::{self, BufRead, BufReader, PipeReader, Read};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::fate::{Cause, Fate, Stall, Tried};
use crate::suggest::fence;

const RELATION_LIMIT: Duration = Duration::from_secs(5);
pub const CALL_LIMIT: Duration = Duration::from_secs(2);
/// A call that takes this long, on an input below one that hangs, shows a function that is slow.
const SLOW: Duration = Duration::from_millis(50);
const SHRINK_LIMIT: Duration = Duration::from_secs(8);
const LONGEST_LINE: u64 = 1 << 24;

/// A line from `runner.rs.in`, or from the standard library as it aborts.
#[derive(Deserialize)]
enum Message {
    Calling(Call),
    Returned,
    Tried(Tried),
    Done,
    #[serde(skip)]
    Aborting(Cause),
}

#[derive(Clone, PartialEq, Deserialize)]
struct Call {
    input: String,
    hash: u64,
}

enum End {
    Done(Vec<Tried>),
    HadEffects,
    Stalled(Cause, Option<Call>),
}

fn message(line: &[u8]) -> Option<Message> {
    if let Some(json) = line.strip_prefix(&[1]) {
        return serde_json::from_slice(json).ok();
    }
    if line.starts_with(b"memory allocation of ") {
        return Some(Message::Aborting(Cause::OutOfMemory));
    }
    let has_overflowed = line.trim_ascii_end().ends_with(b"has overflowed its stack");
    has_overflowed.then_some(Message::Aborting(Cause::StackOverflow))
}

fn forward(output: PipeReader, messages: &SyncSender<Message>) -> Option<()> {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        let read = (&mut output)
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut line);
        read.ok().filter(|length| *length > 0)?;
        if let Some(message) = message(&line) {
            messages.send(message).ok()?;
        }
    }
}

/// Whether a process that did not finish chose to end. The library turns an `exit` into an abort.
fn has_quit(status: ExitStatus) -> bool {
    #[cfg(unix)]
    if std::os::unix::process::ExitStatusExt::signal(&status) == Some(6) {
        return true;
    }
    status.code().is_some()
}

/// Calls whose hashes are `known` fail without being made, so that the library shrinks them.
/// Also gives the time of the slowest call after those.
fn run_once(mut command: Command, known: Option<&[u64]>) -> io::Result<(End, Duration)> {
    let (output, theirs) = io::pipe()?;
    let hashes = known.unwrap_or_default();
    let mut child = command
        .args(known.map(|_| "again"))
        .args(hashes.iter().map(u64::to_string))
        .env("RUST_BACKTRACE", "0")
        .stdout(theirs.try_clone()?)
        .stderr(theirs)
        .spawn()?;
    // It holds our copies of the pipe's other end.
    drop(command);
    let (sender, messages) = mpsc::sync_channel(64);
    std::thread::spawn(move || forward(output, &sender));
    let (mut results, mut call, mut cause) = (Vec::new(), None, None);
    let (mut is_done, mut is_shrinking, mut slowest) = (false, false, Duration::ZERO);
    let started = Instant::now();
    loop {
        let limit = call.as_ref().map_or(RELATION_LIMIT, |_| CALL_LIMIT);
        let waiting = Instant::now();
        match messages.recv_timeout(limit) {
            Ok(Message::Calling(next)) => {
                is_shrinking |= hashes.contains(&next.hash);
                call = Some(next);
            }
            Ok(Message::Returned) => {
                if is_shrinking {
                    slowest = slowest.max(waiting.elapsed());
                }
                call = None;
                if started.elapsed() > 2 * RELATION_LIMIT {
                    cause = Some(Cause::Hang);
                    break;
                }
            }
            Ok(Message::Tried(tried)) => {
                results.push(tried);
                call = None;
            }
            Ok(Message::Done) => is_done = true,
            Ok(Message::Aborting(why)) => cause = Some(why),
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                cause.get_or_insert(Cause::Hang);
                break;
            }
        }
    }
    // A process that is on its way out keeps its own status.
    let _ = child.kill();
    let status = child.wait()?;
    let end = match cause {
        _ if fence::has_stopped(status) => End::HadEffects,
        _ if is_done => End::Done(results),
        None if has_quit(status) => End::HadEffects,
        _ => End::Stalled(cause.unwrap_or(Cause::Crash), call),
    };
    Ok((end, slowest))
}

/// The largest magnitude in the `Debug` text of an input.
fn largest_number(input: &str) -> f64 {
    let words = input.split(|c: char| c.is_whitespace() || ",()[]".contains(c));
    let numbers = words.filter_map(|word| word.parse::<f64>().ok());
    numbers.map(f64::abs).fold(0.0, f64::max)
}

/// Shrinks the input of a stall, and judges whether its size alone explains it.
fn explain(command: &dyn Fn() -> Command, mut cause: Cause, mut call: Call) -> io::Result<Fate> {
    let started = Instant::now();
    let mut known = Vec::new();
    let (mut is_smallest, mut slowest) = (false, Duration::ZERO);
    while started.elapsed() < SHRINK_LIMIT {
        let more = [&known[..], &[call.hash]].concat();
        let (end, time) = run_once(command(), Some(&more))?;
        slowest = slowest.max(time);
        match end {
            End::HadEffects => return Ok(Fate::HadEffects),
            End::Stalled(why, Some(smaller)) if time < SLOW => {
                (cause, call, known) = (why, smaller, more)
            }
            end => {
                is_smallest = matches!(end, End::Done(_));
                break;
            }
        }
    }
    let size = largest_number(&call.input);
    let is_sudden = is_smallest && slowest < SLOW || size <= 3.0 && slowest < 10 * SLOW;
    let is_a_bug = match cause {
        // A busy machine must not pass for a hang, so it has to happen again.
        Cause::Hang if is_sudden => {
            let (end, _) = run_once(command(), Some(&known))?;
            matches!(end, End::Stalled(Cause::Hang, Some(again)) if again == call)
        }
        Cause::Hang => false,
        Cause::OutOfMemory => size <= 3.0,
        Cause::StackOverflow => size <= 1_000.0,
        Cause::Crash => true,
    };
    Ok(Fate::Stalled(Stall {
        cause,
        input: Some(call.input),
        is_a_bug,
    }))
}

pub fn run(command: &dyn Fn() -> Command) -> io::Result<Fate> {
    Ok(match run_once(command(), None)?.0 {
        End::Done(results) => Fate::Ended(results),
        End::HadEffects => Fate::HadEffects,
        End::Stalled(cause, Some(call)) => explain(command, cause, call)?,
        End::Stalled(cause, None) => Fate::Stalled(Stall {
            cause,
            input: None,
            is_a_bug: false,
        }),
    })
}
