//! Reads the records of one or many runs, and finds what is missing from them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::cargo::Selection;
use crate::discover::Relation;

const FORMAT: u64 = 1;

/// The fields that this tool reads itself. The HTML page gets `whole`.
#[derive(Deserialize)]
pub struct Record {
    pub relation: Relation,
    pub passed: bool,
    pub status: String,
    pub seconds: f64,
    pub report: String,
    pub counts: BTreeMap<String, u64>,
    warnings: Vec<Value>,
    commit: Option<String>,
    shard: Option<String>,
    #[serde(skip)]
    pub whole: Value,
}

impl Record {
    pub fn is_warning(&self) -> bool {
        self.passed && (self.status != "held" || !self.warnings.is_empty())
    }
}

pub struct Records {
    /// Failures first, then warnings.
    pub all: Vec<Record>,
    /// Why they may not be the whole story.
    pub gaps: Vec<String>,
}

pub fn folder_from_environment() -> Option<PathBuf> {
    std::env::var_os("METAMORPHIC_RECORD").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

pub fn default_folder(selection: &Selection) -> Result<PathBuf, String> {
    Ok(selection.workspace()?.target_directory.join("metamorphic/records"))
}

fn files(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let (is_folder, path) = entry.and_then(|entry| Ok((entry.file_type()?.is_dir(), entry.path())))?;
        if is_folder {
            files(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "json") {
            found.push(path);
        }
    }
    Ok(())
}

fn read_one(path: &Path) -> Result<Record, String> {
    let text = mt_core::files::read_text(path).map_err(|error| error.to_string())?;
    let whole: Value = serde_json::from_str(&text).map_err(|error| {
        format!(
            "it is {} ({error}); run that relation again, or delete the file",
            if error.is_eof() { "truncated" } else { "not valid JSON" }
        )
    })?;
    match whole["format"].as_u64() {
        Some(newer) if newer > FORMAT => {
            Err(format!("it has format {newer}, newer than this tool's {FORMAT}; upgrade cargo-metamorphic"))
        }
        _ => Record::deserialize(&whole)
            .map(|record| Record { whole: whole.clone(), ..record })
            .map_err(|error| format!("it is not a record ({error}); move it out of the folder")),
    }
}

/// `expected` are the relations that a whole run has, if that is known.
pub fn read(folders: &[PathBuf], expected: &[Relation]) -> Result<Records, String> {
    let (mut all, mut gaps, mut commits) = (Vec::new(), Vec::new(), BTreeMap::<String, BTreeSet<String>>::new());
    for folder in folders {
        let mut paths = Vec::new();
        match files(folder, &mut paths) {
            Err(error) => gaps.push(format!(
                "the folder {} is missing ({error}); fetch it, or run its shard again",
                folder.display()
            )),
            Ok(()) if paths.is_empty() => gaps.push(format!(
                "the folder {} has no records; run its shard with METAMORPHIC_RECORD set",
                folder.display()
            )),
            Ok(()) => paths.sort(),
        }
        for path in paths {
            match read_one(&path) {
                Ok(record) => {
                    let place = path.parent().unwrap_or(folder).display().to_string();
                    record
                        .commit
                        .iter()
                        .for_each(|commit| _ = commits.entry(commit.clone()).or_default().insert(place.clone()));
                    all.push(record);
                }
                Err(cause) => gaps.push(format!("cannot read the record {}: {cause}", path.display())),
            }
        }
    }
    if all.is_empty() {
        return Err(format!(
            "no records to report; run `cargo metamorphic run` first, or name the record folders\n{}",
            gaps.join("\n")
        ));
    }
    if commits.len() > 1 {
        let places = commits
            .iter()
            .map(|(commit, places)| format!("{commit:.12} in {}", Vec::from_iter(places.iter().cloned()).join(", ")));
        gaps.push(format!(
            "the records come from different commits ({}); run all shards on one commit",
            Vec::from_iter(places).join("; ")
        ));
    }
    let shard = |record: &Record| {
        record
            .shard
            .as_ref()?
            .split_once('/')
            .and_then(|(number, count)| Some((number.parse::<u16>().ok()?, count.parse::<u16>().ok()?)))
    };
    let shards = BTreeSet::from_iter(all.iter().filter_map(shard));
    for count in BTreeSet::from_iter(shards.iter().map(|(_, count)| *count)) {
        let missing = (1..=count).filter(|number| !shards.contains(&(*number, count)));
        gaps.extend(missing.map(|number| {
            format!(
                "shard {number}/{count} is missing, or had no relation to run; fetch its records, or use fewer shards"
            )
        }));
    }
    let seen = BTreeSet::from_iter(
        all.iter().map(|record| (&record.relation.package, record.relation.path.rsplit("::").next())),
    );
    let absent = Vec::from_iter(expected.iter().filter(|relation| {
        !relation.is_ignored() && !seen.contains(&(&relation.package, relation.path.rsplit("::").next()))
    }));
    gaps.extend(absent.first().map(|first| {
        format!(
            "there is no record for {} of metamorphic.lock, such as {}; fetch the missing shard, or lock again",
            crate::relations(absent.len()),
            first.path
        )
    }));
    all.sort_by_key(|record| (record.passed, !record.is_warning(), record.relation.path.clone()));
    Ok(Records { all, gaps })
}
