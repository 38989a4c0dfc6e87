//! Tokens of our own, which never clash with the user's names but point at the user's code.

use std::sync::LazyLock;

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;

/// Like `quote!`, for code that is ours but whose errors belong at a user's token.
macro_rules! code {
    ($at:expr => $($tokens:tt)*) => {{
        let span = $crate::tokens::pointing_at($at);
        quote::quote_spanned!(span => $($tokens)*)
    }};
}

pub(crate) use code;

pub fn pointing_at(at: Span) -> Span {
    // An editor would take each of our tokens there for a meaning of the user's.
    if is_in_an_editor() {
        return Span::mixed_site();
    }
    Span::mixed_site().located_at(at)
}

/// Whether this process expands macros for an editor, and not for the compiler.
pub fn is_in_an_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| {
        let program = std::env::current_exe().unwrap_or_default();
        let name = program.file_name().unwrap_or_default();
        name.to_string_lossy().starts_with("rust-analyzer")
    });
    *IS_EDITOR
}

/// Code that a view stands in for in an editor.
pub fn for_the_compiler<T>(code: T) -> Option<T> {
    (!is_in_an_editor()).then_some(code)
}

pub fn private(name: &str, at: Span) -> Ident {
    Ident::new(name, pointing_at(at))
}

/// A name of ours for something that belongs to the user's `name`.
pub fn derived(prefix: &str, name: &Ident) -> Ident {
    private(&format!("{prefix}_{}", name.unraw()), name.span())
}

/// The hole that stands for an input's type.
pub fn input_hole(name: &Ident) -> Ident {
    derived("type_of", name)
}
