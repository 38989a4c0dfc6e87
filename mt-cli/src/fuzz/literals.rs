//! The string literals of the code under test. A search for a substring leaves no trace of them.

use std::collections::BTreeSet;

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
        for code in crate::sources::below(folder.as_ref()) {
            add_from(code, &mut found);
        }
    }
    found.into_iter().collect()
}
