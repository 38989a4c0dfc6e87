//! The string literals of the code under test. A search for a substring leaves no trace of them.

use std::collections::BTreeSet;
use std::path::Path;

use cargo_metadata::Metadata;
use proc_macro2::{TokenStream, TokenTree};
use syn::Lit;

use crate::cargo::Selection;

/// Longer ones are mostly messages.
const LONGEST: usize = 32;
const MOST: usize = 4_096;

fn add_from(code: TokenStream, found: &mut BTreeSet<String>) {
    let mut is_attribute = false;
    for token in code {
        let starts_attribute = matches!(&token, TokenTree::Punct(mark) if matches!(mark.as_char(), '#' | '!') && (is_attribute || mark.as_char() == '#'));
        match token {
            TokenTree::Group(group) if !is_attribute => add_from(group.stream(), found),
            TokenTree::Literal(literal) => {
                let text = match Lit::new(literal) {
                    Lit::Str(text) => text.value(),
                    Lit::ByteStr(bytes) => String::from_utf8_lossy(&bytes.value()).into(),
                    _ => String::new(),
                };
                if (2..=LONGEST).contains(&text.len()) && found.len() < MOST {
                    found.insert(text);
                }
            }
            _ => {}
        }
        is_attribute = starts_attribute;
    }
}

/// A file that cannot be read only leaves the search with fewer hints.
fn add_below(path: &Path, found: &mut BTreeSet<String>) {
    if path.extension().is_some_and(|extension| extension == "rs") {
        let code = mt_core::files::read_text(path).unwrap_or_default();
        add_from(code.parse().unwrap_or_default(), found);
    }
    for entry in std::fs::read_dir(path).into_iter().flatten().flatten() {
        if entry.file_name() != "target" && !entry.path().is_symlink() {
            add_below(&entry.path(), found);
        }
    }
}

pub fn of(workspace: &Metadata, selection: &Selection) -> Vec<String> {
    let packages = workspace
        .packages
        .iter()
        .filter(|package| selection.covers(&package.name));
    let targets = packages
        .flat_map(|package| &package.targets)
        .filter(|target| !target.is_custom_build());
    let mut found = BTreeSet::new();
    for folder in BTreeSet::from_iter(targets.filter_map(|target| target.src_path.parent())) {
        add_below(folder.as_ref(), &mut found);
    }
    found.into_iter().collect()
}
