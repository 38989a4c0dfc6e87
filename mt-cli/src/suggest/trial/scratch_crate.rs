//! A package in the target folder that depends on the user's and on the library, and cargo on it.

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cargo_config2::Config;
use cargo_metadata::diagnostic::{DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{Message, Metadata, Package};
use serde_json::Value;
use toml::Table;

use super::manifest;
use crate::cargo::{self, Selection};

/// Each error's line in the program, and its text.
pub type Errors = Vec<(usize, String)>;

/// It does what the library itself needs of the system.
const EMPTY_PROGRAM: &str = "fn main() { std::thread::spawn(|| println!()).join().unwrap() }";

pub struct ScratchCrate {
    pub folder: PathBuf,
    /// That of the user's workspace.
    pub root: PathBuf,
    pub package: Package,
    /// The entry for the library in a manifest.
    pub library: Table,
    /// The triple of this machine.
    pub host: String,
    /// Whether cargo's configuration builds for a target of its choice.
    pub has_a_target: bool,
    /// Without its programs.
    manifest: String,
    /// Held until the run ends.
    _turn: File,
}

/// Runs that share a target folder share this one, and would try each other's candidates.
fn wait_for_turn(folder: &Path) -> std::io::Result<File> {
    std::fs::create_dir_all(folder)?;
    let file = File::create(folder.join("lock"))?;
    if fs4::FileExt::try_lock(&file).is_err() {
        eprintln!("waiting for another `suggest` in {}", folder.display());
        fs4::FileExt::lock(&file)?;
    }
    Ok(file)
}

/// The files below a folder, but for those of git and of builds. Links are followed.
pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_wanted = |path: &Path| !path.ends_with(".git") && !path.join("CACHEDIR.TAG").exists();
    let walk = walkdir::WalkDir::new(folder).follow_links(true);
    let entries = walk.sort_by_file_name().into_iter();
    let entries = entries.filter_entry(move |entry| is_wanted(entry.path()));
    let files = entries
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files.map(walkdir::DirEntry::into_path)
}

/// Replaces `to` by a copy that holds no link, so that nothing in it leads back to the original.
pub fn copy_tree(from: &Path, to: &Path, left_out: &Path) -> Result<(), Box<dyn Error>> {
    let _ = std::fs::remove_dir_all(to);
    for file in files_in(from).filter(|file| !file.starts_with(left_out)) {
        let copy = to.join(file.strip_prefix(from)?);
        std::fs::create_dir_all(copy.parent().unwrap_or(to))?;
        std::fs::copy(file, copy)?;
    }
    Ok(())
}

/// The line in the program that a span comes from, through any macros.
fn line_of(span: &DiagnosticSpan, file: &str) -> Option<usize> {
    if span.file_name == file {
        Some(span.line_start)
    } else {
        line_of(&span.expansion.as_ref()?.span, file)
    }
}

fn output(command: &mut Command) -> Result<Output, String> {
    command
        .output()
        .map_err(|error| format!("cannot run cargo: {error}"))
}

impl ScratchCrate {
    pub fn new(
        workspace: &Metadata,
        package: &Package,
        selection: &Selection,
        given_library: Option<&Path>,
    ) -> Result<Self, String> {
        let root = workspace.workspace_root.as_std_path();
        let folder = PathBuf::from(workspace.target_directory.join("metamorphic/suggest"));
        let library = manifest::library(package, given_library)?;
        let set_up = || -> Result<Self, Box<dyn Error>> {
            let config = Config::load_with_cwd(root)?;
            let scratch = Self {
                _turn: wait_for_turn(&folder)?,
                manifest: manifest::scratch(root, package, selection, &library)?,
                host: config.host_triple()?.into(),
                has_a_target: config.build.target.is_some(),
                folder: folder.clone(),
                root: root.into(),
                package: package.clone(),
                library,
            };
            let _ = std::fs::remove_dir_all(folder.join("crate"));
            // The candidates take literals from `src`, as the package's own tests would.
            let sources = scratch.package_folder().join("src");
            copy_tree(&sources, &folder.join("crate/src/subject"), &folder)?;
            std::fs::create_dir_all(folder.join("crate"))?;
            if let Ok(lock) = std::fs::read(root.join("Cargo.lock")) {
                std::fs::write(folder.join("crate/Cargo.lock"), lock)?;
            }
            Ok(scratch)
        };
        set_up().map_err(|error| format!("cannot set up {}: {error}", folder.display()))
    }

    pub fn package_folder(&self) -> &Path {
        let folder = self.package.manifest_path.parent();
        folder.map_or(&self.root, AsRef::as_ref)
    }

    /// Where the library and the package's dependencies are built.
    pub fn target(&self) -> PathBuf {
        self.folder.join("target")
    }

    /// It starts in the workspace, and so has its configuration and its toolchain.
    fn cargo(&self, subcommand: &str, target: &Path) -> Command {
        let mut command = cargo::command();
        command
            .args([subcommand, "--manifest-path"])
            .arg(self.folder.join("crate/Cargo.toml"))
            .args(self.has_a_target.then(|| format!("--target={}", self.host)))
            .current_dir(&self.root)
            .envs(cargo::building_in(target));
        command
    }

    /// Builds the package, and a program that calls nothing in it.
    pub fn empty_program(&self) -> Result<PathBuf, String> {
        let mut built = self.build(&[("empty".into(), EMPTY_PROGRAM.into())])?;
        built.remove(0).map_err(|errors| {
            let first = errors.first().map_or("", |(_, message)| message);
            format!(
                "{} does not build; fix its errors, until `cargo build` succeeds. The first is:\n{first}",
                self.package.name
            )
        })
    }

    /// The crate's documentation as JSON, which stable Rust writes only with `RUSTC_BOOTSTRAP`.
    pub fn documentation(&self, crate_name: &str) -> Result<Value, String> {
        let Package { name, version, .. } = &self.package;
        let mut folder = self.folder.join("docs");
        let output = output(
            self.cargo("rustdoc", &folder)
                .args(["--lib", &format!("--package={name}@{version}"), "--"])
                .args([
                    "-Zunstable-options",
                    "--output-format=json",
                    "--cap-lints=allow",
                ])
                .env("RUSTC_BOOTSTRAP", "1"),
        )?;
        folder.extend(self.has_a_target.then_some(&self.host));
        let text = std::fs::read(folder.join(format!("doc/{crate_name}.json")))
            .ok()
            .filter(|_| output.status.success());
        text.and_then(|text| serde_json::from_slice(&text).ok()).ok_or_else(|| {
            format!("rustdoc wrote no JSON for {name}; see whether `cargo doc` works, or use a toolchain that has rustdoc, such as Rust 1.95\n{}", String::from_utf8_lossy(&output.stderr))
        })
    }

    /// Makes these names and sources the package's only programs.
    fn write_programs(&self, programs: &[(String, String)]) -> std::io::Result<()> {
        let package = self.folder.join("crate");
        let mut manifest = self.manifest.clone();
        for (name, code) in programs {
            manifest += &format!("[[bin]]\nname = \"{name}\"\npath = \"{name}.rs\"\n");
            std::fs::write(package.join(format!("{name}.rs")), code)?;
        }
        std::fs::write(package.join("Cargo.toml"), manifest)
    }

    /// For each name and source, its executable or its errors. An error elsewhere has line 0.
    pub fn build(
        &self,
        programs: &[(String, String)],
    ) -> Result<Vec<Result<PathBuf, Errors>>, String> {
        self.write_programs(programs)
            .map_err(|error| format!("cannot write the candidates: {error}"))?;
        let flags = ["--keep-going", "--message-format=json"];
        let output = output(self.cargo("build", &self.target()).args(flags))?;
        let messages =
            Vec::from_iter(Message::parse_stream(&output.stdout[..]).map_while(Result::ok));
        let outcome = |(name, _): &(String, String)| {
            let file = format!("{name}.rs");
            let mut errors = Vec::new();
            for message in &messages {
                match message {
                    Message::CompilerArtifact(built)
                        if built.target.name == *name && built.target.is_bin() =>
                    {
                        return built.executable.clone().map(Into::into).ok_or(errors);
                    }
                    Message::CompilerMessage(said)
                        if said.message.level == DiagnosticLevel::Error =>
                    {
                        let primary = said.message.spans.iter().filter(|span| span.is_primary);
                        let lines = primary.map(|span| line_of(span, &file).unwrap_or(0));
                        errors.extend(lines.map(|line| (line, said.message.to_string())));
                    }
                    _ => {}
                }
            }
            errors.push((0, String::from_utf8_lossy(&output.stderr).into()));
            Err(errors)
        };
        Ok(programs.iter().map(outcome).collect())
    }
}
