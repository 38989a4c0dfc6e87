//! Reads a statement's text as Rust, with markers for what Rust has no words for.
//!
//! `a ~= b` becomes `a == __close + b`, and `c within t` becomes `c && __within(t)`. A condition
//! has held in a pinned case, so only what it binds is kept.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser;
use syn::{BinOp, Block, Expr, Stmt};

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

fn parsed(tokens: TokenStream) -> Option<Vec<Stmt>> {
    Block::parse_within.parse2(tokens).ok()
}

pub fn statements(text: &str) -> Option<Vec<Stmt>> {
    let tokens: TokenStream = text.parse().ok()?;
    let tokens = match &Vec::from_iter(tokens.clone())[..] {
        [TokenTree::Group(block)] if block.delimiter() == Delimiter::Brace => block.stream(),
        _ => tokens,
    };
    parsed(block(&marked(tokens), true))
}

fn marked(tokens: TokenStream) -> Vec<TokenTree> {
    let mut out = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => {
                let inner = marked(group.stream());
                let inner = match group.delimiter() {
                    Delimiter::Brace => block(&inner, false),
                    _ => inner.into_iter().collect(),
                };
                out.push(Group::new(group.delimiter(), inner).into());
            }
            tilde if is(&tilde, "~") && tokens.next_if(|next| is(next, "=")).is_some() => {
                out.extend(quote!(== __close +));
            }
            other => out.push(other),
        }
    }
    out
}

/// In an inner block, an arrow may be that of a `match`.
fn block(tokens: &[TokenTree], is_outermost: bool) -> TokenStream {
    let pieces = tokens.split_inclusive(|token| is(token, ";"));
    pieces.map(|tokens| piece(tokens, is_outermost)).collect()
}

fn piece(tokens: &[TokenTree], may_imply: bool) -> TokenStream {
    let whole = TokenStream::from_iter(tokens.to_vec());
    if parsed(whole.clone()).is_some() {
        return whole;
    }
    let end = tokens.last().filter(|last| is(last, ";"));
    let mut claim = &tokens[..tokens.len() - usize::from(end.is_some())];
    let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
    while let Some(at) = claim
        .iter()
        .rposition(|token| is(token, "where") || is(token, "within"))
    {
        let clause = &claim[at + 1..];
        if is(&claim[at], "where") {
            before = bindings(clause);
        } else {
            after = quote!(&& __within(#(#clause)*));
        }
        claim = &claim[..at];
    }
    let arrow = claim
        .windows(2)
        .position(|pair| is(&pair[0], "=") && is(&pair[1], ">"));
    if let Some(at) = arrow.filter(|_| may_imply) {
        before.extend(bindings(&claim[..at]));
        claim = &claim[at + 2..];
    }
    quote!(#before #(#claim)* #after #end)
}

fn bindings(condition: &[TokenTree]) -> TokenStream {
    fn of(condition: &Expr) -> TokenStream {
        match condition {
            Expr::Let(binding) => quote!(#binding else { return };),
            Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
                [of(&both.left), of(&both.right)].into_iter().collect()
            }
            _ => TokenStream::new(),
        }
    }
    let test = syn::parse2::<syn::ExprIf>(quote!(if #(#condition)* {}));
    test.map(|test| of(&test.cond)).unwrap_or_default()
}
