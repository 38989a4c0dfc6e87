//! `--audit`: keeps the fewest relations that kill the same mutants, the strongest first.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::PathBuf;

use toml::Table;

use super::candidate::Candidate;
use super::trial::{LIBRARY, ScratchCrate, Trials, copy_tree};
use crate::audit::{self, Fate};
use crate::cargo::Selection;

const TEST: &str = "metamorphic_suggestions";

/// Copies the tree, with the suggestions as the only test of the package. Gives its manifest.
fn install(scratch: &ScratchCrate, code: &str) -> Result<PathBuf, Box<dyn Error>> {
    let tree = scratch.folder.join("tree");
    copy_tree(&scratch.root, &tree, &scratch.folder)?;
    let package = tree.join(scratch.package_folder().strip_prefix(&scratch.root)?);
    let path = package.join("Cargo.toml");
    let mut manifest: Table = mt_core::files::read_text(&path)?.parse()?;
    manifest.retain(|key, _| !["bench", "example", "lints"].contains(&key));
    if scratch.package_folder() == scratch.root {
        manifest.entry("workspace").or_insert(Table::new().into());
    }
    let own: Table = format!(
        "[[test]]\nname = \"{TEST}\"\npath = \"{TEST}.rs\"\n[dev-dependencies]\nserde_json = \"1\""
    )
    .parse()?;
    manifest.extend(own);
    for (table, key, value) in [
        ("dev-dependencies", LIBRARY, scratch.library.clone().into()),
        ("package", "autotests", false.into()),
        ("lib", "test", false.into()),
    ] {
        let table = manifest.entry(table).or_insert(Table::new().into());
        table
            .as_table_mut()
            .ok_or("the manifest is not valid")?
            .insert(key.into(), value);
    }
    std::fs::write(&path, manifest.to_string())?;
    std::fs::write(package.join(format!("{TEST}.rs")), code)?;
    Ok(path)
}

/// Flags for cargo-mutants. A mutant may do what the function did not, so it runs behind the fence.
fn fenced(
    Trials {
        scratch, launcher, ..
    }: &Trials,
) -> Vec<String> {
    let words = launcher
        .prefix
        .iter()
        .map(|word| word.to_string_lossy().into_owned());
    let mut words = Vec::from_iter(words);
    // A test tries to keep notes and to start itself again, and does without if it is refused.
    words.insert(words.len().saturating_sub(1), "--refusing".into());
    let runner = toml::Value::from(words);
    let host = &scratch.host;
    let flags = [
        (!launcher.prefix.is_empty())
            .then(|| format!("--config=target.\"{host}\".runner={runner}")),
        scratch.has_a_target.then(|| format!("--target={host}")),
    ];
    flags
        .iter()
        .flatten()
        .map(|flag| format!("--cargo-arg={flag}"))
        .collect()
}

pub fn strongest(
    trials: &Trials,
    code: &str,
    mut relations: Vec<Candidate>,
    selection: &Selection,
    flags: &[String],
) -> Result<Vec<Candidate>, String> {
    let scratch = &trials.scratch;
    let manifest = install(scratch, code)
        .map_err(|error| format!("cannot add the suggestions to a copy of the tree: {error}"))?;
    let mut selection = selection.only(&scratch.package.name, manifest);
    let target = scratch
        .has_a_target
        .then(|| format!("--target={}", scratch.host));
    selection.build.flags.extend(target);
    let flags = [&fenced(trials), flags].concat();
    let (_, mutants) = audit::mutants(&selection, Some(&scratch.target()), &flags)?;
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
        crate::output::relations(kept.len())
    );
    Ok(kept)
}
