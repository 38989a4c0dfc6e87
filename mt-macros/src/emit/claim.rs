//! Claims, which give a `Verdict`, and comparisons.

use proc_macro2::TokenStream;
use quote::quote;
use syn::BinOp;

use super::Emitter;
use crate::passes::ownership::Release;
use crate::passes::rows::written;
use crate::text::{first_span, location, text};
use crate::tokens::{code, private};
use crate::tree::{Id, Kind, Origin, Setting, Usage};

impl Emitter<'_> {
    pub(super) fn verdict(&mut self, id: Id) -> TokenStream {
        let verdict = self.bare_verdict(id);
        self.named(id, verdict)
    }

    /// Lets the report say that this claim failed, if it must.
    pub(super) fn named(&self, id: Id, verdict: TokenStream) -> TokenStream {
        if !self.plan.rows.claims.contains(&id) {
            return verdict;
        }
        let (at, text) = (self.tree[id].span, written(self.tree, id));
        let (file, line) = location(at);
        code!(at => __mt::at_claim(#verdict, &__mt::ClaimSite(#text, #file, #line)))
    }

    fn bare_verdict(&mut self, id: Id) -> TokenStream {
        let node = &self.tree[id];
        let at = node.span;
        match (&node.kind, &node.children[..]) {
            (Kind::Comparison { .. }, _) => self.comparison(id),
            (Kind::Logical(operator), &[left, right]) => {
                let is_and = matches!(operator, BinOp::And(_));
                let (mut first, second) = (self.verdict(left), self.verdict(right));
                if self.tree.has_case(id) {
                    first = code!(at => __mt::compared(case, #first));
                }
                // Through `if`, which drops each side's temporaries as `&&` does.
                code!(at => ({
                    let mut verdict;
                    if { verdict = #first; verdict.holds() == #is_and } { verdict = #second; }
                    verdict
                }))
            }
            (Kind::Not, &[inner]) if self.tree[inner].usage == Usage::Claim => {
                let inner = self.verdict(inner);
                code!(at => (!#inner))
            }
            _ => {
                let value = self.node(id);
                code!(at => (match (#value) { claim => __mt::Claim::verdict(claim) }))
            }
        }
    }

    /// A statement that ends the case if the verdict is against it.
    pub(super) fn unless_it_holds(&self, id: Id, verdict: &TokenStream) -> TokenStream {
        let (at, exit) = (self.tree[id].span, self.exit(id));
        let verdict = self.named(id, verdict.clone());
        if self.tree.has_case(id) {
            code!(at => if __mt::fails(case, #verdict) { #exit };)
        } else {
            code!(at => __mt::require(#verdict);)
        }
    }

    /// A comparison inside a larger expression, where it gives a `bool`.
    pub(super) fn test(&mut self, id: Id) -> TokenStream {
        let (
            Kind::Comparison {
                operator,
                is_approximate,
            },
            &[left, right, ..],
        ) = (&self.tree[id].kind, &self.tree[id].children[..])
        else {
            return TokenStream::new();
        };
        let at = self.tree[id].span;
        let may_be_iterators =
            [left, right].iter().all(|side| self.is_result(*side)) && self.tree.has_case(id);
        if *is_approximate || may_be_iterators || self.is_exact(left) || self.is_exact(right) {
            let verdict = self.comparison(id);
            return code!(at => #verdict.holds());
        }
        let (left, right) = (self.node(left), self.node(right));
        quote!(#left #operator #right)
    }

    fn is_result(&self, side: Id) -> bool {
        self.tree.callee(self.tree.core(side)).is_some() && !self.tree.has_open_type(side)
    }

    /// A reference to one side, with an iterator as the list of its items.
    fn side(&mut self, id: Id) -> TokenStream {
        let at = self.tree[id].span;
        if self.is_exact(id) {
            let carried = self.carried(id);
            return code!(at => &#carried);
        }
        let value = self.wrapped(id, self.is_result(id));
        let is_output = self.tree.variable(id).is_some_and(|variable| {
            variable.origin == Origin::Let
                && variable.source.is_some_and(|source| self.is_result(source))
        });
        match self.plan.ownership.released.get(&id) {
            Some(Release::Place) => {
                code!(at => &*(match &#value { held => (&&__mt::Hole::of(held)).snapshot()(held) }))
            }
            Some(release) => {
                let receivers = if let Release::IfChangedBy(receivers) = release {
                    &receivers[..]
                } else {
                    &[]
                };
                let modes = receivers
                    .iter()
                    .map(|receiver| self.name("mode", *receiver));
                let first = private(if receivers.is_empty() { "Yes" } else { "No" }, at);
                let slot = self.name("referent", id);
                let released = code!(at => &(match (#value) {
                    side => (&&&&(__mt::#first #(.or(#modes.changes()))*, __mt::Hole::of(&side))).releaser().of(side, &mut #slot)
                }));
                self.preamble.push(code!(at => let mut #slot = __mt::None;));
                released
            }
            None if is_output => {
                code!(at => &*(match &#value { held => (&&&__mt::Hole::of(held)).kept_items().of(held) }))
            }
            None => code!(at => &(#value)),
        }
    }

    fn comparison(&mut self, id: Id) -> TokenStream {
        let (Kind::Comparison { operator, .. }, &[first, second, ..]) =
            (&self.tree[id].kind, &self.tree[id].children[..])
        else {
            return TokenStream::new();
        };
        let at = first_span(operator);
        let (left, right) = (
            private("left", self.tree[first].span),
            private("right", self.tree[second].span),
        );
        let sides = [self.side(first), self.side(second)];
        let tolerance = self.tolerance(id);
        let plain = code!(at => *#left #operator *#right);
        let holes = code!(at => (__mt::Hole::of(#left), __mt::Hole::of(#right)));
        let close = if self.plan.settings.in_pack {
            code!(at => (&&#holes).comparison()(#left, #right, &tolerance))
        } else {
            code!(at => match (&&&&&#holes).closeness().sides(#left, #right) {
                (left, right) => __mt::Approx::approx(left, right, &tolerance),
            })
        };
        let verdict = match operator {
            _ if tolerance.is_none() => code!(at => __mt::Claim::verdict(#plain)),
            BinOp::Eq(_) => close,
            BinOp::Ne(_) => code!(at => __mt::apart(#close, &tolerance)),
            _ => code!(at => __mt::either(#plain, #close)),
        };
        let mut verdict = self.reported(id, verdict, tolerance.is_none());
        let [(left_pattern, left_carry), (right_pattern, right_carry)] =
            [(first, &left), (second, &right)].map(|(side, name)| {
                let carry = private(&format!("{name}_carry"), at);
                if self.is_exact(side) {
                    (code!(at => (#name, #carry)), code!(at => *#carry))
                } else {
                    (quote!(#name), code!(at => __mt::NO_CARRY))
                }
            });
        if self.is_exact(first) || self.is_exact(second) {
            let (symbol, loosened) = (
                text(operator),
                tolerance.as_ref().map_or_else(
                    || code!(at => __mt::None),
                    |_| code!(at => __mt::Some(tolerance)),
                ),
            );
            verdict = code!(at => match (#left_carry, #right_carry) {
                (__mt::None, __mt::None) => { #verdict }
                carries => (&&#holes).guard().compare((#left, carries.0), #symbol, (#right, carries.1), #loosened),
            });
        }
        let tolerance = tolerance.map(|tolerance| code!(at => let tolerance = #tolerance;));
        code!(at => (match (#(#sides),*) { (#left_pattern, #right_pattern) => { #tolerance #verdict } }))
    }

    /// Keeps the sides `left` and `right` of a claim for the report.
    fn reported(&self, id: Id, verdict: TokenStream, is_exact: bool) -> TokenStream {
        let tree = self.tree;
        if tree[id].usage != Usage::Claim || !tree.has_case(id) {
            return verdict;
        }
        let at = first_span(&verdict);
        let [first, second] = [0, 1].map(|side| &tree[tree[id].children[side]]);
        let (left, right) = (private("left", first.span), private("right", second.span));
        // Under `!`, or before `||`, another part of the claim may still save the case.
        let can_be_saved = |part: Id| {
            tree[part]
                .parent
                .is_some_and(|outer| match tree[outer].kind {
                    Kind::Logical(BinOp::Or(_)) => tree[outer].children[0] == part,
                    ref kind => matches!(kind, Kind::Not),
                })
        };
        let is_deciding = !tree
            .path_up(id)
            .take_while(|part| tree[*part].usage == Usage::Claim)
            .any(can_be_saved);
        let names = [&first.text, &second.text];
        let shown = code!(left.span() => &(&&&&__mt::Hole::of(#left)).side().of(#left), &(&&__mt::Hole::of(#right)).show().of(#right));
        let results = (tree.setting == Setting::StateStep)
            .then(|| code!(at => turn.result(&true, __mt::Some(&__mt::Sides(verdict.holds(), #shown)), false);));
        code!(at =>
            __mt::comparing(case);
            let verdict = #verdict;
            #results
            if verdict.holds() || !#is_deciding { verdict } else { __mt::refuted(case, verdict, #is_exact, [#(#names),*], #shown) }
        )
    }

    /// `None` for an exact comparison.
    fn tolerance(&mut self, id: Id) -> Option<TokenStream> {
        let node = &self.tree[id];
        let Some(&amount) = node.children.get(2) else {
            let is_approximate = matches!(
                node.kind,
                Kind::Comparison {
                    is_approximate: true,
                    ..
                }
            );
            return is_approximate
                .then(|| code!(node.span => __mt::standard_tolerance(__mt::None)));
        };
        let (at, value) = (self.tree[amount].span, self.node(amount));
        let written = code!(at => __mt::tolerance(#value));
        // The `tolerance` option is only a default for `~=`, except on the use of a pack.
        Some(if self.plan.settings.in_pack {
            code!(at => __mt::standard_tolerance(__mt::Some(#written)))
        } else {
            written
        })
    }
}
