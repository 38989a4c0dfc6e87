//! Temporary cargo projects, and one test binary that many tests run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Run {
    pub passed: bool,
    pub text: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            passed: output.status.success(),
            text: String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        }
    }

    #[track_caller]
    pub fn expect(self, passed: bool, wanted: &[&str]) -> Self {
        assert!(
            self.passed == passed && wanted.iter().all(|part| self.text.contains(part)),
            "expected passed = {passed} and {wanted:?} in:\n{}",
            self.text
        );
        self
    }
}

/// Without the settings of whoever runs these tests.
fn command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars().filter(|(name, _)| {
        name == "CI"
            || ["METAMORPHIC_", "PROPTEST_", "NEXTEST"]
                .iter()
                .any(|start| name.starts_with(start))
    }) {
        command.env_remove(name);
    }
    command
}

pub struct Project(pub TempDir);

impl Project {
    pub fn new(name: &str, edition: &str, dependencies: &str, source: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"{edition}\"\n[workspace]\n[profile.dev]\ndebug = false\n[dev-dependencies]\n{dependencies}\n"
        );
        project.write("Cargo.toml", &manifest);
        project.write("src/lib.rs", source);
        fs::copy(
            Path::new(ROOT).join("Cargo.lock"),
            project.0.path().join("Cargo.lock"),
        )
        .unwrap();
        project
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// All projects share a target folder, so that the dependencies build once.
    pub fn cargo_command(&self, arguments: &str) -> Command {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects");
        let mut command = command(env!("CARGO"));
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env("CARGO_TARGET_DIR", target);
        command
    }

    pub fn cargo(&self, arguments: &str) -> Run {
        Run::of(&mut self.cargo_command(arguments))
    }
}

/// The same in every project, and with the features of `tests/stored`, so that they can share
/// builds.
pub fn by_path() -> String {
    format!(
        "metamorphic-testing = {{ path = {ROOT:?}, features = [\"models\"] }}\nproptest-derive = \"0.9\"\nserde = {{ version = \"1\", features = [\"derive\"] }}"
    )
}

/// A crate whose tests fail in many ways, with a package folder of its own for pins.
pub struct Failing(pub TempDir);

impl Failing {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn command(&self, test: &str, variables: &[(&str, &str)]) -> Command {
        static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
            let built = Project::new(
                "failing",
                "2024",
                &by_path(),
                include_str!("consumer/failing.rs"),
            )
            .cargo("test --lib --no-run")
            .expect(true, &[]);
            built
                .text
                .rsplit_once('(')
                .unwrap()
                .1
                .trim_end()
                .trim_end_matches(')')
                .into()
        });
        let mut command = command(&*BINARY);
        command
            .args(test.split(' '))
            .arg("--exact")
            .env("CARGO_PKG_NAME", "failing")
            .env("CARGO_MANIFEST_DIR", self.0.path())
            .envs(variables.iter().copied());
        command
    }

    pub fn run(&self, test: &str, variables: &[(&str, &str)]) -> Run {
        Run::of(&mut self.command(test, variables))
    }

    pub fn pin(&self, test: &str) -> PathBuf {
        self.0
            .path()
            .join(format!("metamorphic-regressions/failing.{test}.json"))
    }

    pub fn with_pin(test: &str, contents: impl AsRef<[u8]>) -> Self {
        let failing = Self::new();
        fs::create_dir(failing.pin(test).parent().unwrap()).unwrap();
        fs::write(failing.pin(test), contents).unwrap();
        failing
    }
}
