//! Pins: shrunk failures that are saved in the user's crate and run first from then on.

mod format;
mod orphans;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use mt_options::StableHasher;

use crate::codec::Value;
use crate::engine::NamedPin;
use crate::files::{self, FolderLock};
use crate::model::{Counterexample, Description, Ending, Pinned};
pub(crate) use orphans::unread_files;

const FOLDER: &str = "metamorphic-regressions";

/// A pin that cannot be written is printed only if it leaves the report readable.
const LONGEST_PRINTED: usize = 4_096;

/// The most text of pins that a replay line holds.
const LONGEST_GIVEN: usize = 500;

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

fn named(
    document: &Value,
    relation: &Description,
    file: &str,
    may_be_anothers: bool,
) -> Result<Vec<NamedPin>, String> {
    let earlier_binders = document["generators"]
        .as_str()
        .filter(|binders| *binders != relation.binders);
    let is_own = |(_, entry): &(u64, format::Entry)| {
        (entry.target.iter()).all(|kind| kind == relation.target_kind())
    };
    let named = |(number, entry): (u64, format::Entry)| NamedPin {
        name: format!("pin {number} of {file}"),
        pin: entry.pin,
        crashes: entry.crashes,
        earlier_binders: earlier_binders.map(String::from),
        may_be_anothers,
    };
    Ok((1..)
        .zip(format::pins(document)?)
        .filter(is_own)
        .map(named)
        .collect())
}

/// The pins in `METAMORPHIC_PIN`: the text of a pin file, or its path.
pub(crate) fn given(relation: &Description, given: &str) -> Result<Vec<NamedPin>, String> {
    let text = if given.starts_with('{') {
        Ok(given.into())
    } else {
        files::read_text(given.as_ref()).map_err(|error| error.to_string())
    };
    text.and_then(|text| named(&format::parse(&text)?, relation, "METAMORPHIC_PIN", false))
        .map_err(|cause| format!("cannot read METAMORPHIC_PIN: {cause}"))
}

/// The value of `METAMORPHIC_PIN` that brings these failures back. Its text needs no escapes
/// between single quotes, and is put in a file beside the test binary if it is long.
pub(crate) fn to_give<'a>(
    relation: &Description,
    failures: impl Iterator<Item = &'a Counterexample>,
) -> Option<String> {
    let empty = Value::object([
        ("format", format::FORMAT.into()),
        ("pins", Value::Array(Vec::new())),
    ]);
    let document = failures.fold(empty, |document, found| match &found.pin {
        Some(pin) => format::with_pin(Some(document), relation, pin, is_crash(found)),
        None => document,
    });
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') if byte != b'\'' => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let text = String::from_iter(document.to_string().encode_utf16().map(escaped));
    if text.len() <= LONGEST_GIVEN {
        return Some(text);
    }
    let path = files::beside_the_binary(&format!("{:016x}.json", StableHasher::of_text(&text)))?;
    files::write_atomically(&path, &text).ok()?;
    Some(path.display().to_string())
}

fn is_crash(found: &Counterexample) -> bool {
    matches!(found.case.ending, Ending::Crashed { .. })
}

/// The pins of the relation's own file, and of any that it had under an earlier name.
pub(crate) fn read(relation: &Description) -> Result<Vec<NamedPin>, String> {
    let own = own_name(relation);
    let mut names = vec![own.clone(), plain_name(relation)];
    names.dedup();
    names.extend(orphans::adopted_by(relation));
    let mut found = Vec::new();
    for name in names {
        let unreadable = |cause| {
            format!("cannot read the pin file {FOLDER}/{name}: {cause}\nthe file was left as it is")
        };
        if let Some(document) = document(&folder_of(relation).join(&name)).map_err(unreadable)? {
            let file = format!("{FOLDER}/{name}");
            found.extend(named(&document, relation, &file, name != own).map_err(unreadable)?);
        }
    }
    Ok(found)
}

fn is_ci() -> bool {
    std::env::var("CI")
        .is_ok_and(|value| !value.is_empty() && mt_options::flag(&value) != Ok(false))
}

/// Adds the pin of a failure to the relation's file. Both `Ok` and `Err` say what became of it.
pub(crate) fn add(
    relation: &Description,
    found: &Counterexample,
    pin: &Pinned,
) -> Result<String, String> {
    let folder = folder_of(relation);
    let path = folder.join(own_name(relation));
    let with_pin = || {
        document(&path).map(|document| format::with_pin(document, relation, pin, is_crash(found)))
    };
    let write = || {
        if is_ci() {
            return Err("CI is set".to_owned());
        }
        // The superuser could write there all the same. On Windows, a folder's attribute forbids nothing.
        if [&relation.root(), &folder, &path].iter().any(|path| {
            path.metadata().is_ok_and(|found| {
                found.permissions().readonly() && (cfg!(unix) || found.is_file())
            })
        }) {
            return Err("the tree is read-only".into());
        }
        let _lock = FolderLock::wait_for(&folder).map_err(|error| error.to_string())?;
        files::write_atomically(&path, &format::print(&with_pin()?))
            .map_err(|error| error.to_string())
    };
    let name = format!("{FOLDER}/{}", own_name(relation));
    let Err(cause) = write() else {
        return Ok(format!("pinned: {name}"));
    };
    Err(match with_pin().map(|document| document.to_string()) {
        Ok(text) if text.len() <= LONGEST_PRINTED => {
            format!("not pinned ({cause}); to pin it, save this as {name}:\n{text}")
        }
        _ => format!("not pinned ({cause}); the replay line pins it where {name} can be written"),
    })
}
