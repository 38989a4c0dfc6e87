//! The end of a case: its condition and its claim. Also the closures that adapt a pack's arguments.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, ExprBinary, ExprClosure, Pat, Stmt};

use super::call::Use;
use super::scope::Access;
use super::{Lower, code};
use crate::roles::{Role, bare, is_comparison};
use crate::syntax::Statement;
use crate::text::{first_span, text, words};

impl Lower {
    /// The code of a case after its inputs are filled.
    pub fn statement(&mut self, statement: &Statement) -> TokenStream {
        let locals = Vec::from_iter(
            statement
                .steps
                .iter()
                .flat_map(|step| if let Stmt::Local(local) = step { words(&local.pat) } else { Vec::new() }),
        );
        // A condition on inputs alone comes first, so that no step sees a case that it rules out.
        let is_early = words(&statement.condition).iter().all(|word| !locals.contains(word));
        let early = statement.condition.as_ref().filter(|_| is_early).map(|condition| self.condition(condition));
        let steps = TokenStream::from_iter(statement.steps.iter().map(|step| self.step(step)));
        let late = statement.condition.as_ref().filter(|_| !is_early).map(|condition| self.condition(condition));
        let (preamble, claim) = self.declaring(|lower| lower.claim(statement));
        let checks = &self.inference.overflow_checks;
        quote!(#early #(#checks)* #steps #late #preamble #claim;)
    }

    fn condition(&mut self, condition: &Expr) -> TokenStream {
        let reason = format!("`where {}`", text(condition));
        let (preamble, holds) = self.branch(|lower| lower.declaring(|lower| lower.value(condition)));
        code!(first_span(condition) => #preamble let holds: bool = #holds; if !holds { return case.discarded(#reason); })
    }

    fn claim(&mut self, statement: &Statement) -> TokenStream {
        let at = first_span(&statement.claim);
        let claim = match bare(&statement.claim) {
            Expr::Binary(pair) if is_comparison(&pair.op) => return self.comparison(pair, statement),
            call @ Expr::Call(_) => self.call(call, Use::Claim),
            other => self.value(other),
        };
        code!(at => match #claim { claim => case.conclude(__mt::verdict(claim)) })
    }

    fn comparison(&mut self, pair: &ExprBinary, statement: &Statement) -> TokenStream {
        let (operator, at) = (pair.op, first_span(&pair.op));
        let (left_side, right_side) = (self.place(&pair.left), self.place(&pair.right));
        self.hint_siblings(&pair.left, &pair.right);
        let (left, right) =
            (super::private("left", first_span(&pair.left)), super::private("right", first_span(&pair.right)));
        let plain = code!(at => *#left #operator *#right);
        let verdict = if statement.approximate || statement.tolerance.is_some() {
            let tolerance = match &statement.tolerance {
                Some(amount) => {
                    let value = self.value(amount);
                    code!(first_span(amount) => __mt::tolerance(#value))
                }
                None => code!(at => __mt::standard_tolerance()),
            };
            // The `tolerance` option is only a default for `~=`, except on the use of a pack.
            let is_final = statement.tolerance.is_some() && !self.context.in_pack;
            let tolerance = if is_final { tolerance } else { code!(at => case.tolerance_or(#tolerance)) };
            let approx = if self.context.in_pack {
                code!(at => (&&(__mt::Hole::of(#left), __mt::Hole::of(#right))).comparison())
            } else {
                code!(at => __mt::approx)
            };
            let close = code!(at => #approx(#left, #right, &tolerance));
            let verdict = match operator {
                BinOp::Eq(_) => close,
                BinOp::Ne(_) => code!(at => __mt::apart(&#close, &tolerance)),
                _ => code!(at => __mt::either(#plain, #close)),
            };
            code!(at => let tolerance = #tolerance; case.comparing(); let verdict = #verdict;)
        } else {
            code!(at => case.comparing(); let verdict = __mt::verdict(#plain);)
        };
        let names = [text(&pair.left), text(&pair.right)];
        let shown = code!(left.span() => &(&&&&__mt::Hole::of(#left)).side().of(#left));
        code!(at => match (&#left_side, &#right_side) { (#left, #right) => {
            #verdict
            if verdict.holds() { case.held() } else { case.compared(verdict, [#(#names),*], #shown, &(&&__mt::Hole::of(#right)).show().of(#right)) }
        } })
    }

    /// The body of a closure that takes `parameters` and calls a pack's argument with them.
    pub fn adapter(&mut self, function: &Expr, parameters: &[Ident]) -> TokenStream {
        let arguments = Vec::from_iter(
            parameters
                .iter()
                .map(|name| Expr::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path: name.clone().into() })),
        );
        for name in parameters {
            self.remaining.insert(name.to_string(), 2);
            self.bind(
                &mut Pat::Ident(syn::PatIdent {
                    attrs: Vec::new(),
                    by_ref: None,
                    mutability: None,
                    ident: name.clone(),
                    subpat: None,
                }),
                Access::Shared,
            );
        }
        self.function_call(function, &arguments, "", &Role::default(), Use::Value)
    }

    /// The parameters and the body of a closure with no types, read like a statement.
    pub fn untyped_adapter(&mut self, closure: &ExprClosure) -> (TokenStream, TokenStream) {
        let mut parameters = closure.inputs.clone();
        parameters.iter_mut().for_each(|pattern| self.bind(pattern, Access::Shared));
        (parameters.into_token_stream(), self.value(&closure.body))
    }
}
