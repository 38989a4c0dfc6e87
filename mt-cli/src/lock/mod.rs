//! `lock` and `check`: a weakened relation shows up in review.

mod states;
mod weakening;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mt_options::{DEFAULT_CASES, Options};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::cargo::Selection;
use crate::discover::{self, Test};
use crate::output::{Finding, say};
use states::Functions;
use weakening::{differences, is_same_code};

const FORMAT: u64 = 1;
pub const FILE: &str = "metamorphic.lock";

/// What the lock file keeps of a relation.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Entry {
    pub package: String,
    pub path: String,
    statement: String,
    generators: String,
    /// A stored lock may lack them, and then cannot say whether they changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<String>,
    options: BTreeMap<String, String>,
    /// Whether it searches on after its `cases`, as it has no count of its own. A stored lock may not say.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    searches_on: bool,
    /// The steps of the `states!` that it uses.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    steps: BTreeSet<String>,
}

impl Entry {
    fn of(test: &Test, functions: &Functions) -> Self {
        let Test {
            relation,
            options: typed,
            ..
        } = test;
        let code = [&relation.statement, &relation.generators];
        let steps = functions.steps_behind(code.into_iter().chain(relation.options.values()));
        let mut options = relation.options.clone();
        options
            .entry("cases".into())
            .or_insert_with(|| DEFAULT_CASES.to_string());
        Self {
            package: relation.package.clone(),
            path: relation.path.clone(),
            statement: relation.statement.clone(),
            generators: relation.generators.clone(),
            labels: relation.labels.clone(),
            options,
            searches_on: typed.cases.is_none() && typed.seed.is_none() && !typed.is_costly(),
            steps,
        }
    }

    pub fn name(&self) -> &str {
        self.path.rsplit("::").next().unwrap_or_default()
    }

    fn checked_options(&self) -> Result<Options, String> {
        let pairs = self
            .options
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()));
        Options::from_pairs(pairs)
    }

    pub fn typed_options(&self) -> Options {
        // They were checked when the entry was read.
        self.checked_options().unwrap_or_default()
    }
}

fn location(file: Option<PathBuf>, selection: &Selection) -> Result<PathBuf, String> {
    match file {
        Some(file) => Ok(file),
        None => Ok(selection.workspace()?.workspace_root.join(FILE).into()),
    }
}

fn parse(text: String) -> Result<Vec<Entry>, String> {
    if text.lines().any(|line| line.starts_with("<<<<<<<")) {
        return Err("it has merge-conflict markers; resolve them".into());
    }
    let mut document: Value = serde_json::from_str(&text).map_err(|error| {
        format!("it is not valid JSON ({error}); restore it from version control")
    })?;
    if let Some(newer) = document["format"]
        .as_u64()
        .filter(|format| *format > FORMAT)
    {
        return Err(format!(
            "it has format {newer}, newer than this tool's {FORMAT}; upgrade cargo-metamorphic"
        ));
    }
    let invalid = |error: String| {
        format!("its relations are not valid ({error}); restore it from version control")
    };
    let relations = document
        .get_mut("relations")
        .map(Value::take)
        .unwrap_or_default();
    let entries: Vec<Entry> =
        serde_json::from_value(relations).map_err(|error| invalid(error.to_string()))?;
    for entry in &entries {
        entry.checked_options().map_err(invalid)?;
    }
    Ok(entries)
}

pub fn read(path: &Path) -> Result<Vec<Entry>, String> {
    let text = mt_core::files::read_text(path)
        .map_err(|error| format!("{error}; make it with `cargo metamorphic lock`"));
    text.and_then(parse)
        .map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

pub fn write(file: Option<PathBuf>, selection: &Selection) -> Finding {
    let path = location(file, selection)?;
    // The packages that were not asked about keep their entries.
    let mut relations = if path.exists() {
        read(&path)?
    } else {
        Vec::new()
    };
    relations.retain(|relation| !selection.covers(&relation.package));
    let functions = Functions::of(&selection.workspace()?);
    relations.extend(
        discover::tests(selection, None)?
            .iter()
            .map(|test| Entry::of(test, &functions)),
    );
    relations.sort_by(|a, b| (&a.package, &a.path).cmp(&(&b.package, &b.path)));
    let document = json!({ "format": FORMAT, "relations": relations });
    mt_core::files::write_atomically(&path, &format!("{document:#}\n"))
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    say(&format!(
        "locked {} in {}",
        crate::output::relations(relations.len()),
        path.display()
    ));
    Ok(true)
}

/// The same place first. Then code that was moved or renamed whole, and last, moved and changed.
const PARTNERS: [fn(&Entry, &Entry) -> bool; 4] = [
    |old, new| old.path == new.path && differences(old, new).is_empty(),
    |old, new| old.path == new.path,
    |old, new| is_same_code(&old.statement, &new.statement) && differences(old, new).is_empty(),
    |old, new| old.name() == new.name() || is_same_code(&old.statement, &new.statement),
];

pub fn check(file: Option<PathBuf>, selection: &Selection) -> Finding {
    let mut unmatched = read(&location(file, selection)?)?;
    unmatched.retain(|entry| selection.covers(&entry.package));
    let locked = unmatched.len();
    let tests = discover::all(selection, None)?;
    let functions = Functions::of(&selection.workspace()?);
    let mut current = Vec::from_iter(
        tests
            .iter()
            .map(|test| (Entry::of(test, &functions), test.relation.place())),
    );
    let mut findings = Vec::new();
    for is_partner in PARTNERS {
        for old in std::mem::take(&mut unmatched) {
            let Some(position) = current.iter().position(|(new, _)| is_partner(&old, new)) else {
                unmatched.push(old);
                continue;
            };
            let (new, place) = current.remove(position);
            let changes = differences(&old, &new);
            if !changes.is_empty() {
                findings.push(format!("changed: {} at {place}\n{changes}", old.path));
            }
        }
    }
    findings.sort();
    for old in unmatched {
        findings.push(format!(
            "removed or rewritten: {}\n  - statement: {}\n",
            old.path, old.statement
        ));
    }
    for finding in &findings {
        say(finding);
    }
    for (new, _) in current {
        say(&format!(
            "new: {}\n  + statement: {}",
            new.path, new.statement
        ));
    }
    say(&match findings.len() {
        0 => format!(
            "all {locked} locked relations keep their statements, options and steps; the functions that they call were not compared"
        ),
        count => format!(
            "{count} of {locked} locked relations were removed or weakened; if that is intended, run `cargo metamorphic lock` and commit the file"
        ),
    });
    Ok(findings.is_empty())
}
