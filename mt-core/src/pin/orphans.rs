//! Pin files that no relation is named after, as when one was renamed or moved.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::{FOLDER, document, folder_of, own_name, plain_name};
use crate::codec::Value;
use crate::engine::relations;
use crate::model::Description;

struct Orphan {
    file: String,
    statement: String,
    /// A pin file need not have them.
    generators: Option<String>,
}

/// The orphans of this binary's crate. Every relation of it gives the same answer.
fn orphans(any: &Description) -> &'static [Orphan] {
    static ORPHANS: OnceLock<Vec<Orphan>> = OnceLock::new();
    ORPHANS.get_or_init(|| {
        let Ok(entries) = std::fs::read_dir(folder_of(any)) else {
            return Vec::new();
        };
        let taken: HashSet<String> = relations()
            .iter()
            .flat_map(|relation| {
                [
                    own_name(&relation.description),
                    plain_name(&relation.description),
                ]
            })
            .collect();
        let crate_of = |file: &str| file.split('.').next().unwrap_or_default().to_owned();
        let crates = [crate_of(&own_name(any)), crate_of(&plain_name(any))];
        let orphan = |entry: std::fs::DirEntry| {
            let file = entry.file_name().into_string().ok().filter(|file| {
                crates.contains(&crate_of(file)) && file.ends_with(".json") && !taken.contains(file)
            })?;
            let document = document(&entry.path()).ok().flatten().unwrap_or_default();
            let is_anothers = |pin: &Value| {
                pin["target"]
                    .as_str()
                    .is_some_and(|kind| kind != any.target_kind())
            };
            let is_of_another_target = document["pins"]
                .as_array()
                .is_some_and(|pins| pins.iter().all(is_anothers));
            let statement = document["relation"].as_str().unwrap_or_default().into();
            (!is_of_another_target).then_some(Orphan {
                file,
                statement,
                generators: document["generators"].as_str().map(String::from),
            })
        };
        entries.flatten().filter_map(orphan).collect()
    })
}

/// Many functions go through one statement of a pack, so there the statement says too little.
fn is_adopted(orphan: &Orphan, relation: &Description) -> bool {
    let same_use = |file: &str| {
        file.rsplit('.').nth(2).map(|name| {
            name.trim_end_matches(|character: char| character.is_ascii_hexdigit())
                .trim_end_matches('_')
                .to_owned()
        })
    };
    let is_same_use = same_use(&orphan.file)
        .zip(same_use(&own_name(relation)))
        .is_some_and(|(old, new)| old.starts_with(&new) || new.starts_with(&old));
    orphan.statement == relation.statement
        && orphan
            .generators
            .as_ref()
            .is_none_or(|generators| generators == relation.binders)
        && (relation.pack().is_none() || is_same_use)
}

/// The orphans that were written for the same statement.
pub(super) fn adopted_by(relation: &Description) -> Vec<String> {
    orphans(relation)
        .iter()
        .filter(|orphan| is_adopted(orphan, relation))
        .map(|orphan| orphan.file.clone())
        .collect()
}

/// The orphans that no relation of this binary reads.
pub(crate) fn unread_files(any: &Description) -> Vec<String> {
    let is_unread = |orphan: &&Orphan| {
        !relations()
            .iter()
            .any(|relation| is_adopted(orphan, &relation.description))
    };
    orphans(any)
        .iter()
        .filter(is_unread)
        .map(|orphan| format!("{FOLDER}/{}", orphan.file))
        .collect()
}
