//! Starts the user's code where it can compute and read files, and do nothing else.
//!
//! A fence can only be put up by the process that it is for. So this program starts itself as a
//! launcher, which puts one up and then becomes the program that was asked for.

#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod syscalls;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use clap::Args;

/// The hidden flags that make this program the launcher.
#[derive(Args)]
pub struct Launch {
    #[arg(long, hide = true, requires = "launch")]
    unfenced: bool,
    /// An effect fails with an error, and the process goes on.
    #[arg(long, hide = true, requires = "launch")]
    refusing: bool,
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true)]
    launch: Vec<OsString>,
}

impl Launch {
    /// In the launcher, this only returns to say what went wrong.
    pub fn become_program_if_asked(&self) -> Result<(), String> {
        match self.launch.split_first() {
            Some((program, arguments)) => {
                let mut command = Command::new(program);
                exec(command.args(arguments), self).map_err(|error| error.to_string())
            }
            None => Ok(()),
        }
    }
}

#[cfg(target_os = "linux")]
fn exec(command: &mut Command, launch: &Launch) -> Result<(), Box<dyn std::error::Error>> {
    use std::os::unix::process::CommandExt;

    use rustix::process::{self, Resource, Rlimit, Signal};

    // A size that is drawn must not take all of the machine's memory. A core limit of one byte
    // also keeps a dump from the system's crash reporter, which ignores zero.
    for (resource, most) in [(Resource::As, 4 << 30), (Resource::Core, 1)] {
        let most = process::getrlimit(resource)
            .maximum
            .unwrap_or(most)
            .min(most);
        let (current, maximum) = (Some(most), Some(most));
        process::setrlimit(resource, Rlimit { current, maximum })?;
    }
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if !launch.unfenced {
        files::restrict()?;
        syscalls::restrict(launch.refusing)?;
    }
    Err(command.exec().into())
}

#[cfg(not(target_os = "linux"))]
fn exec(_: &mut Command, _: &Launch) -> Result<(), Box<dyn std::error::Error>> {
    Err("only Linux has one".into())
}

/// Whether the fence ended a process, as it tried to have an effect.
#[cfg(target_os = "linux")]
pub fn has_stopped(status: ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGSYS)
}

#[cfg(not(target_os = "linux"))]
pub fn has_stopped(_: ExitStatus) -> bool {
    false
}

/// How programs are started on this machine.
pub struct Launcher {
    /// What stands before a program and its arguments.
    pub prefix: Vec<OsString>,
    /// Why there is no fence, if there is none.
    pub no_fence: Option<String>,
}

impl Launcher {
    /// Finds out whether a harmless program runs behind the fence.
    pub fn tried_on(program: &Path) -> std::io::Result<Self> {
        let tool = std::env::current_exe()?.into();
        let mut launcher = Self {
            prefix: vec![
                tool,
                "metamorphic".into(),
                "suggest".into(),
                "--launch".into(),
            ],
            no_fence: None,
        };
        let output = launcher.command(program).output()?;
        if output.status.success() {
            return Ok(launcher);
        }
        let said = String::from_utf8_lossy(&output.stderr);
        launcher.no_fence = Some(match said.trim().trim_start_matches("error: ") {
            "" => format!("an empty program ended with {}", output.status),
            reason => reason.into(),
        });
        if cfg!(target_os = "linux") {
            launcher.prefix.insert(3, "--unfenced".into());
        } else {
            launcher.prefix.clear();
        }
        Ok(launcher)
    }

    pub fn command(&self, program: &Path) -> Command {
        let words = [&self.prefix[..], &[program.into()]].concat();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::null());
        command
    }
}
