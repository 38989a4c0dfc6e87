//! Reads text as people save it, and writes files whole or not at all.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use mt_options::StableHasher;

use crate::text::boundary_before;

/// The text of a file in UTF-8, with `\n` for every line end.
pub fn read_text(path: &Path) -> io::Result<String> {
    match std::fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(io::Error::new(
            error.kind(),
            "it is not UTF-8; save it as UTF-8",
        )),
        read => read.map(|text| plain_lines(&text)),
    }
}

/// The text without a byte order mark, and with `\n` for every line end.
pub fn plain_lines(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// The Rust files at or below `path`, in order, but for those in a build folder.
pub fn rust_sources(path: &Path) -> Vec<PathBuf> {
    sources_below(path, &mut BTreeSet::new())
}

/// `seen` ends a loop of links.
fn sources_below(path: &Path, seen: &mut BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let is_new = path.canonicalize().is_ok_and(|real| seen.insert(real));
    if !is_new || path.join("CACHEDIR.TAG").exists() {
        return Vec::new();
    }
    if path.extension().is_some_and(|extension| extension == "rs") {
        return vec![path.into()];
    }
    let entries = std::fs::read_dir(path).into_iter().flatten().flatten();
    let inner = BTreeSet::from_iter(entries.map(|entry| entry.path()));
    inner
        .iter()
        .flat_map(|path| sources_below(path, seen))
        .collect()
}

/// Replaces the file in one step, so that no reader sees half of it.
pub fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    static WRITES: AtomicU64 = AtomicU64::new(0);
    let folder = path.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder)?;
    let temporary = folder.join(format!(
        ".{}-{}.tmp",
        std::process::id(),
        WRITES.fetch_add(1, Ordering::Relaxed)
    ));
    let written =
        std::fs::File::create(&temporary).and_then(|mut file| file.write_all(text.as_bytes()));
    written
        .and_then(|()| std::fs::rename(&temporary, path))
        .inspect_err(|_| drop(std::fs::remove_file(&temporary)))
}

/// A path for what this test binary keeps between runs, in the build folder.
pub(crate) fn beside_the_binary(name: &str) -> Option<PathBuf> {
    let binary = std::env::current_exe().ok()?;
    Some(binary.with_extension("metamorphic").join(name))
}

/// Keeps other threads and processes from changing a folder's files, until it is dropped.
pub struct FolderLock(PathBuf);

impl FolderLock {
    /// A lock older than this was left by a process that died.
    const STALE: Duration = Duration::from_secs(10);

    pub fn wait_for(folder: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        let path = folder.join(".lock");
        let started = Instant::now();
        loop {
            match std::fs::File::create_new(&path) {
                Ok(_) => return Ok(Self(path)),
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                Err(_) if started.elapsed() > Self::STALE => return Ok(Self(path)),
                Err(_) => std::thread::sleep(Duration::from_millis(2)),
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.0);
    }
}

/// A file name for a Rust path, short enough for any file system.
pub(crate) fn name_for(path: &str) -> String {
    const LONGEST: usize = 180;
    let name = path.replace("r#", "").replace("::", ".");
    if name.len() <= LONGEST {
        return name;
    }
    format!(
        "{}-{:016x}",
        &name[..boundary_before(&name, LONGEST)],
        StableHasher::of_text(path)
    )
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    #[test]
    fn sources_follow_links_and_skip_only_build_folders() {
        let root = std::env::temp_dir().join(format!("mt-sources-{}", std::process::id()));
        for file in [
            "src/target/a.rs",
            "src/built/b.rs",
            "src/built/CACHEDIR.TAG",
            "shared/c.rs",
        ] {
            super::write_atomically(&root.join(file), "").unwrap();
        }
        symlink("../shared", root.join("src/linked")).unwrap();
        symlink(".", root.join("src/loop")).unwrap();
        let found = super::rust_sources(&root.join("src"));
        fs::remove_dir_all(&root).unwrap();
        assert_eq!(
            found,
            ["src/linked/c.rs", "src/target/a.rs"].map(|file| root.join(file))
        );
    }
}
