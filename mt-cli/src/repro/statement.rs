//! Rewrites the expressions of a statement: what was drawn becomes a value, and what Rust would
//! refuse is spelled out.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprCall, Macro, Stmt, parse_quote};

use super::moves::{is_place, moved, owner, visit_arguments};
use super::transcript::{Calls, key};
use super::types::is_copy;
use super::writer::Writer;

/// Standard methods that take a closure and consume their receiver, which the macro cannot ask.
const ADAPTORS: [&str; 8] = [
    "and_then",
    "filter",
    "is_some_and",
    "map",
    "map_err",
    "map_or",
    "or_else",
    "unwrap_or_else",
];

pub struct Rewriter<'w, 'a> {
    pub writer: &'w mut Writer<'a>,
    pub calls: &'w Calls,
    /// The statement without spaces, to count how often a call stands in it.
    pub text: String,
    /// The inputs that a move would take away.
    pub owned: Vec<String>,
    /// The `let`s of the drawn values.
    pub hoisted: Vec<Stmt>,
    /// The variables that stand for each drawn call.
    pub met: BTreeMap<String, Vec<syn::Ident>>,
    /// The variables that are known to hold no reference.
    pub values: Vec<String>,
    /// In a step of a state, a claim changes its variables like any other statement.
    pub is_step: bool,
    pub in_claim: bool,
    pub in_closure: bool,
    pub repeats: bool,
}

impl Rewriter<'_, '_> {
    pub fn is_ours(&self, call: &ExprCall) -> bool {
        let path = key(&call.func);
        let first = path.split("::").next().unwrap_or_default();
        match &self.writer.parameters {
            Some(given) => {
                path == first && path.starts_with(char::is_lowercase) && !given.contains_key(&path)
            }
            None => self.writer.speller.sources.is_ours(first),
        }
    }

    /// Marks an input that stands where Rust moves it.
    fn take(&self, value: &mut Expr) {
        if owner(value).is_some() && self.owned.contains(&key(value)) {
            *value = moved(value);
        }
    }

    /// `is_used` says whether the code around wants its value.
    pub fn rewrite(&mut self, expression: &mut Expr, is_used: bool) {
        let (written, name) = (expression.clone(), key(expression));
        let repeats = self.repeats;
        self.repeats |= matches!(
            written,
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) | Expr::Closure(_)
        );
        let results = self
            .calls
            .results
            .get(&name)
            .filter(|_| !matches!(written, Expr::Paren(_)));
        let results = results.map_or(&[][..], Vec::as_slice);
        let is_frozen = results.iter().any(|call| call.has_drawn)
            || matches!(&written, Expr::Call(call) if self.is_ours(call));
        visit_mut::visit_expr_mut(self, expression);
        self.repeats = repeats;
        if is_frozen && !is_used && results.iter().all(|call| call.value.ty == "()") {
            *expression = self
                .writer
                .gap(format!("`{name}` draws, and changes its argument in place"));
            return;
        }
        if is_frozen {
            *expression = self.frozen(&name, expression, results);
            return;
        }
        // A pack's adapter hides that the user's function works in place.
        let yields = match results.first().filter(|_| self.writer.parameters.is_none()) {
            Some(call) => call.is_in_place,
            None => is_used && self.returns_nothing(&written),
        };
        self.pass(&written, expression, yields);
        match expression {
            Expr::Path(_) => {
                if let Some(value) = self.writer.given(&name) {
                    *expression = value.clone();
                }
            }
            Expr::MethodCall(call)
                if self.calls.consuming.contains(&name) && is_place(&call.receiver) =>
            {
                *call.receiver = moved(&call.receiver);
            }
            Expr::MethodCall(call) if ADAPTORS.iter().any(|known| call.method == known) => {
                self.take(&mut call.receiver)
            }
            Expr::Try(attempt) => {
                let result = &attempt.expr;
                *expression = parse_quote!(#result.unwrap());
            }
            Expr::Await(_) => *expression = self.writer.gap(format!("`{name}` needs an executor")),
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => {
                elems.iter_mut().for_each(|part| self.take(part));
            }
            Expr::Struct(value) => value.fields.iter_mut().for_each(|field| {
                self.take(&mut field.expr);
                field.colon_token.get_or_insert_default();
            }),
            Expr::ForLoop(each) => self.take(&mut each.expr),
            Expr::Binary(sum) if matches!(sum.op, syn::BinOp::Add(_)) => self.take(&mut sum.left),
            _ => {}
        }
        if results.iter().any(|call| call.is_iterator) {
            *expression = parse_quote!(Vec::from_iter(#expression));
        }
    }

    pub fn rewritten(&mut self, expression: &Expr) -> TokenStream {
        let mut expression = expression.clone();
        self.rewrite(&mut expression, true);
        expression.into_token_stream()
    }
}

impl VisitMut for Rewriter<'_, '_> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        if let Expr::Return(syn::ExprReturn {
            expr: Some(claim), ..
        }) = expression
            && !self.in_closure
        {
            let assertion = self.claim(claim);
            *expression = parse_quote!({ #assertion return; });
            return;
        }
        let in_closure = self.in_closure;
        self.in_closure |= matches!(expression, Expr::Closure(_));
        self.rewrite(expression, true);
        self.in_closure = in_closure;
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        let results = local
            .init
            .as_ref()
            .and_then(|init| self.calls.results.get(&key(&init.expr)));
        visit_mut::visit_local_mut(self, local);
        if let (syn::Pat::Ident(name), Some([call, ..])) = (&local.pat, results.map(Vec::as_slice))
        {
            let (name, ty) = (name.ident.to_string(), &call.value.ty);
            self.owned.extend((!is_copy(ty)).then(|| name.clone()));
            self.values.extend((!ty.starts_with('&')).then_some(name));
        }
        local
            .init
            .iter_mut()
            .for_each(|init| self.take(&mut init.expr));
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts = self.block(&block.stmts, false);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        visit_arguments(self, call);
        if call.path.is_ident("vec") {
            visit_arguments(&mut Taker(self), call);
        }
        let name = call.path.segments.last().map(|last| last.ident.to_string());
        if let Some(plain) = name.as_deref().and_then(|name| name.strip_prefix("prop_")) {
            call.path = format_ident!("{plain}").into();
        }
    }
}

/// Moves each element of a `vec!`.
struct Taker<'r, 'w, 'a>(&'r Rewriter<'w, 'a>);

impl VisitMut for Taker<'_, '_, '_> {
    fn visit_expr_mut(&mut self, element: &mut Expr) {
        self.0.take(element);
    }
}
