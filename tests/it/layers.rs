//! The runtime's modules depend on each other in one direction only.

use std::fs;
use std::path::{Path, PathBuf};

/// A module may use those before it.
const ORDER: [&str; 18] = [
    "text", "sorting", "files", "literals", "codec", "choice", "shrink", "mutate", "model", "case",
    "compare", "generate", "engine", "pin", "report", "harness", "support", "macros",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.into()],
    }
}

/// The top modules that a file names, `depth` folders below `src`.
fn modules_used(source: &str, depth: usize) -> Vec<String> {
    let code = Vec::from_iter(
        source
            .lines()
            .filter(|line| !line.trim_start().starts_with("//")),
    )
    .join(" ");
    // In these inner modules, `super` is the file itself.
    let product = code
        .split("mod tests {")
        .next()
        .unwrap()
        .split("mod levels {")
        .next()
        .unwrap();
    let rooted = product.replace(&"super::".repeat(depth), "crate::");
    assert!(
        !rooted.contains("use crate::{") && !rooted.contains("crate::*"),
        "name one module in each import"
    );
    let first_word = |rest: &str| {
        rest.chars()
            .take_while(|letter| letter.is_alphanumeric() || *letter == '_')
            .collect()
    };
    rooted.split("crate::").skip(1).map(first_word).collect()
}

#[test]
fn no_import_goes_against_the_direction() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("mt-core/src");
    let layer = |name: &str| ORDER.iter().position(|known| *known == name);
    for file in sources(&root)
        .iter()
        .filter(|file| !file.ends_with("src/lib.rs"))
    {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let own = layer(path.iter().next().unwrap().to_str().unwrap())
            .expect("a new module needs its place in ORDER");
        let source = fs::read_to_string(file).unwrap();
        assert!(source.starts_with("//! "), "{path:?} does not say its job");
        let depth = path.iter().count() - usize::from(path.ends_with("mod"));
        for used in modules_used(&source, depth) {
            assert!(
                layer(&used) <= Some(own),
                "{path:?} uses the later module {used}"
            );
        }
    }
}

#[test]
fn imports_are_seen_however_they_are_written() {
    let source =
        "use crate::pin::read;\nuse super::super::report;\n// crate::harness\nuse super::tape;";
    assert_eq!(modules_used(source, 2), ["pin", "report"]);
}
