//! Blocks and their statements.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Macro;

use super::Emitter;
use super::variable::declaration;
use crate::forms::is_cfg;
use crate::passes::conditions::Early;
use crate::tokens::{code, input_hole};
use crate::tree::{Id, Kind, Origin, Projection, Setting, Statement, Usage};

impl Emitter<'_> {
    pub(super) fn root(&mut self) -> TokenStream {
        let tree = self.tree;
        let (at, steps) = (tree[0].span, &tree[0].children);
        let early = self.plan.early.as_ref().map(|early| self.early(early));
        let mut pieces = Vec::new();
        for step in steps {
            let (hoisted, mut code) = (self.hoisted(*step), self.step(*step));
            if self
                .plan
                .early
                .as_ref()
                .is_some_and(|early| early.condition == *step)
            {
                code = code!(at => if !is_tested { #code });
            }
            // A step of a state that is given up after this still belongs to its history.
            let has_begun = tree.setting == Setting::StateStep
                && Some(step) != steps.last()
                && !matches!(
                    tree.statement(*step),
                    Some(
                        Statement::Condition { .. }
                            | Statement::Let {
                                reason: Some(_),
                                ..
                            }
                    )
                );
            let begun = has_begun.then(|| code!(at => turn.began();));
            pieces.push((
                self.plan.locks.contains(step),
                quote!(#hoisted #code #begun),
            ));
        }
        let has_last_claim = steps.iter().any(|step| {
            matches!(
                tree.statement(*step),
                Some(Statement::Claim { is_last: true })
            )
        });
        let end = (!has_last_claim && tree.setting == Setting::Relation)
            .then(|| code!(at => __mt::conclude_block(case);));
        let code = pieces
            .into_iter()
            .rev()
            .fold(quote!(#end), |rest, (may_lock, piece)| {
                if may_lock {
                    code!(at => #piece case.contain(|| { #rest });)
                } else {
                    quote!(#piece #rest)
                }
            });
        quote!(#early #code)
    }

    fn early(
        &mut self,
        Early {
            condition,
            uses,
            variables,
        }: &Early,
    ) -> TokenStream {
        let is_changed = self.any_changes(uses);
        let holes = Vec::from_iter(
            variables
                .iter()
                .map(|id| input_hole(&self.tree.variables[*id].name)),
        );
        let test = self.aside(|emitter| emitter.step(*condition));
        code!(self.tree[0].span => let is_tested = !#is_changed #(&& (&&#holes).is_frozen())*; if is_tested { #test })
    }

    pub(super) fn block(&mut self, id: Id) -> TokenStream {
        let node = &self.tree[id];
        let is_statement = |child: &Id| self.tree.statement(*child).is_some();
        // A value alone may borrow from its slots, which must then outlive the block.
        let is_value_alone = node.usage == Usage::Value && !node.children.iter().any(is_statement);
        let mut code = TokenStream::from_iter(self.bound(id));
        for child in &node.children {
            code.extend(if is_statement(child) {
                self.step(*child)
            } else if is_value_alone {
                self.node(*child)
            } else {
                let (preamble, tail) = self.declaring(|emitter| emitter.node(*child));
                quote!(#preamble #tail)
            });
        }
        quote::quote_spanned!(node.span => { #code })
    }

    fn step(&mut self, id: Id) -> TokenStream {
        let attributes = &self.tree[id].attributes;
        let (preamble, statements) =
            self.declaring(|emitter| emitter.under_cfg(id, |emitter| emitter.statements(id)));
        let cfg = Vec::from_iter(attributes.iter().filter(|attribute| is_cfg(attribute)));
        let (first, rest) = statements.split_at(1);
        let rest = rest.iter().map(|statement| quote!(#(#cfg)* #statement));
        quote!(#preamble #(#attributes)* #(#first)* #(#rest)*)
    }

    fn statements(&mut self, id: Id) -> Vec<TokenStream> {
        let node = &self.tree[id];
        let (at, inner) = (node.span, node.children.first().copied().unwrap_or(id));
        vec![match self.tree.statement(id) {
            Some(Statement::Rust(template)) => self.filled(template),
            Some(Statement::Let {
                template,
                variables,
                reason,
            }) => {
                let local = self.filled(template);
                let otherwise = reason
                    .as_ref()
                    .map(|reason| self.discard(id, reason))
                    .into_iter();
                let declarations = variables
                    .iter()
                    .flat_map(|variable| declaration(self.plan, *variable));
                return [code!(at => #local #(else #otherwise)*;)]
                    .into_iter()
                    .chain(self.bound(id))
                    .chain(declarations)
                    .collect();
            }
            Some(Statement::Call) => return self.dropped_call(id, inner),
            // A last call with a `;` is a claim only if it gives one.
            Some(Statement::Claim { is_last: true })
                if !self.tree.ends_bare && self.tree.callee(self.tree.core(inner)).is_some() =>
            {
                let (call, verdict) = (self.node(inner), self.named(inner, code!(at => claim)));
                code!(at => match (#call) { value => {
                    let (claim, rest) = (&&&__mt::Hole::of(&value)).last_call().split(value);
                    __mt::conclude(case, #verdict);
                    rest
                } };)
            }
            Some(Statement::Claim { is_last: true }) => {
                let verdict = self.verdict(inner);
                code!(at => __mt::conclude(case, #verdict);)
            }
            Some(Statement::Claim { .. }) => {
                let verdict = self.verdict(inner);
                self.unless_it_holds(id, &verdict)
            }
            Some(Statement::Condition { reason, call }) => {
                let (test, discard) = (self.node(inner), self.discard(id, reason));
                // Still through the user's macro, so that its import counts as used.
                let holds = call.as_ref().map_or_else(
                    || code!(at => ::core::convert::identity::<bool>(#test)),
                    |call| {
                        quote::ToTokens::into_token_stream(Macro {
                            tokens: quote!(@holds #test),
                            ..call.clone()
                        })
                    },
                );
                code!(at => if !(#holds) #discard;)
            }
            Some(Statement::Label) | None => {
                let call = self.node(inner);
                code!(at => #call;)
            }
        }]
    }

    fn dropped_call(&mut self, id: Id, call: Id) -> Vec<TokenStream> {
        let tree = self.tree;
        let (at, name) = (tree[id].span, &tree[id].text);
        let is_state = tree.setting == Setting::StateStep;
        let shown = code!(at => &(&&__mt::Hole::of(&value)).show().of(&value));
        let line = tree.has_case(id).then(|| {
            if is_state {
                self.step_result(id)
            } else if tree.callee(tree.core(call)).is_some() {
                code!(at => if case.journal.wants_values() { __mt::step(case, #name, #shown); })
            } else {
                TokenStream::new()
            }
        });
        let dropped = &self.plan.observation.dropped;
        let watched = dropped
            .iter()
            .zip(0u32..)
            .find(|((step, _), _)| **step == id)
            .map_or_else(
                || code!(at => __mt::None),
                |((_, uses), number)| {
                    let could_change = self.any_changes(uses);
                    code!(at => __mt::Some((#number, #name, #could_change)))
                },
            );
        let (value, check) = (
            self.node(call),
            self.unless_it_holds(id, &code!(at => verdict)),
        );
        // A step's result is shown, so it is used even if it is a `Result`.
        let rest = if is_state {
            code!(at => __mt::forget(rest))
        } else {
            code!(at => rest)
        };
        let statement = code!(at => match (#value) { value => {
            #line
            let (claim, rest) = (&&&&__mt::Hole::of(&value)).dropped().split(value, #watched);
            if let __mt::Some(verdict) = claim { #check }
            #rest
        } };);
        let lines = self.given_whole(call).into_iter().map(|input| {
            let (name, place) = (&tree[input].text, self.place(input));
            code!(at => if case.journal.wants_values() { __mt::changed(case, #name, &(&&__mt::Hole::of(&#place)).show().of(&#place)); })
        });
        [statement].into_iter().chain(lines).collect()
    }

    /// The inputs that a call may have changed, and that are read again after it.
    fn given_whole(&self, call: Id) -> Vec<Id> {
        let tree = self.tree;
        if tree.setting != Setting::Relation
            || !tree.has_case(call)
            || tree[call].position.in_loop
            || tree.callee(tree.core(call)).is_none()
        {
            return Vec::new();
        }
        let operands = tree
            .operands(tree.core(call))
            .into_iter()
            .map(|id| match tree[id].kind {
                Kind::Reference { is_mut: true } => tree[id].children[0],
                _ => id,
            });
        let end = tree.within(call).end;
        operands
            .filter(|id| {
                tree.place(*id).is_some_and(|place| {
                    place.projection == Projection::Whole
                        && tree.variables[place.variable].origin == Origin::Input
                        && tree
                            .later_uses(*id, place)
                            .iter()
                            .any(|later| *later >= end)
                })
            })
            .collect()
    }
}
