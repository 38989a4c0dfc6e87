//! Keeps `docs/packs.md` true, and makes sure that no pack is left out of the proofs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each pack in the source: its path, its doc comment and its header.
fn declared() -> BTreeMap<String, (String, String)> {
    let mut packs = BTreeMap::new();
    for domain in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("mt-std-relations/src"))
        .unwrap()
        .flatten()
        // These are behind features that this binary lacks. `tests/rewrites` checks their pages.
        .filter(|domain| domain.file_name() != "geometry" && domain.file_name() != "sql")
    {
        let mut docs = Vec::new();
        let source = fs::read_to_string(domain.path().join("packs.rs")).unwrap_or_default();
        for line in source.lines().skip_while(|line| !line.contains("pack! {")) {
            docs.extend(line.strip_prefix("    /// "));
            if let Some(header) = line.strip_prefix("    pub ") {
                let name = header.split(['<', '(']).next().unwrap();
                let path = format!("{}::{name}", domain.file_name().display());
                packs.insert(
                    path,
                    (
                        std::mem::take(&mut docs).join(" "),
                        header.trim_end_matches(" {").to_owned(),
                    ),
                );
            }
        }
    }
    packs
}

#[test]
fn every_pack_has_a_proof() {
    let proven = BTreeSet::from_iter(metamorphic::relations().into_iter().map(crate::pack_of));
    assert_eq!(proven, declared().into_keys().collect());
}

#[test]
fn the_catalogue_is_current() {
    let relations = metamorphic::relations();
    let mut page = format!(
        "# Catalogue of packs\n\nThe standard library has {} relations in {} packs. Apply one with \
         `use packs::domain::name(arguments);`, as [Using and writing packs](writing-packs.md) explains.\n\
         The packs for [SQL engines](sql.md) and [geometry](geometry.md) have pages of their own.\n\
         A test makes this page from the source: `UPDATE=1 cargo test --test packs catalogue`.\n",
        relations.len(),
        declared().len()
    );
    let mut last_domain = String::new();
    for (path, (docs, header)) in declared() {
        let domain = path.split("::").next().unwrap().to_owned();
        if domain != last_domain {
            page += &format!("\n## {domain}\n");
        }
        last_domain = domain;
        page += &format!("\n### `{path}`\n\n`{header}`\n\n{docs}\n\n");
        for relation in relations
            .iter()
            .filter(|relation| crate::pack_of(relation) == path)
        {
            page += &format!(
                "- **{}**: `{}`. {}\n",
                relation.name(),
                relation.statement(),
                relation.docs().replace('\n', " ")
            );
        }
    }
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/packs.md");
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&file, &page).unwrap();
    }
    assert!(
        fs::read_to_string(file).unwrap() == page,
        "docs/packs.md is out of date; run this test with UPDATE=1"
    );
}
