//! Rust expressions as trees, and how they are printed.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// Inside another expression it stays one operand, and is printed with the brackets that it needs.
#[derive(Clone, PartialEq)]
pub struct Expr(syn::Expr);

/// Builds an [`Expr`] as `quote!` builds tokens.
macro_rules! expr {
    ($($tokens:tt)*) => { $crate::suggest::expr::Expr::new(quote::quote!($($tokens)*)) };
}
pub(super) use expr;

impl Expr {
    /// Tokens that are no expression give one that does not compile, which drops its candidate.
    pub fn new(tokens: TokenStream) -> Self {
        Self(syn::parse2(tokens).unwrap_or_else(|_| syn::parse_quote!(compile_error!("invalid"))))
    }

    /// A variable, a path or a literal.
    pub fn atom(text: &str) -> Self {
        Self::new(tokens(text))
    }
}

impl ToTokens for Expr {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        Group::new(Delimiter::None, self.0.to_token_stream()).to_tokens(tokens);
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&statement(quote!(#self)))
    }
}

pub fn tokens(text: &str) -> TokenStream {
    text.parse().unwrap_or_default()
}

/// A function may be named like a keyword.
pub fn ident(name: &str) -> Ident {
    syn::parse_str(name).unwrap_or_else(|_| Ident::new_raw(name, Span::call_site()))
}

pub fn item(tokens: TokenStream) -> String {
    let invalid = |_| "compile_error!(\"invalid\");\n".into();
    syn::parse2(tokens).map_or_else(invalid, |file| prettyplease::unparse(&file))
}

pub fn statement(tokens: TokenStream) -> String {
    // Only whole items can be printed.
    let function = item(quote!(fn f() { #tokens }));
    let body = function
        .lines()
        .filter_map(|line| line.strip_prefix("    "));
    Vec::from_iter(body).join("\n")
}

pub fn indented(text: &str) -> String {
    let indent = |line: &str| match line {
        "" => "\n".into(),
        _ => format!("    {line}\n"),
    };
    text.lines().map(indent).collect()
}

/// The identifiers in some code, also inside macros, but for those of methods and fields.
pub fn names_in(code: impl ToTokens) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut dots = 0;
    for token in code.into_token_stream() {
        match &token {
            TokenTree::Ident(name) if dots != 1 => _ = names.insert(name.to_string()),
            TokenTree::Group(group) => names.extend(names_in(group.stream())),
            _ => {}
        }
        let is_a_dot = matches!(token, TokenTree::Punct(sign) if sign.as_char() == '.');
        dots = if is_a_dot { dots + 1 } else { 0 };
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operand_gets_the_brackets_that_it_needs() {
        let sum = expr!(x + 1);
        assert_eq!(expr!(2 * #sum).to_string(), "2 * (x + 1)");
        assert_eq!(expr!(#sum.pow(#sum)).to_string(), "(x + 1).pow(x + 1)");
        assert_eq!(Vec::from_iter(names_in(expr!(a.len()..b))), ["a", "b"]);
    }
}
