//! Calls of functions, and what they yield if they work in place.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{ExprClosure, Pat};

use super::argument::{Passed, Site};
use super::{Emitter, flag, is_remote};
use crate::passes::Plan;
use crate::text::first_span;
use crate::tokens::code;
use crate::tree::{Callee, Id, Usage};

impl Emitter<'_> {
    pub(super) fn call(&mut self, id: Id, callee: &Callee) -> TokenStream {
        let node = &self.tree[id];
        let at = node.span;
        let function = match callee {
            Callee::Method {
                name, turbofish, ..
            } => return self.method_call(id, name, turbofish.as_ref()),
            Callee::Function(path) => Some(path.clone()),
            Callee::Value => {
                let value = self.node(node.children[0]);
                Some(code!(at => (#value)))
            }
            Callee::Closure { .. } => None,
        };
        let is_ahead = self.is_ahead(id);
        let is_claim = node.usage == Usage::Claim && self.tree.has_case(id);
        let has_result = is_ahead && !matches!(callee, Callee::Closure { replaced: None, .. });
        let result = (has_result || is_claim).then(|| self.name("result", id));
        self.preamble
            .extend((is_claim && !has_result).then(|| result_hole(self.plan, id, &result)));
        let yields = self
            .plan
            .ownership
            .yielding
            .contains(&id)
            .then(|| flag(self.plan, "yields", id));
        self.preamble.extend(
            yields
                .iter()
                .filter(|_| !is_remote(self.tree, id))
                .map(|yields| code!(at => let #yields = __mt::hole();)),
        );
        let site = Site {
            call: id,
            has_holes: is_ahead,
            claim: result.clone().filter(|_| is_claim),
            changes_a_copy: yields.as_ref().map_or_else(
                || quote!(false),
                |yields| code!(at => __mt::is_yes(#yields)),
            ),
        };
        let passed = Vec::from_iter(
            self.tree
                .arguments(id)
                .map(|argument| self.argument(argument, &site)),
        );
        let values = Vec::from_iter(passed.iter().map(|argument| &argument.code));
        let mut call = match callee {
            Callee::Closure { closure, .. } => applied(closure, &values),
            _ => code!(at => #function(#(#values),*)),
        };
        if let Some(result) = result {
            call = self.with_type_in(id, &result, &call);
        }
        match yields {
            Some(yields) => self.in_place(call, &passed, &yields, at),
            None => call,
        }
    }

    /// Tells the hole `result` the type of a call.
    pub(super) fn with_type_in(&self, id: Id, result: &Ident, call: &TokenStream) -> TokenStream {
        let at = self.tree[id].span;
        if self.plan.costly.is_in_a_retry(self.tree, id) {
            // A hole that lived from try to try would keep alive what a future has borrowed.
            return code!(at => ({ #result = __mt::hole(); #result }).is(#call));
        }
        code!(at => #result.is(#call))
    }

    /// Whether its holes are declared ahead of the inputs, with a call in dead code.
    pub(super) fn is_ahead(&self, call: Id) -> bool {
        self.aside == 0 && self.plan.inference.ahead.contains(&call)
    }

    fn in_place(
        &mut self,
        call: TokenStream,
        passed: &[Passed],
        yields: &Ident,
        at: Span,
    ) -> TokenStream {
        let fitted = Vec::from_iter(
            passed
                .iter()
                .filter_map(|argument| argument.fitted.as_ref()),
        );
        if fitted.is_empty() {
            self.preamble.push(code!(at => #yields.is(__mt::No);));
            return call;
        }
        let (arguments, slots) = fitted.iter().rev().fold(
            (quote!(()), quote!(())),
            |(arguments, slots), (argument, slot)| {
                (
                    code!(at => (#argument, #arguments)),
                    code!(at => (&mut #slot.1, #slots)),
                )
            },
        );
        code!(at => (match #call { returned => {
            let mode = (&&__mt::changes(&returned, #arguments)).yielded();
            #yields.is(mode.is_in_place());
            if __mt::is_yes(#yields) { __mt::forget(returned); mode.take(#slots) } else { mode.keep(returned) }
        } }))
    }
}

/// Declares the hole for the type of a call.
pub(super) fn result_hole(plan: &Plan, id: Id, name: &impl ToTokens) -> TokenStream {
    let at = plan.tree[id].span;
    if plan.costly.is_in_a_retry(&plan.tree, id) {
        return code!(at => let mut #name = __mt::hole(); __mt::forget(&mut #name););
    }
    code!(at => let #name = __mt::hole();)
}

/// Calls a closure through a function, so that its parameters take their types from the values.
fn applied(closure: &ExprClosure, values: &[&TokenStream]) -> TokenStream {
    let (patterns, types): (Vec<_>, Vec<_>) = closure.inputs.iter().map(typed).unzip();
    let ExprClosure { output, body, .. } = closure;
    code!(first_span(closure) => __mt::apply::<(#(#types,)*), _>((#(#values,)*), |(#(#patterns,)*)| #output #body))
}

/// A closure's parameter, and its type or else `_`.
pub(super) fn typed(input: &Pat) -> (&Pat, TokenStream) {
    match input {
        Pat::Type(syn::PatType { pat, ty, .. }) => (pat, quote!(#ty)),
        other => (other, quote!(_)),
    }
}
