//! Fits each argument of a call to its parameter, and watches whether a follow-up input changed.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::{Expr, Lit};

use super::scope::Access;
use super::{Lower, code, input_hole, private};
use crate::roles::{Role, bare, name_of};
use crate::text::{first_span, text};

/// An argument after rewriting.
pub(super) struct Passed {
    pub code: TokenStream,
    /// Its `Argument` and the slot that keeps what is lent, if it is fitted.
    pub fitted: Option<(Ident, Ident)>,
}

/// What all arguments of one call share.
pub(super) struct Site<'a> {
    pub role: &'a Role,
    /// The hole for the call's result, if the call is a claim.
    pub claim: Option<Ident>,
    /// The `Argument`s, if they are declared ahead for inference.
    pub ahead: Option<Vec<Ident>>,
    pub is_method: bool,
    /// Whether this is the `vec` of a strategy.
    pub is_vec: bool,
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
        let original = role.changed.get(&position).filter(|original| self.is_input_place(original))?;
        let (pair, at) = (format!("`{}` was `{}`", text(argument), text(original)), first_span(argument));
        if self.conditional && self.depth == 0 {
            return Some(code!(at => if case.watches_follow_up() { let _ = #value; case.saw_follow_up("", true); }));
        }
        let (hole, original) = (name_of(original).map(input_hole), self.place(original));
        let hole = hole.map_or_else(|| code!(at => __mt::Hole::of(&#original)), ToTokens::into_token_stream);
        Some(code!(at => if case.watches_follow_up() {
            case.saw_follow_up(#pair, (&&&&(__mt::Hole::of(#value), #hole)).differs()(#value, &#original));
        }))
    }

    pub(super) fn arguments(&mut self, arguments: &[Expr], site: &Site<'_>) -> Vec<Passed> {
        arguments
            .iter()
            .enumerate()
            .map(|(position, argument)| self.argument(argument, position, position + 1 == arguments.len(), site))
            .collect()
    }

    fn argument(&mut self, written: &Expr, position: usize, is_last: bool, site: &Site<'_>) -> Passed {
        let at = first_span(written);
        let lent;
        // `&mut x` on an input means what `x` does: a copy that may be changed.
        let argument = match bare(written) {
            Expr::Reference(reference)
                if reference.mutability.is_some()
                    && (self.is_input_place(&reference.expr) || matches!(*reference.expr, Expr::Call(_))) =>
            {
                &reference.expr
            }
            // A slice has no size, so it can only be lent.
            Expr::Index(index) if matches!(bare(&index.index), Expr::Range(_)) => {
                lent = syn::parse_quote_spanned!(at => &#written);
                &lent
            }
            other => other,
        };
        let access = name_of(argument).and_then(|name| self.access(name));
        let is_place = self.is_input_place(argument) || access == Some(Access::Shared);
        let is_plain = match argument {
            Expr::Lit(literal) => site.is_method || !matches!(literal.lit, Lit::Str(_)),
            Expr::Closure(_) | Expr::Async(_) | Expr::Range(_) => true,
            // The elements of `&[…]` may need the parameter's type to coerce to.
            Expr::Reference(reference) => {
                reference.mutability.is_some() || site.is_method || matches!(*reference.expr, Expr::Array(_))
            }
            _ => {
                let is_made = matches!(
                    argument,
                    Expr::Call(_) | Expr::MethodCall(_) | Expr::Macro(_) | Expr::Try(_) | Expr::Await(_)
                );
                access == Some(Access::AsWritten) || (site.is_method && !is_place && access.is_none() && !is_made)
            }
        };
        let held = private("held", at);
        let change = self.watch_change(site.role, position + usize::from(site.is_method), written, &held);
        let value = match access {
            None if site.is_vec && position == 0 && matches!(argument, Expr::Range(_)) => {
                let range = self.value(argument);
                code!(at => __mt::elements(#range))
            }
            Some(_) => argument.to_token_stream(),
            None if is_place => self.place(argument),
            None => self.value(argument),
        };
        let ahead = site.ahead.as_ref().map(|holes| holes[position].clone());
        // A closure must meet its parameter directly, to learn its types from it.
        let claim = site.claim.as_ref().filter(|_| is_last && !matches!(argument, Expr::Closure(_)));
        let last = |code: TokenStream| {
            claim.map_or(code.clone(), |result| code!(at => __mt::last_argument(case, #result, #code)))
        };
        if is_plain {
            let unseen = change.is_some().then(|| code!(at => case.saw_follow_up("", true)));
            let value = unseen.map_or(value.clone(), |unseen| code!(at => __mt::after(#value, #unseen)));
            return Passed {
                code: last(ahead.map_or(value.clone(), |hole| code!(at => #hole.as_written().is(#value)))),
                fitted: None,
            };
        }
        let (slot, hole) = (self.fresh("slot", at), ahead.clone().unwrap_or_else(|| self.fresh("argument", at)));
        self.preamble.extend(ahead.is_none().then(|| code!(at => let #hole = __mt::argument();)));
        self.preamble.push(code!(at => let mut #slot = (__mt::None, __mt::None);));
        let (value, borrow, method) =
            if is_place { (code!(at => &#value), None, "place") } else { (value, Some(code!(at => &)), "value") };
        let method = private(method, at);
        let change = change.map(|change| code!(at => { let #held = #borrow #held; #change }));
        let fitted =
            last(code!(at => (&&&&&&#hole.holding(#borrow #held)).fit().#method(#held, &mut #slot.0, &mut #slot.1)));
        Passed {
            code: code!(at => match #value { #held => { #change if false { #hole.parameter() } else { #fitted } } }),
            fitted: Some((hole, slot)),
        }
    }
}
