//! Calls to a costly system: counted, timed, tried again, and stopped at by a preview.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

use super::method::only_reads;
use super::{Lower, Position, Use, code, has_open_type, private};
use crate::forms::{core_of, undressed};
use crate::roles::Role;
use crate::text::{first_span, text};

/// The last argument that is worked out by a call, after which a preview has seen the follow-up.
fn last_made<'a>(arguments: impl IntoIterator<Item = &'a Expr>) -> Option<usize> {
    let is_made = |argument: &Expr| {
        matches!(
            undressed(argument),
            Expr::Call(_) | Expr::MethodCall(_) | Expr::Macro(_)
        )
    };
    let made = arguments
        .into_iter()
        .enumerate()
        .filter(|(_, argument)| is_made(argument));
    made.last().map(|(position, _)| position)
}

impl Lower {
    /// Whether a preview must not make this call. Only what is known to be harmless runs.
    fn may_be_the_system(&self, function: &str, role: &Role) -> bool {
        let is_label = ["classify", "cover", "note"]
            .iter()
            .any(|label| function.rsplit("::").next() == Some(label));
        self.context.counts_calls && !role.is_transformation && !is_label
    }

    /// The argument after which a preview stops in place of calling the function, and its name.
    pub(super) fn preview_stop(
        &self,
        function: &str,
        arguments: &[Expr],
        role: &Role,
    ) -> Option<(usize, String)> {
        let position = last_made(arguments).filter(|_| self.may_be_the_system(function, role))?;
        Some((position, function.into()))
    }

    /// `code`, which is the core of `expression`, with an `.await` after it applied and counted.
    /// Gives the part of `expression` that this covers.
    pub(super) fn metered<'a>(
        &mut self,
        expression: &'a Expr,
        code: TokenStream,
        function: Option<&str>,
        role: &Role,
    ) -> (&'a Expr, TokenStream) {
        let at = first_span(expression);
        let mut covered = expression;
        while let Expr::Try(attempt) = covered {
            covered = &attempt.expr;
        }
        let code = self.finished(covered, code, role);
        let core = core_of(expression);
        let (method, arguments) = match core {
            Expr::Call(call) => (None, &call.args),
            Expr::MethodCall(call) => (Some(&call.method), &call.args),
            _ => return (covered, code),
        };
        let Some(function) = function
            .map(String::from)
            .or(method.map(ToString::to_string))
            .filter(|_| self.context.counts_calls)
        else {
            return (covered, code);
        };
        let is_waited_for = !std::ptr::eq(core, expression);
        let is_harmless = method.is_some_and(|method| {
            only_reads(method) && method != "get" && arguments.is_empty() || method == "clone"
        });
        let stop = (self.may_be_the_system(&function, role)
            && (is_waited_for || !is_harmless)
            && last_made(arguments).is_none())
        .then(|| code!(at => __mt::service::stop_if_previewing(#function);));
        // In a chain such as `ask(follow_up(x)).len()`, the receiver is where a preview stops.
        let stop = stop.filter(
            |_| !matches!(core, Expr::MethodCall(call) if self.stops_within(&call.receiver)),
        );
        let counter = private(
            if is_waited_for || role.watched.is_some() {
                "System"
            } else {
                "Helper"
            },
            at,
        );
        let code = code!(at => (match { #stop __mt::service::start_call(#function, __mt::service::Counter::#counter) } {
            call => match #code { output => { call.returned(); output } }
        }));
        (covered, code)
    }

    fn stops_within(&self, receiver: &Expr) -> bool {
        let core = core_of(undressed(receiver));
        let role = self.context.roles.get(&text(core));
        matches!(core, Expr::Call(_) | Expr::MethodCall(_))
            && role.is_some_and(|role| role.watched.is_some())
    }

    pub(super) fn is_retried(&self, expression: &Expr) -> bool {
        self.context.retries && matches!(expression, Expr::Try(_))
    }

    pub(super) fn repeatedly<T>(&mut self, repeats: bool, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.at(
            Position {
                repeats: repeats || self.position.repeats,
                ..self.position
            },
            lower,
        )
    }

    pub(super) fn retried(&self, call: &TokenStream) -> TokenStream {
        let at = first_span(call);
        // A pack's argument is counted as a whole, for its first try.
        let counted = self.context.parameter.as_ref().map(|name| code!(at => __mt::service::start_call(#name, __mt::service::Counter::System).returned();));
        code!(at => (match __mt::service::tries() { mut tries => loop {
            let output = #call;
            if !tries.again(__mt::Fallible::has_failed(&output)) { break output; }
            #counted
        } }))
    }

    /// Whether this run has to be able to give way to its twin: the follow-up to the source, to
    /// measure noise, or a source that comes first to the follow-up, for a preview.
    pub(super) fn twin_of(&self, expression: &Expr, role: &Role) -> Option<(TokenStream, Expr)> {
        let twin = role.twin.as_ref().filter(|_| {
            self.has_case() && !self.position.conditional && self.context.survey.is_some()
        })?;
        if self.mentions_local(twin) || !self.has_all_names_of(twin) || has_open_type(twin) {
            return None;
        }
        let has_run = self
            .progress
            .calls
            .iter()
            .any(|(call, _)| *call == text(twin));
        let condition = match role.is_source? {
            true if self.context.counts_calls && !has_run => quote!(__mt::service::is_previewing()),
            false if self.context.compares_noise => {
                code!(first_span(twin) => __mt::service::is_noise_probe(case))
            }
            _ => return None,
        };
        Some((condition, with_core(expression, twin)))
    }

    /// The twin's code, which leaves no trace in what is known about the statement so far.
    pub(super) fn aside(&mut self, twin: &Expr, usage: Use) -> TokenStream {
        let scope = self.scope.clone();
        let calls = self.progress.calls.clone();
        let roles = self.context.roles.clone();
        for role in self.context.roles.values_mut() {
            role.changed.clear();
            role.source = None;
        }
        let position = Position {
            conditional: true,
            under_cfg: true,
            repeats: true,
            ..self.position
        };
        let code = self.at(position, |lower| lower.call(twin, usage));
        self.context.roles = roles;
        self.progress.calls = calls;
        self.scope = scope;
        code
    }
}

/// `expression` with its `?` and `.await`, around another call.
fn with_core(expression: &Expr, core: &Expr) -> Expr {
    match expression {
        Expr::Try(attempt) => Expr::Try(syn::ExprTry {
            expr: Box::new(with_core(&attempt.expr, core)),
            ..attempt.clone()
        }),
        Expr::Await(wait) => Expr::Await(syn::ExprAwait {
            base: Box::new(with_core(&wait.base, core)),
            ..wait.clone()
        }),
        _ => core.clone(),
    }
}
