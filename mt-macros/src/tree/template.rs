//! The user's own tokens, with a gap for each expression inside them.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr;

use super::Id;

const GAP: &str = "__mt_gap_";

pub struct Template(TokenStream);

impl Template {
    pub fn of(syntax: impl ToTokens) -> Self {
        Self(syntax.into_token_stream())
    }

    /// What stands for a node until its code is known.
    pub fn gap(id: Id) -> Expr {
        Self::named(&id.to_string())
    }

    /// What stands for the variable of a place.
    pub fn root() -> Expr {
        Self::named("root")
    }

    fn named(name: &str) -> Expr {
        Expr::Path(syn::ExprPath {
            attrs: Vec::new(),
            qself: None,
            path: Ident::new(&format!("{GAP}{name}"), Span::call_site()).into(),
        })
    }

    /// `code` is given each gap's node, or `None` for the root of a place.
    pub fn fill(&self, code: &mut dyn FnMut(Option<Id>) -> TokenStream) -> TokenStream {
        filled(self.0.clone(), code)
    }
}

fn filled(tokens: TokenStream, code: &mut dyn FnMut(Option<Id>) -> TokenStream) -> TokenStream {
    let fill = |token: TokenTree| match &token {
        TokenTree::Ident(word) => match word.to_string().strip_prefix(GAP) {
            Some(id) => code(id.parse().ok()),
            None => token.into(),
        },
        TokenTree::Group(group) => {
            let mut inner = Group::new(group.delimiter(), filled(group.stream(), code));
            inner.set_span(group.span());
            inner.into_token_stream()
        }
        _ => token.into(),
    };
    tokens.into_iter().map(fill).collect()
}
