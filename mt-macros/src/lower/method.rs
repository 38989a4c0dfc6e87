//! Method calls. In a step the receiver is changed, and in a claim it is a copy if the method may
//! change or consume it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Expr, ExprMethodCall};

use super::argument::Site;
use super::place::copier;
use super::scope::Access;
use super::{Lower, Position, Use, code, has_open_type, private};
use crate::forms::{bare, each_in, name_of, owner_of, root_of};
use crate::roles::Role;
use crate::text::{first_span, words};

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

/// Those of them that a cache or a splay tree has with `&mut self`.
const LOOKUPS: [&str; 3] = ["get", "contains", "contains_key"];

pub(super) fn is_reader(method: &Ident) -> bool {
    READERS.iter().any(|reader| method == reader)
}

fn is_lookup(method: &Ident) -> bool {
    LOOKUPS.iter().any(|lookup| method == lookup)
}

/// Whether its name says that it asks a question.
pub(super) fn only_reads(method: &Ident) -> bool {
    let name = method.to_string();
    READERS.contains(&name.as_str())
        || ["all", "any", "eq", "ne", "matches"].contains(&name.as_str())
        || name.starts_with("is_")
        || name.starts_with("has_")
}

impl Lower {
    pub(super) fn method_call(
        &mut self,
        call: &ExprMethodCall,
        name: &str,
        role: &Role,
        usage: Use,
    ) -> TokenStream {
        let ExprMethodCall {
            receiver,
            method,
            turbofish,
            dot_token,
            ..
        } = call;
        let arguments = Vec::from_iter(call.args.iter().cloned());
        let at = first_span(receiver);
        let receiver_words = words(receiver);
        let mut is_fixed = receiver_words
            .iter()
            .all(|word| self.local(word).is_none() && !self.is_known_input(word));
        each_in(receiver, |part| {
            is_fixed &= !matches!(part, Expr::Try(_) | Expr::Await(_) | Expr::Closure(_))
        });
        let wants_types = is_fixed
            && self.can_infer_ahead(&arguments)
            && arguments
                .iter()
                .any(|argument| self.mentions_untyped(argument));
        let ahead = wants_types.then(|| {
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
        let probe = self.probe(call, usage);
        let target = match &probe {
            Some(probe) => probe.receiver.clone(),
            None => self.receiver(call, role, usage),
        };
        let (result, ahead) = ahead.unzip();
        let ahead = ahead.or(probe.as_ref().map(|probe| probe.arguments.clone()));
        let site = Site {
            role,
            claim: None,
            wants_copy: quote!(false),
            is_statement: false,
            ahead,
            method: Some(method),
            preview_stop: self.preview_stop(&method.to_string(), &arguments, role),
            is_vec: false,
        };
        let values = self
            .arguments(&arguments, &site)
            .into_iter()
            .map(|argument| argument.code);
        let mut code = quote::quote_spanned!(call.paren_token.span.join() => #target #dot_token #method #turbofish(#(#values),*));
        if let Some(mode) = probe.map(|probe| probe.mode) {
            code = code!(at => #mode.result(#code));
        }
        let may_give_nothing = usage == Use::Receiver
            && root_of(receiver).is_some()
            && !only_reads(method)
            && !has_open_type(&Expr::MethodCall(call.clone()));
        if may_give_nothing && self.has_case() {
            code = code!(method.span() => (match #code { result => (&&&__mt::Hole::of(&result)).chained().of(result) }));
        }
        result.map_or(code.clone(), |result| code!(at => #result.is(#code)))
    }

    /// Whether the call's receiver is an input whose `Variable` will notice a change.
    pub(super) fn watches_receiver(&self, call: &ExprMethodCall) -> bool {
        // Through the `Variable`, Rust would not let the arguments read the input too.
        name_of(&call.receiver)
            .is_some_and(|name| self.is_input(name) && !words(&call.args).contains(name))
    }

    fn receiver(&mut self, call: &ExprMethodCall, role: &Role, usage: Use) -> TokenStream {
        let receiver = &*call.receiver;
        let at = first_span(receiver);
        let watched = private("receiver", at);
        match bare(receiver) {
            _ if self.is_input_place(receiver) => {
                let change = self
                    .watch_change(role, 0, receiver, &watched)
                    .map(|change| {
                        let scope = self.scope.clone();
                        let place = self.place(receiver);
                        self.scope = scope;
                        code!(at => match &#place { #watched => { #change } })
                    });
                self.preamble.extend(change);
                if self.position.changes && self.context.notes {
                    self.changed_input(call, usage)
                } else {
                    self.copied_input(call, usage)
                }
            }
            inner @ (Expr::Call(_) | Expr::MethodCall(_)) => {
                let value = self.call(inner, Use::Receiver);
                let change = self.watch_change(role, 0, receiver, &watched);
                change.map_or(value.clone(), |change| code!(at => (match #value { value => { let #watched = &value; #change value } })))
            }
            _ => self.other_receiver(call),
        }
    }

    /// The receiver in a step, where no probe is needed or possible.
    fn changed_input(&mut self, call: &ExprMethodCall, usage: Use) -> TokenStream {
        let receiver = &*call.receiver;
        let at = first_span(receiver);
        let is_reader = is_reader(&call.method);
        if is_reader && !is_lookup(&call.method) {
            return self.place(receiver);
        }
        let is_last = name_of(receiver).is_some_and(|name| self.is_last_use(name));
        let is_copied = super::receiver::consumes_by_name(call)
            || (is_last && usage != Use::Dropped && !is_reader);
        if is_copied && !self.position.in_closure && root_of(receiver).is_some() {
            return self.copied_input(call, Use::Value);
        }
        let wrapper = name_of(receiver)
            .and_then(|name| self.wrapper(name))
            .filter(|_| self.watches_receiver(call) && usage != Use::Value);
        let place = self.changed_place(receiver).unwrap_or_default();
        wrapper.map_or(place, |variable| code!(at => (*#variable)))
    }

    /// The receiver in a claim.
    fn copied_input(&mut self, call: &ExprMethodCall, usage: Use) -> TokenStream {
        let receiver = &*call.receiver;
        let at = first_span(receiver);
        let is_reader = is_reader(&call.method);
        let is_lookup =
            is_lookup(&call.method) && !(self.position.in_block && call.method == "get");
        let surrendered = self.surrendered(receiver);
        // Changing a copy that is then dropped would be a silent mistake.
        if self.position.in_closure
            || (is_reader && !is_lookup)
            || usage == Use::Dropped
            || (root_of(receiver).is_none() && is_reader)
        {
            return self.place(receiver);
        }
        if root_of(receiver).is_none() {
            // An element is borrowed, so that a method that would change it does not compile.
            let place = self.place(receiver);
            return code!(at => (*&#place));
        }
        let place = self.place(receiver);
        let copier = copier(&place, true);
        let value = match (surrendered, is_lookup) {
            (Some(variable), true) => {
                code!(at => match #copier { copier => copier.last_lazily(#variable[copier.view()].lend()) })
            }
            (Some(variable), false) => {
                code!(at => match #copier { copier => copier.last(#variable[copier.view()].lend()) })
            }
            (None, true) => code!(at => __mt::Lazy::new(&#place, #copier)),
            (None, false) => code!(at => #copier.receiver(&#place)),
        };
        let copy = self.fresh("copy", at);
        self.preamble.push(code!(at => let mut #copy = #value;));
        if is_lookup {
            code!(at => (*#copy))
        } else {
            quote!(#copy)
        }
    }

    fn other_receiver(&mut self, call: &ExprMethodCall) -> TokenStream {
        let receiver = &*call.receiver;
        let at = first_span(receiver);
        let Some(owner) = owner_of(receiver) else {
            return self.place(receiver);
        };
        let is_shared = name_of(receiver)
            .and_then(|name| self.local(name))
            .is_some_and(|local| local.access == Access::Shared && !local.may_be_a_loan);
        let is_lookup = is_lookup(&call.method);
        let is_reader = is_reader(&call.method) && !is_lookup;
        // A method that takes `self` ends the local, so where it is used again the method borrows.
        let borrows = is_lookup || (self.scope.remaining(owner) > 1 && !self.position.conditional);
        let Position {
            changes,
            in_closure,
            in_block,
            ..
        } = self.position;
        if is_shared
            && borrows
            && !is_reader
            && !changes
            && !in_closure
            && !in_block
            && self.context.notes
            && self.progress.mentions(owner) > 1
        {
            let place = self.place(receiver);
            let cloner = copier(&place, false);
            let copy = self.fresh("copy", at);
            self.preamble
                .push(code!(at => let mut #copy = __mt::Lazy::new(&#place, #cloner);));
            return code!(at => (*#copy));
        }
        if !is_reader && self.may_change(owner) {
            self.note_change(owner);
        }
        self.place(receiver)
    }
}
