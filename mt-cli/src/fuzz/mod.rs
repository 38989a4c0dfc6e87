//! `fuzz`: `run`, on a build with coverage counters, and with a corpus.

mod instrument;
mod status;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cargo_metadata::Metadata;
use clap::Args;
use mt_core::codec::ToJson;
use mt_core::model::fuzzing::{SOURCES, TAKEN};

use crate::cargo::Selection;
use crate::output::{Finding, say};
use crate::run::{self, Fuzzing};
pub use instrument::wrap_rustc_if_asked;

const DEFAULT_TIME: Duration = Duration::from_secs(60);

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Where to keep the corpus [default: metamorphic/corpus in the target folder]
    #[arg(long)]
    corpus: Option<PathBuf>,
    /// Add another corpus to it first, such as a shard's; may be repeated
    #[arg(long)]
    merge: Vec<PathBuf>,
    /// End each relation's search at its first failure
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    run: run::Options,
}

/// Cases are named after their contents, so merging is copying. Gives the number of new ones.
fn merge(from: &Path, into: &Path) -> std::io::Result<usize> {
    let mut added = 0;
    for entry in std::fs::read_dir(from)? {
        let entry = entry?;
        let target = into.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            added += merge(&entry.path(), &target)?;
        } else if !target.exists() {
            std::fs::create_dir_all(into)?;
            std::fs::copy(entry.path(), target)?;
            added += 1;
        }
    }
    Ok(added)
}

/// Where the literals of the code under test are.
fn source_folders(workspace: &Metadata, selection: &Selection) -> Vec<String> {
    let folders = workspace
        .packages
        .iter()
        .filter(|package| selection.covers(&package.name))
        .flat_map(|package| &package.targets)
        .filter(|target| !target.is_custom_build())
        .filter_map(|target| target.src_path.parent());
    Vec::from_iter(BTreeSet::from_iter(folders.map(ToString::to_string)))
}

pub fn fuzz(mut options: Options) -> Finding {
    if !cfg!(any(target_os = "linux", target_os = "macos")) {
        return Err("fuzzing needs Linux or macOS; here, use WSL, or `cargo metamorphic run --time 10m`, which has no coverage to guide it".into());
    }
    let workspace = options.run.selection.workspace()?;
    let ours = PathBuf::from(workspace.target_directory.join("metamorphic"));
    let corpus = std::path::absolute(options.corpus.unwrap_or(ours.join("corpus")));
    let corpus = corpus.map_err(|error| format!("cannot use the corpus folder: {error}"))?;
    for other in &options.merge {
        let added = merge(other, &corpus).map_err(|error| {
            format!(
                "cannot merge the corpus {}: {error}; name a folder that `fuzz` wrote",
                other.display()
            )
        })?;
        say(&format!("merged {}: {added} new cases", other.display()));
    }
    let no_scratch = |error| format!("cannot use a temporary folder: {error}");
    let scratch = tempfile::tempdir().map_err(no_scratch)?;
    let sources = source_folders(&workspace, &options.run.selection).to_json();
    std::fs::write(scratch.path().join(SOURCES), sources.to_string()).map_err(no_scratch)?;
    options.run.selection.build =
        instrument::build_in(&ours.join(concat!("fuzz-", env!("CARGO_PKG_VERSION"))))?;
    options.run.time.get_or_insert(DEFAULT_TIME);
    let fuzzing = Fuzzing {
        corpus: &corpus,
        scratch: scratch.path(),
        fails_fast: options.fail_fast,
    };
    let passed = status::shown_during(scratch.path(), || run::run(&options.run, Some(fuzzing)))?;
    if !scratch.path().join(TAKEN).exists() {
        return Err("the relations ran without fuzzing; use the same version of this tool and of metamorphic-testing".into());
    }
    say(&format!("corpus: {}", corpus.display()));
    Ok(passed)
}
