//! A difference of unsigned outputs that falls below zero, which is a negative number and no
//! overflow. Its true value is worked out beside Rust's own.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{BinOp, Expr, ExprBinary, Pat};

use super::{Lower, code};
use crate::forms::{bare, each_in, is_constructor, name_of};
use crate::text::{first_span, text};

/// An expression whose operands have been named.
struct Tree {
    exact: TokenStream,
    plain: TokenStream,
}

#[derive(Default)]
struct Operands {
    names: Vec<Ident>,
    values: Vec<TokenStream>,
}

pub(super) struct Sides {
    operands: Operands,
    /// Each `plain` is a reference.
    trees: [Tree; 2],
}

impl Sides {
    pub(super) fn compared(self, compare: &dyn Fn([TokenStream; 2]) -> TokenStream) -> TokenStream {
        let Self {
            operands: Operands { names, values },
            trees: [left, right],
        } = self;
        let at = first_span(&left.plain);
        let on_true_values = compare([code!(at => &first), code!(at => &second)]);
        let as_written = compare([left.plain, right.plain]);
        let exact = [left.exact, right.exact];
        code!(at => (match (#(#values,)*) { (#(#names,)*) => match __mt::below_zero(#(#exact),*) {
            __mt::Some((first, second)) => #on_true_values,
            __mt::None => #as_written,
        } }))
    }
}

fn operator_of(pair: &ExprBinary) -> Option<u8> {
    matches!(
        pair.op,
        BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_) | BinOp::Rem(_)
    )
    .then(|| text(&pair.op).as_bytes()[0])
}

fn is_signed_cast(cast: &syn::ExprCast) -> bool {
    ["i8", "i16", "i32", "i64", "i128", "isize"].contains(&text(&cast.ty).as_str())
}

fn exact_of(number: &TokenStream) -> TokenStream {
    code!(first_span(number) => (&&(__mt::Hole::of(#number), __mt::Hole::of(#number))).guard().exact(#number))
}

impl Lower {
    /// Whether it comes from a call. The length of an input that stays as it is does not count.
    pub(super) fn is_output(&self, expression: &Expr) -> bool {
        let mut found = false;
        each_in(expression, |part| {
            found |= match part {
                Expr::Call(call) => !is_constructor(&call.func),
                Expr::MethodCall(call) => {
                    let is_as_given = name_of(&call.receiver)
                        .is_some_and(|name| self.is_input(name) && !self.is_changeable(name));
                    !(is_as_given && call.method == "len")
                }
                _ => name_of(part)
                    .and_then(|name| self.local(name))
                    .is_some_and(|local| local.is_output),
            }
        });
        found
    }

    fn is_of_outputs(&self, pair: &ExprBinary) -> bool {
        matches!(pair.op, BinOp::Sub(_))
            && self.is_output(&pair.left)
            && self.is_output(&pair.right)
    }

    fn may_be_below_zero(&self, expression: &Expr) -> bool {
        match bare(expression) {
            Expr::Binary(pair) if operator_of(pair).is_some() => {
                self.is_of_outputs(pair) || self.has_difference(pair)
            }
            Expr::Cast(cast) => is_signed_cast(cast) && self.may_be_below_zero(&cast.expr),
            other => name_of(other)
                .and_then(|name| self.local(name))
                .is_some_and(|local| local.exact.is_some()),
        }
    }

    pub(super) fn has_difference(&self, pair: &ExprBinary) -> bool {
        self.may_be_below_zero(&pair.left) || self.may_be_below_zero(&pair.right)
    }

    fn operand(&mut self, value: TokenStream, operands: &mut Operands) -> Ident {
        let name = self.fresh("operand", first_span(&value));
        operands.names.push(name.clone());
        operands.values.push(value);
        name
    }

    fn tree(&mut self, expression: &Expr, operands: &mut Operands) -> Tree {
        let at = first_span(expression);
        match bare(expression) {
            Expr::Binary(pair) if self.may_be_below_zero(expression) => {
                let operator = operator_of(pair);
                let is_of_outputs = self.is_of_outputs(pair);
                let Tree {
                    exact: left,
                    plain: first,
                } = self.tree(&pair.left, operands);
                let Tree {
                    exact: right,
                    plain: second,
                } = self.tree(&pair.right, operands);
                self.hint_siblings(&pair.left, &pair.right);
                Tree {
                    exact: code!(at => #left.apply(#operator, #right, #is_of_outputs)),
                    plain: self.checked(pair, &first, &second),
                }
            }
            Expr::Cast(cast) if self.may_be_below_zero(expression) => {
                let Tree { exact, plain } = self.tree(&cast.expr, operands);
                let ty = &cast.ty;
                Tree {
                    exact,
                    plain: code!(at => (#plain as #ty)),
                }
            }
            other => {
                let kept =
                    name_of(other).and_then(|name| Some((name, self.local(name)?.exact.clone()?)));
                let value = match &kept {
                    Some((name, _)) => {
                        self.scope.count_use(name);
                        self.variable(name)
                    }
                    None => self.value(expression),
                };
                let name = self.operand(value, operands);
                let exact = exact_of(&code!(at => &#name));
                Tree {
                    exact: kept.map_or(exact.clone(), |(_, kept)| code!(at => #kept.or(#exact))),
                    plain: quote!(#name),
                }
            }
        }
    }

    fn side_tree(&mut self, side: &Expr, operands: &mut Operands) -> Tree {
        let at = first_span(side);
        let kept = name_of(side).and_then(|name| Some((name, self.local(name)?.exact.clone()?)));
        if kept.is_none() && self.may_be_below_zero(side) {
            let Tree { exact, plain } = self.tree(side, operands);
            return Tree {
                exact,
                plain: code!(at => &#plain),
            };
        }
        let reference = match &kept {
            Some((name, _)) => {
                self.scope.count_use(name);
                let place = self.variable(name);
                code!(at => &#place)
            }
            None => self.side(side),
        };
        let name = self.operand(reference, operands);
        let exact = exact_of(&quote!(#name));
        Tree {
            exact: kept.map_or(exact.clone(), |(_, kept)| code!(at => #kept.or(#exact))),
            plain: quote!(#name),
        }
    }

    pub(super) fn exact_sides(&mut self, pair: &ExprBinary) -> Sides {
        let mut operands = Operands::default();
        let trees = [
            self.side_tree(&pair.left, &mut operands),
            self.side_tree(&pair.right, &mut operands),
        ];
        Sides { operands, trees }
    }

    /// For `let d = f(a) - f(b);`, the value and what keeps its true one.
    pub(super) fn difference_local(
        &mut self,
        pattern: &Pat,
        value: &Expr,
    ) -> Option<(TokenStream, Ident)> {
        let name = if let Pat::Type(typed) = pattern {
            &*typed.pat
        } else {
            pattern
        };
        if !matches!(name, Pat::Ident(name) if name.mutability.is_none() && name.by_ref.is_none())
            || !self.may_be_below_zero(value)
        {
            return None;
        }
        let at = first_span(value);
        let mut operands = Operands::default();
        let Tree { exact, plain } = self.tree(value, &mut operands);
        let Operands { names, values } = operands;
        let kept = self.fresh("exact", at);
        let first = &names[0];
        self.preamble.push(code!(at => let #kept: __mt::Exact;));
        let value = code!(at => (match (#(#values,)*) { (#(#names,)*) => {
            #kept = #exact;
            if !#kept.is_below_zero() { #plain } else { (&&(__mt::Hole::of(&#first), __mt::Hole::of(&#first))).guard().placeholder() }
        } }));
        Some((value, kept))
    }

    /// Outside a comparison, a negative value in an unsigned local is an overflow like any other.
    pub(super) fn refuse_placeholder(&mut self, name: &Ident) {
        if let Some(kept) = self.local(name).and_then(|local| local.exact.clone()) {
            let discard = self.discard(&format!("an overflow in `{name}`"), name.span());
            self.preamble
                .push(code!(name.span() => if #kept.is_below_zero() #discard));
        }
    }
}
