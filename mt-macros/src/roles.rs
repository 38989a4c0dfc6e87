//! Works out which calls of a statement are the source run, the follow-up runs and the outputs.

use std::collections::HashMap;

use proc_macro2::Ident;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, Pat, Stmt, UnOp};

use crate::options::Replacement;
use crate::syntax::Statement;
use crate::text::{text, words};

/// The runtime keeps one bit for each watched function.
const MAX_WATCHED: usize = 32;

#[derive(Clone, Default)]
pub struct Role {
    /// `Some(true)` for the source run's output, `Some(false)` for a follow-up's.
    pub is_source: Option<bool>,
    /// The number and name of its function, if its outputs must vary.
    pub watched: Option<(u32, String)>,
    /// For each argument that differs from the source run's, the source's. A receiver is first.
    pub changed: HashMap<usize, Expr>,
}

/// Roles by the text of the call.
pub type Roles = HashMap<String, Role>;

pub fn is_comparison(operator: &BinOp) -> bool {
    matches!(operator, BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_))
}

/// Without parentheses and the invisible groups of `macro_rules!`.
pub fn bare(expression: &Expr) -> &Expr {
    match expression {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        other => other,
    }
}

pub fn name_of(expression: &Expr) -> Option<&Ident> {
    match bare(expression) {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// Without the `&` and `.clone()` that stay legal on an input.
pub fn undressed(expression: &Expr) -> &Expr {
    match bare(expression) {
        Expr::Reference(reference) => undressed(&reference.expr),
        Expr::MethodCall(call) if call.method == "clone" => undressed(&call.receiver),
        other => other,
    }
}

/// The name in `name`, `name.field` or `name.0.field`.
pub fn root_of(expression: &Expr) -> Option<&Ident> {
    match bare(expression) {
        Expr::Field(field) => root_of(&field.base),
        other => name_of(other),
    }
}

pub fn is_constructor(callee: &Expr) -> bool {
    matches!(bare(callee), Expr::Path(path) if path.path.segments.last().is_some_and(|last| last.ident.to_string().starts_with(char::is_uppercase)))
}

pub fn is_target(path: &str, replacement: &Replacement) -> bool {
    let plain = |path: &str| path.trim_start_matches("self::").split("::<").next().unwrap_or_default().to_owned();
    plain(path) == plain(&text(&replacement.target))
}

struct Each<F>(F);

impl<F: FnMut(&Expr)> VisitMut for Each<F> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        self.0(expression);
        if let Expr::Macro(call) = expression {
            let arguments =
                call.mac.parse_body_with(syn::punctuated::Punctuated::<Expr, syn::Token![,]>::parse_terminated);
            arguments.into_iter().flatten().for_each(|mut argument| self.visit_expr_mut(&mut argument));
        }
        visit_mut::visit_expr_mut(self, expression);
    }
}

pub fn each_in(expression: &Expr, visit: impl FnMut(&Expr)) {
    Each(visit).visit_expr_mut(&mut expression.clone());
}

/// Visits every expression of the steps and the claim, outer ones first.
pub fn each(statement: &Statement, visit: impl FnMut(&Expr)) {
    let mut visitor = Each(visit);
    statement.steps.iter().for_each(|step| visitor.visit_stmt_mut(&mut step.clone()));
    visitor.visit_expr_mut(&mut statement.claim.clone());
}

fn add_path(paths: &mut Vec<(String, bool)>, expression: &Expr) {
    match expression {
        Expr::Call(call) => paths.push((text(&call.func), true)),
        Expr::Path(path) => paths.push((text(path), false)),
        _ => {}
    }
}

/// The paths in a statement, and whether each is called.
pub fn paths(statement: &Statement) -> Vec<(String, bool)> {
    let mut paths = Vec::new();
    each(statement, |expression| add_path(&mut paths, expression));
    paths
}

pub fn paths_in(expression: &Expr) -> Vec<(String, bool)> {
    let mut paths = Vec::new();
    each_in(expression, |expression| add_path(&mut paths, expression));
    paths
}

struct Call {
    text: String,
    function: String,
    arguments: Vec<Expr>,
}

fn as_call(expression: &Expr) -> Option<Call> {
    let (function, arguments) = match expression {
        Expr::Call(call) if !is_constructor(&call.func) => (text(&call.func), call.args.iter().cloned().collect()),
        Expr::MethodCall(call) if call.method != "clone" => {
            (format!(".{}", call.method), [&*call.receiver].into_iter().chain(&call.args).cloned().collect())
        }
        _ => return None,
    };
    Some(Call { text: text(expression), function, arguments })
}

struct Finder<'a> {
    inputs: &'a [Ident],
    lets: Vec<(Ident, &'a Expr)>,
    outputs: Vec<Call>,
}

impl Finder<'_> {
    /// Whether it may differ from case to case.
    fn varies(&self, expression: &Expr) -> bool {
        words(expression)
            .iter()
            .any(|word| self.inputs.contains(word) || self.lets.iter().any(|(name, _)| name == word))
    }

    fn is_input(&self, expression: &Expr) -> bool {
        root_of(undressed(expression))
            .is_some_and(|name| self.inputs.contains(name) && self.lets.iter().all(|(local, _)| local != name))
    }

    /// A call in the place of a claim is a comparator, and its arguments are the outputs.
    fn claim(&mut self, claim: &Expr) {
        match bare(claim) {
            Expr::Binary(pair) if matches!(pair.op, BinOp::And(_) | BinOp::Or(_)) => {
                [&pair.left, &pair.right].into_iter().for_each(|side| self.claim(side))
            }
            // Equal to a constant is what such a claim says.
            Expr::Binary(pair)
                if matches!(pair.op, BinOp::Eq(_)) && !(self.varies(&pair.left) && self.varies(&pair.right)) => {}
            Expr::Binary(pair) => {
                [&pair.left, &pair.right].into_iter().for_each(|side| self.operand(side, self.lets.len()))
            }
            Expr::Unary(not) if matches!(not.op, UnOp::Not(_)) => self.claim(&not.expr),
            Expr::MethodCall(call) if call.method == "and" => {
                [&*call.receiver].into_iter().chain(&call.args).for_each(|part| self.claim(part))
            }
            other => as_call(other)
                .iter()
                .flat_map(|call| &call.arguments)
                .for_each(|argument| self.operand(argument, self.lets.len())),
        }
    }

    /// Only the first `visible` lets are in scope.
    fn operand(&mut self, operand: &Expr, visible: usize) {
        match undressed(operand) {
            Expr::Binary(pair) => [&pair.left, &pair.right].into_iter().for_each(|side| self.operand(side, visible)),
            Expr::Tuple(tuple) => tuple.elems.iter().for_each(|part| self.operand(part, visible)),
            Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Index(syn::ExprIndex { expr, .. })
            | Expr::Await(syn::ExprAwait { base: expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. }) => self.operand(expr, visible),
            Expr::Path(path) => {
                if let Some(at) = self.lets[..visible].iter().rposition(|(name, _)| path.path.is_ident(name)) {
                    self.operand(self.lets[at].1, at);
                }
            }
            Expr::Call(call) if is_constructor(&call.func) => {
                call.args.iter().for_each(|part| self.operand(part, visible))
            }
            other => {
                let found = self.outputs.len();
                // In `f(x).len()` the function is `f`, but in `index.search(q)` it is `search`.
                if let Expr::MethodCall(call) = other
                    && !call.args.iter().any(|argument| self.varies(argument) && !matches!(argument, Expr::Closure(_)))
                {
                    self.operand(&call.receiver, visible);
                }
                if self.outputs.len() == found && self.varies(other) {
                    self.outputs.extend(as_call(other));
                }
            }
        }
    }
}

pub fn find(statement: &Statement, inputs: &[Ident]) -> Roles {
    let lets = statement.steps.iter().filter_map(|step| match step {
        Stmt::Local(local) => Some((&local.pat, &*local.init.as_ref()?.expr)),
        _ => None,
    });
    let lets = lets
        .flat_map(|(pattern, value): (&Pat, _)| words(pattern).into_iter().map(move |name| (name, value)))
        .collect();
    let mut finder = Finder { inputs, lets, outputs: Vec::new() };
    finder.claim(&statement.claim);
    let (mut calls, mut roles) = (Vec::new(), Roles::new());
    each(statement, |expression| calls.extend(as_call(expression)));
    let runs_of = |function: &str| Vec::from_iter(calls.iter().filter(|call| call.function == function));
    let mut functions = Vec::<&str>::new();
    for output in &finder.outputs {
        if !functions.contains(&output.function.as_str()) {
            functions.push(&output.function);
        }
    }
    // A function that runs twice is the one under test, and the others only help.
    if functions.iter().any(|function| runs_of(function).len() > 1) {
        functions.retain(|function| runs_of(function).len() > 1);
    }
    let mut all_changes_are_visible = true;
    for (number, function) in functions.iter().enumerate().take(MAX_WATCHED) {
        let runs = runs_of(function);
        let is_plain =
            |call: &&&Call| call.arguments.iter().all(|argument| finder.is_input(argument) || !finder.varies(argument));
        let source =
            runs.iter().filter(is_plain).find(|call| call.arguments.iter().any(|argument| finder.is_input(argument)));
        for run in &runs {
            let role = roles.entry(run.text.clone()).or_default();
            role.watched = Some((number as u32, function.trim_start_matches('.').into()));
            role.is_source = Some(run.text == source.unwrap_or(&runs[0]).text && (number == 0 || runs.len() > 1));
            for (position, (own, original)) in
                source.iter().flat_map(|source| run.arguments.iter().zip(&source.arguments).enumerate())
            {
                if text(undressed(own)) != text(undressed(original)) {
                    let hidden_receiver = position == 0
                        && function.starts_with('.')
                        && !matches!(bare(own), Expr::Call(_))
                        && !finder.is_input(own);
                    all_changes_are_visible &= finder.is_input(original) && !hidden_receiver;
                    role.changed.insert(position, undressed(original).clone());
                }
            }
        }
    }
    if !all_changes_are_visible {
        roles.values_mut().for_each(|role| role.changed.clear());
    }
    roles
}
