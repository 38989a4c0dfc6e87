//! Guards the statement's own arithmetic. The operators stay Rust's, so that types infer as usual.

use proc_macro2::{Ident, TokenStream};
use syn::{BinOp, Expr, ExprBinary, UnOp};

use super::{Lower, Position, code, input_hole, private};
use crate::forms::{bare, each_in, name_of, owner_of};
use crate::text::{first_span, text};

/// The operator's code for the runtime, and whether it assigns.
fn guarded(operator: &BinOp) -> Option<(u8, bool)> {
    let written = text(operator);
    let plain = written.strip_suffix('=').unwrap_or(&written);
    matches!(plain, "+" | "-" | "*" | "/" | "%" | "<<" | ">>")
        .then(|| (plain.as_bytes()[0], plain != written))
}

/// Literals and constants, which the compiler checks itself.
fn is_constant(expression: &Expr) -> bool {
    match bare(expression) {
        Expr::Lit(_) => true,
        Expr::Path(path) => path
            .path
            .segments
            .last()
            .is_some_and(|last| last.ident.to_string().starts_with(char::is_uppercase)),
        Expr::Unary(unary) => is_constant(&unary.expr),
        Expr::Binary(pair) => is_constant(&pair.left) && is_constant(&pair.right),
        _ => false,
    }
}

impl Lower {
    /// The inputs of an expression that is nothing but arithmetic on inputs and constants.
    fn inputs_if_pure(&self, expression: &Expr) -> Option<Vec<Ident>> {
        let mut inputs = Vec::new();
        let mut pure = true;
        each_in(expression, |part| match part {
            Expr::Path(_) if !is_constant(part) => {
                match name_of(part).filter(|name| self.is_input(name)) {
                    Some(name) => inputs.push(name.clone()),
                    None => pure = false,
                }
            }
            Expr::Binary(pair) => pure &= guarded(&pair.op).is_some_and(|(_, assigns)| !assigns),
            _ => {
                pure &= matches!(
                    part,
                    Expr::Path(_)
                        | Expr::Lit(_)
                        | Expr::Unary(_)
                        | Expr::Paren(_)
                        | Expr::Group(_)
                        | Expr::Cast(_)
                )
            }
        });
        pure.then_some(inputs)
    }

    pub(super) fn arithmetic(&mut self, expression: &Expr) -> Option<TokenStream> {
        let Position {
            in_strategy,
            depth,
            conditional,
            ..
        } = self.position;
        // A closure in a strategy is a generator's code, and not the statement's.
        if is_constant(expression) || (in_strategy && depth > 1) {
            return self.unguarded_assignment(expression);
        }
        let ahead = self
            .inputs_if_pure(expression)
            .filter(|_| !conditional && self.context.notes && !self.progress.is_changing);
        // Written out twice, it must not take the last use of a variable.
        let position = Position {
            conditional: conditional || ahead.is_some(),
            depth: depth + usize::from(ahead.is_some()),
            ..self.position
        };
        let guarded = self.at(position, |lower| lower.guarded(expression));
        if let (Some(inputs), Some(guarded)) = (ahead, &guarded) {
            let holes = Vec::from_iter(inputs.iter().map(input_hole));
            let check = code!(first_span(expression) => if #((&&(#holes, #holes)).guard().applies())&&* { __mt::forget(#guarded); });
            self.inference.overflow_checks.push(check);
        }
        guarded.or_else(|| self.unguarded_assignment(expression))
    }

    /// Such as `x ^= 1`, whose left side must not become a copy.
    fn unguarded_assignment(&mut self, expression: &Expr) -> Option<TokenStream> {
        let Expr::Binary(pair) = expression else {
            return None;
        };
        crate::forms::is_assignment(&pair.op).then(|| {
            let value = self.value(&pair.right);
            let target = self.target(&pair.left);
            let operator = pair.op;
            code!(first_span(pair) => (#target #operator #value))
        })
    }

    /// Discards the case if the operator would overflow on what `left` and `right` refer to.
    fn check(
        &self,
        expression: &impl quote::ToTokens,
        operator: u8,
        left: &TokenStream,
        right: &TokenStream,
    ) -> TokenStream {
        let at = first_span(expression);
        let fault = if matches!(operator, b'/' | b'%') {
            "a division by zero or an overflow"
        } else {
            "an overflow"
        };
        let discard = self.discard(&format!("{fault} in `{}`", text(expression)), at);
        let method = private(
            if matches!(operator, b'<' | b'>') {
                "shifts_too_far"
            } else {
                "overflows"
            },
            at,
        );
        code!(at => if (&&(__mt::Hole::of(#left), __mt::Hole::of(#right))).guard().#method(#left, #operator, #right) #discard)
    }

    /// The operator of `pair` on two values.
    pub(super) fn checked(
        &self,
        pair: &ExprBinary,
        first: &TokenStream,
        second: &TokenStream,
    ) -> TokenStream {
        let at = first_span(pair);
        let operator = pair.op;
        let check = guarded(&operator)
            .map(|(symbol, _)| self.check(pair, symbol, &code!(at => &left), &code!(at => &right)));
        code!(at => (match (#first, #second) { (left, right) => { #check; left #operator right } }))
    }

    fn guarded(&mut self, expression: &Expr) -> Option<TokenStream> {
        let at = first_span(expression);
        match expression {
            Expr::Unary(negation) if matches!(negation.op, UnOp::Neg(_)) => {
                let minus = negation.op;
                let operand = self.value(&negation.expr);
                let check = self.check(expression, b'n', &code!(at => &left), &code!(at => &left));
                // In a tuple, so that the brackets of `-(a * b)` are not called needless.
                Some(code!(at => (match (#operand,) { (left,) => { #check; #minus left } })))
            }
            Expr::Binary(pair) => {
                let operator = pair.op;
                let (symbol, assigns) = guarded(&operator)?;
                if assigns {
                    let value = self.value(&pair.right);
                    let target = self.target(&pair.left);
                    // The target is written out twice, so it must be free of effects.
                    let is_repeatable = owner_of(&pair.left).is_some()
                        && !text(&pair.left).contains(['(', '+', '-']);
                    let check = is_repeatable.then(|| {
                        self.check(
                            expression,
                            symbol,
                            &code!(at => &#target),
                            &code!(at => &right),
                        )
                    });
                    return Some(
                        code!(at => (match #value { right => { #check; #target #operator right } })),
                    );
                }
                let first = self.value(&pair.left);
                let second = self.value(&pair.right);
                self.hint_siblings(&pair.left, &pair.right);
                Some(self.checked(pair, &first, &second))
            }
            _ => None,
        }
    }
}
