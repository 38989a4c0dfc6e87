//! Guards the statement's own arithmetic. The operators stay Rust's, so that types infer as usual.

use proc_macro2::{Ident, TokenStream};
use syn::{BinOp, Expr, UnOp};

use super::{Lower, code, input_hole, private};
use crate::roles::{bare, each_in, name_of, root_of};
use crate::text::{first_span, text};

/// The operator's code for the runtime, and whether it assigns.
fn guarded(operator: &BinOp) -> Option<(u8, bool)> {
    let written = text(operator);
    let plain = written.strip_suffix('=').unwrap_or(&written);
    matches!(plain, "+" | "-" | "*" | "/" | "%" | "<<" | ">>").then(|| (plain.as_bytes()[0], plain != written))
}

/// Literals and constants, which the compiler checks itself.
fn is_constant(expression: &Expr) -> bool {
    match bare(expression) {
        Expr::Lit(_) => true,
        Expr::Path(path) => {
            path.path.segments.last().is_some_and(|last| last.ident.to_string().starts_with(char::is_uppercase))
        }
        Expr::Unary(unary) => is_constant(&unary.expr),
        Expr::Binary(pair) => is_constant(&pair.left) && is_constant(&pair.right),
        _ => false,
    }
}

impl Lower {
    /// The inputs of an expression that is nothing but arithmetic on inputs and constants.
    fn inputs_if_pure(&self, expression: &Expr) -> Option<Vec<Ident>> {
        let (mut inputs, mut pure) = (Vec::new(), true);
        each_in(expression, |part| match part {
            Expr::Path(_) if !is_constant(part) => match name_of(part).filter(|name| self.is_input(name)) {
                Some(name) => inputs.push(name.clone()),
                None => pure = false,
            },
            Expr::Binary(pair) => pure &= guarded(&pair.op).is_some(),
            _ => {
                pure &= matches!(
                    part,
                    Expr::Path(_) | Expr::Lit(_) | Expr::Unary(_) | Expr::Paren(_) | Expr::Group(_) | Expr::Cast(_)
                )
            }
        });
        pure.then_some(inputs)
    }

    pub(super) fn arithmetic(&mut self, expression: &Expr) -> Option<TokenStream> {
        // A closure in a strategy is a generator's code, and not the statement's.
        if is_constant(expression) || (self.in_strategy && self.depth > 1) {
            return None;
        }
        let ahead = self.inputs_if_pure(expression).filter(|_| !self.conditional && self.context.notes);
        let conditional = self.conditional;
        self.conditional |= ahead.is_some();
        let guarded = self.guarded(expression);
        self.conditional = conditional;
        if let (Some(inputs), Some(guarded)) = (ahead, &guarded) {
            let (holes, at) = (Vec::from_iter(inputs.iter().map(input_hole)), first_span(expression));
            self.inference
                .overflow_checks
                .push(code!(at => if #((&&(#holes, #holes)).guard().applies())&&* { __mt::forget(#guarded); }));
        }
        guarded
    }

    fn guarded(&mut self, expression: &Expr) -> Option<TokenStream> {
        let at = first_span(expression);
        let (left, right) = (private("left", at), private("right", at));
        let check = |operator: u8, left: &TokenStream, right: &Ident| {
            let fault =
                if matches!(operator, b'/' | b'%') { "a division by zero or an overflow" } else { "an overflow" };
            let reason = format!("{fault} in `{}`", text(expression));
            let method = private(if matches!(operator, b'<' | b'>') { "check_shift" } else { "check" }, at);
            code!(at => (&&(__mt::Hole::of(&#left), __mt::Hole::of(&#right))).guard().#method(&#left, #operator, &#right, #reason);)
        };
        match expression {
            Expr::Unary(negation) if matches!(negation.op, UnOp::Neg(_)) => {
                let (minus, operand, check) =
                    (negation.op, self.value(&negation.expr), check(b'n', &quote::quote!(#left), &left));
                Some(code!(at => (match #operand { #left => { #check #minus #left } })))
            }
            Expr::Binary(pair) => {
                let (operator, (symbol, assigns)) = (pair.op, guarded(&pair.op)?);
                if assigns {
                    let (target, value) = (self.target(&pair.left), self.value(&pair.right));
                    // The target is written out twice, so it must be free of effects.
                    let check = root_of(&pair.left).map(|_| check(symbol, &target, &right));
                    return Some(code!(at => (match #value { #right => { #check #target #operator #right } })));
                }
                let (first, second, check) =
                    (self.value(&pair.left), self.value(&pair.right), check(symbol, &quote::quote!(#left), &right));
                self.hint_siblings(&pair.left, &pair.right);
                Some(code!(at => (match (#first, #second) { (#left, #right) => { #check #left #operator #right } })))
            }
            _ => None,
        }
    }
}
