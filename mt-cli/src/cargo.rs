//! Asks cargo about the workspace, and has it build the tests.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::{Message, Metadata, MetadataCommand, Package};
use clap::Args;

use crate::launch::{Binary, Launcher};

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
    pub no_default_features: bool,
    /// Build with optimisations
    #[arg(short, long)]
    pub release: bool,
    /// The Cargo.toml to start from
    #[arg(long)]
    manifest_path: Option<PathBuf>,
    #[arg(skip)]
    pub build: Build,
}

/// What a command adds to cargo's build of the tests.
#[derive(Clone, Default)]
pub struct Build {
    pub flags: Vec<String>,
    pub variables: Vec<(&'static str, PathBuf)>,
}

pub fn command() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

impl Selection {
    fn manifest(&self) -> Vec<OsString> {
        self.manifest_path
            .iter()
            .flat_map(|path| ["--manifest-path".into(), path.into()])
            .collect()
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
            .chain(
                self.features
                    .iter()
                    .map(|names| format!("--features={names}")),
            );
        switches
            .into_iter()
            .filter(|(_, on)| *on)
            .map(|(flag, _)| flag.into())
            .chain(values.map(Into::into))
            .chain(self.manifest())
            .collect()
    }

    /// The same flags, for one package of another tree.
    pub fn only(&self, package: &str, manifest: PathBuf) -> Self {
        Self {
            package: vec![package.into()],
            exclude: Vec::new(),
            manifest_path: Some(manifest),
            ..self.clone()
        }
    }

    pub fn features_of(&self, package: &Package) -> Vec<String> {
        let named = self
            .features
            .iter()
            .flat_map(|list| list.split([',', ' ']))
            .map(String::from);
        let all = package
            .features
            .keys()
            .filter(|_| self.all_features)
            .cloned();
        named.chain(all).filter(|name| !name.is_empty()).collect()
    }

    pub fn covers(&self, package: &str) -> bool {
        (self.package.is_empty() || self.package.iter().any(|name| name == package))
            && self.exclude.iter().all(|name| name != package)
    }

    pub fn workspace(&self) -> Result<Metadata, String> {
        let mut metadata = MetadataCommand::new();
        if let Some(path) = &self.manifest_path {
            metadata.manifest_path(path);
        }
        metadata.no_deps().exec().map_err(|error| match error {
            cargo_metadata::Error::Io(error) => format!("cannot run cargo: {error}; install Rust, or put cargo on the PATH"),
            other => format!("cannot read the workspace; run this in a cargo project, or pass --manifest-path\n{other}"),
        })
    }

    /// Builds what `cargo test` would run.
    pub fn build(&self, target_folder: Option<&Path>) -> Result<Vec<Binary>, String> {
        let mut build = command();
        build
            .args([
                "test",
                "--no-run",
                "--message-format=json-render-diagnostics",
            ])
            .args(self.flags())
            .args(&self.build.flags)
            .envs(self.build.variables.clone());
        build
            .args(self.exclude.iter().map(|name| format!("--exclude={name}")))
            .args(self.release.then_some("--release"));
        let output = build
            .envs(target_folder.into_iter().flat_map(building_in))
            .stderr(Stdio::inherit())
            .output();
        let output = output.map_err(|error| format!("cannot run cargo: {error}"))?;
        if !output.status.success() {
            return Err("the tests do not build; fix the errors above, until `cargo test --no-run` succeeds".into());
        }
        let mut artifacts = Vec::new();
        let mut programs = Vec::new();
        let mut scripts = Vec::new();
        for message in Message::parse_stream(&output.stdout[..]).map_while(Result::ok) {
            match message {
                Message::CompilerArtifact(artifact) if artifact.profile.test => {
                    artifacts.push(artifact)
                }
                Message::CompilerArtifact(artifact) if artifact.target.is_bin() => {
                    programs.push(artifact)
                }
                Message::BuildScriptExecuted(script) => scripts.push(script),
                _ => {}
            }
        }
        let launcher = Launcher::new(self.workspace()?, scripts, programs)?;
        let binaries = artifacts
            .iter()
            .filter_map(|artifact| launcher.binary(artifact).transpose());
        binaries.collect()
    }
}

/// The variables that keep a whole build in `folder`, whatever cargo's configuration says. Cargo
/// takes a copy of a package for the original, so in one folder each would run the other's code.
pub fn building_in(folder: &Path) -> [(&'static str, PathBuf); 2] {
    ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, folder.into()))
}
