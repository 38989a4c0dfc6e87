//! A recording's file, which several processes read and add to, and which a kill may leave torn.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use mt_core::codec;
use mt_core::files::{FolderLock, plain_lines};
use mt_options::StableHasher;

use crate::encoding::decode_bytes;

fn is_utf16(start: &[u8]) -> bool {
    start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff")
}

/// How many bytes are whole lines. The last line is torn if it has no end and is only the start of
/// a call.
#[inline]
fn whole_length(bytes: &[u8]) -> usize {
    let is_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let start = bytes.iter().rposition(is_end).map_or(0, |end| end + 1);
    let last = String::from_utf8_lossy(&bytes[start..]);
    let is_torn = last.starts_with('{') && codec::parse(&last).is_err();
    if is_torn { start } else { bytes.len() }
}

/// The whole lines after `offset`, which moves past them.
#[inline]
pub(super) fn read_from(path: &str, offset: &mut u64) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(*offset))?;
    file.read_to_end(&mut bytes)?;
    if !is_utf16(&bytes) {
        bytes.truncate(whole_length(&bytes));
    }
    *offset += bytes.len() as u64;
    decode_bytes(&bytes).map(|text| plain_lines(&text))
}

/// Adds a line, in place of a torn one if the file ends in that.
#[inline]
pub(super) fn append(path: &str, line: &str) -> io::Result<()> {
    std::fs::create_dir_all(Path::new(path).parent().unwrap_or(Path::new("")))?;
    let mut options = File::options();
    let mut file = options.create(true).read(true).write(true).open(path)?;
    let name = StableHasher::of_value(&std::fs::canonicalize(path)?);
    let locks = std::env::temp_dir().join(format!("metamorphic-{name:016x}.writing"));
    let _lock = FolderLock::wait_for(&locks)?;
    let (mut first, mut last) = ([0; 2], [b'\n']);
    if file.read_exact(&mut first).is_ok() && is_utf16(&first) {
        return Err(io::Error::other("it is UTF-16; save it as UTF-8"));
    }
    if file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    let mut before = "";
    if last != [b'\n'] {
        let bytes = std::fs::read(path)?;
        let length = whole_length(&bytes);
        file.set_len(length as u64)?;
        // An editor may have taken the last line end away.
        before = if length == bytes.len() { "\n" } else { "" };
    }
    file.seek(SeekFrom::End(0))?;
    file.write_all(format!("{before}{line}\n").as_bytes())
}
