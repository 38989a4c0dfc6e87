//! The macro behind `metamorphic-testing`. Depend on that crate: this one has no stable interface.
//!
//! Tokens go one way: `parse` makes a `syntax` tree, `model` checks it and settles names and
//! options, and `expand` writes code, with `lower` rewriting the user's expressions.

mod derive;
mod expand;
mod forms;
mod lower;
mod manifest;
mod model;
mod naming;
mod options;
mod parse;
mod roles;
mod syntax;
mod target;
mod text;

#[cfg(test)]
mod fuzz;

/// Takes the manifests gathered so far, the runtime's path, a mode, and the user's tokens.
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand::entry(input.into()).into()
}

// Documented where the library exports it, so that the example runs.
#[proc_macro_derive(Generate, attributes(mt))]
pub fn derive_generate(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive::entry(input.into(), derive::generate).into()
}

// Documented where the library exports it, so that the example runs.
#[proc_macro_derive(Approx)]
pub fn derive_approx(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive::entry(input.into(), derive::approx).into()
}
