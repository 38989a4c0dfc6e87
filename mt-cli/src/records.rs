//! Reads the records of one or many runs, and finds what is missing from them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mt_core::codec::{self, ToJson};
use mt_core::model::record::{FORMAT, Record};

use crate::baseline::Change;
use crate::cargo::Selection;
use crate::lock::Entry;

pub struct Records {
    /// Violations first, then other failures, then warnings.
    pub all: Vec<Record>,
    /// Why they may not be the whole story.
    pub gaps: Vec<String>,
    /// The comparison with a baseline, if one was asked for.
    pub changes: Option<Vec<Change>>,
}

pub fn folder_from_environment() -> Option<PathBuf> {
    std::env::var_os("METAMORPHIC_RECORD")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from)
}

pub fn default_folder(selection: &Selection) -> Result<PathBuf, String> {
    Ok(selection
        .workspace()?
        .target_directory
        .join("metamorphic/records")
        .into())
}

fn files(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            files(&path, found)?;
        } else if path
            .extension()
            .is_some_and(|extension| extension == "json")
        {
            found.push(path);
        }
    }
    Ok(())
}

pub fn read_one(path: &Path) -> Result<Record, String> {
    let text = mt_core::files::read_text(path).map_err(|error| error.to_string())?;
    let whole = codec::parse(&text).map_err(|error| {
        format!("it is truncated or not valid JSON ({error}); run that relation again, or delete the file")
    })?;
    if let Some(newer) = whole["format"].as_u64().filter(|format| *format > FORMAT) {
        return Err(format!(
            "it has format {newer}, newer than this tool's {FORMAT}; upgrade cargo-metamorphic"
        ));
    }
    Record::from_json(&whole).ok_or_else(|| "it is not a record; move it out of the folder".into())
}

/// For each commit, the folders with records of it.
type Commits = BTreeMap<String, BTreeSet<String>>;

impl Records {
    fn add_folder(&mut self, folder: &Path, commits: &mut Commits) {
        let mut paths = Vec::new();
        let name = folder.display();
        match files(folder, &mut paths) {
            Err(error) => self.gaps.push(format!(
                "the folder {name} is missing ({error}); fetch it, or run its shard again"
            )),
            Ok(()) if paths.is_empty() => self.gaps.push(format!(
                "the folder {name} has no records; run its shard with METAMORPHIC_RECORD set"
            )),
            Ok(()) => paths.sort(),
        }
        for path in paths {
            match read_one(&path) {
                Ok(record) => {
                    if let Some(commit) = record.commit.clone() {
                        let place = path.parent().unwrap_or(folder).display().to_string();
                        commits.entry(commit).or_default().insert(place);
                    }
                    self.all.push(record);
                }
                Err(cause) => self.gaps.push(format!(
                    "cannot read the record {}: {cause}",
                    path.display()
                )),
            }
        }
    }

    fn check_commits(&mut self, commits: Commits) {
        let describe = |(commit, places): (String, BTreeSet<String>)| {
            format!("{commit:.12} in {}", Vec::from_iter(places).join(", "))
        };
        if commits.len() > 1 {
            let places = Vec::from_iter(commits.into_iter().map(describe)).join("; ");
            self.gaps.push(format!(
                "the records come from different commits ({places}); run all shards on one commit"
            ));
        }
    }

    fn check_shards(&mut self) {
        let shard = |record: &Record| {
            let (number, count) = record.shard.as_ref()?.split_once('/')?;
            Some((number.parse::<u16>().ok()?, count.parse::<u16>().ok()?))
        };
        let shards = BTreeSet::from_iter(self.all.iter().filter_map(shard));
        for count in BTreeSet::from_iter(shards.iter().map(|(_, count)| *count)) {
            for number in (1..=count).filter(|number| !shards.contains(&(*number, count))) {
                self.gaps.push(format!("shard {number}/{count} is missing, or had no relation to run; fetch its records, or use fewer shards"));
            }
        }
    }

    fn check_against(&mut self, expected: &[Entry]) {
        let seen = BTreeSet::from_iter(
            self.all
                .iter()
                .map(|record| (&record.relation.package, record.relation.name())),
        );
        let is_absent = |entry: &&Entry| {
            !entry.typed_options().is_ignored() && !seen.contains(&(&entry.package, entry.name()))
        };
        let absent = Vec::from_iter(expected.iter().filter(is_absent));
        if let Some(first) = absent.first() {
            self.gaps.push(format!("there is no record for {} of metamorphic.lock, such as {}; fetch the missing shard, or lock again", crate::output::relations(absent.len()), first.path));
        }
    }
}

/// `expected` are the relations that a whole run has, if that is known.
pub fn read(folders: &[PathBuf], expected: &[Entry]) -> Result<Records, String> {
    let mut records = Records {
        all: Vec::new(),
        gaps: Vec::new(),
        changes: None,
    };
    let mut commits = Commits::new();
    for folder in folders {
        records.add_folder(folder, &mut commits);
    }
    if records.all.is_empty() {
        return Err(format!(
            "no records to report; run `cargo metamorphic run` first, or name the record folders\n{}",
            records.gaps.join("\n")
        ));
    }
    records.check_commits(commits);
    records.check_shards();
    records.check_against(expected);
    records.all.sort_by_key(|record| {
        (
            record.passed,
            record.status,
            !record.is_warning(),
            record.relation.path.clone(),
        )
    });
    Ok(records)
}
