//! Tokens of our own, which never clash with the user's names but point at the user's code.

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;

/// Like `quote!`, for code that is ours but whose errors belong at a user's token.
macro_rules! code {
    ($at:expr => $($tokens:tt)*) => {{
        let span = proc_macro2::Span::mixed_site().located_at($at);
        quote::quote_spanned!(span => $($tokens)*)
    }};
}

pub(crate) use code;

pub fn private(name: &str, at: Span) -> Ident {
    Ident::new(name, Span::mixed_site().located_at(at))
}

/// A name of ours for something that belongs to the user's `name`.
pub fn derived(prefix: &str, name: &Ident) -> Ident {
    private(&format!("{prefix}_{}", name.unraw()), name.span())
}

/// The hole that stands for an input's type.
pub fn input_hole(name: &Ident) -> Ident {
    derived("type_of", name)
}
