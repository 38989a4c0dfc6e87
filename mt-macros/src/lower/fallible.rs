//! `?` and `.await` after a call.

use proc_macro2::TokenStream;
use syn::Expr;

use super::{Lower, Position, Use, code};
use crate::forms::{core_of, each_in, name_of};
use crate::roles::Role;
use crate::text::text;

impl Lower {
    /// `call`, which is the core of `expression`, with each `?` and `.await` of that applied.
    pub(super) fn finished(
        &mut self,
        expression: &Expr,
        call: TokenStream,
        role: &Role,
    ) -> TokenStream {
        self.finished_beyond(core_of(expression), expression, call, role)
    }

    /// The same, where `call` is already the code of the part `covered`.
    pub(super) fn finished_beyond(
        &mut self,
        covered: &Expr,
        expression: &Expr,
        call: TokenStream,
        role: &Role,
    ) -> TokenStream {
        match expression {
            _ if std::ptr::eq(covered, expression) => call,
            Expr::Try(attempt) => {
                let at = attempt.question_token.span;
                let name = text(core_of(expression));
                let inner = self.finished_beyond(covered, &attempt.expr, call, role);
                if !self.has_case() {
                    return code!(at => __mt::or_end(#inner, #name));
                }
                let but = self.why_an_error_breaks_the_claim(&attempt.expr, role);
                let exit = self.exit(at);
                code!(at => (match __mt::Fallible::answer(#inner, #name) {
                    __mt::Ok(answer) => answer,
                    __mt::Err(message) => { #but __mt::errored(case, message, but); #exit }
                }))
            }
            Expr::Await(wait) => {
                let inner = self.finished_beyond(covered, &wait.base, call, role);
                code!(wait.await_token.span => __mt::block_on(#inner))
            }
            _ => call,
        }
    }

    /// Declares `but`, which is `None` if an error here only shows an input outside the domain.
    fn why_an_error_breaks_the_claim(&mut self, attempted: &Expr, role: &Role) -> TokenStream {
        let at = crate::text::first_span(attempted);
        let never = code!(at => let but = __mt::None;);
        if self.progress.has_late_condition {
            return never;
        }
        if role.is_round_trip {
            return code!(at => let but = __mt::Some("but a round trip must give back what went in"););
        }
        let Some(source) = &role.source else {
            return never;
        };
        let name = text(source);
        let reason = format!("but `{name}` answers");
        if self.progress.calls.contains(&(name.clone(), true)) {
            return code!(at => let but = __mt::Some(#reason););
        }
        let is_out_of_reach =
            self.progress.calls.contains(&(name, false)) && self.mentions_local(source);
        if is_out_of_reach || !self.has_all_names_of(source) {
            return never;
        }
        // The source has not run yet, so it runs here.
        let source = match attempted {
            Expr::Await(wait) => Expr::Await(syn::ExprAwait {
                base: Box::new(source.clone()),
                ..wait.clone()
            }),
            Expr::Try(_) => return never,
            _ => source.clone(),
        };
        let later_scope = self.scope.ending_with(&source);
        let scope = std::mem::replace(&mut self.scope, later_scope);
        let calls = self.progress.calls.clone();
        let roles = std::mem::take(&mut self.context.roles);
        let position = Position {
            changes: false,
            conditional: true,
            under_cfg: true,
            ..self.position
        };
        let (preamble, call) = self.at(position, |lower| {
            lower.declaring(|lower| lower.expression(&source, Use::Value))
        });
        self.context.roles = roles;
        self.progress.calls = calls;
        self.scope = scope;
        code!(at => #preamble let but = (case.conclusion.is_rerun() && __mt::Fallible::answer(#call, "").is_ok()).then_some(#reason);)
    }

    pub(super) fn mentions_local(&self, expression: &Expr) -> bool {
        crate::text::words(expression)
            .iter()
            .any(|word| self.local(word).is_some())
    }

    /// Whether no name in it is bound by a `let` that is still to come.
    pub(super) fn has_all_names_of(&self, expression: &Expr) -> bool {
        let mut has_all = true;
        each_in(expression, |part| {
            has_all &= name_of(part).is_none_or(|name| !self.progress.later_locals.contains(name))
        });
        has_all
    }
}
