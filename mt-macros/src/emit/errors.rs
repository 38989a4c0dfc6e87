//! `?`, and the calls whose failure makes it a refused input.

use proc_macro2::{Span, TokenStream};

use super::{Emitter, flag};
use crate::passes::Plan;
use crate::passes::errors::{Source, still_to_come};
use crate::tokens::code;
use crate::tree::Id;

pub(super) fn declarations(plan: &Plan) -> impl Iterator<Item = TokenStream> + '_ {
    plan.sources.iter().flat_map(move |source| {
        let views = source.views.iter().map(|view| flag(plan, "is_same", *view));
        let flags = views.chain([flag(plan, "has_refused", source.call)]);
        flags.map(|name| code!(name.span() => let mut #name = false; __mt::forget(&mut #name);))
    })
}

impl Emitter<'_> {
    pub(super) fn attempt(&mut self, id: Id, operand: Id, at: Span) -> TokenStream {
        let (tree, plan) = (self.tree, self.plan);
        let name = &tree[tree.core(operand)].text;
        let mut value = self.node(operand);
        if self.plan.costly.retried.contains(&operand) {
            value = self.retried(&value, at);
        }
        if !self.tree.has_case(id) {
            return code!(at => __mt::or_end(#value, #name));
        }
        let flags = self
            .plan
            .sources
            .iter()
            .map(|source| flag(self.plan, "has_refused", source.call));
        let is_refused = code!(at => (false #(|| #flags)*));
        let mut later = TokenStream::new();
        let is_aside = self.aside > 0;
        for source in still_to_come(tree, &plan.sources, id).filter(|_| !is_aside) {
            let is_changed = self.any_changes(&source.earlier);
            let call = self.tree.awaited(source.call);
            let (preamble, call) =
                self.aside(|emitter| emitter.declaring(|emitter| emitter.node(call)));
            later.extend(code!(at => if __mt::judges_errors(case) && !#is_refused && !#is_changed { #preamble __mt::forget(#call); }));
        }
        let exit = self.exit(id);
        code!(at => (match __mt::Fallible::answer(#value, #name) {
            __mt::Ok(answer) => answer,
            __mt::Err(message) => { #later __mt::failed(case, message, #is_refused); #exit }
        }))
    }

    fn retried(&self, call: &TokenStream, at: Span) -> TokenStream {
        // A pack's argument is counted as a whole, for its first try.
        let counted = self.plan.settings.parameter.as_ref().map(|name| code!(at => __mt::service::start_call(#name, __mt::service::Counter::System).returned();));
        code!(at => (match __mt::service::tries() { mut tries => loop {
            let output = #call;
            if !tries.again(__mt::Fallible::has_failed(&output)) { break output; }
            #counted
        } }))
    }

    /// Notes whether a call on the inputs as generated has failed.
    pub(super) fn noting_refusal(&self, id: Id, code: TokenStream) -> TokenStream {
        let at = self.tree[id].span;
        let Some(Source {
            call,
            earlier,
            views,
        }) = self
            .plan
            .sources
            .iter()
            .find(|source| self.tree.awaited(source.call) == id)
        else {
            return code;
        };
        let (has_refused, is_changed) = (
            flag(self.plan, "has_refused", *call),
            self.any_changes(earlier),
        );
        let views = views.iter().map(|view| flag(self.plan, "is_same", *view));
        code!(at => (match (#code) { output => {
            #has_refused = (&&__mt::Hole::of(&output)).refusal()(&output) && !#is_changed #(&& #views)*;
            output
        } }))
    }

    /// Notes whether a view such as `s.as_str()` has the contents of its input.
    pub(super) fn compared_with_input(&mut self, id: Id, code: TokenStream) -> TokenStream {
        if !self
            .plan
            .sources
            .iter()
            .any(|source| source.views.contains(&id))
        {
            return code;
        }
        let (at, is_same) = (self.tree[id].span, flag(self.plan, "is_same", id));
        let input = self.place(self.tree[id].children[0]);
        // These convert, to a type that cannot be asked for yet.
        let after = if self.tree.has_open_type(id) {
            code!(at => before)
        } else {
            code!(at => (&&__mt::Hole::of(&view)).contents()(&view))
        };
        code!(at => (match (&&__mt::Hole::of(&#input)).contents()(&#input) {
            before => match (#code) { view => { #is_same = before.is_some() && before == #after; view } }
        }))
    }
}
