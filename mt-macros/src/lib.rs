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

/// Generates values of a struct or an enum, with the edge values of its fields' types.
///
/// It takes `#[mt(strategy = …)]` on a field, `#[mt(skip)]` on a variant, and `#[mt(filter = …)]`
/// on a field or the type. Recursion is bounded by a budget of size.
///
/// ```
/// #[derive(Clone, Debug, metamorphic::Generate)]
/// #[mt(filter = |span| span.start <= span.end)]
/// struct Span {
///     #[mt(strategy = 0..100)]
///     start: u32,
///     end: u32,
/// }
///
/// let relations = metamorphic::suite! { for span: Span { span.end >= span.start } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[proc_macro_derive(Generate, attributes(mt))]
pub fn derive_generate(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive::entry(input.into(), derive::generate).into()
}

/// Compares a struct or an enum field by field, within a tolerance where a field's type has one.
///
/// ```
/// #[derive(Debug, metamorphic::Approx)]
/// struct Point(f64, f64);
///
/// assert!(metamorphic::close(Point(0.0, 1.0), Point(0.01, 1.0), 0.1).holds());
/// ```
#[proc_macro_derive(Approx)]
pub fn derive_approx(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive::entry(input.into(), derive::approx).into()
}
