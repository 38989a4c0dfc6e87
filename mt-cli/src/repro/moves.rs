//! Adds the `.clone()` and the `mut` that a statement may leave out.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Macro, Stmt, Token, parse_quote};

use super::transcript::key;

/// Standard methods that leave their receiver as it is.
const READING: [&str; 12] = [
    "abs",
    "clone",
    "contains",
    "count",
    "get",
    "is_empty",
    "iter",
    "len",
    "chars",
    "to_owned",
    "to_string",
    "to_vec",
];

/// The variable that a place is a part of.
pub fn owner(place: &Expr) -> Option<&Ident> {
    match place {
        Expr::Path(path) => path
            .path
            .get_ident()
            .filter(|name| !name.to_string().starts_with(char::is_uppercase)),
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Paren(syn::ExprParen { expr: inner, .. }) => owner(inner),
        _ => None,
    }
}

pub fn is_place(expression: &Expr) -> bool {
    owner(expression).is_some()
}

/// Marks a place that is moved, until it is known whether it is needed again.
pub fn moved(place: &Expr) -> Expr {
    parse_quote!(__moved(#place))
}

/// How often the name stands in the code, in a format string too.
pub fn mentions(code: TokenStream, name: &str) -> usize {
    let count = |token| match token {
        TokenTree::Ident(word) => usize::from(word == name),
        TokenTree::Group(group) => mentions(group.stream(), name),
        TokenTree::Literal(text) => {
            let text = text.to_string();
            usize::from(
                text.contains(&format!("{{{name}}}")) || text.contains(&format!("{{{name}:")),
            )
        }
        TokenTree::Punct(_) => 0,
    };
    code.into_iter().map(count).sum()
}

/// Visits the arguments of a macro that takes expressions.
pub fn visit_arguments(visitor: &mut impl VisitMut, call: &mut Macro) {
    if let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
    {
        arguments
            .iter_mut()
            .for_each(|argument| visitor.visit_expr_mut(argument));
        call.tokens = arguments.into_token_stream();
    }
}

#[derive(Default)]
struct Moves {
    /// The statement being visited, and those after it.
    rest: TokenStream,
    repeats: bool,
    changed: BTreeSet<Ident>,
}

impl VisitMut for Moves {
    fn visit_macro_mut(&mut self, call: &mut Macro) {
        visit_arguments(self, call);
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        let repeats = self.repeats;
        self.repeats |= matches!(
            expression,
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) | Expr::Closure(_)
        );
        visit_mut::visit_expr_mut(self, expression);
        self.repeats = repeats;
        let changed = match &*expression {
            Expr::Call(call) if key(&call.func) == "__moved" => {
                let place = &call.args[0];
                let is_needed = |name: &Ident| mentions(self.rest.clone(), &name.to_string()) > 1;
                let stays =
                    repeats || key(place).contains('[') || owner(place).is_some_and(is_needed);
                *expression = if stays {
                    parse_quote!(#place.clone())
                } else {
                    place.clone()
                };
                return;
            }
            Expr::Reference(inner) if inner.mutability.is_some() => &inner.expr,
            Expr::MethodCall(call) if !READING.iter().any(|name| call.method == name) => {
                &call.receiver
            }
            Expr::Assign(assignment) => &assignment.left,
            Expr::Binary(update) if is_update(&update.op) => &update.left,
            _ => return,
        };
        self.changed.extend(owner(changed).cloned());
    }
}

fn is_update(operator: &syn::BinOp) -> bool {
    let text = quote!(#operator).to_string();
    text.ends_with('=') && !["==", "!=", "<=", ">="].contains(&&text[..])
}

/// Puts `mut` on the names that a `let` binds.
struct Mutable {
    names: BTreeSet<Ident>,
    in_let: bool,
    has_added: bool,
}

impl VisitMut for Mutable {
    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        self.in_let = true;
        self.visit_pat_mut(&mut local.pat);
        self.in_let = false;
        local
            .init
            .iter_mut()
            .for_each(|init| self.visit_expr_mut(&mut init.expr));
    }

    fn visit_pat_ident_mut(&mut self, name: &mut syn::PatIdent) {
        if self.in_let
            && name.by_ref.is_none()
            && name.mutability.is_none()
            && self.names.contains(&name.ident)
        {
            name.mutability = Some(Default::default());
            self.has_added = true;
        }
    }
}

/// Whether it added a `mut`, which a method that only reads would not have needed.
pub fn settle(statements: &mut [Stmt]) -> bool {
    let mut moves = Moves::default();
    for position in 0..statements.len() {
        let rest = &statements[position..];
        moves.rest = quote!(#(#rest)*);
        moves.visit_stmt_mut(&mut statements[position]);
    }
    let mut mutable = Mutable {
        names: moves.changed,
        in_let: false,
        has_added: false,
    };
    statements
        .iter_mut()
        .for_each(|statement| mutable.visit_stmt_mut(statement));
    mutable.has_added
}
