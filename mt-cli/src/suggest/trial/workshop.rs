//! A copy of the user's tree, and beside it a package that depends on the copy and on the library.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cargo_metadata::diagnostic::{DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{Message, Metadata, Package};
use serde_json::Value;
use toml::Table;

use crate::cargo::{self, Selection};

const LIBRARY: &str = "metamorphic-testing";

/// Each error's line in the program, and its text.
pub type Errors = Vec<(usize, String)>;

pub struct Bench {
    folder: PathBuf,
    /// That of the package of candidates, without its programs.
    manifest: String,
    /// The package in the copy of the tree.
    pub copy: PathBuf,
    /// The entry for the library in a manifest.
    pub library: Table,
    pub package: String,
    /// Whether the package is the root of its workspace.
    pub is_alone: bool,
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

fn copy_tree(from: &Path, to: &Path, target: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(to)?;
    for entry in std::fs::read_dir(from)? {
        let path = entry?.path();
        let copy = to.join(path.file_name().unwrap_or_default());
        if path.is_file() {
            std::fs::copy(&path, copy)?;
        } else if path.is_dir()
            && !path.is_symlink()
            && path != target
            && !path.ends_with(".git")
            && !path.join("CACHEDIR.TAG").exists()
        {
            copy_tree(&path, &copy, target)?;
        }
    }
    Ok(())
}

fn entry(key: &str, value: impl ToString) -> Table {
    Table::from_iter([(key.into(), value.to_string().into())])
}

/// The library that the package uses already, or else the one that this tool was built beside.
fn library(package: &Package, given: Option<&Path>) -> Result<Table, String> {
    let used = package
        .dependencies
        .iter()
        .find(|dependency| dependency.name == LIBRARY);
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let path = given
        .or(used.and_then(|used| used.path.as_ref()).map(AsRef::as_ref))
        .unwrap_or(&beside);
    let found = path
        .canonicalize()
        .ok()
        .filter(|path| path.join("mt-core").exists());
    found
        .map(|path| entry("path", path.display()))
        .ok_or(format!(
            "cannot find {LIBRARY} at {}; pass --library with a clone of its repository",
            path.display()
        ))
}

/// The line in the program that a span comes from, through any macros.
fn line_of(span: &DiagnosticSpan, file: &str) -> Option<usize> {
    if span.file_name == file {
        Some(span.line_start)
    } else {
        line_of(&span.expansion.as_ref()?.span, file)
    }
}

impl Bench {
    pub fn new(
        workspace: &Metadata,
        package: &Package,
        selection: &Selection,
        given_library: Option<&Path>,
    ) -> Result<Self, String> {
        let root = workspace.workspace_root.as_std_path();
        let target = workspace.target_directory.as_std_path();
        let folder = target.join("metamorphic/suggest");
        let original = package.manifest_path.parent().map_or(root, AsRef::as_ref);
        let copy = folder
            .join("tree")
            .join(original.strip_prefix(root).unwrap_or(Path::new("")));
        // A path that leaves the tree would lead nowhere from the copy.
        let needed = workspace
            .packages
            .iter()
            .flat_map(|member| &member.dependencies)
            .filter(|dependency| dependency.kind != cargo_metadata::DependencyKind::Development);
        let reaches_outside = needed
            .filter_map(|dependency| dependency.path.as_ref())
            .any(|path| !path.starts_with(root));
        let mut subject = entry(
            "path",
            if reaches_outside { original } else { &copy }.display(),
        );
        subject.insert("features".into(), selection.features_of(package).into());
        subject.insert(
            "default-features".into(),
            (!selection.no_default_features).into(),
        );
        let library = library(package, given_library)?;
        let dependencies = Table::from_iter([
            (package.name.to_string(), subject.into()),
            (LIBRARY.into(), library.clone().into()),
            ("serde_json".into(), "1".into()),
        ]);
        let manifest = format!(
            "[package]\nname = \"metamorphic-candidates\"\nedition = \"{}\"\n\
             [profile.dev]\ndebug = false\nincremental = false\n[workspace]\nresolver = \"3\"\n{}",
            // What compiles here must compile among the package's own tests.
            package.edition,
            Table::from_iter([("dependencies".into(), dependencies.into())])
        );
        let bench = Self {
            _turn: wait_for_turn(&folder)
                .map_err(|error| format!("cannot lock {}: {error}", folder.display()))?,
            library,
            manifest,
            package: package.name.to_string(),
            is_alone: original == root,
            copy,
            folder,
        };
        let set_up = || -> std::io::Result<()> {
            let _ = std::fs::remove_dir_all(bench.folder.join("tree"));
            copy_tree(root, &bench.folder.join("tree"), target)?;
            // The candidates take literals from `src`, as the package's own tests would.
            let sources = bench.folder.join("bench/src");
            let _ = std::fs::remove_dir_all(&sources);
            if original.join("src").is_dir() {
                copy_tree(&original.join("src"), &sources.join("subject"), target)?;
            }
            bench.write_programs(&[("empty".into(), "fn main() {}".into())])?;
            if root.join("Cargo.lock").exists() {
                std::fs::copy(
                    root.join("Cargo.lock"),
                    bench.folder.join("bench/Cargo.lock"),
                )?;
            }
            Ok(())
        };
        set_up().map_err(|error| {
            format!(
                "cannot copy the tree to {}: {error}",
                bench.folder.display()
            )
        })?;
        Ok(bench)
    }

    /// Makes these names and sources the package's only programs.
    fn write_programs(&self, programs: &[(String, String)]) -> std::io::Result<()> {
        let package = self.folder.join("bench");
        let mut manifest = self.manifest.clone();
        for (name, code) in programs {
            manifest += &format!("[[bin]]\nname = \"{name}\"\npath = \"{name}.rs\"\n");
            mt_core::files::write_atomically(&package.join(format!("{name}.rs")), code)?;
        }
        mt_core::files::write_atomically(&package.join("Cargo.toml"), &manifest)
    }

    /// Where the library and the package's dependencies are built.
    pub fn target(&self) -> PathBuf {
        self.folder.join("target")
    }

    fn cargo(&self, arguments: &[&str], target: &Path) -> Command {
        let mut command = cargo::command();
        command
            .args(arguments)
            .current_dir(self.folder.join("bench"))
            .envs(cargo::building_in(target));
        command
    }

    fn output(command: &mut Command) -> Result<Output, String> {
        command
            .output()
            .map_err(|error| format!("cannot run cargo: {error}"))
    }

    /// The crate's documentation as JSON, which stable Rust writes only with `RUSTC_BOOTSTRAP`.
    pub fn documentation(&self, package: &Package, crate_name: &str) -> Result<Value, String> {
        let built = Self::output(&mut self.cargo(&["build"], &self.target()))?;
        if !built.status.success() {
            let errors = String::from_utf8_lossy(&built.stderr);
            let first = errors.find("error").unwrap_or(0);
            return Err(format!(
                "{} does not build; fix its errors, until `cargo build` succeeds. The first is:\n{}",
                self.package,
                errors[first..].split("\n\n").next().unwrap_or_default()
            ));
        }
        let specification = format!("{}@{}", package.name, package.version);
        let arguments = [
            "rustdoc",
            "--lib",
            "-p",
            &specification,
            "--",
            "-Zunstable-options",
            "--output-format=json",
            "--cap-lints=allow",
        ];
        let output = Self::output(
            self.cargo(&arguments, &self.folder.join("docs"))
                .env("RUSTC_BOOTSTRAP", "1"),
        )?;
        let text = std::fs::read(self.folder.join(format!("docs/doc/{crate_name}.json")))
            .ok()
            .filter(|_| output.status.success());
        text.and_then(|text| serde_json::from_slice(&text).ok()).ok_or_else(|| {
            format!("rustdoc wrote no JSON for {}; see whether `cargo doc` works, or use a toolchain that has rustdoc, such as Rust 1.95\n{}", self.package, String::from_utf8_lossy(&output.stderr))
        })
    }

    /// For each name and source, its executable or its errors.
    pub fn build(
        &self,
        programs: &[(String, String)],
    ) -> Result<Vec<Result<PathBuf, Errors>>, String> {
        self.write_programs(programs)
            .map_err(|error| format!("cannot write the candidates: {error}"))?;
        let arguments = ["build", "--keep-going", "--message-format=json"];
        let output = Self::output(&mut self.cargo(&arguments, &self.target()))?;
        let messages =
            Vec::from_iter(Message::parse_stream(&output.stdout[..]).map_while(Result::ok));
        let outcome = |(name, _): &(String, String)| {
            let file = format!("{name}.rs");
            let mut errors = Vec::new();
            for message in &messages {
                match message {
                    Message::CompilerArtifact(artifact) if artifact.target.name == *name => {
                        return artifact.executable.clone().map(Into::into).ok_or(errors);
                    }
                    Message::CompilerMessage(said)
                        if said.message.level == DiagnosticLevel::Error =>
                    {
                        let primary = said.message.spans.iter().filter(|span| span.is_primary);
                        let lines = primary.filter_map(|span| line_of(span, &file));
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
