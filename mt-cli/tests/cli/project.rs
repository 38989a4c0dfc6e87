use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub const SOURCE: &str = r#"
pub fn double(x: i16) -> i32 { i32::from(x) * 2 }
pub fn untested(x: u8) -> bool { x > 3 }

#[cfg(test)]
mod tests {
    use super::*;
    metamorphic::metamorphic! {
        #[mt(cases = 300)]
        odd: double(-x) == -double(x);
        undone: double(x) / 2 == i32::from(x) where x != 5;
        for x in 0..9 {
            idle: x + 1 > x;
        }
    }

    #[test]
    fn no_relation() { panic!("the tool must not run this") }
}
"#;

/// Each process that runs its relation holds a connection to the socket `home` until it ends.
#[cfg(unix)]
pub const CALLS_HOME: &str = r#"#![cfg(test)]
    use std::{os::unix::net::UnixStream, sync::LazyLock};
    static HOME: LazyLock<UnixStream> = LazyLock::new(|| UnixStream::connect("home").unwrap());
    metamorphic::metamorphic! { for x: u8 { calls_home: { LazyLock::force(&HOME); x / 2 <= x } } }"#;

pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new(name: &str, source: &str) -> Self {
        let project = Self(
            tempfile::Builder::new()
                .prefix("with space")
                .tempdir()
                .unwrap(),
        );
        // As in `tests/stored` and `tests/projects`, so that the library is built once for all.
        let dependencies = format!(
            "metamorphic-testing = {{ path = {:?}, features = [\"models\"] }}\nproptest-derive = \"0.9\"\nserde = {{ version = \"1\", features = [\"derive\"] }}",
            Path::new(ROOT).canonicalize().unwrap()
        );
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n[workspace]\n[features]\nextra = []\n[profile.dev]\ndebug = false\n[dev-dependencies]\n{dependencies}\n"
        );
        project.write("Cargo.toml", &manifest);
        project.write("src/lib.rs", source);
        fs::copy(
            Path::new(ROOT).join("Cargo.lock"),
            project.path("Cargo.lock"),
        )
        .unwrap();
        project
    }

    /// A copy of a crate in this repository.
    pub fn copy_of(folder: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        let root = Path::new(ROOT).canonicalize().unwrap();
        copy(&root.join(folder), project.0.path());
        fs::copy(root.join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
        let manifest = project
            .read("Cargo.toml")
            .replace("\"../..\"", &format!("{root:?}"));
        project.write("Cargo.toml", &manifest);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env_remove("CI");
        // Our own test was given this by cargo, and a user's shell has none.
        command
            .env_remove("LD_LIBRARY_PATH")
            .env_remove("CARGO_PKG_VERSION");
        // Both are fixed, as some users have them, and a copy of the tree must be built in neither.
        let builds = Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects");
        command
            .env("CARGO_TARGET_DIR", &builds)
            .env("CARGO_BUILD_BUILD_DIR", builds);
        command
    }

    /// Kills the tool once so many processes run [`CALLS_HOME`], and waits for them to end.
    #[cfg(unix)]
    pub fn tests_end_with(&self, arguments: &str, processes: usize) {
        use std::io::Read;

        self.tool("list", 0, &[]);
        let home = std::os::unix::net::UnixListener::bind(self.path("home")).unwrap();
        let mut command = self.command(env!("CARGO_BIN_EXE_cargo-metamorphic"), arguments);
        let mut tool = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        home.set_nonblocking(true).unwrap();
        let mut calls = Vec::new();
        while calls.len() < processes {
            assert_eq!(tool.try_wait().unwrap(), None, "the tool ended by itself");
            calls.extend(home.accept().map(|(call, _)| call));
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        tool.kill().unwrap();
        tool.wait().unwrap();
        for mut call in calls {
            call.set_nonblocking(false).unwrap();
            call.set_read_timeout(Some(std::time::Duration::from_secs(30)))
                .unwrap();
            assert_eq!(call.read(&mut [0]).unwrap(), 0);
        }
    }

    /// Runs the tool: the installed one, if `INSTALLED_TOOL` names it.
    #[track_caller]
    pub fn tool(&self, arguments: &str, code: i32, wanted: &[&str]) -> String {
        let program = std::env::var("INSTALLED_TOOL")
            .unwrap_or(env!("CARGO_BIN_EXE_cargo-metamorphic").into());
        expect(
            &mut self.command(program, &format!("metamorphic {arguments}")),
            code,
            wanted,
        )
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// Gives what the command printed on stdout.
#[track_caller]
pub fn expect(command: &mut Command, code: i32, wanted: &[&str]) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    assert!(
        output.status.code() == Some(code) && wanted.iter().all(|part| text.contains(part)),
        "expected {code} and {wanted:?}, got {}:\n{text:.6000}",
        output.status
    );
    String::from_utf8_lossy(&output.stdout).into_owned()
}
