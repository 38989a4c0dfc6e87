//! Recognises the forms of Rust that the language gives a meaning to.

use proc_macro2::{Ident, TokenStream};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, BinOp, Block, Expr, Macro, Pat, Stmt, Token, Type, UnOp};

use crate::text::{first_span, text};
use crate::tokens::code;

pub fn is_comparison(operator: &BinOp) -> bool {
    matches!(
        operator,
        BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_)
    )
}

pub fn is_logical(operator: &BinOp) -> bool {
    matches!(operator, BinOp::And(_) | BinOp::Or(_))
}

pub fn is_assignment(operator: &BinOp) -> bool {
    !is_comparison(operator) && text(operator).ends_with('=')
}

/// Without parentheses and the invisible groups of `macro_rules!`.
pub fn bare(expression: &Expr) -> &Expr {
    match expression {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        other => other,
    }
}

pub fn is_range(strategy: &Expr) -> bool {
    matches!(bare(strategy), Expr::Range(_))
}

pub fn name_of(expression: &Expr) -> Option<&Ident> {
    match bare(expression) {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// Without any `?` and `.await` after it.
pub fn core_of(expression: &Expr) -> &Expr {
    match expression {
        Expr::Try(attempt) => core_of(&attempt.expr),
        Expr::Await(wait) => core_of(&wait.base),
        other => other,
    }
}

/// The name in `name`, `name.field`, `name[index]` or `*name`.
pub fn owner_of(expression: &Expr) -> Option<&Ident> {
    match bare(expression) {
        Expr::Field(field) => owner_of(&field.base),
        Expr::Index(index) => owner_of(&index.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => owner_of(&unary.expr),
        other => name_of(other),
    }
}

pub fn is_constructor(callee: &Expr) -> bool {
    matches!(bare(callee), Expr::Path(path) if path.path.segments.last().is_some_and(|last| last.ident.to_string().starts_with(char::is_uppercase)))
}

pub fn is_call(expression: &Expr) -> bool {
    matches!(
        core_of(bare(expression)),
        Expr::Call(_) | Expr::MethodCall(_)
    )
}

/// The type that is generated for an input declared as `ty`.
pub fn owned(ty: &Type) -> TokenStream {
    let at = first_span(ty);
    match ty {
        Type::Group(inner) => owned(&inner.elem),
        Type::Reference(reference) => match &*reference.elem {
            Type::Slice(syn::TypeSlice { elem, .. }) => code!(at => ::std::vec::Vec<#elem>),
            Type::Path(path) if path.path.is_ident("str") => code!(at => ::std::string::String),
            other => quote::quote!(#other),
        },
        other => quote::quote!(#other),
    }
}

/// Whether it is there for its value alone.
pub fn is_plain_value(expression: &Expr) -> bool {
    match bare(expression) {
        Expr::Binary(pair) => !is_assignment(&pair.op) && !is_logical(&pair.op),
        Expr::Macro(call) => ["format", "vec"].contains(&macro_name(&call.mac).as_str()),
        Expr::Array(_) | Expr::Cast(_) | Expr::Reference(_) | Expr::Struct(_) => true,
        Expr::Tuple(_) | Expr::Unary(_) => true,
        _ => false,
    }
}

pub fn macro_name(call: &Macro) -> String {
    call.path
        .segments
        .last()
        .map(|last| last.ident.to_string())
        .unwrap_or_default()
}

pub fn is_assertion(call: &Macro) -> bool {
    macro_name(call)
        .trim_start_matches("debug_")
        .trim_start_matches("prop_")
        .starts_with("assert")
}

/// The arguments of a macro that takes expressions.
pub fn arguments_of(tokens: &TokenStream) -> Option<Vec<Expr>> {
    let mut arguments = Vec::from_iter(
        Punctuated::<Expr, Token![,]>::parse_terminated
            .parse2(tokens.clone())
            .ok()?,
    );
    arguments.iter_mut().for_each(crate::markers::settle_tildes);
    Some(arguments)
}

/// The expressions that may give a block, an `if` or a `match` its value. `None` for a branch
/// that ends in a statement.
pub fn tails(expression: &Expr) -> Vec<Option<&Expr>> {
    fn of_block(block: &Block) -> Vec<Option<&Expr>> {
        match block.stmts.last() {
            Some(Stmt::Expr(last, None)) => tails(last),
            _ => vec![None],
        }
    }
    match bare(expression) {
        Expr::Block(inner) => of_block(&inner.block),
        Expr::If(choice) => [
            of_block(&choice.then_branch),
            choice
                .else_branch
                .as_ref()
                .map_or(vec![None], |(_, other)| tails(other)),
        ]
        .concat(),
        Expr::Match(choice) => choice
            .arms
            .iter()
            .flat_map(|arm| tails(&arm.body))
            .collect(),
        Expr::ForLoop(_) | Expr::While(_) => vec![None],
        other => vec![Some(other)],
    }
}

/// Whether it is a claim by its form, where it stands as a statement.
pub fn is_claim(expression: &Expr) -> bool {
    let is_test = |tail: Option<&Expr>| match tail {
        Some(Expr::Binary(pair)) if is_logical(&pair.op) => {
            // `done || return true` is control flow.
            !matches!(
                bare(&pair.right),
                Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) | Expr::Block(_)
            )
        }
        Some(Expr::Binary(pair)) => is_comparison(&pair.op),
        Some(Expr::Unary(not)) => matches!(not.op, UnOp::Not(_)),
        Some(Expr::Macro(call)) => macro_name(&call.mac) == "matches",
        _ => false,
    };
    tails(expression).into_iter().any(is_test)
}

/// Takes the attributes that were written before it.
pub fn take_attributes(expression: &mut Expr) -> Vec<Attribute> {
    macro_rules! among {
        ($($variant:ident)*) => {
            match expression {
                Expr::Binary(pair) => take_attributes(&mut pair.left),
                Expr::Assign(assignment) => take_attributes(&mut assignment.left),
                Expr::Cast(cast) => take_attributes(&mut cast.expr),
                $(Expr::$variant(inner) => std::mem::take(&mut inner.attrs),)*
                _ => Vec::new(),
            }
        };
    }
    among!(Array Await Block Break Call Continue Field ForLoop If Index Lit Loop Macro Match MethodCall Paren Path Reference Return Struct Try Tuple Unary Unsafe While)
}

pub fn is_cfg(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg")
}

/// `classify(…)`, `cover(…)` or `note(…)`.
pub fn is_label(expression: &Expr) -> bool {
    let Expr::Call(call) = expression else {
        return false;
    };
    matches!(
        text(&call.func).rsplit("::").next(),
        Some("classify" | "cover" | "note")
    )
}

/// The parts that `&&` joins.
pub fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match bare(condition) {
        Expr::Binary(pair) if matches!(pair.op, BinOp::And(_)) => {
            [conjuncts(&pair.left), conjuncts(&pair.right)].concat()
        }
        other => vec![other],
    }
}

/// In a pattern, a name with a capital is a constant or a variant.
pub fn is_variable_name(name: &Ident) -> bool {
    !name.to_string().starts_with(char::is_uppercase)
}

/// The variables that a pattern binds.
pub fn bound_names(pattern: &Pat) -> Vec<Ident> {
    struct Names(Vec<Ident>);

    impl Visit<'_> for Names {
        fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
            self.0
                .extend(is_variable_name(&binding.ident).then(|| binding.ident.clone()));
            visit::visit_pat_ident(self, binding);
        }
    }

    let mut names = Names(Vec::new());
    names.visit_pat(pattern);
    names.0
}

/// Visits every expression, outer ones first, also in macros that take expressions.
struct Each<F>(F);

impl<F: FnMut(&Expr)> Visit<'_> for Each<F> {
    fn visit_expr(&mut self, expression: &Expr) {
        self.0(expression);
        if let Expr::Macro(call) = expression {
            for argument in arguments_of(&call.mac.tokens).unwrap_or_default() {
                self.visit_expr(&argument);
            }
        }
        visit::visit_expr(self, expression);
    }

    fn visit_stmt_macro(&mut self, call: &syn::StmtMacro) {
        self.visit_expr(&Expr::Macro(syn::ExprMacro {
            attrs: Vec::new(),
            mac: call.mac.clone(),
        }));
    }
}

pub fn any_in_step(step: &Stmt, test: impl Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    Each(|part: &Expr| found |= test(part)).visit_stmt(step);
    found
}

/// The paths in it, and whether each is called.
pub fn paths_in_step(step: &Stmt) -> Vec<(String, bool)> {
    let mut paths = Vec::new();
    Each(|part: &Expr| match part {
        Expr::Call(call) => paths.push((text(&call.func), true)),
        Expr::Path(path) => paths.push((text(path), false)),
        _ => {}
    })
    .visit_stmt(step);
    paths
}

pub fn paths_in(expression: &Expr) -> Vec<(String, bool)> {
    paths_in_step(&Stmt::Expr(expression.clone(), None))
}
