//! The cases that reached new code: in memory, and one file each, named after its contents.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use mt_options::StableHasher;

use crate::choice::stored::{read_choice, write_choice};
use crate::choice::{Choice, Record, Rng};
use crate::codec::{self, Value};
use crate::files;
use crate::model::Description;
use crate::mutate::size;

const FORMAT: u64 = 1;

/// The most choices in one case and in all of them, which bounds a searcher's memory.
const LARGEST_CASE: usize = 10_000;
const MOST_CHOICES: usize = 1_000_000;

/// Which edges have run, and for each in which ranges of count.
pub(super) struct Features {
    ranges: Vec<u8>,
    pub edges: u64,
}

impl Features {
    pub(super) fn new(edges: usize) -> Self {
        Self {
            ranges: vec![0; edges],
            edges: 0,
        }
    }

    /// Whether any of the hits is new.
    pub(super) fn add(&mut self, hits: &[(usize, u8)]) -> bool {
        let mut is_new = false;
        for &(edge, count) in hits {
            let range = 1 << count.ilog2();
            if let Some(ranges) = self
                .ranges
                .get_mut(edge)
                .filter(|ranges| **ranges & range == 0)
            {
                self.edges += u64::from(*ranges == 0);
                *ranges |= range;
                is_new = true;
            }
        }
        is_new
    }
}

pub(super) struct Corpus {
    folder: PathBuf,
    /// Each case as one tree of its inputs and its draws, with its size.
    cases: Vec<(Choice, usize)>,
    choices: usize,
    files_seen: HashSet<OsString>,
}

fn read(path: &Path) -> Result<Record, String> {
    let text = files::read_text(path).map_err(|error| error.to_string())?;
    let case = codec::parse(&text)
        .map_err(|error| format!("it is not valid JSON ({error}); delete it"))?;
    if let Some(newer) = case["format"].as_u64().filter(|format| *format > FORMAT) {
        return Err(format!(
            "it has format {newer}, newer than this version's {FORMAT}; upgrade metamorphic-testing"
        ));
    }
    let part = |name: &str| {
        case.get(name)
            .and_then(read_choice)
            .ok_or("it is no case; delete it")
    };
    Ok(Record {
        inputs: part("inputs")?,
        draws: part("draws")?,
    })
}

impl Corpus {
    pub(super) fn new(all: &str, relation: &Description) -> Self {
        Self {
            folder: Path::new(all)
                .join(relation.package())
                .join(files::name_for(relation.path())),
            cases: Vec::new(),
            choices: 0,
            files_seen: HashSet::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.cases.len()
    }

    /// The cases that earlier runs and other searchers have stored since the last call.
    pub(super) fn unseen_files(&mut self) -> impl Iterator<Item = Result<Record, String>> + use<> {
        let entries = std::fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten();
        let is_case = |path: &PathBuf| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        };
        let unseen = entries.filter(|entry| self.files_seen.insert(entry.file_name()));
        let mut paths = Vec::from_iter(unseen.map(|entry| entry.path()).filter(is_case));
        paths.sort_by_cached_key(|path| path.metadata().map(|file| file.len()).ok());
        paths.into_iter().map(|path| {
            read(&path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))
        })
    }

    pub(super) fn store(&mut self, record: &Record) -> Result<(), String> {
        if size(&record.inputs) + size(&record.draws) > LARGEST_CASE {
            return Ok(());
        }
        let case = Value::object([
            ("format", FORMAT.into()),
            ("inputs", write_choice(&record.inputs)),
            ("draws", write_choice(&record.draws)),
        ]);
        let text = format!("{case}\n");
        let name = format!("{:016x}.json", StableHasher::of_text(&text));
        let path = self.folder.join(&name);
        self.files_seen.insert(name.into());
        files::write_atomically(&path, &text).map_err(|error| {
            format!(
                "cannot write {}: {error}; pass another --corpus",
                path.display()
            )
        })
    }

    /// When memory is full, larger cases make room.
    pub(super) fn keep(&mut self, case: Choice, rng: &mut Rng) {
        let size = size(&case);
        if size > LARGEST_CASE {
            return;
        }
        self.choices += size;
        self.cases.push((case, size));
        while self.choices > MOST_CHOICES {
            let pair = [(); 2].map(|()| rng.below(self.cases.len()));
            let larger = pair[usize::from(self.cases[pair[1]].1 > self.cases[pair[0]].1)];
            self.choices -= self.cases.remove(larger).1;
        }
    }

    /// Favours new cases, which are least explored, and small ones, which run fast.
    pub(super) fn pick(&self, rng: &mut Rng) -> &Choice {
        let len = self.cases.len();
        let mut one = || {
            let reach = rng.pick(&[len, len, len.div_ceil(8)]);
            &self.cases[len - 1 - rng.below(reach)]
        };
        &std::cmp::min_by_key(one(), one(), |(_, size)| *size).0
    }
}
