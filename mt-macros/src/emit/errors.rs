//! `?`, the calls whose failure makes it a refused input, and the tries of a costly one.

use proc_macro2::{Span, TokenStream};

use super::{Emitter, flag};
use crate::passes::Plan;
use crate::passes::costly::Role;
use crate::passes::errors::{Source, still_to_come};
use crate::tokens::{code, private};
use crate::tree::Id;

pub(super) fn declarations(plan: &Plan) -> impl Iterator<Item = TokenStream> + '_ {
    plan.sources.iter().flat_map(move |source| {
        let views = source.views.iter().map(|view| flag(plan, "is_same", *view));
        let flags = views.chain([flag(plan, "has_refused", source.call)]);
        flags.map(|name| code!(name.span() => let mut #name = false; __mt::forget(&mut #name);))
    })
}

fn role_code(role: Role, at: Span) -> TokenStream {
    let role = private(&format!("{role:?}"), at);
    code!(at => __mt::service::Role::#role)
}

impl Emitter<'_> {
    pub(super) fn attempt(&mut self, id: Id, operand: Id, at: Span) -> TokenStream {
        let (tree, plan) = (self.tree, self.plan);
        let name = &tree[tree.core(operand)].text;
        let mut value = self.node(operand);
        if plan.settings.options.is_costly() {
            value = self.tried(operand, &value, at);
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
        let is_aside = self.aside > 0 || plan.settings.options.is_costly();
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

    /// The operand of a `?` where calls are costly, after its waits and retries.
    fn tried(&self, operand: Id, value: &TokenStream, at: Span) -> TokenStream {
        let name = &self.tree[self.tree.core(operand)].text;
        let role = match self.plan.costly.roles.get(&operand) {
            Some(role) => role_code(*role, at),
            None => code!(at => __mt::service::role()),
        };
        let tries = code!(at => __mt::service::tries(#name, #role));
        if !self.plan.costly.retried.contains(&operand) {
            return code!(at => (match (#value) { output => { #tries.last(__mt::Fallible::error(&output)); output } }));
        }
        // A pack's argument is counted as a whole, for its first try.
        let counted = self.plan.settings.parameter.as_ref().map(|name| code!(at => __mt::service::start_call(#name, __mt::service::Counter::System).returned();));
        code!(at => (match #tries { mut tries => loop {
            match (#value) { output => if !tries.again(__mt::Fallible::error(&output)) { break output; } }
            #counted
        } }))
    }

    /// In a pack, tells the user's function whether this call is a source run or a follow-up.
    pub(super) fn in_role(&self, id: Id, code: TokenStream) -> TokenStream {
        let Some(role) = self.plan.costly.pack_calls.get(&id) else {
            return code;
        };
        let at = self.tree[id].span;
        let role = role_code(*role, at);
        code!(at => (match __mt::service::set_role(case, #role) {
            outer => match (#code) { output => { __mt::service::set_role(case, outer); output } }
        }))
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
