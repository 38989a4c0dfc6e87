//! Asks cargo about the workspace, and has it build the tests.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Args;
use serde::Deserialize;

/// Flags that are passed on to cargo.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Cargo options")]
pub struct Selection {
    /// Only this package [default: the whole workspace]
    #[arg(short, long)]
    pub package: Vec<String>,
    /// Every package of the workspace
    #[arg(long, conflicts_with = "package")]
    workspace: bool,
    /// Leave out this package
    #[arg(long, conflicts_with = "package")]
    pub exclude: Vec<String>,
    /// Features to turn on, separated by commas
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// Turn on every feature
    #[arg(long)]
    all_features: bool,
    /// Turn off the default features
    #[arg(long)]
    no_default_features: bool,
    /// Build with optimisations
    #[arg(short, long)]
    pub release: bool,
    /// The Cargo.toml to start from
    #[arg(long)]
    manifest_path: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct Workspace {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
}

pub struct Binary {
    pub executable: PathBuf,
    pub package_folder: PathBuf,
}

pub fn command() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

impl Selection {
    fn manifest(&self) -> Vec<OsString> {
        self.manifest_path.iter().flat_map(|path| ["--manifest-path".into(), path.into()]).collect()
    }

    /// The flags that cargo and cargo-mutants spell alike.
    pub fn flags(&self) -> Vec<OsString> {
        let switches = [
            ("--workspace", self.package.is_empty()),
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
        ];
        let values = self
            .package
            .iter()
            .map(|name| format!("--package={name}"))
            .chain(self.features.iter().map(|names| format!("--features={names}")));
        switches
            .into_iter()
            .filter(|(_, on)| *on)
            .map(|(flag, _)| flag.into())
            .chain(values.map(Into::into))
            .chain(self.manifest())
            .collect()
    }

    pub fn covers(&self, package: &str) -> bool {
        (self.package.is_empty() || self.package.iter().any(|name| name == package))
            && self.exclude.iter().all(|name| name != package)
    }

    pub fn workspace(&self) -> Result<Workspace, String> {
        let output = command().args(["metadata", "--no-deps", "--format-version=1"]).args(self.manifest()).output();
        let output =
            output.map_err(|error| format!("cannot run cargo: {error}; install Rust, or put cargo on the PATH"))?;
        serde_json::from_slice(&output.stdout).map_err(|_| {
            format!(
                "cannot read the workspace; run this in a cargo project, or pass --manifest-path\n{}",
                String::from_utf8_lossy(&output.stderr)
            )
        })
    }

    /// Builds what `cargo test` would run.
    pub fn build(&self, target_folder: Option<&Path>) -> Result<Vec<Binary>, String> {
        let mut build = command();
        build.args(["test", "--no-run", "--message-format=json-render-diagnostics"]).args(self.flags());
        build
            .args(self.exclude.iter().map(|name| format!("--exclude={name}")))
            .args(self.release.then_some("--release"));
        let output =
            build.envs(target_folder.map(|folder| ("CARGO_TARGET_DIR", folder))).stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| format!("cannot run cargo: {error}"))?;
        if !output.status.success() {
            return Err("the tests do not build; fix the errors above, until `cargo test --no-run` succeeds".into());
        }
        let binary = |line: &[u8]| {
            let message: serde_json::Value = serde_json::from_slice(line)
                .ok()
                .filter(|message: &serde_json::Value| message["profile"]["test"] == true)?;
            Some(Binary {
                executable: message["executable"].as_str()?.into(),
                package_folder: Path::new(message["manifest_path"].as_str()?).parent()?.into(),
            })
        };
        Ok(output.stdout.split(|byte| *byte == b'\n').filter_map(binary).collect())
    }
}
