//! The macro behind `metamorphic-testing`. Depend on that crate: this one has no stable interface.
//!
//! Tokens go one way. `parse` makes a `syntax` tree, and `model` checks it and settles names and
//! options. `resolve` turns each statement into a `tree`, `passes` decide what it needs, `emit`
//! writes its code, and `expand` puts that into a test, a pack or a state.

mod derive;
mod editor;
mod emit;
mod expand;
mod forms;
mod manifest;
mod markers;
mod model;
mod naming;
mod options;
mod parse;
mod passes;
mod resolve;
mod syntax;
mod target;
mod text;
mod tokens;
mod tree;

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod testing;

/// Takes the manifests gathered so far, the runtime's path, a mode, and the user's tokens.
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand::entry(input.into()).into()
}

// Documented where the library exports it, so that the example runs.
#[proc_macro_attribute]
pub fn relation(
    arguments: proc_macro::TokenStream,
    function: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    expand::attribute(arguments.into(), function.into()).into()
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

// Documented where the library exports it, so that the example runs.
#[proc_macro_derive(Rewrite)]
pub fn derive_rewrite(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive::entry(input.into(), derive::rewrite).into()
}
