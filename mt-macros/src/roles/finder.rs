//! Follows the claims of a statement back, through its `let`s, to the calls that they compare.

use std::collections::HashSet;

use proc_macro2::Ident;
use syn::{BinOp, Expr, Stmt, UnOp};

use super::{Call, as_call};
use crate::forms::{
    arguments_of, bare, core_of, each_in, is_assertion, is_claim, is_comparison, is_constructor,
    is_logical, macro_name, name_of, root_of, undressed,
};
use crate::parse::bound_names;
use crate::syntax::Statement;
use crate::text::{text, words};

/// A claim that ends in one of these says that its subject is a constant.
const CONSTANT_TESTS: [&str; 6] = [
    "is_none", "is_some", "is_err", "is_ok", "is_empty", "is_zero",
];

pub(super) struct Finder<'a> {
    inputs: &'a [Ident],
    lets: Vec<(Ident, &'a Expr)>,
    /// The positions of the lets that have been followed.
    followed: HashSet<usize>,
    outputs: Vec<Call>,
    /// The two sides of each `==`.
    equalities: Vec<[Expr; 2]>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(statement: &'a Statement, inputs: &'a [Ident]) -> Self {
        let mut finder = Self {
            inputs,
            lets: Vec::new(),
            followed: HashSet::new(),
            outputs: Vec::new(),
            equalities: Vec::new(),
        };
        for step in &statement.steps {
            match step {
                Stmt::Local(local) => {
                    let values = local.init.iter().flat_map(|init| {
                        bound_names(&local.pat)
                            .into_iter()
                            .map(|name| (name, &*init.expr))
                    });
                    finder.lets.extend(values);
                }
                Stmt::Expr(claim, _) if is_claim(claim) => finder.claim(claim),
                Stmt::Macro(call) if is_assertion(&call.mac) => {
                    match &arguments_of(&call.mac.tokens).unwrap_or_default()[..] {
                        [left, right, ..] if macro_name(&call.mac).ends_with("_eq") => {
                            finder.comparison(left, right, true)
                        }
                        [left, right, ..] if macro_name(&call.mac).ends_with("_ne") => {
                            finder.comparison(left, right, false)
                        }
                        [claim, ..] => finder.claim(claim),
                        [] => {}
                    }
                }
                _ => {}
            }
        }
        statement.claim.iter().for_each(|claim| finder.claim(claim));
        finder
    }

    /// The functions whose outputs are compared, in order.
    pub(super) fn functions(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.outputs
            .iter()
            .map(|output| output.function.as_str())
            .filter(|function| seen.insert(*function))
            .collect()
    }

    /// Whether it may differ from case to case.
    fn varies(&self, expression: &Expr) -> bool {
        words(expression).iter().any(|word| {
            self.inputs.contains(word) || self.lets.iter().any(|(name, _)| name == word)
        })
    }

    pub(super) fn is_input(&self, expression: &Expr) -> bool {
        root_of(undressed(expression)).is_some_and(|name| {
            self.inputs.contains(name) && self.lets.iter().all(|(local, _)| local != name)
        })
    }

    /// A call in the place of a claim is a comparator, and its arguments are the outputs.
    fn claim(&mut self, claim: &Expr) {
        match bare(claim) {
            Expr::Binary(pair) if is_logical(&pair.op) => [&pair.left, &pair.right]
                .into_iter()
                .for_each(|side| self.claim(side)),
            Expr::Binary(pair) => {
                self.comparison(&pair.left, &pair.right, matches!(pair.op, BinOp::Eq(_)))
            }
            Expr::Unary(not) if matches!(not.op, UnOp::Not(_)) => self.claim(&not.expr),
            Expr::MethodCall(call) if call.method == "and" => [&*call.receiver]
                .into_iter()
                .chain(&call.args)
                .for_each(|part| self.claim(part)),
            Expr::MethodCall(call) if CONSTANT_TESTS.iter().any(|test| call.method == test) => {}
            other => as_call(other)
                .iter()
                .flat_map(|call| &call.arguments)
                .for_each(|argument| self.operand(argument, self.lets.len())),
        }
    }

    fn comparison(&mut self, left: &Expr, right: &Expr, is_equality: bool) {
        if is_equality {
            self.equalities.push([left.clone(), right.clone()]);
        }
        // Equal to a constant is what such a claim says.
        if !is_equality || (self.varies(left) && self.varies(right)) {
            self.operand(left, self.lets.len());
            self.operand(right, self.lets.len());
        }
    }

    /// Only the first `visible` lets are in scope. Gives whether an output is behind it.
    fn operand_has_output(&mut self, operand: &Expr, visible: usize) -> bool {
        match undressed(operand) {
            Expr::Binary(pair) => {
                self.operand_has_output(&pair.left, visible)
                    | self.operand_has_output(&pair.right, visible)
            }
            Expr::Tuple(tuple) => {
                tuple
                    .elems
                    .iter()
                    .filter(|part| self.operand_has_output(part, visible))
                    .count()
                    > 0
            }
            Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Index(syn::ExprIndex { expr, .. })
            | Expr::Await(syn::ExprAwait { base: expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. }) => {
                self.operand_has_output(expr, visible)
            }
            Expr::Path(path) => match self.lets[..visible]
                .iter()
                .rposition(|(name, _)| path.path.is_ident(name))
            {
                Some(at) if self.followed.insert(at) => {
                    self.operand_has_output(self.lets[at].1, at)
                }
                Some(at) => as_call(core_of(undressed(self.lets[at].1))).is_some(),
                None => false,
            },
            Expr::Call(call) if is_constructor(&call.func) => {
                call.args
                    .iter()
                    .filter(|part| self.operand_has_output(part, visible))
                    .count()
                    > 0
            }
            // In `f(x).len()` the function is `f`, but in `index.search(q)` it is `search`.
            Expr::MethodCall(call)
                if !call.args.iter().any(|argument| {
                    self.varies(argument) && !matches!(argument, Expr::Closure(_))
                }) && self.operand_has_output(&call.receiver, visible) =>
            {
                true
            }
            other => as_call(other)
                .filter(|_| self.varies(other))
                .map(|call| self.outputs.push(call))
                .is_some(),
        }
    }

    fn operand(&mut self, operand: &Expr, visible: usize) {
        self.operand_has_output(operand, visible);
    }

    /// The run on the inputs as they are.
    pub(super) fn source_among<'c>(&self, runs: &[&'c Call]) -> Option<&'c Call> {
        let is_plain = |call: &&Call| {
            call.arguments
                .iter()
                .all(|argument| self.is_input(argument) || !self.varies(argument))
        };
        runs.iter().copied().filter(is_plain).find(|call| {
            call.arguments
                .iter()
                .any(|argument| self.is_input(argument))
        })
    }

    /// An expression, and the values of all the lets that it is made from.
    fn with_lets<'e>(&'e self, expression: &'e Expr) -> Vec<&'e Expr> {
        let mut wanted = words(expression);
        let mut found = vec![expression];
        for (name, value) in self.lets.iter().rev() {
            if wanted.contains(name) {
                wanted.extend(words(value));
                found.push(value);
            }
        }
        found
    }

    /// The calls that go into making an expression.
    pub(super) fn calls_behind(&self, expression: &Expr) -> Vec<Call> {
        let mut calls = Vec::new();
        self.with_lets(expression)
            .into_iter()
            .for_each(|part| each_in(part, |inner| calls.extend(as_call(inner))));
        calls
    }

    /// Whether `part` goes into `whole`, or is it.
    fn goes_into(&self, part: &Expr, whole: &Expr) -> bool {
        let part = core_of(undressed(part));
        match name_of(part) {
            Some(name) => self
                .with_lets(whole)
                .into_iter()
                .any(|value| words(value).contains(name)),
            None => {
                let wanted = text(part);
                let mut found = false;
                self.with_lets(whole)
                    .into_iter()
                    .for_each(|value| each_in(value, |inner| found |= text(inner) == wanted));
                found
            }
        }
    }

    /// Whether `changed` is made from `original`, or is the same call on such arguments, as
    /// `print(shuffle(x))` is to `print(x)`.
    fn is_varied_in(&self, original: &Expr, changed: &Expr) -> bool {
        if self.goes_into(original, changed) {
            return true;
        }
        let [Some(original), Some(changed)] =
            [original, changed].map(|side| as_call(core_of(undressed(side))))
        else {
            return false;
        };
        let mut pairs = original.arguments.iter().zip(&changed.arguments);
        original.function == changed.function
            && pairs.all(|(old, new)| !self.varies(old) || self.is_varied_in(old, new))
    }

    /// The run whose arguments this one's are made from.
    pub(super) fn followed_by<'c>(&self, run: &Call, runs: &[&'c Call]) -> Option<&'c Call> {
        let feeds_it = |other: &&Call| {
            let mut arguments = other
                .arguments
                .iter()
                .filter(|argument| self.varies(argument))
                .peekable();
            arguments.peek().is_some()
                && arguments.all(|argument| {
                    run.arguments
                        .iter()
                        .any(|own| self.is_varied_in(argument, own))
                })
        };
        match self.source_among(runs) {
            Some(source) if source.text == run.text => None,
            // A run on other inputs is no follow-up: they may be outside the domain.
            Some(source) if feeds_it(&source) => Some(source),
            _ => runs
                .iter()
                .copied()
                .filter(|other| other.text != run.text)
                .find(feeds_it),
        }
    }

    /// Whether one side of an `==` comes from this call, whose argument comes from the other side.
    pub(super) fn is_round_trip(&self, call: &Call) -> bool {
        let comes_back_to = |result: &Expr, start: &Expr| {
            let is_transformed = |argument: &Expr| {
                text(undressed(argument)) != text(undressed(start)) || !self.is_input(start)
            };
            !matches!(bare(start), Expr::Binary(pair) if is_comparison(&pair.op))
                && self.varies(start)
                && self.goes_into(&call.whole, result)
                && !self.goes_into(&call.whole, start)
                && call.arguments.iter().any(|argument| {
                    self.goes_into(start, argument)
                        && is_transformed(argument)
                        && !self.is_input(argument)
                })
        };
        self.equalities
            .iter()
            .any(|[left, right]| comes_back_to(left, right) || comes_back_to(right, left))
    }
}
