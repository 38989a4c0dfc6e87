//! Claims, which give a `Verdict`, and comparisons.

use proc_macro2::TokenStream;
use syn::{BinOp, Expr, ExprBinary, UnOp};

use super::{Lower, Position, Use, code, has_open_type, private};
use crate::forms::{
    bare, is_approximate, is_call, is_comparison, is_constructor, name_of, tolerance_of,
};
use crate::text::{first_span, text};

/// What a comparison is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The case fails if it does, so its sides are shown.
    Deciding,
    /// Another part of the claim may still save the case.
    Contributing,
    /// It is a `bool` in the user's code.
    Testing,
}

impl Lower {
    /// A claim's verdict. Each use of a variable in it gets its own copy.
    pub(super) fn verdict(&mut self, claim: &Expr) -> TokenStream {
        let changes = self.context.claims_change;
        self.at(
            Position {
                changes,
                ..self.position
            },
            |lower| lower.part(claim, Purpose::Deciding),
        )
    }

    /// A claim that is not the last of its relation.
    pub(super) fn claim_statement(&mut self, claim: &Expr) -> TokenStream {
        let verdict = self.verdict(claim);
        self.unless_it_holds(&verdict)
    }

    /// A statement that ends the case if the verdict is against it.
    pub(super) fn unless_it_holds(&self, verdict: &TokenStream) -> TokenStream {
        let at = first_span(verdict);
        let exit = self.exit(at);
        if self.has_case() {
            code!(at => if __mt::fails(case, #verdict) { #exit };)
        } else {
            code!(at => __mt::require(#verdict);)
        }
    }

    fn part(&mut self, claim: &Expr, purpose: Purpose) -> TokenStream {
        let at = first_span(claim);
        match bare(claim) {
            Expr::Binary(pair) if is_comparison(&pair.op) => self.comparison(pair, purpose),
            Expr::Binary(pair) if matches!(pair.op, BinOp::And(_) | BinOp::Or(_)) => {
                let is_and = matches!(pair.op, BinOp::And(_));
                let first = self.part(
                    &pair.left,
                    if is_and {
                        purpose
                    } else {
                        Purpose::Contributing
                    },
                );
                let second = self.at(
                    Position {
                        conditional: true,
                        ..self.position
                    },
                    |lower| lower.part(&pair.right, purpose),
                );
                let first = if self.has_case() {
                    code!(at => __mt::compared(case, #first))
                } else {
                    first
                };
                // Through `if`, which drops each side's temporaries as `&&` does.
                code!(at => ({
                    let mut verdict;
                    if { verdict = #first; verdict.holds() == #is_and } { verdict = #second; }
                    verdict
                }))
            }
            Expr::Unary(not) if matches!(not.op, UnOp::Not(_)) => match bare(&not.expr) {
                Expr::Binary(_) => {
                    let inner = self.part(&not.expr, Purpose::Contributing);
                    code!(at => (!#inner))
                }
                _ => self.claimed(claim),
            },
            other => self.claimed(other),
        }
    }

    fn claimed(&mut self, claim: &Expr) -> TokenStream {
        let usage = if matches!(claim, Expr::Call(_)) && self.has_case() {
            Use::Claim
        } else {
            Use::Value
        };
        let value = self.expression(claim, usage);
        code!(first_span(claim) => (match #value { claim => __mt::verdict(claim) }))
    }

    /// A comparison inside a larger expression, where it gives a `bool`.
    pub(super) fn test(&mut self, pair: &ExprBinary) -> TokenStream {
        let at = first_span(pair);
        let has_iterators = [&pair.left, &pair.right].iter().all(|side| is_call(side));
        if is_approximate(pair) || has_iterators && self.has_case() || self.has_difference(pair) {
            let verdict = self.comparison(pair, Purpose::Testing);
            return code!(at => #verdict.holds());
        }
        let left = self.place(&pair.left);
        let right = self.place(&pair.right);
        let operator = pair.op;
        self.hint_siblings(&pair.left, &pair.right);
        code!(at => (#left #operator #right))
    }

    /// A reference to one side, with an iterator as the list of its items.
    pub(super) fn side(&mut self, side: &Expr) -> TokenStream {
        let at = first_span(side);
        let is_value = matches!(bare(side), Expr::Call(call) if is_constructor(&call.func))
            || has_open_type(side);
        if is_call(side) && !is_value {
            let value = self.expression(bare(side), Use::Side);
            return code!(at => &(#value));
        }
        let is_local =
            name_of(side).is_some_and(|name| self.local(name).is_some_and(|local| local.is_output));
        let place = self.place(side);
        if is_local {
            code!(at => &*(&&&__mt::Hole::of(&#place)).kept_items().of(&#place))
        } else {
            code!(at => &#place)
        }
    }

    fn comparison(&mut self, pair: &ExprBinary, purpose: Purpose) -> TokenStream {
        let at = first_span(&pair.op);
        let left = private("left", first_span(&pair.left));
        let right = private("right", first_span(&pair.right));
        let sides = self.has_difference(pair).then(|| self.exact_sides(pair));
        let plain = if sides.is_none() {
            Some([self.side(&pair.left), self.side(&pair.right)])
        } else {
            None
        };
        self.hint_siblings(&pair.left, &pair.right);
        let verdict = self.judgement(pair, purpose);
        let compare = |[first, second]: [TokenStream; 2]| code!(at => (match (#first, #second) { (#left, #right) => { #verdict } }));
        sides
            .map(|sides| sides.compared(&compare))
            .or(plain.map(compare))
            .unwrap_or_default()
    }

    /// The verdict on `left` and `right`.
    fn judgement(&mut self, pair: &ExprBinary, purpose: Purpose) -> TokenStream {
        let operator = pair.op;
        let at = first_span(&operator);
        let left = private("left", first_span(&pair.left));
        let right = private("right", first_span(&pair.right));
        let plain = code!(at => *#left #operator *#right);
        let tolerance = self.tolerance(pair);
        let is_exact = tolerance.is_none();
        let holes = code!(at => (__mt::Hole::of(#left), __mt::Hole::of(#right)));
        let close = if self.context.in_pack {
            code!(at => (&&#holes).comparison()(#left, #right, &tolerance))
        } else {
            code!(at => (&&&&&#holes).closeness().approx(#left, #right, &tolerance))
        };
        let verdict = match operator {
            _ if is_exact => code!(at => __mt::verdict(#plain)),
            BinOp::Eq(_) => close,
            BinOp::Ne(_) => code!(at => __mt::apart(#close, &tolerance)),
            _ => code!(at => __mt::either(#plain, #close)),
        };
        let tolerance = tolerance.map(|tolerance| code!(at => let tolerance = #tolerance;));
        if purpose == Purpose::Testing || !self.has_case() {
            return code!(at => #tolerance #verdict);
        }
        let names = [text(&pair.left), text(&pair.right)];
        let is_deciding = purpose == Purpose::Deciding;
        let shown = code!(left.span() => &(&&&&__mt::Hole::of(#left)).side().of(#left));
        let results = self.context.claims_change.then(|| code!(at =>
            __mt::step_result(case, &__mt::Sides(verdict.holds(), #shown, &(&&__mt::Hole::of(#right)).show().of(#right)));
        ));
        code!(at =>
            #tolerance
            __mt::comparing(case);
            let verdict = #verdict;
            #results
            if verdict.holds() || !#is_deciding { verdict } else {
                __mt::refuted(case, verdict, #is_exact, [#(#names),*], #shown, &(&&__mt::Hole::of(#right)).show().of(#right))
            }
        )
    }

    /// `None` for an exact comparison.
    fn tolerance(&mut self, pair: &ExprBinary) -> Option<TokenStream> {
        let Some(amount) = tolerance_of(pair) else {
            return is_approximate(pair)
                .then(|| code!(first_span(&pair.op) => __mt::standard_tolerance(__mt::None)));
        };
        let at = first_span(&amount);
        let value = self.value(&amount);
        let written = code!(at => __mt::tolerance(#value));
        // The `tolerance` option is only a default for `~=`, except on the use of a pack.
        Some(if self.context.in_pack {
            code!(at => __mt::standard_tolerance(__mt::Some(#written)))
        } else {
            written
        })
    }
}
