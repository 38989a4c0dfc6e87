//! The file in which a searcher writes down each case before it runs it.
//!
//! Its first line is the progress, and its second the case. Each entry overwrites the last, so
//! whatever follows is left over.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Write as _};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use crate::choice::stored::{read_choice, write_choice};
use crate::choice::{Choice, Record};
use crate::codec;
use crate::model::Plan;
use crate::model::fuzzing::Progress;

pub(super) const STARTING: &str = "starting";
pub(super) const DONE: &str = "done";
pub(super) const TROUBLE: &str = "trouble: ";

pub(super) enum Entry<'a> {
    Starting,
    Case(&'a str),
    Done,
    Trouble(&'a str),
}

pub(super) fn last_entry(journal: &str) -> Entry<'_> {
    match journal.lines().nth(1).unwrap_or_default() {
        STARTING => Entry::Starting,
        DONE => Entry::Done,
        line => line
            .strip_prefix(TROUBLE)
            .map_or(Entry::Case(line), Entry::Trouble),
    }
}

pub(super) fn plan_of(line: &str) -> Option<Plan> {
    let case = codec::parse(line).ok()?;
    let seed = case[0].as_u64()?;
    if let Some(index) = case[1].as_u64() {
        return Some(Plan::Fresh {
            seed,
            index,
            attempt: 0,
            round: 0,
        });
    }
    let record = Record {
        inputs: read_choice(&case[1])?,
        draws: read_choice(&case[2])?,
    };
    Some(Plan::Extend { record, seed })
}

/// The stored form, without building a JSON value for every case.
fn push_choice(choice: &Choice, text: &mut String) {
    let _ = match choice {
        Choice::Int(int) => match i64::try_from(int.value) {
            Ok(small) => write!(text, "{small}"),
            Err(_) => write!(text, "\"{}\"", int.value),
        },
        Choice::Float(_) | Choice::Opaque(_) => write!(text, "{}", write_choice(choice)),
        Choice::Text(whole) => {
            text.push_str("{\"hex\":\"");
            whole.push_hex(text);
            write!(text, "\",\"is_utf8\":{}}}", whole.is_utf8)
        }
        _ if *choice == crate::choice::REDRAW => write!(text, "null"),
        _ => {
            text.push('[');
            for (position, item) in choice.items().iter().enumerate() {
                text.push_str(if position == 0 { "" } else { "," });
                push_choice(item, text);
            }
            text.write_char(']')
        }
    };
}

fn push_plan(plan: &Plan, text: &mut String) {
    match plan {
        Plan::Fresh { seed, index, .. } => _ = write!(text, "[{seed},{index}]"),
        Plan::Extend { record, seed } => {
            let _ = write!(text, "[{seed},");
            push_choice(&record.inputs, text);
            text.push(',');
            push_choice(&record.draws, text);
            text.push(']');
        }
        _ => unreachable!("a searcher makes only fresh and mutated cases"),
    }
}

pub(super) fn line_of(plan: &Plan) -> String {
    let mut line = String::new();
    push_plan(plan, &mut line);
    line
}

/// The file with a line for each failing case that the searchers of a journal went on from.
pub(super) fn finds_of(journal: &Path) -> PathBuf {
    journal.with_extension("finds")
}

pub(super) fn add_find(journal: &Path, plan: &Plan) -> io::Result<()> {
    let mut finds = File::options()
        .create(true)
        .append(true)
        .open(finds_of(journal))?;
    finds.write_all((line_of(plan) + "\n").as_bytes())
}

pub(super) struct Journal {
    file: File,
    relation: &'static str,
    text: String,
}

impl Journal {
    pub(super) fn open(path: &Path, relation: &'static str) -> io::Result<Self> {
        Ok(Self {
            file: File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .open(path)?,
            relation,
            text: String::new(),
        })
    }

    fn write(&mut self, progress: Progress, entry: impl FnOnce(&mut String)) {
        let Progress {
            held,
            cases,
            edges,
            corpus,
            restarts,
        } = progress;
        self.text.clear();
        let _ = writeln!(
            self.text,
            "{held} {cases} {edges} {corpus} {restarts} {}",
            self.relation
        );
        entry(&mut self.text);
        self.text.push('\n');
        // A journal that stays the same is taken for a hang, and then found to be none.
        let _ = self.file.write_all_at(self.text.as_bytes(), 0);
    }

    pub(super) fn case(&mut self, progress: Progress, plan: &Plan) {
        self.write(progress, |text| push_plan(plan, text));
    }

    pub(super) fn close(mut self, progress: Progress, last_words: &str) {
        self.write(progress, |text| text.push_str(last_words));
    }
}
