//! Finds the downloaded source of a dependency, so that none of its files is copied here.

use std::path::PathBuf;

/// The folder of a release such as `json-0.12.4`.
pub fn of(release: &str) -> PathBuf {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let registries = home.and_then(|home| home.join("registry/src").read_dir().ok());
    let folders = registries.into_iter().flatten().flatten();
    folders
        .map(|registry| registry.path().join(release))
        .find(|folder| folder.is_dir())
        .unwrap_or_else(|| panic!("{release} is not downloaded; run `cargo fetch`"))
}
