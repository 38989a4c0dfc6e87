//! Pins: shrunk failures that are saved in the user's crate and run first from then on.

mod decode;
pub(crate) mod drawn;
mod encode;
mod format;

use std::io::ErrorKind;
use std::path::PathBuf;

use serde_core::Deserialize;
use serde_core::Serialize;

use crate::case::trial::Pinned;
use crate::files;
use crate::registry::Relation;

const FOLDER: &str = "metamorphic-regressions";

/// In elements and bytes of text.
const LARGEST_VALUE: usize = 1 << 20;

/// A pin that cannot be written is printed only if it leaves the report readable.
const LONGEST_PRINTED: usize = 4_096;

/// JSON text for `value`, unless it is too large for a file that people read.
pub(crate) fn store<T: Serialize>(value: &T) -> Option<String> {
    Some(value.serialize(encode::Encoder(&std::cell::Cell::new(LARGEST_VALUE))).ok()?.to_string())
}

pub(crate) fn restore<T: Deserialize<'static>>(text: &str) -> Result<T, String> {
    serde_json::from_str(text)
        .and_then(|value| T::deserialize(decode::Decoder(value)))
        .map_err(|error| error.to_string())
}

pub(crate) struct PinFile {
    relation: Relation,
    path: PathBuf,
}

impl PinFile {
    pub(crate) fn of(relation: &Relation) -> Self {
        Self {
            relation: *relation,
            path: relation.root().join(FOLDER).join(files::name_for(relation.path()) + ".json"),
        }
    }

    pub(crate) fn name(&self) -> String {
        format!("{FOLDER}/{}", self.path.file_name().unwrap_or_default().display())
    }

    fn document(&self) -> Result<Option<serde_json::Value>, String> {
        match files::read_text(&self.path) {
            Ok(text) => format::parse(&text).map(Some),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    pub(crate) fn read(&self) -> Result<Vec<Pinned>, String> {
        let pins = self.document().and_then(|document| document.as_ref().map_or(Ok(Vec::new()), format::pins));
        pins.map_err(|cause| format!("cannot read the pin file {}: {cause}\nthe file was left as it is", self.name()))
    }

    fn with(&self, pin: &Pinned) -> Result<serde_json::Value, String> {
        Ok(format::with_pin(self.document()?, &self.relation, pin))
    }

    fn write(&self, pin: &Pinned) -> Result<(), String> {
        if std::env::var_os("CI").is_some_and(|value| !value.is_empty()) {
            return Err("CI is set".into());
        }
        let folder = self.relation.root().join(FOLDER);
        // Checked by hand, because the superuser could write there all the same.
        if [&self.relation.root(), &folder, &self.path]
            .iter()
            .any(|path| path.metadata().is_ok_and(|found| found.permissions().readonly()))
        {
            return Err("the tree is read-only".into());
        }
        std::fs::create_dir_all(&folder).map_err(|error| error.to_string())?;
        // Keeps two writers from dropping each other's pin. Not every system can lock a folder.
        let _lock = std::fs::File::open(&folder).inspect(|folder| drop(folder.lock()));
        files::write_atomically(&self.path, &format::print(&self.with(pin)?)).map_err(|error| error.to_string())
    }

    /// Adds `pin` to the file, and says what became of it.
    pub(crate) fn add(&self, pin: &Pinned) -> String {
        let name = self.name();
        match self.write(pin).map_err(|cause| (cause, self.with(pin).map(|document| document.to_string()))) {
            Ok(()) => format!("pinned: {name}"),
            Err((cause, Ok(text))) if text.len() <= LONGEST_PRINTED => {
                format!("not pinned ({cause}); to pin it, save this as {name}:\n{text}")
            }
            Err((cause, _)) => format!("not pinned ({cause}); the replay line pins it where {name} can be written"),
        }
    }
}
