//! Runs a system that is another program.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::{Error, invalid};

const POLL: Duration = Duration::from_millis(2);

/// The end of its error output that an error quotes, in bytes.
const QUOTED: usize = 400;

/// Runs `command` with `input` on its standard input, and gives its standard output.
///
/// A timeout or a failing exit status is an error, and output that is not UTF-8 is [`invalid`].
/// On a timeout the program is ended, with every process that it started. On Unix those also end
/// when it exits, and when the test is killed.
///
/// ```
/// use std::{process::Command, time::Duration};
/// use metamorphic::calls::{Error, run_command};
///
/// fn shout(text: &str) -> Result<String, Error> {
///     run_command(Command::new("tr").args(["a-z", "A-Z"]), text, Duration::from_secs(30))
/// }
///
/// # #[cfg(unix)]
/// assert_eq!(shout("hello").unwrap(), "HELLO");
/// ```
#[inline]
pub fn run_command(command: &mut Command, input: &str, timeout: Duration) -> Result<String, Error> {
    let program = command.get_program().display().to_string();
    let started = Instant::now();
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut family =
        Family::spawn(command).map_err(|error| format!("cannot start `{program}`: {error}"))?;
    let child = &mut family.child;
    let (stdin, input) = (child.stdin.take(), input.to_owned());
    // A program may answer without reading all its input.
    std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let (output, errors) = (drain(child.stdout.take()), drain(child.stderr.take()));
    let timed_out = || Error::from(format!("`{program}` did not end within {timeout:?}"));
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if started.elapsed() > timeout => return Err(timed_out()),
            None => std::thread::sleep(POLL),
        }
    };
    // A process that it left behind would keep the pipes open.
    drop(family);
    let [output, errors] = [output, errors].map(|pipe| pipe.recv_timeout(timeout));
    if !status.success() {
        let errors = errors.unwrap_or_default();
        let end = String::from_utf8_lossy(&errors[errors.len().saturating_sub(QUOTED)..]);
        return Err(format!("`{program}` failed with {status}: {}", end.trim()).into());
    }
    String::from_utf8(output.map_err(|_| timed_out())?)
        .map_err(|_| invalid(format!("the output of `{program}` is not UTF-8")))
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        sender.send(bytes)
    });
    receiver
}

/// A process and those that it starts, which all end when this is dropped.
struct Family {
    child: Child,
    /// Leads their process group, and kills it once its input closes, as it does if the test dies.
    #[cfg(unix)]
    guard: Child,
}

impl Family {
    #[cfg(unix)]
    #[inline]
    fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let mut guard = Command::new("sh")
            .args(["-c", "read -r _; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        match command.process_group(guard.id().cast_signed()).spawn() {
            Ok(child) => Ok(Self { child, guard }),
            Err(error) => guard.wait().and(Err(error)),
        }
    }

    #[cfg(not(unix))]
    fn spawn(command: &mut Command) -> io::Result<Self> {
        command.spawn().map(|child| Self { child })
    }
}

impl Drop for Family {
    #[inline]
    fn drop(&mut self) {
        // Waiting closes its input.
        #[cfg(unix)]
        let _ = self.guard.wait();
        #[cfg(windows)]
        if let Ok(None) = self.child.try_wait() {
            let id = self.child.id().to_string();
            let _ = Command::new("taskkill")
                .args(["/T", "/F", "/PID", &id])
                .output();
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
