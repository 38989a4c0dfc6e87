//! Calls: fitting their arguments, yielding what they changed in place, and observing them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, ExprClosure, ExprMethodCall, Lit, Pat};

use super::scope::Access;
use super::{Lower, code, input_hole, private};
use crate::roles::{Role, bare, is_constructor, name_of, root_of};
use crate::text::{first_span, text, words};

/// Methods that by convention only read, so that their receiver needs no copy.
const READERS: [&str; 22] = [
    "as_bytes",
    "as_slice",
    "as_str",
    "chars",
    "clone",
    "contains",
    "contains_key",
    "edges",
    "ends_with",
    "get",
    "is_empty",
    "is_none",
    "is_some",
    "iter",
    "keys",
    "len",
    "node_count",
    "nodes",
    "starts_with",
    "to_string",
    "trim",
    "values",
];

/// Whether its type depends on where it goes, so that it cannot be probed yet.
pub fn has_open_type(expression: &Expr) -> bool {
    const OPEN: [&str; 8] = ["as_ref", "borrow", "collect", "into", "parse", "product", "sum", "try_into"];
    match bare(expression) {
        Expr::MethodCall(call) if call.method == "unwrap" || call.method == "expect" => has_open_type(&call.receiver),
        Expr::MethodCall(call) => call.turbofish.is_none() && OPEN.iter().any(|open| call.method == open),
        Expr::Block(block) => {
            matches!(block.block.stmts.last(), Some(syn::Stmt::Expr(last, None)) if has_open_type(last))
        }
        _ => false,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Value,
    /// Its result is dropped.
    Statement,
    /// It is only the receiver of the next method.
    Receiver,
    /// It is the whole claim, and so may be a comparator.
    Claim,
}

/// An argument after rewriting.
struct Passed {
    code: TokenStream,
    /// Its `Argument` and the slot that keeps what is lent, if it is fitted.
    fitted: Option<(Ident, Ident)>,
}

/// What all arguments of one call share.
struct Site<'a> {
    role: &'a Role,
    /// The hole for the call's result, if the call is a claim.
    claim: Option<Ident>,
    /// The `Argument`s, if they are declared ahead for inference.
    ahead: Option<Vec<Ident>>,
    is_method: bool,
    /// Whether this is the `vec` of a strategy.
    is_vec: bool,
}

impl Lower {
    /// A call, with any `?` and `.await` after it.
    pub(super) fn call(&mut self, expression: &Expr, usage: Use) -> TokenStream {
        let at = first_span(expression);
        let mut core = expression;
        while let Expr::Try(syn::ExprTry { expr: inner, .. }) | Expr::Await(syn::ExprAwait { base: inner, .. }) = core {
            core = inner;
        }
        let name = text(core);
        let role = self.context.roles.get(&name).filter(|_| !self.in_closure).cloned().unwrap_or_default();
        let (code, function) = match core {
            Expr::Call(call) if is_constructor(&call.func) || call.args.is_empty() => {
                let arguments = Vec::from_iter(call.args.iter().map(|argument| self.value(argument)));
                let callee = self.callee(&call.func);
                let is_function = name_of(&call.func).is_some() && !is_constructor(&call.func);
                (
                    quote::quote_spanned!(call.paren_token.span.join() => #callee(#(#arguments),*)),
                    is_function.then(|| text(&call.func)),
                )
            }
            Expr::Call(call) => (
                self.function_call(&call.func, &Vec::from_iter(call.args.iter().cloned()), &name, &role, usage),
                Some(text(&call.func)),
            ),
            Expr::MethodCall(call) => {
                let is_open = has_open_type(core);
                let is_shown = (usage != Use::Receiver || role.watched.is_some()) && !is_open && call.method != "clone";
                (self.method_call(call, &name, &role, usage), is_shown.then(|| call.method.to_string()))
            }
            other => (self.value(other), None),
        };
        let counted = function.as_ref().filter(|_| self.context.counts_calls);
        let code = counted.map_or(code.clone(), |function| code!(at => (__mt::count_call(#function), #code).1));
        let code = Self::finished(expression, code, &name);
        if function.is_some() && self.context.notes && !self.in_closure && matches!(usage, Use::Value | Use::Receiver) {
            return self.observed(&code, expression, &role);
        }
        code
    }

    fn finished(expression: &Expr, core: TokenStream, name: &str) -> TokenStream {
        match expression {
            Expr::Try(attempt) => {
                let inner = Self::finished(&attempt.expr, core, name);
                code!(attempt.question_token.span => __mt::Fallible::or_end(#inner, #name))
            }
            Expr::Await(wait) => {
                let inner = Self::finished(&wait.base, core, name);
                code!(wait.await_token.span => __mt::block_on(#inner))
            }
            _ => core,
        }
    }

    fn observed(&self, code: &TokenStream, expression: &Expr, role: &Role) -> TokenStream {
        let (at, name) = (first_span(expression), text(expression));
        let part = private(
            role.is_source.map_or("Step", |is_source| if is_source { "SourceOutput" } else { "FollowUpOutput" }),
            at,
        );
        // Code that seldom runs has seen too few outputs to judge.
        let watch = role.watched.as_ref().filter(|_| !self.conditional || self.depth > 0).map(|(number, function)| {
            code!(at => if case.watches_output(#number) { case.saw_output(#number, #function, &|| (&&&&__mt::Hole::of(&output)).imprint()(&output)); })
        });
        code!(at => (match #code { output => {
            if case.wants_values() { case.note(#name, __mt::Part::#part, &(&&__mt::Hole::of(&output)).show().of(&output)); }
            #watch
            output
        } }))
    }

    fn callee(&mut self, callee: &Expr) -> TokenStream {
        match (self.replaced(callee), name_of(callee)) {
            (Some(replacement @ Expr::Path(_)), _) => replacement.into_token_stream(),
            (Some(replacement), _) => code!(first_span(callee) => (#replacement)),
            (None, Some(name)) if !self.is_known_input(name) => {
                self.pass_name(name);
                callee.to_token_stream()
            }
            _ => self.place(callee),
        }
    }

    /// Declares a call's holes at the top of the case, and makes the call there in dead code.
    fn infer_ahead(
        &mut self,
        name: &str,
        arguments: &[Expr],
        at: Span,
        call: &dyn Fn(&[TokenStream]) -> TokenStream,
    ) -> (Ident, Vec<Ident>) {
        let result = self.fresh("result", at);
        let holes = Vec::from_iter(arguments.iter().map(|argument| self.fresh("argument", first_span(argument))));
        let call = call(&Vec::from_iter(holes.iter().map(|hole| code!(hole.span() => #hole.parameter()))));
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

    fn can_infer_ahead(&self, arguments: &[Expr]) -> bool {
        let is_opaque =
            |argument: &Expr| matches!(crate::roles::undressed(argument), Expr::Closure(_) | Expr::Async(_));
        self.depth == 0 && !arguments.iter().any(is_opaque)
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
        let (at, replacement) = (first_span(callee), self.replaced(callee));
        let closure = match replacement.as_ref().map_or(bare(callee), bare) {
            Expr::Closure(closure) if closure.inputs.len() == arguments.len() && closure.asyncness.is_none() => {
                Some(closure.clone())
            }
            _ => None,
        };
        let is_item = matches!(callee, Expr::Path(_))
            && name_of(callee).is_none_or(|name| self.local(name).is_none() && !self.is_known_input(name));
        let wants_types = closure.is_some() || arguments.iter().any(|argument| self.mentions_untyped(argument));
        let ahead = match &closure {
            Some(closure) if !is_item => {
                let types =
                    Vec::from_iter(closure.inputs.iter().map(|input| {
                        if let Pat::Type(typed) = input { typed.ty.to_token_stream() } else { quote!(_) }
                    }));
                let (_, holes) =
                    self.infer_ahead(name, arguments, at, &|values| code!(at => { #(let _: #types = #values;)* }));
                Some((None, holes))
            }
            _ if is_item && wants_types && self.can_infer_ahead(arguments) => {
                // A closure has no signature, so it borrows that of the function it replaces.
                let function = if closure.is_some() {
                    callee.to_token_stream()
                } else {
                    replacement.as_ref().unwrap_or(callee).to_token_stream()
                };
                let (result, holes) =
                    self.infer_ahead(name, arguments, at, &|values| code!(at => #function(#(#values),*)));
                Some((Some(result), holes))
            }
            _ => None,
        };
        let (mut result, ahead) = ahead.map_or((None, None), |(result, holes)| (result, Some(holes)));
        if usage == Use::Claim && result.is_none() {
            let hole = result.insert(self.fresh("result", at)).clone();
            self.preamble.push(code!(at => let #hole = __mt::hole();));
        }
        let site = Site {
            role,
            claim: result.clone().filter(|_| usage == Use::Claim),
            ahead,
            is_method: false,
            is_vec: self.in_strategy && text(callee).rsplit("::").next() == Some("vec"),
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
        if matches!(usage, Use::Statement | Use::Claim) { call } else { Self::in_place(&call, &passed, at) }
    }

    fn inlined(closure: &ExprClosure, values: &[&TokenStream]) -> TokenStream {
        let (patterns, body) = (
            closure.inputs.iter().map(|input| if let Pat::Type(typed) = input { &*typed.pat } else { input }),
            &closure.body,
        );
        let at = first_span(closure);
        // Through a function, so that `return` and `?` in the body mean what they do in a closure.
        code!(at => __mt::apply((#(#values,)*), |(#(#patterns,)*)| #body))
    }

    fn in_place(call: &TokenStream, passed: &[Passed], at: Span) -> TokenStream {
        let fitted = Vec::from_iter(passed.iter().filter_map(|argument| argument.fitted.as_ref()));
        if fitted.is_empty() {
            return call.clone();
        }
        let ways = (0..3).map(|index| {
            fitted
                .get(index)
                .map_or_else(|| code!(at => __mt::hole::<()>()), |(argument, _)| code!(at => #argument.way()))
        });
        let slots = (0..3)
            .map(|index| fitted.get(index).map_or_else(|| code!(at => __mt::None::<()>), |(_, slot)| quote!(#slot.1)));
        code!(at => (match #call { returned => {
            let mode = (&&&&&__mt::yields(&returned, #(#ways),*)).mode();
            if mode.in_place() { __mt::forget(returned); mode.take(#(&mut #slots),*) } else { mode.keep(returned) }
        } }))
    }

    fn method_call(&mut self, call: &ExprMethodCall, name: &str, role: &Role, usage: Use) -> TokenStream {
        let ExprMethodCall { receiver, method, turbofish, dot_token, .. } = call;
        let (arguments, at) = (Vec::from_iter(call.args.iter().cloned()), first_span(receiver));
        let receiver_words = words(receiver);
        let mut is_fixed = receiver_words.iter().all(|word| self.local(word).is_none() && !self.is_known_input(word));
        crate::roles::each_in(receiver, |part| {
            is_fixed &= !matches!(part, Expr::Try(_) | Expr::Await(_) | Expr::Closure(_))
        });
        let ahead = (is_fixed
            && self.can_infer_ahead(&arguments)
            && arguments.iter().any(|argument| self.mentions_untyped(argument)))
        .then(|| {
            self.infer_ahead(
                name,
                &arguments,
                at,
                &|values| code!(at => #receiver #dot_token #method #turbofish(#(#values),*)),
            )
        });
        if method != "clone" {
            self.inference.receivers.extend(receiver_words);
        }
        let target = match bare(receiver) {
            _ if self.is_input_place(receiver) => {
                let (place, change) =
                    (self.place(receiver), self.watch_change(role, 0, receiver, &private("receiver", at)));
                let place = change
                    .map_or(place.clone(), |change| code!(at => (*match &#place { receiver => { #change receiver } })));
                if self.in_closure || READERS.iter().any(|reader| method == reader) {
                    place
                } else if usage == Use::Statement || root_of(receiver).is_none() {
                    // Changing a copy that is then dropped would be a silent mistake.
                    place
                } else {
                    let copy = self.fresh("copy", at);
                    self.preamble.push(code!(at => let mut #copy = __mt::Clone::clone(&#place);));
                    quote!(#copy)
                }
            }
            inner @ (Expr::Call(_) | Expr::MethodCall(_)) => {
                let value = self.call(inner, Use::Receiver);
                let change = self.watch_change(role, 0, receiver, &private("receiver", at));
                change.map_or(
                    value.clone(),
                    |change| code!(at => (match #value { value => { let receiver = &value; #change value } })),
                )
            }
            _ => self.place(receiver),
        };
        let (result, ahead) = ahead.unzip();
        let values = self
            .arguments(&arguments, &Site { role, claim: None, ahead, is_method: true, is_vec: false })
            .into_iter()
            .map(|argument| argument.code);
        let call =
            quote::quote_spanned!(call.paren_token.span.join() => #target #dot_token #method #turbofish(#(#values),*));
        result.map_or(call.clone(), |result| code!(at => #result.is(#call)))
    }

    /// Compares the argument that `value` refers to with the source run's.
    fn watch_change(&mut self, role: &Role, position: usize, argument: &Expr, value: &Ident) -> Option<TokenStream> {
        let original = role.changed.get(&position).filter(|original| self.is_input_place(original))?;
        let (pair, at) = (format!("`{}` was `{}`", text(argument), text(original)), first_span(argument));
        if self.conditional && self.depth == 0 {
            return Some(code!(at => if case.watches_follow_up() { let _ = #value; case.saw_follow_up("", true); }));
        }
        let (hole, original) = (name_of(original).map(input_hole), self.place(original));
        let hole = hole.map_or_else(|| code!(at => __mt::Hole::of(&#original)), ToTokens::into_token_stream);
        Some(code!(at => if case.watches_follow_up() {
            case.saw_follow_up(#pair, (&&&&(__mt::Hole::of(#value), #hole)).differs()(#value, &#original));
        }))
    }

    fn arguments(&mut self, arguments: &[Expr], site: &Site<'_>) -> Vec<Passed> {
        arguments
            .iter()
            .enumerate()
            .map(|(position, argument)| self.argument(argument, position, position + 1 == arguments.len(), site))
            .collect()
    }

    fn argument(&mut self, written: &Expr, position: usize, is_last: bool, site: &Site<'_>) -> Passed {
        let at = first_span(written);
        // `&mut x` on an input means what `x` does: a copy that may be changed.
        let argument = match bare(written) {
            Expr::Reference(reference)
                if reference.mutability.is_some()
                    && (self.is_input_place(&reference.expr) || matches!(*reference.expr, Expr::Call(_))) =>
            {
                &reference.expr
            }
            other => other,
        };
        let access = name_of(argument).and_then(|name| self.access(name));
        let is_place = self.is_input_place(argument) || access == Some(Access::Shared);
        let is_plain = match argument {
            Expr::Lit(literal) => site.is_method || !matches!(literal.lit, Lit::Str(_)),
            Expr::Closure(_) | Expr::Async(_) | Expr::Range(_) => true,
            // The elements of `&[…]` may need the parameter's type to coerce to.
            Expr::Reference(reference) => {
                reference.mutability.is_some() || site.is_method || matches!(*reference.expr, Expr::Array(_))
            }
            _ => {
                access == Some(Access::AsWritten)
                    || (site.is_method && !is_place && access.is_none() && !matches!(argument, Expr::Call(_)))
            }
        };
        let held = private("held", at);
        let change = self.watch_change(site.role, position + usize::from(site.is_method), written, &held);
        let value = match access {
            None if site.is_vec && position == 0 && matches!(argument, Expr::Range(_)) => {
                let range = self.value(argument);
                code!(at => __mt::elements(#range))
            }
            Some(_) => argument.to_token_stream(),
            None if is_place => self.place(argument),
            None => self.value(argument),
        };
        let ahead = site.ahead.as_ref().map(|holes| holes[position].clone());
        // A closure must meet its parameter directly, to learn its types from it.
        let claim = site.claim.as_ref().filter(|_| is_last && !matches!(argument, Expr::Closure(_)));
        let last = |code: TokenStream| {
            claim.map_or(code.clone(), |result| code!(at => __mt::last_argument(case, #result, #code)))
        };
        if is_plain {
            let unseen = change.is_some().then(|| code!(at => case.saw_follow_up("", true)));
            let value = unseen.map_or(value.clone(), |unseen| code!(at => __mt::after(#value, #unseen)));
            return Passed {
                code: last(ahead.map_or(value.clone(), |hole| code!(at => #hole.as_written().is(#value)))),
                fitted: None,
            };
        }
        let (slot, hole) = (self.fresh("slot", at), ahead.clone().unwrap_or_else(|| self.fresh("argument", at)));
        self.preamble.extend(ahead.is_none().then(|| code!(at => let #hole = __mt::argument();)));
        self.preamble.push(code!(at => let mut #slot = (__mt::None, __mt::None);));
        let (value, borrow, method) =
            if is_place { (code!(at => &#value), None, "place") } else { (value, Some(code!(at => &)), "value") };
        let method = private(method, at);
        let change = change.map(|change| code!(at => { let #held = #borrow #held; #change }));
        let fitted =
            last(code!(at => (&&&&&&#hole.holding(#borrow #held)).fit().#method(#held, &mut #slot.0, &mut #slot.1)));
        Passed {
            code: code!(at => match #value { #held => { #change if false { #hole.parameter() } else { #fitted } } }),
            fitted: Some((hole, slot)),
        }
    }
}
