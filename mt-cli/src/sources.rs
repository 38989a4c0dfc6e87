//! The Rust files below a folder, as tokens.

use std::path::Path;

use proc_macro2::TokenStream;

/// A file that cannot be read gives no tokens. The compiler says what is wrong with it.
pub fn below(path: &Path) -> Vec<TokenStream> {
    if path.extension().is_some_and(|extension| extension == "rs") {
        let code = mt_core::files::read_text(path).unwrap_or_default();
        return vec![code.parse().unwrap_or_default()];
    }
    let mut inner = Vec::from_iter(
        std::fs::read_dir(path)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path()),
    );
    inner.retain(|path| !path.ends_with("target") && !path.is_symlink());
    inner.sort();
    inner.iter().flat_map(|path| below(path)).collect()
}
