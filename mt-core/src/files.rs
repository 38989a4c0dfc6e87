//! Reads text as people save it, and writes files whole or not at all.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

/// The text of a file in UTF-8, or UTF-16 with a byte order mark, with `\n` for every line end.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(read_verbatim(path)?.replace("\r\n", "\n").replace('\r', "\n"))
}

fn read_verbatim(path: &Path) -> io::Result<String> {
    let bytes = std::fs::read(path)?;
    let invalid = |cause: String| io::Error::new(io::ErrorKind::InvalidData, format!("{cause}; save it as UTF-8"));
    let wide = |unit: fn([u8; 2]) -> u16| {
        let units = Vec::from_iter(bytes[2..].as_chunks().0.iter().copied().map(unit));
        String::from_utf16(&units).map_err(|_| invalid("it is not valid UTF-16".into()))
    };
    match bytes[..] {
        [0xff, 0xfe, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] => wide(u16::from_be_bytes),
        _ => match std::str::from_utf8(&bytes) {
            Ok(text) => Ok(text.trim_start_matches('\u{feff}').into()),
            Err(error) => {
                let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
                Err(invalid(format!("line {line} is not UTF-8")))
            }
        },
    }
}

/// Replaces the file in one step, so that no reader sees half of it.
pub fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    static WRITES: AtomicU64 = AtomicU64::new(0);
    let folder = path.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder)?;
    let temporary = folder.join(format!(".{}-{}.tmp", std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed)));
    let written = std::fs::File::create(&temporary).and_then(|mut file| file.write_all(text.as_bytes()));
    written.and_then(|()| std::fs::rename(&temporary, path)).inspect_err(|_| drop(std::fs::remove_file(&temporary)))
}

/// FNV-1a, which unlike the standard hasher is the same in every Rust version.
pub(crate) fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// A file name for a Rust path, short enough for any file system.
pub(crate) fn name_for(path: &str) -> String {
    const LONGEST: usize = 180;
    let name = path.replace("r#", "").replace("::", ".");
    if name.len() <= LONGEST {
        return name;
    }
    format!("{}-{:016x}", &name[..name.floor_char_boundary(LONGEST)], stable_hash(path))
}
