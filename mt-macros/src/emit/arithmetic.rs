//! Guards the statement's own arithmetic. The operators stay Rust's, so that types infer as usual.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::passes::arithmetic::{Guard, Premise, symbol};
use crate::tokens::{code, input_hole, private};
use crate::tree::{Id, Kind};

/// What a guarded operator says of an overflow in the values `left` and `right`.
struct Check {
    guard: TokenStream,
    overflows: TokenStream,
    /// Leaves the case if it is to be discarded.
    discards: TokenStream,
    symbol: u8,
    reason: String,
}

impl Emitter<'_> {
    pub(super) fn is_exact(&self, id: Id) -> bool {
        self.plan
            .arithmetic
            .guards
            .get(&id)
            .is_some_and(|guard| guard.is_exact)
    }

    pub(super) fn arithmetic(&mut self, id: Id) -> TokenStream {
        let node = &self.tree[id];
        let at = node.span;
        let operands = Vec::from_iter(node.children.iter().map(|operand| self.node(*operand)));
        let (first, second) = (&operands[0], operands.get(1));
        let Some(guard) = self.plan.arithmetic.guards.get(&id) else {
            return match &node.kind {
                Kind::Arithmetic(operator) => quote!(#first #operator #second),
                Kind::Update(operator) => quote!(#second #operator #first),
                _ => quote::quote_spanned!(at => -#first),
            };
        };
        let Check {
            overflows,
            discards,
            reason,
            ..
        } = self.check(id, guard);
        let fails =
            (guard.discard_if != Some(Vec::new())).then(|| code!(at => __mt::overflowed(#reason)));
        let check = code!(at => if #overflows { #discards #fails });
        let result = self.operation(id);
        match &node.kind {
            Kind::Arithmetic(_) => {
                code!(at => (match (#first, #second) { (left, right) => { #check; #result } }))
            }
            Kind::Update(_) => {
                code!(at => (match (#first, &mut #second) { (right, left) => { #check; #result } }))
            }
            _ => code!(at => (match (#first,) { (left,) => { #check; #result } })),
        }
    }

    fn operation(&self, id: Id) -> TokenStream {
        let at = self.tree[id].span;
        match &self.tree[id].kind {
            Kind::Arithmetic(operator) => code!(at => left #operator right),
            Kind::Update(operator) => code!(at => *left #operator right),
            _ => code!(at => -left),
        }
    }

    /// A value, and its true value if its type cannot hold that.
    pub(super) fn carried(&mut self, id: Id) -> TokenStream {
        let node = &self.tree[id];
        let at = node.span;
        let Some(guard) = self
            .plan
            .arithmetic
            .guards
            .get(&id)
            .filter(|guard| guard.is_exact)
        else {
            let value = self.node(id);
            return code!(at => (#value, __mt::NO_CARRY));
        };
        let operands = Vec::from_iter(node.children.iter().map(|operand| self.carried(*operand)));
        let patterns = [
            code!(at => (left, left_carry)),
            code!(at => (right, right_carry)),
        ];
        let patterns = &patterns[..operands.len()];
        let right = if operands.len() == 2 {
            code!(at => (&right, right_carry))
        } else {
            code!(at => (&left, left_carry))
        };
        let Check {
            guard,
            overflows,
            discards,
            symbol,
            reason,
        } = self.check(id, guard);
        let result = self.operation(id);
        code!(at => (match (#(#operands,)*) { (#(#patterns,)*) => {
            if left_carry.is_none() && #right.1.is_none() && !#overflows { (#result, __mt::NO_CARRY) } else {
                #discards
                #guard.carry((&left, left_carry), #symbol, #right, #reason)
            }
        } }))
    }

    fn check(
        &self,
        id: Id,
        Guard {
            discard_if,
            discard_zero_if,
            ..
        }: &Guard,
    ) -> Check {
        let node = &self.tree[id];
        let at = node.span;
        let symbol = symbol(&node.kind).unwrap_or_default();
        let (left, right) = match node.kind {
            Kind::Arithmetic(_) => (code!(at => &left), code!(at => &right)),
            Kind::Update(_) => (code!(at => &*left), code!(at => &right)),
            _ => (code!(at => &left), code!(at => &left)),
        };
        let fault = if b"/%".contains(&symbol) {
            "a division by zero or an overflow"
        } else {
            "an overflow"
        };
        let reason = format!("{fault} in `{}`", node.text);
        let guard = code!(at => (&&(__mt::Hole::of(#left), __mt::Hole::of(#right))).guard());
        let method = private(
            if b"<>".contains(&symbol) {
                "shifts_too_far"
            } else {
                "overflows"
            },
            at,
        );
        let discard = self.discard(id, &reason);
        let is_zero = code!(at => #guard.is_zero(#right));
        let discards = [(discard_if, None), (discard_zero_if, Some(is_zero))]
            .into_iter()
            .filter_map(|(premises, test)| {
                let premises = premises
                    .as_ref()?
                    .iter()
                    .map(|premise| self.premise(id, *premise));
                let tests = Vec::from_iter(test.into_iter().chain(premises));
                Some(if tests.is_empty() {
                    discard.clone()
                } else {
                    code!(at => if #(#tests)&&* #discard)
                })
            });
        Check {
            overflows: code!(at => #guard.#method(#left, #symbol, #right)),
            discards: discards.collect(),
            guard,
            symbol,
            reason,
        }
    }

    fn premise(&self, id: Id, premise: Premise) -> TokenStream {
        let at = self.tree[id].span;
        match premise {
            Premise::Reads(place) => {
                let changes = self.any_changes(&[place]);
                code!(at => !#changes)
            }
            Premise::Standard(input) => {
                let hole = input_hole(&self.tree.variables[input].name);
                code!(at => (&&#hole).is_standard())
            }
        }
    }

    /// Tries the arithmetic on inputs that belongs before this step.
    pub(super) fn hoisted(&mut self, step: Id) -> TokenStream {
        let hoisted = self
            .plan
            .arithmetic
            .hoisted
            .get(&step)
            .into_iter()
            .flatten();
        let check = |id: &Id| {
            let holes = Vec::from_iter(
                self.tree
                    .places_in(*id)
                    .map(|(_, place)| input_hole(&self.tree.variables[place.variable].name)),
            );
            let code = self.aside(|emitter| emitter.arithmetic(*id));
            // The operators of other types may have effects, and so run only in their place.
            code!(self.tree[*id].span => if #((&&(#holes, #holes)).guard().applies())&&* { __mt::forget(#code); })
        };
        hoisted.map(check).collect()
    }
}
