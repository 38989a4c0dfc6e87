//! Pins: shrunk failures that are saved in the user's crate and run first from then on.

mod format;
mod orphans;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::codec::Value;
use crate::engine::NamedPin;
use crate::files::{self, FolderLock};
use crate::model::{Description, Pinned};
pub(crate) use orphans::unread_files;

const FOLDER: &str = "metamorphic-regressions";

/// A pin that cannot be written is printed only if it leaves the report readable.
const LONGEST_PRINTED: usize = 4_096;

fn folder_of(relation: &Description) -> PathBuf {
    relation.root().join(FOLDER)
}

/// A binary that has its library's name reads this file too, as stored pins may not name a target.
fn plain_name(relation: &Description) -> String {
    files::name_for(relation.path()) + ".json"
}

fn own_name(relation: &Description) -> String {
    match relation.target_kind() {
        "bin" => plain_name(relation).replacen('.', "-bin.", 1),
        _ => plain_name(relation),
    }
}

fn document(path: &Path) -> Result<Option<Value>, String> {
    match files::read_text(path) {
        Ok(text) => format::parse(&text).map(Some),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error.to_string()),
    }
}

/// The pins of the relation's own file, and of any that it had under an earlier name.
pub(crate) fn read(relation: &Description) -> Result<Vec<NamedPin>, String> {
    let own = own_name(relation);
    let mut names = vec![own.clone(), plain_name(relation)];
    names.dedup();
    names.extend(orphans::adopted_by(relation));
    let mut found = Vec::new();
    for name in names {
        let pins = document(&folder_of(relation).join(&name))
            .and_then(|document| document.as_ref().map_or(Ok(Vec::new()), format::pins));
        let pins = pins.map_err(|cause| {
            format!("cannot read the pin file {FOLDER}/{name}: {cause}\nthe file was left as it is")
        })?;
        for (number, (pin, target)) in (1..).zip(pins) {
            if target.is_none_or(|kind| kind == relation.target_kind()) {
                found.push(NamedPin {
                    name: format!("pin {number} of {FOLDER}/{name}"),
                    pin,
                    may_be_anothers: name != own,
                });
            }
        }
    }
    Ok(found)
}

fn is_ci() -> bool {
    std::env::var("CI")
        .is_ok_and(|value| !value.is_empty() && mt_options::flag(&value) != Ok(false))
}

/// Adds `pin` to the relation's file, and says what became of it.
pub(crate) fn add(relation: &Description, pin: &Pinned) -> String {
    let folder = folder_of(relation);
    let path = folder.join(own_name(relation));
    let with_pin = || document(&path).map(|document| format::with_pin(document, relation, pin));
    let write = || {
        if is_ci() {
            return Err("CI is set".to_owned());
        }
        // Checked by hand, because the superuser could write there all the same.
        if [&relation.root(), &folder, &path].iter().any(|path| {
            path.metadata()
                .is_ok_and(|found| found.permissions().readonly())
        }) {
            return Err("the tree is read-only".into());
        }
        let _lock = FolderLock::wait_for(&folder).map_err(|error| error.to_string())?;
        files::write_atomically(&path, &format::print(&with_pin()?))
            .map_err(|error| error.to_string())
    };
    let name = format!("{FOLDER}/{}", own_name(relation));
    let Err(cause) = write() else {
        return format!("pinned: {name}");
    };
    match with_pin().map(|document| document.to_string()) {
        Ok(text) if text.len() <= LONGEST_PRINTED => {
            format!("not pinned ({cause}); to pin it, save this as {name}:\n{text}")
        }
        _ => format!("not pinned ({cause}); the replay line pins it where {name} can be written"),
    }
}
