//! The manifest of the scratch crate.

use std::error::Error;
use std::path::Path;

use cargo_metadata::Package;
use toml::{Table, Value};

use crate::cargo::Selection;

pub const LIBRARY: &str = "metamorphic-testing";

fn at(path: &Path) -> Table {
    Table::from_iter([("path".into(), path.display().to_string().into())])
}

/// The library that the package uses already, or else the one that this tool was built beside.
pub fn library(package: &Package, given: Option<&Path>) -> Result<Table, String> {
    let used = package.dependencies.iter().find(|one| one.name == LIBRARY);
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let path = given
        .or(used.and_then(|used| used.path.as_ref()).map(AsRef::as_ref))
        .unwrap_or(&beside);
    match path.canonicalize() {
        Ok(found) if found.join("mt-core").exists() => Ok(at(&found)),
        _ => Err(format!(
            "cannot find {LIBRARY} at {}; pass --library with a clone of its repository",
            path.display()
        )),
    }
}

/// Makes every `path` below this table start at `root`.
fn anchor(table: &mut Table, root: &Path) {
    for (key, value) in table {
        match value {
            Value::String(path) if key == "path" => *path = root.join(&path).display().to_string(),
            Value::Table(inner) => anchor(inner, root),
            _ => {}
        }
    }
}

pub fn scratch(
    root: &Path,
    package: &Package,
    selection: &Selection,
    library: &Table,
) -> Result<String, Box<dyn Error>> {
    let mut subject = at(package.manifest_path.parent().map_or(root, AsRef::as_ref));
    subject.insert("features".into(), selection.features_of(package).into());
    let has_defaults = !selection.no_default_features;
    subject.insert("default-features".into(), has_defaults.into());
    let dependencies = Table::from_iter([
        ("serde_json".into(), "1".into()),
        (LIBRARY.into(), library.clone().into()),
        (package.name.to_string(), subject.into()),
    ]);
    // Cargo reads these in the root of a workspace alone.
    let mut manifest: Table = mt_core::files::read_text(&root.join("Cargo.toml"))?.parse()?;
    manifest.retain(|key, _| key == "patch" || key == "replace");
    anchor(&mut manifest, root);
    // What compiles here must compile among the package's own tests.
    let edition = package.edition.to_string();
    manifest.extend(toml::toml! {
        dependencies = dependencies

        [package]
        name = "metamorphic-candidates"
        edition = edition

        [profile.dev]
        debug = false
        incremental = false

        [workspace]
        resolver = "3"
    });
    Ok(manifest.to_string())
}
