//! Collects what a statement says about the types of its inputs.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprArray, ExprTuple, UnOp};

use super::{Lower, code, input_hole};
use crate::forms::{bare, is_comparison, name_of, undressed};
use crate::text::{first_span, text, words};

/// How sure a hint is. A hint has no effect on a type that a surer one has settled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Argument,
    Arithmetic,
    Sibling,
    Element,
}

struct Hint {
    strength: Strength,
    input: Ident,
    code: TokenStream,
}

#[derive(Default)]
pub struct Inference {
    /// Declarations of holes, and dead calls that settle them.
    pub(super) calls: Vec<TokenStream>,
    /// The text of each of those calls, and the hole for its result.
    pub(super) results: Vec<(String, Ident)>,
    pub(super) arguments: Vec<Ident>,
    hints: Vec<Hint>,
    /// The weakest hints: an input, the calls that transform it from the outermost on, and the
    /// parameter that this feeds.
    transformed: Vec<(Ident, Vec<String>, TokenStream)>,
    /// Inputs that a method is called on, which needs a type and not just "some number".
    pub receivers: Vec<Ident>,
    /// Arithmetic on inputs alone, to be checked before a call can panic on the same values.
    pub(super) overflow_checks: Vec<TokenStream>,
}

impl Inference {
    pub fn calls(&self) -> TokenStream {
        self.calls.iter().cloned().collect()
    }

    /// The dead calls on their own, with no real call after them to settle the rest.
    pub fn calls_alone(&self) -> TokenStream {
        let Self {
            calls, arguments, ..
        } = self;
        quote::quote!(#(#calls)* #(#arguments.as_written();)*)
    }

    pub fn hints(&self, for_input: impl Fn(&Ident) -> bool) -> TokenStream {
        let mut hints = Vec::from_iter(self.hints.iter().filter(|hint| for_input(&hint.input)));
        hints.sort_by_key(|hint| hint.strength);
        let transformed = self
            .transformed
            .iter()
            .filter(|(input, ..)| for_input(input))
            .filter_map(|(input, calls, parameter)| {
                let hole = input_hole(input);
                let result_of = |call: &String| {
                    self.results
                        .iter()
                        .find(|(known, _)| known == call)
                        .map(|(_, result)| result)
                };
                let mut kept = code!(input.span() => (&&__mt::pair(#hole, #hole)).transformed());
                result_of(&calls[0])?;
                for result in calls.iter().rev().filter_map(result_of) {
                    kept = code!(input.span() => (&&#kept.feeds(#result)).transformed());
                }
                Some(code!(input.span() => (&&&&&&&#kept.feeds(#parameter)).hint();))
            });
        hints
            .into_iter()
            .map(|hint| hint.code.clone())
            .chain(transformed)
            .collect()
    }
}

/// The operands of an arithmetic expression, or else the expression itself.
fn terms(expression: &Expr) -> Vec<&Expr> {
    match undressed(expression) {
        Expr::Binary(pair) if !is_comparison(&pair.op) => {
            [terms(&pair.left), terms(&pair.right)].concat()
        }
        Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => terms(&unary.expr),
        other => vec![other],
    }
}

impl Lower {
    pub(super) fn mentions_untyped(&self, tokens: &impl ToTokens) -> bool {
        !self.context.untyped.is_empty()
            && words(tokens)
                .iter()
                .any(|word| self.context.untyped.contains(word))
    }

    fn untyped<'a>(&self, expression: &'a Expr) -> Option<&'a Ident> {
        name_of(undressed(expression)).filter(|name| {
            self.context.untyped.contains(name) && (self.is_input(name) || !self.context.notes)
        })
    }

    fn hint(&mut self, strength: Strength, expression: &Expr, other: &TokenStream) {
        let Some(name) = self.untyped(expression) else {
            return;
        };
        self.hint_through(strength, name, &input_hole(name), expression, other);
    }

    /// `hole` has the type of `written`, which the input `name` is all or a part of.
    fn hint_through(
        &mut self,
        strength: Strength,
        name: &Ident,
        hole: &impl ToTokens,
        written: &Expr,
        other: &TokenStream,
    ) {
        let at = name.span();
        // A written `&` rules out the level that passes by value.
        let levels = if matches!(bare(written), Expr::Reference(_)) {
            code!(at => &&&&&&)
        } else {
            code!(at => &&&&&&&)
        };
        self.inference.hints.push(Hint {
            strength,
            input: name.clone(),
            code: code!(at => (#levels __mt::pair(#hole, #other)).hint();),
        });
    }

    /// For inputs that are the elements of a tuple, an array, a `vec!` or a `Some`.
    fn hint_elements(&mut self, argument: &Expr, parameter: &TokenStream) {
        let whole = undressed(argument);
        let at = first_span(argument);
        let elements = match whole {
            Expr::Tuple(ExprTuple { elems, .. }) | Expr::Array(ExprArray { elems, .. }) => {
                elems.clone()
            }
            Expr::Call(call) if text(&call.func) == "Some" => call.args.clone(),
            Expr::Macro(call) if call.mac.path.is_ident("vec") => call
                .mac
                .parse_body_with(Punctuated::parse_terminated)
                .unwrap_or_default(),
            _ => return,
        };
        let names = elements
            .iter()
            .filter(|element| !matches!(bare(element), Expr::Reference(_)));
        let names = Vec::from_iter(names.filter_map(|element| self.untyped(element)));
        let count = elements.len();
        for name in &names {
            let hole = input_hole(name);
            let holes = names.iter().map(|name| input_hole(name));
            let list = code!(at => __mt::Vec::from(#hole.array::<1>()));
            let shapes = match whole {
                Expr::Tuple(_) if names.len() < count => return,
                Expr::Tuple(_) => vec![code!(at => (#(#holes.value(),)*))],
                // An array is lent as a slice just as a list is.
                Expr::Array(_) => vec![code!(at => #hole.array::<#count>()), list],
                Expr::Macro(_) => vec![list],
                _ => vec![code!(at => __mt::Some(#hole.value()))],
            };
            for shape in shapes {
                self.hint_through(
                    Strength::Element,
                    name,
                    &code!(at => __mt::result_of(|| #shape)),
                    argument,
                    parameter,
                );
            }
        }
    }

    pub(super) fn hint_argument(&mut self, argument: &Expr, parameter: &TokenStream) {
        self.hint_elements(argument, parameter);
        match undressed(argument) {
            Expr::Path(_) => self.hint(Strength::Argument, argument, parameter),
            // A generic transformation is taken to keep its first argument's type.
            Expr::Call(call) => {
                let mut calls = vec![text(call)];
                let mut first = call.args.first();
                while let Some(Expr::Call(inner)) = first.map(undressed) {
                    calls.push(text(inner));
                    first = inner.args.first();
                }
                if let Some(input) = first.and_then(|first| self.untyped(first)) {
                    self.inference
                        .transformed
                        .push((input.clone(), calls, parameter.clone()));
                }
            }
            other => terms(other)
                .into_iter()
                .for_each(|term| self.hint(Strength::Arithmetic, term, parameter)),
        }
    }

    /// The two sides of an operator most likely have one type.
    pub(super) fn hint_siblings(&mut self, left: &Expr, right: &Expr) {
        if self.context.untyped.is_empty() {
            return;
        }
        for (side, other) in [(left, right), (right, left)] {
            let holes = terms(other)
                .into_iter()
                .filter_map(|term| match name_of(term) {
                    Some(name) => {
                        (self.context.notes && self.is_input(name)).then(|| input_hole(name))
                    }
                    None => self
                        .inference
                        .results
                        .iter()
                        .find(|(call, _)| *call == text(term))
                        .map(|(_, hole)| hole.clone()),
                });
            for hole in Vec::from_iter(holes) {
                terms(side)
                    .into_iter()
                    .for_each(|term| self.hint(Strength::Sibling, term, &quote::quote!(#hole)));
            }
        }
    }
}
