//! `lock` and `check`: a weakened relation shows up in review.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::cargo::Selection;
use crate::discover::{self, Relation};
use crate::{Finding, say};

const FORMAT: u64 = 1;
pub const FILE: &str = "metamorphic.lock";

fn location(file: Option<PathBuf>, selection: &Selection) -> Result<PathBuf, String> {
    file.map_or_else(|| Ok(selection.workspace()?.workspace_root.join(FILE)), Ok)
}

pub fn read(path: &Path) -> Result<Vec<Relation>, String> {
    let parse = |text: String| {
        if text.lines().any(|line| line.starts_with("<<<<<<<")) {
            return Err("it has merge-conflict markers; resolve them".to_owned());
        }
        let document: Value = serde_json::from_str(&text)
            .map_err(|error| format!("it is not valid JSON ({error}); restore it from version control"))?;
        match document["format"].as_u64() {
            Some(newer) if newer > FORMAT => {
                Err(format!("it has format {newer}, newer than this tool's {FORMAT}; upgrade cargo-metamorphic"))
            }
            _ => serde_json::from_value(document["relations"].clone())
                .map_err(|error| format!("its relations are not valid ({error}); restore it from version control")),
        }
    };
    let text =
        mt_core::files::read_text(path).map_err(|error| format!("{error}; make it with `cargo metamorphic lock`"));
    text.and_then(parse).map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

pub fn write(file: Option<PathBuf>, selection: &Selection) -> Finding {
    let path = location(file, selection)?;
    // The packages that were not asked about keep their entries.
    let mut relations = if path.exists() { read(&path)? } else { Vec::new() };
    relations.retain(|relation| !selection.covers(&relation.package));
    relations.extend(discover::tests(selection, None)?.into_iter().map(|test| test.relation));
    relations.sort_by(|a, b| (&a.package, &a.path).cmp(&(&b.package, &b.path)));
    let entry = |relation: &Relation| {
        let mut options = relation.options.clone();
        options.entry("cases".into()).or_insert_with(|| default("cases").into());
        json!({ "package": relation.package, "path": relation.path, "statement": relation.statement, "generators": relation.generators, "options": options })
    };
    let document = json!({ "format": FORMAT, "relations": Value::from_iter(relations.iter().map(entry)) });
    mt_core::files::write_atomically(&path, &format!("{document:#}\n"))
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    say(&format!("locked {} in {}", crate::relations(relations.len()), path.display()));
    Ok(true)
}

fn default(option: &str) -> &'static str {
    match option {
        "cases" => "256",
        "repeat" | "pass_rate" => "1",
        "warn" | "strict" | "ignore" | "live" => "false",
        _ => "",
    }
}

/// Code without the whitespace and the trailing commas that formatting may change.
fn squeezed(code: &str) -> String {
    let (mut out, mut in_string, mut escaped) = (String::new(), false, false);
    for letter in code.chars() {
        if !in_string && matches!(letter, ')' | ']' | '}') && out.ends_with(',') {
            out.pop();
        }
        out.extend((in_string || !letter.is_whitespace() || out.ends_with('\'')).then_some(letter));
        in_string ^= letter == '"' && !escaped;
        escaped = letter == '\\' && !escaped;
    }
    out
}

fn weakens(option: &str, old: &str, new: &str) -> bool {
    let number = |text: &str| text.parse::<f64>().unwrap_or(0.0);
    let time = |text: &str| mt_core::duration(text);
    let list = |text: &str| BTreeSet::from_iter(text.split(", ").filter(|item| !item.is_empty()).map(squeezed));
    match option {
        "cases" | "repeat" | "pass_rate" => number(new) < number(old),
        "warn" | "ignore" | "live" => new == "true" && old != "true",
        "strict" => old == "true" && new != "true",
        "allow" => !list(new).is_subset(&list(old)),
        "catches" => !list(old).is_subset(&list(new)),
        // A time replaces the count, and a fixed seed never tries a new case.
        "time" => old.is_empty() != new.is_empty() || time(new) < time(old),
        "seed" => old != new && !new.is_empty(),
        "timeout" => !old.is_empty() && (new.is_empty() || time(new) > time(old)),
        "tolerance" => squeezed(old) != squeezed(new),
        _ => false,
    }
}

fn differences(old: &Relation, new: &Relation) -> String {
    let texts = [("statement", &old.statement, &new.statement), ("generators", &old.generators, &new.generators)];
    let texts = texts
        .into_iter()
        .filter(|(_, old, new)| squeezed(old) != squeezed(new))
        .map(|(name, old, new)| (name, old.as_str(), new.as_str()));
    let names = BTreeSet::from_iter(old.options.keys().chain(new.options.keys()).map(String::as_str));
    let options = names.into_iter().map(|name| {
        let [old, new] = [old, new].map(|relation| relation.options.get(name).map_or(default(name), String::as_str));
        (name, old, new)
    });
    let shown = |text: &'_ str| if text.is_empty() { "(none)".to_owned() } else { text.to_owned() };
    let changes = texts.chain(options.filter(|(name, old, new)| weakens(name, old, new)));
    changes.map(|(name, old, new)| format!("  - {name}: {}\n  + {name}: {}\n", shown(old), shown(new))).collect()
}

pub fn check(file: Option<PathBuf>, selection: &Selection) -> Finding {
    let path = location(file, selection)?;
    let mut unmatched = read(&path)?;
    unmatched.retain(|relation| selection.covers(&relation.package));
    let (locked, mut findings) = (unmatched.len(), BTreeMap::new());
    let mut current = Vec::from_iter(discover::all(selection, None)?.into_iter().map(|test| test.relation));
    // The same place first. Then code that was moved or renamed whole, and last, moved and changed.
    let partners: [fn(&Relation, &Relation) -> bool; 4] = [
        |old, new| old.path == new.path && differences(old, new).is_empty(),
        |old, new| old.path == new.path,
        |old, new| squeezed(&old.statement) == squeezed(&new.statement) && differences(old, new).is_empty(),
        |old, new| {
            old.path.rsplit("::").next() == new.path.rsplit("::").next()
                || squeezed(&old.statement) == squeezed(&new.statement)
        },
    ];
    for is_partner in partners {
        unmatched.retain(|old| {
            let Some(position) = current.iter().position(|new| is_partner(old, new)) else { return true };
            let (new, name) = (current.remove(position), (old.package.clone(), old.path.clone()));
            let changes = differences(old, &new);
            findings.extend(
                (!changes.is_empty()).then(|| (name, format!("changed: {} at {}\n{changes}", old.path, new.place()))),
            );
            false
        });
    }
    findings.extend(unmatched.iter().map(|old| {
        (
            (old.package.clone(), old.path.clone()),
            format!("removed or rewritten: {}\n  - statement: {}\n", old.path, old.statement),
        )
    }));
    findings.values().for_each(|finding| say(finding));
    current.iter().for_each(|new| say(&format!("new: {}\n  + statement: {}", new.path, new.statement)));
    say(&match findings.len() {
        0 => format!("all {locked} locked relations are as strong as before"),
        count => format!(
            "{count} of {locked} locked relations were removed or weakened; if that is intended, run `cargo metamorphic lock` and commit the file"
        ),
    });
    Ok(findings.is_empty())
}
