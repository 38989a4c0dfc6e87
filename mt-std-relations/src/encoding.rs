//! Reads the files that people save from spreadsheets and shells.

use std::io;
use std::path::Path;

/// Like [`decode`], with `\n` for every line end.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    decode(path).map(|text| mt_core::files::plain_lines(&text))
}

/// The text of a file in UTF-8, or UTF-16 with a byte order mark.
pub(crate) fn decode(path: &Path) -> io::Result<String> {
    decode_bytes(&std::fs::read(path)?)
}

pub(crate) fn decode_bytes(bytes: &[u8]) -> io::Result<String> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let before = text.split('\u{fffd}').next().unwrap_or_default();
        let line = 1 + before.matches('\n').count();
        let cause = format!("line {line} is not {}; save it as UTF-8", encoding.name());
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    Ok(text.trim_start_matches('\u{feff}').into())
}
