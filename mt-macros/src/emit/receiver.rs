//! Method calls. The receiver is the variable itself, unless the compiler says that the method
//! consumes it and it is still needed.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::AngleBracketedGenericArguments as Turbofish;

use super::Emitter;
use super::argument::Site;
use super::call::result_hole;
use crate::passes::borrows::Need;
use crate::passes::changes::takes_a_closure;
use crate::passes::ownership::{Access, Release};
use crate::text::words;
use crate::tokens::{code, input_hole, pointing_at, private};
use crate::tree::{Id, Place};

impl Emitter<'_> {
    pub(super) fn method_call(
        &mut self,
        id: Id,
        method: &Ident,
        turbofish: Option<&Turbofish>,
    ) -> TokenStream {
        let tree = self.tree;
        let (receiver, at) = (tree[id].children[0], tree[id].span);
        let need = match self.access(receiver) {
            Some(Access::ByType(need)) => Some(need),
            _ => None,
        };
        if let (Some(need), Some(place)) = (&need, tree.place(receiver))
            && takes_a_closure(tree, receiver)
        {
            return self.adaptor_call(id, place, need, &quote!(#method #turbofish));
        }
        let decides_release = |release: &Release| matches!(release, Release::IfChangedBy(receivers) if receivers.contains(&receiver));
        let is_probed = need.is_some()
            || self.plan.asked.contains(&receiver) && self.aside == 0
            || self.plan.ownership.released.values().any(decides_release);
        let probed = tree.place(receiver).filter(|_| is_probed);
        // Rust lets arguments read a receiver that is borrowed mutably, but not through an index.
        let arguments_go_first = need.is_some()
            && probed.is_some_and(|place| {
                tree.arguments(id)
                    .any(|argument| tree.mentions(argument, place.variable))
            });
        if let Some(place) = probed {
            self.probe(id, place, (method, turbofish), arguments_go_first);
            self.received(id);
        }
        let site = Site {
            call: id,
            has_holes: probed.is_some() || self.is_ahead(id),
            claim: None,
            changes_a_copy: quote!(false),
        };
        let target = need.is_none().then(|| self.watched_receiver(receiver));
        let values = Vec::from_iter(
            tree.arguments(id)
                .map(|argument| self.argument(argument, &site).code),
        );
        let mode = self.name("mode", receiver);
        let call = match (need, probed) {
            (Some(need), Some(place)) => {
                self.watch_place(receiver);
                let (name, copier) = (self.variable(place), self.variable_copier(receiver, &need));
                let may_empty = self.may_empty(receiver, &need);
                if arguments_go_first {
                    let root = code!(at => #mode.copy_or(copy, #name[#mode.changes()].get()).0);
                    let target = self.place_in(place, &root);
                    let names = Vec::from_iter(
                        tree.arguments(id)
                            .map(|argument| self.name("value", argument)),
                    );
                    let holes = tree
                        .arguments(id)
                        .map(|argument| self.name("argument", argument));
                    code!(at => match #mode.copy(#name[__mt::No].get(), #copier) {
                        copy => match (#(#holes.hole().is(#values),)*) { (#(#names,)*) => #target.#method #turbofish(#(#names),*) }
                    })
                } else {
                    let root = code!(at => #mode.receiver(#name[#mode.borrows_mutably(#may_empty)].get(), #copier).0);
                    let target = self.place_in(place, &root);
                    code!(at => #target.#method #turbofish(#(#values),*))
                }
            }
            _ => quote::quote_spanned!(method.span() => #target.#method #turbofish(#(#values),*)),
        };
        let result = self.name("result", id);
        if site.has_holes {
            self.with_type_in(id, &result, &call)
        } else {
            call
        }
    }

    /// A call that cannot be probed. Any copy is immutable, so that a method that takes `&mut self`
    /// after all does not compile, and no change is lost.
    fn adaptor_call(
        &mut self,
        id: Id,
        place: &Place,
        need: &Need,
        method: &TokenStream,
    ) -> TokenStream {
        let tree = self.tree;
        let (receiver, at) = (tree[id].children[0], tree[id].span);
        let site = Site {
            call: id,
            has_holes: false,
            claim: None,
            changes_a_copy: quote!(false),
        };
        let values = Vec::from_iter(
            tree.arguments(id)
                .map(|argument| self.argument(argument, &site).code),
        );
        // Where steps can change a value, its own methods are left to Rust.
        let is_lone_claim = private(
            if tree[0].children.len() == 1 {
                "Yes"
            } else {
                "No"
            },
            at,
        );
        let (name, hole) = (self.variable(place), self.receiver_type(place));
        let (copier, may_empty) = (
            self.variable_copier(receiver, need),
            self.may_empty(receiver, need),
        );
        let target = self.place_in(place, &code!(at => copy.0));
        self.watch_place(receiver);
        code!(at => (match (&&&&(__mt::#is_lone_claim, #hole)).for_adaptor() {
            mode => match mode.receiver(#name[mode.borrows_mutably(#may_empty)].get(), #copier) { copy => #target.#method(#(#values),*) }
        }))
    }

    fn receiver_type(&mut self, place: &Place) -> TokenStream {
        let (at, whole) = (
            place.name.span(),
            input_hole(&self.tree.variables[place.variable].name),
        );
        let part = self.place_in(place, &code!(at => (*#whole.borrowed())));
        code!(at => if false { __mt::Hole::of(&#part) } else { __mt::hole() })
    }

    /// Declares the receiver's `mode`, and the holes that the real call shares with the dead ones.
    fn probe(
        &mut self,
        call: Id,
        place: &Place,
        (method, turbofish): (&Ident, Option<&Turbofish>),
        needs_types: bool,
    ) {
        let tree = self.tree;
        let (receiver, at) = (tree[call].children[0], method.span());
        let (mode, result) = (self.name("mode", receiver), self.name("result", call));
        let holes = Vec::from_iter(
            tree.arguments(call)
                .map(|argument| self.name("argument", argument)),
        );
        self.preamble.extend(
            holes
                .iter()
                .map(|hole| code!(at => let #hole = __mt::argument();)),
        );
        self.preamble.push(result_hole(self.plan, call, &result));

        // Under our own span, so that it draws no lint and leads no editor astray.
        let mut name = method.clone();
        name.set_span(pointing_at(at));
        // Nothing would settle a `_` where the probe misses. The result settles it elsewhere.
        let turbofish = turbofish.filter(|list| words(list).iter().all(|word| word != "_"));
        let generics = Vec::from_iter(
            (0..turbofish.map_or(0, |list| list.args.len()))
                .map(|position| format_ident!("G{position}")),
        );
        let parameters = Vec::from_iter(
            holes
                .iter()
                .map(|_| code!(at => _: impl ::core::marker::Sized)),
        );
        let stand_in = |this: TokenStream| code!(at => fn #name<#(#generics: ?::core::marker::Sized),*>(#this, #(#parameters),*) -> __mt::Missed { __mt::never() });
        let (by_reference, by_value) = (stand_in(code!(at => &self)), stand_in(code!(at => self)));
        let arguments = code!(at => #name #turbofish(#(#holes.parameter()),*));
        let ask = |question: TokenStream, implementors: &[TokenStream]| {
            code!(at =>
                let (question, answer) = (mode.ask(#question), __mt::hole());
                if false {
                    trait Probe { #by_reference }
                    #(impl<T: ?::core::marker::Sized> Probe for #implementors {})*
                    __mt::forget(answer.is(question.receiver(Skipped).#arguments));
                    __mt::never()
                }
                let mode = (&&&answer).outcome().mode(question, #result);
            )
        };
        let questions = [
            ask(
                code!(at => __mt::by_reference(receiver)),
                &[code!(at => &T)],
            ),
            ask(code!(at => (&&receiver).by_value()), &[code!(at => T)]),
            ask(
                code!(at => (&&&receiver).at_last()),
                &[code!(at => &T), code!(at => &mut T)],
            ),
        ];
        let probes = |first: TokenStream| code!(at => struct Skipped; impl Skipped { #by_value } let mode = (&&receiver).#first(); #(#questions)* mode);
        // These standard traits serve references too, which would hide that the value comes first.
        let probes = match (method.to_string().as_str(), holes.len()) {
            ("into" | "try_into", 0) => code!(at => __mt::forget(receiver); __mt::Consumes),
            ("into_iter", 0) => probes(code!(at => if_iterable)),
            ("max" | "min", 1) | ("clamp", 2) => probes(code!(at => if_ordered)),
            _ => probes(code!(at => if_reference)),
        };
        // Arguments that run first need the types of their parameters.
        let real = needs_types.then(|| code!(at => if false { __mt::forget(#result.is(receiver.value().#arguments)); __mt::never() }));
        let hole = self.receiver_type(place);
        self.preamble
            .push(code!(at => let #mode = { let receiver = #hole; #real #probes };));
        let changes = self.note_change(receiver, &code!(at => #mode.changes()));
        self.preamble.push(code!(at => __mt::forget(#mode);));
        self.preamble.extend(changes);
    }
}
