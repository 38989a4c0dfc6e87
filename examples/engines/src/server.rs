//! A PostgreSQL server of our own, on a free port of loopback.

use std::hash::{BuildHasher, RandomState};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::{env, fs, io, net};

use postgres::{Client, NoTls};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

static SESSION: OnceLock<Mutex<Client>> = OnceLock::new();

pub(crate) fn session() -> MutexGuard<'static, Client> {
    let session = SESSION.get().expect("call `Server::start` first");
    session.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops, and deletes its files, when dropped.
pub struct Server {
    programs: PathBuf,
    folder: PathBuf,
    is_root: bool,
}

impl Server {
    pub fn start() -> io::Result<Self> {
        let found = Command::new("pg_config").arg("--bindir").output();
        let found =
            found.map_err(|e| io::Error::other(format!("pg_config: {e}; install PostgreSQL")))?;
        let random = || format!("{:x}", RandomState::new().hash_one(0));
        let folder = env::temp_dir().join(format!("engines-{}", random()));
        fs::DirBuilder::new().mode(0o700).create(&folder)?;
        let server = Self {
            programs: String::from_utf8_lossy(&found.stdout).trim().into(),
            is_root: folder.metadata()?.uid() == 0,
            folder,
        };
        let password = random() + &random();
        fs::write(server.folder.join("password"), &password)?;
        if server.is_root {
            chown(&server.folder, Some(NOBODY), Some(NOBODY))?;
        }
        server.run(
            "initdb",
            &[
                "-U",
                "tester",
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--locale=C",
                "--encoding=UTF8",
                "--no-sync",
            ],
        )?;
        let port = net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let options = format!("-h 127.0.0.1 -p {port} -k '' -c fsync=off -c jit=off");
        server.run("pg_ctl", &["start", "--wait", "--log=log", "-o", &options])?;
        let address =
            format!("host=127.0.0.1 port={port} user=tester password={password} dbname=postgres");
        let client = Client::connect(&address, NoTls).map_err(io::Error::other)?;
        SESSION
            .set(Mutex::new(client))
            .map_err(|_| io::Error::other("a server was started before"))?;
        Ok(server)
    }

    fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> io::Result<()> {
        let mut command = Command::new(self.programs.join(program));
        command
            .args(arguments)
            .current_dir(&self.folder)
            .env("PGDATA", "data");
        if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        match command.stdout(Stdio::null()).status() {
            Ok(status) if status.success() => Ok(()),
            failure => Err(io::Error::other(format!("{command:?}: {failure:?}"))),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.run("pg_ctl", &["stop", "--mode=immediate"]);
        let _ = fs::remove_dir_all(&self.folder);
    }
}
