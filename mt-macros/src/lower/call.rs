//! Calls: learning types from them, yielding what they changed in place, and observing them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, ExprClosure, Pat};

use super::argument::{Passed, Site};
use super::{Lower, Use, code, private};
use crate::forms::{bare, core_of, is_constructor, name_of};
use crate::roles::Role;
use crate::text::{first_span, text};

/// Whether its type depends on where it goes, so that it cannot be probed yet.
pub fn has_open_type(expression: &Expr) -> bool {
    const OPEN: [&str; 8] = [
        "as_ref", "borrow", "collect", "into", "parse", "product", "sum", "try_into",
    ];
    match bare(expression) {
        Expr::MethodCall(call) if call.method == "unwrap" || call.method == "expect" => {
            has_open_type(&call.receiver)
        }
        Expr::MethodCall(call) => {
            call.turbofish.is_none() && OPEN.iter().any(|open| call.method == open)
        }
        Expr::Block(block) => {
            matches!(block.block.stmts.last(), Some(syn::Stmt::Expr(last, None)) if has_open_type(last))
        }
        _ => false,
    }
}

impl Lower {
    /// A call, with any `?` and `.await` after it.
    pub(super) fn call(&mut self, expression: &Expr, usage: Use) -> TokenStream {
        let roles = &self.context.roles;
        let role = roles
            .get(&text(core_of(expression)))
            .filter(|_| !self.position.in_closure);
        let role = role.cloned().unwrap_or_default();
        let Some((condition, twin)) = self.twin_of(expression, &role) else {
            return self.call_in_role(expression, usage, role);
        };
        let twin = self.aside(&twin, usage);
        let own = self.call_in_role(expression, usage, role);
        code!(first_span(expression) => (if #condition { #twin } else { #own }))
    }

    fn call_in_role(&mut self, expression: &Expr, usage: Use, role: Role) -> TokenStream {
        let at = first_span(expression);
        let core = core_of(expression);
        let name = text(core);
        let is_retried = self.is_retried(expression);
        let (code, function) = self.repeatedly(is_retried, |lower| {
            lower.core_call(core, &name, &role, usage)
        });
        let (covered, mut code) = self.metered(expression, code, function.as_deref(), &role);
        if is_retried {
            code = self.retried(&code);
        }
        let mut code = self.finished_beyond(covered, expression, code, &role);
        self.progress.calls.insert((
            name,
            matches!(expression, Expr::Try(_)) && !self.position.conditional,
        ));
        if usage == Use::Side {
            code =
                code!(at => (match #code { side => (&&&__mt::Hole::of(&side)).items().of(side) }));
        }
        let is_noted = self.has_case() && self.context.survey.is_some();
        if function.is_some() && is_noted && matches!(usage, Use::Value | Use::Receiver | Use::Side)
        {
            return self.observed(&code, expression, &role);
        }
        code
    }

    /// The call without any `?` or `.await`, and the name of its function if its result is shown.
    fn core_call(
        &mut self,
        core: &Expr,
        name: &str,
        role: &Role,
        usage: Use,
    ) -> (TokenStream, Option<String>) {
        match core {
            Expr::Call(call) if is_constructor(&call.func) || call.args.is_empty() => {
                let arguments =
                    Vec::from_iter(call.args.iter().map(|argument| self.value(argument)));
                let callee = self.callee(&call.func);
                let is_function = name_of(&call.func).is_some() && !is_constructor(&call.func);
                (
                    quote::quote_spanned!(call.paren_token.span.join() => #callee(#(#arguments),*)),
                    is_function.then(|| text(&call.func)),
                )
            }
            Expr::Call(call) => (
                self.function_call(
                    &call.func,
                    &Vec::from_iter(call.args.iter().cloned()),
                    name,
                    role,
                    usage,
                ),
                Some(text(&call.func)),
            ),
            Expr::MethodCall(call) => {
                let is_shown = (usage != Use::Receiver || role.watched.is_some())
                    && !has_open_type(core)
                    && call.method != "clone";
                (
                    self.method_call(call, name, role, usage),
                    is_shown.then(|| call.method.to_string()),
                )
            }
            other => (self.value(other), None),
        }
    }

    fn observed(&self, code: &TokenStream, expression: &Expr, role: &Role) -> TokenStream {
        let at = first_span(expression);
        let name = text(expression);
        let part = private(
            role.is_source.map_or("Step", |is_source| {
                if is_source {
                    "SourceOutput"
                } else {
                    "FollowUpOutput"
                }
            }),
            at,
        );
        let is_in_claim = !self.position.changes && self.position.depth == 0;
        let is_alone = role.is_alone;
        // Code that seldom runs has seen too few outputs to judge.
        let (is_wanted, watched, imprint) = match role
            .watched
            .as_ref()
            .filter(|_| !self.position.conditional || self.position.depth > 0)
        {
            Some((number, function)) => (
                code!(at => __mt::observes(case, #number)),
                code!(at => __mt::Some((#number, #function))),
                code!(at => (&&&&__mt::Hole::of(&output)).imprint()),
            ),
            None => (
                code!(at => case.journal.wants_values()),
                code!(at => __mt::None),
                code!(at => __mt::no_imprint),
            ),
        };
        let site = code!(at => __mt::Site { name: #name, part: __mt::Part::#part, is_in_claim: #is_in_claim, watched: #watched, is_alone: #is_alone });
        code!(at => (match #code { output => {
            if #is_wanted { __mt::observe(case, &#site, &output, (&&__mt::Hole::of(&output)).show(), #imprint); }
            output
        } }))
    }

    fn callee(&mut self, callee: &Expr) -> TokenStream {
        match (self.replaced(callee), name_of(callee)) {
            (Some(replacement @ Expr::Path(_)), _) => replacement.into_token_stream(),
            (Some(replacement), _) => code!(first_span(callee) => (#replacement)),
            (None, Some(name)) if !self.is_known_input(name) => {
                // A closure may change what it captured.
                if self.local(name).is_some() {
                    self.may_change(name);
                }
                self.scope.count_use(name);
                if self.local(name).is_some_and(|local| local.is_wrapped) {
                    let place = self.variable(name);
                    return code!(name.span() => (#place));
                }
                callee.to_token_stream()
            }
            _ => self.place(callee),
        }
    }

    /// Declares a call's holes at the top of the case, and makes the call there in dead code.
    pub(super) fn infer_ahead(
        &mut self,
        name: &str,
        arguments: &[Expr],
        at: Span,
        call: &dyn Fn(&[TokenStream]) -> TokenStream,
    ) -> (Ident, Vec<Ident>) {
        let result = self.fresh("result", at);
        let holes = Vec::from_iter(
            arguments
                .iter()
                .map(|argument| self.fresh("argument", first_span(argument))),
        );
        let call = call(&Vec::from_iter(
            holes
                .iter()
                .map(|hole| code!(hole.span() => #hole.parameter())),
        ));
        self.inference.calls.push(code!(at =>
            let #result = __mt::hole();
            #(let #holes = __mt::argument();)*
            if false { __mt::forget(#result.is(#call)); __mt::never() }
        ));
        self.inference.arguments.extend(holes.clone());
        self.inference.results.push((name.into(), result.clone()));
        for (argument, hole) in arguments.iter().zip(&holes) {
            self.hint_argument(argument, &code!(at => #hole.hole()));
        }
        (result, holes)
    }

    pub(super) fn can_infer_ahead(&self, arguments: &[Expr]) -> bool {
        let is_opaque = |argument: &Expr| {
            matches!(
                crate::forms::undressed(argument),
                Expr::Closure(_) | Expr::Async(_)
            )
        };
        self.position.depth == 0 && !self.position.under_cfg && !arguments.iter().any(is_opaque)
    }

    /// Calls a function, or the body of a closure that is written in its place.
    pub fn function_call(
        &mut self,
        callee: &Expr,
        arguments: &[Expr],
        name: &str,
        role: &Role,
        usage: Use,
    ) -> TokenStream {
        let at = first_span(callee);
        let replacement = self.replaced(callee);
        let closure = match replacement.as_ref().map_or(bare(callee), bare) {
            Expr::Closure(closure)
                if closure.inputs.len() == arguments.len() && closure.asyncness.is_none() =>
            {
                Some(closure.clone())
            }
            _ => None,
        };
        let is_item = matches!(bare(callee), Expr::Path(_))
            && name_of(callee)
                .is_none_or(|name| self.local(name).is_none() && !self.is_known_input(name));
        let wants_types = closure.is_some()
            || arguments
                .iter()
                .any(|argument| self.mentions_untyped(argument));
        let ahead = match &closure {
            Some(closure) if !is_item => {
                let types = Vec::from_iter(closure.inputs.iter().map(|input| {
                    if let Pat::Type(typed) = input {
                        typed.ty.to_token_stream()
                    } else {
                        quote!(_)
                    }
                }));
                let (_, holes) = self.infer_ahead(
                    name,
                    arguments,
                    at,
                    &|values| code!(at => { #(let _: #types = #values;)* }),
                );
                Some((None, holes))
            }
            _ if is_item && wants_types && self.can_infer_ahead(arguments) => {
                // A closure has no signature, so it borrows that of the function it replaces.
                let function = if closure.is_some() {
                    callee.to_token_stream()
                } else {
                    replacement.as_ref().unwrap_or(callee).to_token_stream()
                };
                let (result, holes) = self.infer_ahead(
                    name,
                    arguments,
                    at,
                    &|values| code!(at => #function(#(#values),*)),
                );
                Some((Some(result), holes))
            }
            _ => None,
        };
        let (mut result, ahead) =
            ahead.map_or((None, None), |(result, holes)| (result, Some(holes)));
        let may_yield = self.position.changes && usage != Use::Dropped;
        if (usage == Use::Claim || may_yield) && result.is_none() {
            let hole = result.insert(self.fresh("result", at)).clone();
            self.preamble.push(code!(at => let #hole = __mt::hole();));
        }
        let site = Site {
            role,
            claim: result.clone().filter(|_| usage == Use::Claim),
            wants_copy: result.as_ref().filter(|_| may_yield).map_or_else(
                || quote!(false),
                |result| code!(at => __mt::is_unit(#result)),
            ),
            is_statement: usage == Use::Dropped
                && name_of(callee).is_none_or(|name| name != "drop"),
            ahead,
            method: None,
            preview_stop: self.preview_stop(&text(callee), arguments, role),
            is_vec: self.position.in_strategy && text(callee).rsplit("::").next() == Some("vec"),
        };
        let passed = self.arguments(arguments, &site);
        let values = passed.iter().map(|argument| &argument.code);
        let call = match &closure {
            Some(closure) => Self::inlined(closure, &Vec::from_iter(values)),
            None => {
                let callee = self.callee(callee);
                code!(at => #callee(#(#values),*))
            }
        };
        let call = result.map_or(call.clone(), |result| code!(at => #result.is(#call)));
        let returns =
            is_item && name_of(callee).is_some_and(|name| self.context.returning.contains(name));
        if returns || self.context.survey.is_none() || matches!(usage, Use::Dropped | Use::Claim) {
            return call;
        }
        Self::in_place(&call, &passed, at)
    }

    fn inlined(closure: &ExprClosure, values: &[&TokenStream]) -> TokenStream {
        let patterns = closure.inputs.iter().map(|input| {
            if let Pat::Type(typed) = input {
                &*typed.pat
            } else {
                input
            }
        });
        let body = &closure.body;
        let at = first_span(closure);
        // Through a function, so that `return` and `?` in the body mean what they do in a closure.
        code!(at => __mt::apply((#(#values,)*), |(#(#patterns,)*)| #body))
    }

    fn in_place(call: &TokenStream, passed: &[Passed], at: Span) -> TokenStream {
        let fitted = Vec::from_iter(
            passed
                .iter()
                .filter_map(|argument| argument.fitted.as_ref())
                .take(3),
        );
        if fitted.is_empty() {
            return call.clone();
        }
        let [yields, take] =
            ["yields", "take"].map(|stem| private(&format!("{stem}{}", fitted.len()), at));
        let arguments = fitted.iter().map(|(argument, _)| argument);
        let slots = fitted.iter().map(|(_, slot)| slot);
        code!(at => (match #call { returned => {
            let mode = (&&&&&__mt::#yields(&returned, #(#arguments),*)).mode();
            if mode.in_place() { __mt::forget(returned); mode.#take((#(&mut #slots.1,)*)) } else { mode.keep(returned) }
        } }))
    }
}
