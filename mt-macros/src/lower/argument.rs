//! Fits each argument of a call to its parameter, and watches whether a follow-up input changed.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::{Expr, Lit};

use super::place::copier;
use super::scope::{Access, add};
use super::{Lower, Use, code, input_hole, private};
use crate::forms::{bare, is_cfg, name_of, owner_of, take_attributes};
use crate::roles::Role;
use crate::text::{first_span, text};

/// Methods whose closure's result is wanted, so that an in-place call in it yields a copy.
const MAPPING: [&str; 5] = ["map", "flat_map", "filter_map", "and_then", "then"];

/// An argument after rewriting.
pub(super) struct Passed {
    pub code: TokenStream,
    /// Its `Argument` and the slot that keeps what is lent, if it is fitted.
    pub fitted: Option<(TokenStream, Ident)>,
}

/// What all arguments of one call share.
pub(super) struct Site<'a> {
    pub role: &'a Role,
    /// The hole for the call's result, if the call is a claim.
    pub claim: Option<Ident>,
    /// Whether the call's `()` is used, so that it changes a copy.
    pub wants_copy: TokenStream,
    pub is_statement: bool,
    /// The `Argument`s, if they are declared ahead for inference.
    pub ahead: Option<Vec<Ident>>,
    pub method: Option<&'a Ident>,
    /// The argument after which a preview stops, and the function's name.
    pub preview_stop: Option<(usize, String)>,
    /// Whether this is the `vec` of a strategy.
    pub is_vec: bool,
}

/// How an argument reaches its parameter.
enum Passing {
    /// As in plain Rust.
    Plain(TokenStream),
    /// A value that the callee may keep or be lent.
    Value(TokenStream),
    /// A place that stays as it is: lent, or copied by the second.
    Place(TokenStream, TokenStream),
    /// The same in a step, where a copy in its place would hide a change.
    Part(TokenStream),
    /// A `Variable` and its place, which the callee may change.
    Variable(Ident, TokenStream, TokenStream),
    /// A written `&mut` whose result may be used.
    Changed(TokenStream, TokenStream),
}

impl Lower {
    /// Compares the argument that `value` refers to with the source run's.
    pub(super) fn watch_change(
        &mut self,
        role: &Role,
        position: usize,
        argument: &Expr,
        value: &Ident,
    ) -> Option<TokenStream> {
        let change = role
            .changed
            .get(&position)
            .filter(|change| self.is_input_place(&change.original))?;
        let pair = format!("`{}` was `{}`", text(argument), text(&change.original));
        let at = first_span(argument);
        if self.position.conditional && self.position.depth == 0 {
            return Some(
                code!(at => if case.watch.wants_follow_up() { let _ = #value; case.watch.saw_follow_up("", true); }),
            );
        }
        let scope = self.scope.clone();
        let original = self.place(&change.original);
        self.scope = scope;
        let hole = name_of(&change.original).map_or_else(
            || code!(at => __mt::Hole::of(&#original)),
            |name| input_hole(name).into_token_stream(),
        );
        let is_round_trip = change
            .is_chain
            .then(|| code!(at => !__mt::has_drawn(case) ||));
        Some(code!(at => if case.watch.wants_follow_up() {
            case.watch.saw_follow_up(#pair, #is_round_trip (&&&&(__mt::Hole::of(#value), #hole)).differs()(#value, &#original));
        }))
    }

    pub(super) fn arguments(&mut self, arguments: &[Expr], site: &Site<'_>) -> Vec<Passed> {
        let last = arguments.len().saturating_sub(1);
        arguments
            .iter()
            .enumerate()
            .map(|(position, argument)| self.argument(argument, position, position == last, site))
            .collect()
    }

    fn passing(&mut self, written: &Expr, site: &Site<'_>) -> Passing {
        let at = first_span(written);
        if take_attributes(&mut written.clone()).iter().any(is_cfg) {
            return Passing::Plain(
                syn::Error::new(
                    at,
                    "an argument cannot have a `cfg` here; put it on a statement",
                )
                .into_compile_error(),
            );
        }
        match bare(written) {
            Expr::Reference(reference) if reference.mutability.is_some() => {
                self.passing_mutably(written, &reference.expr, site)
            }
            // A slice has no size, so it can only be lent.
            Expr::Index(index) if matches!(bare(&index.index), Expr::Range(_)) => {
                self.passing(&syn::parse_quote_spanned!(at => &#written), site)
            }
            // The elements of `&[…]` may need the parameter's type to coerce to.
            Expr::Reference(reference)
                if site.method.is_some() || matches!(*reference.expr, Expr::Array(_)) =>
            {
                Passing::Plain(self.value(written))
            }
            Expr::Lit(literal) if site.method.is_some() || !matches!(literal.lit, Lit::Str(_)) => {
                Passing::Plain(self.value(written))
            }
            Expr::Closure(_)
                if site
                    .method
                    .is_some_and(|method| MAPPING.iter().any(|name| method == name)) =>
            {
                Passing::Plain(self.expression(bare(written), Use::Side))
            }
            Expr::Closure(_) | Expr::Async(_) | Expr::Range(_) => {
                Passing::Plain(self.value(bare(written)))
            }
            argument if self.is_input_place(argument) => self.passing_input(argument),
            argument => match name_of(argument).filter(|name| self.local(name).is_some()) {
                Some(name) => self.passing_local(name, site),
                None => {
                    let is_made = matches!(
                        argument,
                        Expr::Call(_)
                            | Expr::MethodCall(_)
                            | Expr::Macro(_)
                            | Expr::Try(_)
                            | Expr::Await(_)
                    );
                    let value = self.value(argument);
                    if site.method.is_some() && !is_made {
                        Passing::Plain(self.counted(argument, value, site))
                    } else {
                        Passing::Value(value)
                    }
                }
            },
        }
    }

    /// Under `max_calls`, a function that an adaptor is given counts like one that is called.
    fn counted(&self, argument: &Expr, function: TokenStream, site: &Site<'_>) -> TokenStream {
        const OTHER_ADAPTORS: [&str; 5] = ["for_each", "any", "all", "find_map", "try_for_each"];
        let is_adaptor = site.method.is_some_and(|method| {
            method != "then"
                && MAPPING
                    .iter()
                    .chain(&OTHER_ADAPTORS)
                    .any(|name| method == name)
        });
        if !self.context.counts_calls
            || !is_adaptor
            || !matches!(argument, Expr::Path(_))
            || crate::forms::is_constructor(argument)
        {
            return function;
        }
        let name = text(argument).trim_start_matches("self::").to_owned();
        code!(first_span(argument) => |item| {
            let call = __mt::service::start_call(#name, __mt::service::Counter::System);
            let output = #function(item);
            call.returned();
            output
        })
    }

    fn passing_mutably(&mut self, written: &Expr, target: &Expr, site: &Site<'_>) -> Passing {
        let is_shared_local = owner_of(target)
            .and_then(|name| self.local(name))
            .is_some_and(|local| local.access == Access::Shared && !local.may_be_a_loan);
        let is_ours = self.is_input_place(target) || (is_shared_local && name_of(target).is_some());
        // In a claim, `&mut x` means what `x` does: a copy that may be changed.
        let is_copied = is_ours
            && !(self.position.changes
                && owner_of(target).is_some_and(|owner| self.may_change(owner)));
        if is_copied || matches!(target, Expr::Call(_)) {
            return self.passing(target, site);
        }
        if !is_ours || site.is_statement || site.method.is_some() {
            return Passing::Plain(self.value(written));
        }
        let place = self.changed_place(target).unwrap_or_default();
        Passing::Changed(copier(&place, !is_shared_local), place)
    }

    fn passing_input(&mut self, argument: &Expr) -> Passing {
        let at = first_span(argument);
        let Some(name) = name_of(argument) else {
            let place = self.place(argument);
            return if self.position.changes {
                Passing::Part(place)
            } else {
                Passing::Place(place, code!(at => __mt::Clones))
            };
        };
        if self.surrendered(argument).is_some() {
            return Passing::Value(self.copy(argument));
        }
        let can_change = !self.is_last_use(name) && self.may_change(name);
        let place = self.place(argument);
        let copier = copier(&place, true);
        match self.wrapper(name).filter(|_| can_change) {
            Some(variable) => Passing::Variable(variable, place, copier),
            None => Passing::Place(place, copier),
        }
    }

    fn passing_local(&mut self, name: &Ident, site: &Site<'_>) -> Passing {
        let is_settled = self
            .context
            .survey
            .as_ref()
            .is_none_or(|survey| !survey.reassigned.contains(name));
        // Rust would refuse to move it here, as it is used again, so it can be fitted too.
        let is_as_if_shared = site.is_statement
            && !self.position.conditional
            && is_settled
            && self
                .local(name)
                .is_some_and(|local| local.is_mut_let && !local.may_be_a_loan);
        let access = self.access(name);
        let place = self.named(name);
        match access {
            Some(Access::Last) => Passing::Value(place),
            Some(Access::AsWritten) if !is_as_if_shared => Passing::Plain(place),
            _ if !self.position.changes => {
                Passing::Place(place, code!(name.span() => __mt::Clones))
            }
            _ => {
                add(&mut self.found.passed, name);
                match self.wrapper(name) {
                    Some(variable) => {
                        Passing::Variable(variable, place.clone(), copier(&place, false))
                    }
                    None if access == Some(Access::AsWritten) => Passing::Plain(place),
                    None => Passing::Part(place),
                }
            }
        }
    }

    fn argument(
        &mut self,
        written: &Expr,
        position: usize,
        is_last: bool,
        site: &Site<'_>,
    ) -> Passed {
        let at = first_span(written);
        let held = private("held", at);
        let change = self.watch_change(
            site.role,
            position + usize::from(site.method.is_some()),
            written,
            &held,
        );
        let passing = match self.passing(written, site) {
            Passing::Plain(range)
                if site.is_vec && position == 0 && matches!(bare(written), Expr::Range(_)) =>
            {
                Passing::Plain(code!(at => __mt::elements(#range)))
            }
            passing => passing,
        };
        let ahead = site.ahead.as_ref().map(|holes| holes[position].clone());
        // A closure must meet its parameter directly, to learn its types from it.
        let claim = site
            .claim
            .as_ref()
            .filter(|_| is_last && !matches!(bare(written), Expr::Closure(_)));
        let last = |code: TokenStream| {
            claim.map_or(
                code.clone(),
                |result| code!(at => __mt::last_argument(case, #result, #code)),
            )
        };
        let stop = site
            .preview_stop
            .as_ref()
            .filter(|(last, _)| *last == position);
        let stop =
            stop.map(|(_, function)| code!(at => __mt::service::stop_if_previewing(#function)));
        let as_written = |value: TokenStream| {
            let value = stop.as_ref().map_or(
                value.clone(),
                |stop| code!(at => __mt::after(#value, #stop)),
            );
            let value = if change.is_some() {
                code!(at => __mt::after(#value, case.watch.saw_follow_up("", true)))
            } else {
                value
            };
            last(ahead.as_ref().map_or(
                value.clone(),
                |hole| code!(at => #hole.as_written().is(#value)),
            ))
        };
        if let Passing::Plain(value) = passing {
            return Passed {
                code: as_written(value),
                fitted: None,
            };
        }
        let wants_copy = &site.wants_copy;
        let slot = self.fresh("slot", at);
        if let Passing::Changed(copier, place) = passing {
            self.preamble
                .push(code!(at => let mut #slot = ((), __mt::None);));
            let value = code!(at => (match #copier { copier => __mt::lend_mut(&mut #place, copier, #wants_copy, &mut #slot.1) }));
            return Passed {
                code: as_written(value),
                fitted: Some((code!(at => __mt::lent_mut()), slot)),
            };
        }
        let hole = ahead.clone().unwrap_or_else(|| self.fresh("argument", at));
        self.preamble.extend(
            ahead
                .is_none()
                .then(|| code!(at => let #hole = __mt::argument();)),
        );
        self.preamble
            .push(code!(at => let mut #slot = (__mt::None, __mt::None);));
        let slots = code!(at => &mut #slot.0, &mut #slot.1);
        let name = text(written);
        let (value, borrow, fitting) = match passing {
            Passing::Place(place, copier) => (
                code!(at => &#place),
                None,
                code!(at => way.place(#held, #copier, #slots)),
            ),
            Passing::Part(place) => (
                code!(at => &#place),
                None,
                code!(at => way.unless_changed(#wants_copy, #name).place(#held, __mt::Clones, #slots)),
            ),
            Passing::Variable(variable, place, copier) => (
                code!(at => &#place),
                None,
                code!(at => match (#copier, way.view()) { (copier, view) => way.variable(#variable[view].lend(), copier, #wants_copy, #slots) }),
            ),
            Passing::Value(value) | Passing::Plain(value) | Passing::Changed(_, value) => (
                value,
                Some(code!(at => &)),
                code!(at => way.value(#held, #slots)),
            ),
        };
        let stop = stop.map(|stop| code!(at => __mt::service::preview_argument(#name, &(&&__mt::Hole::of(#held)).show().of(#held)); #stop;));
        let change = (change.is_some() || stop.is_some())
            .then(|| code!(at => { let #held = #borrow #held; #change #stop }));
        let fitted = last(
            code!(at => match (&&&&&&&&#hole.holding(#borrow #held)).fit() { way => #fitting }),
        );
        Passed {
            code: code!(at => match #value { #held => { #change if false { #hole.parameter() } else { #fitted } } }),
            fitted: Some((hole.into_token_stream(), slot)),
        }
    }
}
