//! Sends each kind of node to its code, and wraps that in what the passes asked for.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Macro;

use super::{Emitter, flag};
use crate::forms::{is_assertion, macro_name};
use crate::tokens::code;
use crate::tree::{Id, Kind, Origin, Statement, Template, Usage};

impl Emitter<'_> {
    pub(super) fn node(&mut self, id: Id) -> TokenStream {
        self.wrapped(id, false)
    }

    /// `by_items` turns an iterator into the list of its items.
    pub(super) fn wrapped(&mut self, id: Id, by_items: bool) -> TokenStream {
        let node = &self.tree[id];
        let at = node.span;
        let mut code = self.under_cfg(id, |emitter| emitter.swapped(id, by_items));
        code = self.compared_with_input(id, code);
        if self.plan.ownership.is_holder(id) && self.aside == 0 {
            let borrows = flag(self.plan, "borrows", id);
            code = code!(at => (match (#code) { value => { #borrows.is((&&&__mt::Hole::of(&value)).borrows()); value } }));
        }
        if self.at_last_result.is_some()
            && node.usage != Usage::Dropped
            && self.tree.callee(id).is_some()
            && self.tree.has_case(id)
            && !self.tree.has_open_type(id)
        {
            code = self.held_in_step(id, code);
        }
        let is_call = |id: Id| self.tree.callee(id).is_some() && self.tree.method(id).is_none();
        if node.usage == Usage::Test
            && (is_call(id) || matches!(node.kind, Kind::Not) && is_call(node.children[0]))
        {
            code = code!(at => __mt::Claim::verdict(#code).holds());
        }
        let attributes = &node.attributes;
        if node.is_parenthesized || !attributes.is_empty() {
            code = code!(at => #(#attributes)* (#code));
        }
        code
    }

    /// The code with its line in the report.
    pub(super) fn shown(&mut self, id: Id, by_items: bool) -> TokenStream {
        let mut code = self.bare(id);
        if by_items {
            code = code!(self.tree[id].span => (match (#code) { side => (&&&__mt::Hole::of(&side)).items().of(side) }));
        }
        self.observed(id, code)
    }

    fn bare(&mut self, id: Id) -> TokenStream {
        let node = &self.tree[id];
        let at = node.span;
        let code = match (&node.kind, &node.children[..]) {
            (Kind::Rust(template) | Kind::Composite(_, template), _) => self.filled(template),
            (Kind::Place(_), _) => self.value(id),
            (Kind::Call(callee), _) => self.call(id, callee),
            (Kind::Comparison { .. }, _) => self.test(id),
            (Kind::Arithmetic(_) | Kind::Negation | Kind::Update(_), _) => self.arithmetic(id),
            (Kind::Closure { template, .. }, &[body]) => self.closure(id, template, body),
            (
                Kind::Macro {
                    call,
                    arguments,
                    captures,
                },
                _,
            ) => self.macro_call(id, call, arguments, captures),
            (Kind::Try(mark), &[operand]) => self.attempt(id, operand, *mark),
            (Kind::Await(keyword), &[future]) => {
                let future = self.node(future);
                code!(*keyword => __mt::block_on(#future))
            }
            (Kind::Reference { is_mut }, &[target]) => {
                let (target, mutable) = (self.node(target), is_mut.then(|| syn::Token![mut](at)));
                quote::quote_spanned!(at => & #mutable #target)
            }
            (Kind::Not, &[operand]) => {
                let operand = self.node(operand);
                quote::quote_spanned!(at => !#operand)
            }
            (Kind::Logical(operator), &[left, right]) => {
                let (left, right) = (self.node(left), self.node(right));
                quote!(#left #operator #right)
            }
            (Kind::Return, &[claim]) => {
                let verdict = self.verdict(claim);
                code!(at => return __mt::conclude(case, #verdict))
            }
            _ => self.block(id),
        };
        let code = self.metered(id, self.in_role(id, code));
        self.noting_refusal(id, code)
    }

    pub(super) fn filled(&mut self, template: &Template) -> TokenStream {
        template.fill(&mut |gap| gap.map(|id| self.node(id)).unwrap_or_default())
    }

    fn closure(&mut self, id: Id, template: &Template, body: Id) -> TokenStream {
        let at = self.tree[body].span;
        let (preamble, mut code) = self.declaring(|emitter| emitter.node(body));
        if !matches!(self.tree[body].kind, Kind::Block) {
            code = code!(at => { #preamble #code });
        }
        let closure = template.fill(&mut |_| code.clone());
        let captured = self.plan.ownership.captured.get(&id).into_iter().flatten();
        let copies = TokenStream::from_iter(captured.map(|place| self.copy_for_closure(*place)));
        if copies.is_empty() {
            closure
        } else {
            code!(at => ({ #copies #closure }))
        }
    }

    fn macro_call(
        &mut self,
        id: Id,
        call: &Macro,
        arguments: &[Template],
        captures: &[Id],
    ) -> TokenStream {
        let at = self.tree[id].span;
        let mut arguments = Vec::from_iter(arguments.iter().map(|argument| self.filled(argument)));
        for capture in captures {
            let Some(place) = self.tree.place(*capture) else {
                continue;
            };
            let is_outer = self.tree.variables[place.variable].origin == Origin::Outer;
            if is_outer || self.plan.ownership.wrapped.contains(&place.variable) {
                let (name, value) = (&place.name, self.node(*capture));
                arguments.push(quote!(#name = #value));
            }
        }
        let mut code = Macro {
            tokens: quote!(#(#arguments),*),
            ..call.clone()
        }
        .into_token_stream();
        if macro_name(call).starts_with("prop_ass") && self.tree.has_case(id) {
            let exit = self.exit(id);
            code = code!(at => if __mt::prop_fails(case, __mt::apply((), |()| -> __mt::TestCaseResult { #code; __mt::Ok(()) })) { #exit });
        }
        let has_last_claim = self.tree.ids().any(|id| {
            matches!(
                self.tree.statement(id),
                Some(Statement::Claim { is_last: true })
            )
        });
        if is_assertion(call) && !has_last_claim {
            code = code!(at => { __mt::asserting(); #code });
        }
        code
    }
}
