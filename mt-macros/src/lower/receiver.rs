//! Asks the compiler how a method takes an input, where a step uses the method's result.
//!
//! `let last = v.pop();` must change `v`, and `let items = v.into_iter();` must leave it.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;
use syn::{Expr, ExprMethodCall};

use super::place::copier;
use super::{Lower, Use, code, input_hole};
use crate::forms::{name_of, undressed};
use crate::text::first_span;

/// Methods of the standard traits that references have too, which would mislead a probe.
fn is_consuming_on_references(call: &ExprMethodCall) -> bool {
    matches!(
        (call.method.to_string().as_str(), call.args.len()),
        ("into" | "into_iter" | "try_into", 0) | ("max" | "min", 1) | ("clamp", 2)
    )
}

/// For calls that cannot be probed: whether the name is one that by convention takes `self`.
pub(super) fn consumes_by_name(call: &ExprMethodCall) -> bool {
    const STARTS: [&str; 7] = ["into_", "map", "unwrap", "with_", "to_", "ok_or", "filter"];
    const NAMES: &str = "and_then or_else expect ok err flat_map flatten fold reduce zip chain rev enumerate collect sum product \
        for_each is_some_and is_none_or is_ok_and is_err_and step_by take_while skip_while max_by_key min_by_key";
    let name = call.method.to_string();
    is_consuming_on_references(call)
        || STARTS.iter().any(|start| name.starts_with(start))
        || NAMES.split(' ').any(|known| known == name)
}

pub(super) struct Probe {
    /// What says how the method takes its receiver.
    pub mode: Ident,
    pub receiver: TokenStream,
    /// The `Argument`s, which the probes share with the real call.
    pub arguments: Vec<Ident>,
}

impl Lower {
    pub(super) fn probe(&mut self, call: &ExprMethodCall, usage: Use) -> Option<Probe> {
        // These are on every type, where the probe's trait would clash with them.
        const BLANKET: [&str; 5] = ["borrow", "borrow_mut", "to_owned", "type_id", "clone_into"];
        let name = name_of(&call.receiver)?;
        let method = &call.method;
        let has_closure = call
            .args
            .iter()
            .any(|argument| matches!(undressed(argument), Expr::Closure(_) | Expr::Async(_)));
        let is_needed = self.position.changes
            && !self.position.in_closure
            && usage != Use::Dropped
            && !self.is_last_use(name)
            && !super::method::is_reader(method);
        let is_possible = self.watches_receiver(call)
            && !has_closure
            && call.turbofish.is_none()
            && !is_consuming_on_references(call)
            && !BLANKET.iter().any(|blanket| method == blanket);
        if !is_needed || !is_possible || !self.may_change(name) {
            return None;
        }
        let at = first_span(method);
        let place = self.named(name);
        let variable = self.wrapper(name)?;
        let arguments = Vec::from_iter(
            call.args
                .iter()
                .map(|argument| self.fresh("argument", first_span(argument))),
        );
        self.preamble.extend(
            arguments
                .iter()
                .map(|argument| code!(at => let #argument = __mt::argument();)),
        );
        let types =
            Vec::from_iter((0..arguments.len()).map(|position| format_ident!("A{position}")));
        let probe = |implementor: TokenStream, receiver: TokenStream| {
            code!(at => __mt::result_of(|| {
                trait Probe { fn #method<#(#types),*>(&self, #(_: #types),*) -> __mt::Missed { __mt::Missed } }
                impl<T: ?Sized> Probe for #implementor {}
                #receiver.#method(#(#arguments.parameter()),*)
            }))
        };
        let mode = self.fresh("mode", at);
        let hole = input_hole(name);
        let by_reference = probe(code!(at => &T), code!(at => #hole.lent()));
        let by_value = probe(code!(at => T), code!(at => #mode.probed(#hole).value()));
        let behind_a_pointer = probe(
            code!(at => &T),
            code!(at => #mode.probed((&&#hole).target()).lent()),
        );
        self.preamble
            .push(code!(at => let #mode = (&&#by_reference).reads();));
        self.preamble
            .push(code!(at => let #mode = #mode.or((&&#by_value).consumes());));
        self.preamble
            .push(code!(at => let #mode = #mode.or((&&#behind_a_pointer).reads());));
        let copier = copier(&place, true);
        let receiver = code!(at => (match #copier { copier => #mode.receiver(#variable[#mode.view()].lend(), copier) }));
        Some(Probe {
            mode,
            receiver,
            arguments,
        })
    }
}
