//! Runs cases in a copy of the test binary, so that a crash takes only the copy down.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use super::executor::{self, Reply, Request, Target};
use super::wire::Wire;
use crate::case::trial::Ending;
use crate::registry::Relation;

/// Holds the test's name, then the position of a negative control if that is what runs.
const ROLE: &str = "__METAMORPHIC_CHILD";

/// Sets replies apart from whatever else the child prints.
const REPLY: &str = "\u{1}metamorphic-reply:";

pub(super) struct Child {
    process: std::process::Child,
    last_words: Arc<Mutex<String>>,
    stderr_closed: mpsc::Receiver<()>,
}

fn lines(stream: impl io::Read) -> impl Iterator<Item = String> {
    BufReader::new(stream).split(b'\n').map_while(Result::ok).map(|line| String::from_utf8_lossy(&line).into_owned())
}

impl Child {
    pub(super) fn spawn(target: &Target, replies: mpsc::Sender<Reply>) -> io::Result<Self> {
        let name = target.relation.test_name();
        let role =
            target.control.map_or_else(|| name.into(), |(control, attempt)| format!("{name} {control} {attempt}"));
        let mut process = Command::new(std::env::current_exe()?)
            .args([name, "--exact", "--include-ignored", "--nocapture"])
            .env(ROLE, role)
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (stdout, stderr) = (process.stdout.take(), process.stderr.take());
        std::thread::spawn(move || {
            let decode = |line: String| Reply::decode(&serde_json::from_str(line.split_once(REPLY)?.1).ok()?);
            stdout
                .into_iter()
                .flat_map(lines)
                .filter_map(decode)
                .try_for_each(|reply| replies.send(reply).map_err(drop))
        });
        let (last_words, (closing, stderr_closed)) = (Arc::new(Mutex::new(String::new())), mpsc::channel());
        let heard = Arc::clone(&last_words);
        std::thread::spawn(move || {
            for line in
                stderr.into_iter().flat_map(lines).filter(|line| !line.trim().is_empty() && !line.starts_with("note:"))
            {
                heard.lock().into_iter().for_each(|mut heard| heard.clone_from(&line));
            }
            drop(closing);
        });
        Ok(Self { process, last_words, stderr_closed })
    }

    /// A child that is gone shows as a missing reply.
    pub(super) fn send(&mut self, request: &Request) {
        if let Some(stdin) = &mut self.process.stdin {
            let _ = stdin.write_all(format!("{}\n", request.encode()).as_bytes());
        }
    }

    /// How the process ended, once its replies have stopped.
    pub(super) fn ending(&mut self) -> Ending {
        let _ = self.stderr_closed.recv_timeout(Duration::from_secs(2));
        let status = self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let words = self.last_words.lock().map(|words| words.clone()).unwrap_or_default();
        Ending::Crashed { cause: if words.is_empty() { status } else { format!("{status}; it last printed: {words}") } }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// In a child process, answers requests until the parent is done. Otherwise does nothing.
pub(super) fn serve_if_child(relation: &Relation) {
    let role = std::env::var(ROLE).unwrap_or_default();
    let mut words = role.split(' ');
    if words.next() != Some(relation.test_name()) {
        return;
    }
    let body = match Vec::from_iter(words.filter_map(|word| word.parse::<usize>().ok()))[..] {
        [control, attempt] => relation.0.controls[control].attempts[attempt].2,
        _ => relation.0.body.unwrap_or(|_| {}),
    };
    // Requests are read on the side, so that a child stuck in a case still ends with its parent.
    let (request, requests) = mpsc::channel();
    std::thread::spawn(move || {
        let _ = lines(io::stdin())
            .map_while(|line| Request::decode(&serde_json::from_str(&line).ok()?))
            .try_for_each(|next| request.send(next).map_err(drop));
        std::process::exit(0);
    });
    executor::serve(body, requests.into_iter(), |reply| drop(writeln!(io::stdout(), "{REPLY}{}", reply.encode())));
    std::process::exit(0);
}
