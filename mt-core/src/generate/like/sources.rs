//! Examples from files, and from the string literals of Rust sources.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::Allowance;
use crate::case::unusable;
use crate::files::{read_text, rust_sources};
use crate::literals::strings_in;

/// Paths are relative to the package, where cargo runs its tests.
fn in_package(path: &Path) -> PathBuf {
    let root = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let root = root.or_else(|| std::env::current_dir().ok());
    root.unwrap_or_default().join(path)
}

/// The files that [`files`] found. As a list, they are their texts.
///
/// ```
/// let manifests: Vec<String> = metamorphic::generate::files("*.toml").into_iter().collect();
/// assert!(manifests[0].contains("[package]"));
/// ```
#[derive(Clone, Debug)]
pub struct Files(Vec<PathBuf>);

/// The files that match `pattern`, in the order of their paths, as examples for [`like`](super::like).
///
/// The pattern is relative to the package. It knows `*`, `?` and `**`, none of which matches a
/// leading dot. If no file matches, the relation fails.
///
/// ```
/// use metamorphic::generate::{files, like};
///
/// let relations = metamorphic::suite! {
///     for text in like(files("*.toml")) { text.trim().lines().count() <= text.lines().count() }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn files(pattern: impl AsRef<Path>) -> Files {
    let pattern = pattern.as_ref();
    let parts = Vec::from_iter(pattern.components());
    let mut found = BTreeSet::new();
    let mut allowance = Allowance::default();
    visit(&in_package("".as_ref()), &parts, &mut |path| {
        if let Some(file) = path.metadata().ok().filter(|file| file.is_file())
            && found.insert(path.to_path_buf())
        {
            allowance.take(file.len() as usize, &path.display().to_string());
        }
    });
    if found.is_empty() {
        unusable(format!(
            "no file matches {}; a pattern is relative to the package, and knows `*`, `?` and `**`",
            in_package(pattern).display()
        ));
    }
    Files(Vec::from_iter(found))
}

fn visit(path: &Path, parts: &[Component<'_>], add: &mut dyn FnMut(&Path)) {
    let [part, rest @ ..] = parts else {
        return add(path);
    };
    let pattern = part.as_os_str().to_string_lossy();
    if !matches!(part, Component::Normal(_)) || !pattern.contains(['*', '?']) {
        return visit(&path.join(part), rest, add);
    }
    if pattern == "**" {
        visit(path, rest, add);
    }
    let entries = match std::fs::read_dir(path) {
        Err(error) if path.is_dir() => cannot_read(path, &error.to_string()),
        entries => entries.into_iter().flatten().flatten(),
    };
    for entry in entries {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with('.') && !pattern.starts_with('.') {
            continue;
        }
        // `**` follows no link, which may lead in a circle.
        if pattern == "**" && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            visit(&entry.path(), parts, add);
        } else if (pattern != "**" || rest.is_empty()) && matches(&pattern, &name) {
            visit(&entry.path(), rest, add);
        }
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let (mut wanted, mut chars) = (pattern.chars(), name.chars());
    match (wanted.next(), chars.next()) {
        (Some('*'), first) => {
            matches(wanted.as_str(), name) || (first.is_some() && matches(pattern, chars.as_str()))
        }
        (Some(char), Some(first)) if char == '?' || char == first => {
            matches(wanted.as_str(), chars.as_str())
        }
        (char, first) => char.is_none() && first.is_none(),
    }
}

fn cannot_read(path: &Path, cause: &str) -> ! {
    unusable(format!("cannot read {}: {cause}", path.display()))
}

impl Files {
    /// The exact bytes of each file. A text has no byte order mark, and `\n` for each line end.
    ///
    /// ```
    /// use metamorphic::generate::{files, like};
    ///
    /// let relations = metamorphic::suite! {
    ///     for bytes in like(files("*.toml").bytes()) { bytes.trim_ascii().len() <= bytes.len() }
    /// };
    /// assert!(relations[0].runner().seed(1).run().passed());
    /// ```
    pub fn bytes(self) -> Vec<Vec<u8>> {
        let read = |path: &PathBuf| {
            std::fs::read(path).unwrap_or_else(|error| cannot_read(path, &error.to_string()))
        };
        self.0.iter().map(read).collect()
    }
}

impl IntoIterator for Files {
    type Item = String;
    type IntoIter = std::vec::IntoIter<String>;

    fn into_iter(self) -> Self::IntoIter {
        let read = |path: &PathBuf| {
            read_text(path).unwrap_or_else(|error| match error.kind() {
                std::io::ErrorKind::InvalidData => {
                    cannot_read(path, &format!("{error}, or write `files(…).bytes()`"))
                }
                _ => cannot_read(path, &error.to_string()),
            })
        };
        Vec::from_iter(self.0.iter().map(read)).into_iter()
    }
}

/// The string literals of the Rust files at or below `path`, each once, as examples for
/// [`like`](super::like). The path is relative to the package. If there is none, the relation fails.
///
/// ```
/// use metamorphic::generate::{like, literals};
///
/// let relations = metamorphic::suite! {
///     for text in like(literals("src/text.rs")) { text.trim().len() <= text.len() }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn literals(path: impl AsRef<Path>) -> Vec<String> {
    let path = in_package(path.as_ref());
    let mut found = BTreeSet::new();
    for file in rust_sources(&path) {
        let source =
            read_text(&file).unwrap_or_else(|error| cannot_read(&file, &error.to_string()));
        found.extend(strings_in(&source));
    }
    if found.is_empty() {
        unusable(format!(
            "no Rust file at or below {} has a string literal; the path is relative to the package, and is no pattern",
            path.display()
        ));
    }
    Vec::from_iter(found)
}
