//! Variables and their parts: as places, and as copies.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::Expr;

use super::{Lower, code, derived, input_variable};
use crate::forms::{bare, name_of, owner_of};
use crate::text::first_span;

/// What copies a value of the type of `place`.
pub(super) fn copier(place: &TokenStream, is_input: bool) -> TokenStream {
    let at = first_span(place);
    if is_input {
        code!(at => (&&__mt::Hole::of(&#place)).copier())
    } else {
        code!(at => (&&__mt::Hole::of(&#place)).cloner())
    }
}

impl Lower {
    /// The `Variable` that holds a name, if one does.
    pub(super) fn wrapper(&self, name: &Ident) -> Option<Ident> {
        match self.local(name) {
            Some(local) => local.is_wrapped.then(|| derived("local", name)),
            None => self.is_changeable(name).then(|| input_variable(name)),
        }
    }

    /// The place of an input or a local, with no use counted.
    pub(super) fn variable(&self, name: &Ident) -> TokenStream {
        let at = name.span();
        match self.wrapper(name) {
            Some(wrapper) => code!(at => #wrapper.exclusive.shared.value),
            None if self.is_input(name) => {
                let variable = input_variable(name);
                code!(at => (*#variable))
            }
            None => name.to_token_stream(),
        }
    }

    /// The place of a name that is being used.
    pub(super) fn named(&mut self, name: &Ident) -> TokenStream {
        if self.is_input(name) {
            self.use_input(name);
        } else {
            self.scope.count_use(name);
            self.refuse_placeholder(name);
        }
        self.variable(name)
    }

    /// An expression that is only looked at, so that an input in it needs no copy.
    pub(super) fn place(&mut self, expression: &Expr) -> TokenStream {
        let at = first_span(expression);
        match bare(expression) {
            Expr::Field(field) => {
                let base = self.place(&field.base);
                let member = &field.member;
                code!(at => #base.#member)
            }
            Expr::Index(index) => {
                let base = self.place(&index.expr);
                let position = self.value(&index.index);
                quote_spanned!(index.bracket_token.span.join() => #base[#position])
            }
            Expr::Unary(pointer)
                if matches!(pointer.op, syn::UnOp::Deref(_)) && self.position.changes =>
            {
                let star = pointer.op;
                let target = self.place(&pointer.expr);
                code!(at => (#star #target))
            }
            other => match name_of(other).filter(|name| self.is_input(name)) {
                Some(name) => self.named(name),
                None => {
                    let value = self.value(expression);
                    if matches!(expression, Expr::Path(_)) {
                        value
                    } else {
                        code!(at => (#value))
                    }
                }
            },
        }
    }

    /// Whether it is an input, or a part of one that can be copied.
    pub(super) fn is_input_place(&self, expression: &Expr) -> bool {
        match bare(expression) {
            Expr::Field(field) => self.is_input_place(&field.base),
            Expr::Index(index) => {
                self.is_input_place(&index.expr) && !matches!(bare(&index.index), Expr::Range(_))
            }
            other => name_of(other).is_some_and(|name| self.is_input(name)),
        }
    }

    /// The `Variable` of a whole input at its last use, where no copy is needed.
    pub(super) fn surrendered(&self, expression: &Expr) -> Option<Ident> {
        name_of(expression)
            .filter(|name| self.is_changeable(name) && self.is_last_use(name))
            .map(input_variable)
    }

    /// An input or a part of one, as a value of its own.
    pub(super) fn copy(&mut self, expression: &Expr) -> TokenStream {
        let at = first_span(expression);
        let surrendered = self.surrendered(expression);
        let place = self.place(expression);
        let copier = copier(&place, true);
        match surrendered {
            Some(variable) => {
                code!(at => (match #copier { copier => copier.last(#variable[copier.view()].lend()) }))
            }
            None if name_of(expression).is_some() => code!(at => #copier.of(&#place)),
            None => code!(at => __mt::Clone::clone(&#place)),
        }
    }

    /// A place that is about to be changed. `None` for an input where changes go to a copy.
    pub(super) fn changed_place(&mut self, expression: &Expr) -> Option<TokenStream> {
        if let Some(owner) = owner_of(expression) {
            if !self.may_change(owner) && self.is_input(owner) {
                return None;
            }
            self.note_change(owner);
        }
        Some(self.place(expression))
    }

    /// Says ahead of the statement that an input can no longer be copied by building it again.
    pub(super) fn note_change(&mut self, name: &Ident) {
        if self.is_changeable(name) && !self.position.in_closure && !self.is_last_use(name) {
            let place = self.variable(name);
            self.preamble
                .push(code!(name.span() => __mt::mark_changed(&#place);));
        }
    }

    /// The left side of an assignment.
    pub(super) fn target(&mut self, target: &Expr) -> TokenStream {
        match target {
            Expr::Tuple(tuple) => {
                let parts = tuple.elems.iter().map(|part| self.target(part));
                quote_spanned!(tuple.paren_token.span.join() => (#(#parts,)*))
            }
            _ if owner_of(target).is_none() => self.value(target),
            _ => {
                owner_of(target)
                    .filter(|owner| self.local(owner).is_some())
                    .into_iter()
                    .for_each(|owner| super::scope::add(&mut self.found.reassigned, owner));
                self.changed_place(target).unwrap_or_else(|| {
                    let message = "an input can be changed only by a statement of a block, as in `name: { x = 1; f(x) == 1 }`";
                    let error = syn::Error::new_spanned(target, message).into_compile_error();
                    quote::quote!((*#error))
                })
            }
        }
    }

    /// What `catches` puts in the place of this path.
    pub(super) fn replaced(&self, path: &Expr) -> Option<Expr> {
        let replacement = self.context.replacement.as_ref()?;
        let is_local = name_of(path).is_some_and(|name| self.local(name).is_some());
        (!is_local && crate::roles::is_target(&crate::text::text(path), replacement))
            .then(|| replacement.with.clone())
    }
}
