//! `--audit`: keeps the fewest relations that kill the same mutants, the strongest first.

use std::collections::BTreeSet;

use toml::Table;

use super::candidate::Candidate;
use super::trial::Bench;
use crate::audit::{self, Fate};
use crate::cargo::Selection;

const TEST: &str = "metamorphic_suggestions";

/// Makes the suggestions the only test of the package in the copy of the tree.
fn install(bench: &Bench, code: &str) -> Result<(), Box<dyn std::error::Error>> {
    let path = bench.copy.join("Cargo.toml");
    let mut manifest: Table = mt_core::files::read_text(&path)?.parse()?;
    manifest.retain(|key, _| !["bench", "example", "lints"].contains(&key));
    manifest.entry("workspace").or_insert(Table::new().into());
    let own: Table = format!(
        "[[test]]\nname = \"{TEST}\"\npath = \"{TEST}.rs\"\n[dev-dependencies]\nserde_json = \"1\""
    )
    .parse()?;
    manifest.extend(own);
    let mut set = |table: &str, key: &str, value: toml::Value| {
        if let Some(table) = manifest
            .entry(table)
            .or_insert(Table::new().into())
            .as_table_mut()
        {
            table.insert(key.into(), value);
        }
    };
    set(
        "dev-dependencies",
        "metamorphic-testing",
        bench.library.clone().into(),
    );
    set("package", "autotests", false.into());
    set("lib", "test", false.into());
    if !bench.is_alone {
        manifest.remove("workspace");
    }
    std::fs::write(path, manifest.to_string())?;
    Ok(std::fs::write(bench.copy.join(format!("{TEST}.rs")), code)?)
}

pub fn strongest(
    bench: &Bench,
    code: &str,
    mut relations: Vec<Candidate>,
    selection: &Selection,
    flags: &[String],
) -> Result<Vec<Candidate>, String> {
    install(bench, code)
        .map_err(|error| format!("cannot add the suggestions to the copy of the tree: {error}"))?;
    let selection = selection.only(&bench.package, bench.copy.join("Cargo.toml"));
    let (_, mutants) = audit::mutants(&selection, Some(&bench.target()), flags)?;
    let kills = |relation: &Candidate, fate: &Fate| {
        let is_it = |path: &String| path.split("::").nth(1) == Some(&relation.name);
        matches!(fate, Fate::Killed(killers) if killers.iter().any(is_it))
    };
    let mut alive = BTreeSet::from_iter(0..mutants.len());
    let mut kept = Vec::new();
    loop {
        let victims = |relation: &Candidate| {
            Vec::from_iter(
                alive
                    .iter()
                    .copied()
                    .filter(|&mutant| kills(relation, &mutants[mutant].1)),
            )
        };
        let best = (0..relations.len())
            .rev()
            .max_by_key(|&position| victims(&relations[position]).len());
        let Some((best, killed)) = best
            .map(|best| (best, victims(&relations[best])))
            .filter(|(_, killed)| !killed.is_empty())
        else {
            break;
        };
        alive.retain(|mutant| !killed.contains(mutant));
        kept.push(relations.remove(best));
    }
    let killed = mutants
        .iter()
        .filter(|(_, fate)| matches!(fate, Fate::Killed(_)))
        .count();
    eprintln!(
        "the suggestions kill {killed} of {} viable mutants; those that fail a test take {}",
        mutants.len(),
        crate::relations(kept.len())
    );
    Ok(kept)
}
