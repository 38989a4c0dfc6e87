//! Sends each kind of expression to its node.

use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprBinary, Lit, UnOp};

use super::Resolver;
use crate::forms::{bare, is_assignment, is_comparison, is_logical, take_attributes};
use crate::markers::{is_approximate, tolerance_of};
use crate::text::{first_span, text};
use crate::tree::{Id, Kind, Setting, Shape, Template, Usage};

/// Resolves the expressions directly inside another.
struct Children<'r, 'a>(&'r mut Resolver<'a>);

/// Turns `x` into `x: (x)`, which clippy does not ask the user to shorten.
fn spell_out(field: &mut syn::FieldValue) {
    if field.colon_token.is_none() {
        field.colon_token = Some(Default::default());
        field.expr = Expr::Paren(syn::ExprParen {
            attrs: Vec::new(),
            paren_token: Default::default(),
            expr: Box::new(field.expr.clone()),
        });
    }
}

impl VisitMut for Children<'_, '_> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        self.0.replace(expression, Usage::Value);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        spell_out(field);
        let under_cfg = !field.attrs.is_empty();
        self.0.at(
            |position| position.under_cfg |= under_cfg,
            |resolver| resolver.replace(&mut field.expr, Usage::Value),
        );
    }

    fn visit_expr_repeat_mut(&mut self, array: &mut syn::ExprRepeat) {
        self.visit_expr_mut(&mut array.expr);
    }

    fn visit_block_mut(&mut self, _: &mut syn::Block) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_path_mut(&mut self, _: &mut syn::Path) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
}

fn shape_of(expression: &Expr) -> Option<Shape> {
    Some(match expression {
        Expr::Tuple(_) => Shape::Tuple,
        Expr::Array(_) => Shape::Array,
        Expr::Struct(_) | Expr::Repeat(_) => Shape::Other,
        Expr::Cast(_) => Shape::Cast,
        Expr::Range(_) => Shape::Range,
        Expr::Lit(literal) if matches!(literal.lit, Lit::Str(_)) => Shape::Text,
        Expr::Lit(_) | Expr::Path(_) => Shape::Constant,
        _ => return None,
    })
}

impl Resolver<'_> {
    pub(super) fn expression(&mut self, written: &Expr, usage: Usage) -> Id {
        let mut outer = written.clone();
        let attributes = take_attributes(&mut outer);
        let inner = bare(&outer);
        let label = (text(inner), first_span(inner));
        let id = self.node(label, attributes, usage, |resolver| {
            resolver.kind(inner, usage)
        });
        self.tree.nodes[id].is_parenthesized = !std::ptr::eq(inner, &outer);
        id
    }

    /// Resolves a part of a template, and leaves a gap in its place.
    pub(super) fn replace(&mut self, part: &mut Expr, usage: Usage) -> Id {
        let id = self.expression(part, usage);
        *part = Template::gap(id);
        id
    }

    fn kind(&mut self, expression: &Expr, usage: Usage) -> Kind {
        if let Expr::Path(_) = expression
            && let Some(replacement) = self.replacement(expression)
        {
            return Kind::Composite(Shape::Constant, Template::of(replacement));
        }
        if let Some(place) = self.place(expression) {
            return place;
        }
        let ends_the_case = !self.position.in_closure && self.tree.setting != Setting::Strategy;
        let (operand, usage, kind) = match expression {
            Expr::Binary(pair) => return self.binary(pair, usage),
            Expr::Call(call) => return self.call(call),
            Expr::MethodCall(call) => return self.method_call(call),
            Expr::Macro(call) => return self.macro_call(&call.mac),
            Expr::Reference(reference) => {
                let is_mut = reference.mutability.is_some();
                let usage = if is_mut {
                    Usage::Changed
                } else {
                    Usage::Borrowed
                };
                (&reference.expr, usage, Kind::Reference { is_mut })
            }
            Expr::Unary(not) if matches!(not.op, UnOp::Not(_)) => {
                let is_claim = usage == Usage::Claim && matches!(bare(&not.expr), Expr::Binary(_));
                (
                    &not.expr,
                    if is_claim { usage } else { Usage::Value },
                    Kind::Not,
                )
            }
            Expr::Unary(minus) if matches!(minus.op, UnOp::Neg(_)) => {
                (&minus.expr, Usage::Value, Kind::Negation)
            }
            Expr::Try(attempt) if ends_the_case => (
                &attempt.expr,
                Usage::Value,
                Kind::Try(attempt.question_token.span),
            ),
            Expr::Await(wait) if ends_the_case => {
                (&wait.base, Usage::Value, Kind::Await(wait.await_token.span))
            }
            _ => return self.control(expression.clone(), usage),
        };
        self.expression(operand, usage);
        kind
    }

    /// An expression that only takes the values of its parts.
    pub(super) fn plain(&mut self, mut expression: Expr) -> Kind {
        visit_mut::visit_expr_mut(&mut Children(self), &mut expression);
        match shape_of(&expression) {
            Some(shape) => Kind::Composite(shape, Template::of(expression)),
            None => Kind::Rust(Template::of(expression)),
        }
    }

    fn binary(&mut self, pair: &ExprBinary, usage: Usage) -> Kind {
        let ExprBinary {
            left, op, right, ..
        } = pair;
        if is_comparison(op) {
            self.expression(left, Usage::Side);
            self.expression(right, Usage::Side);
            if let Some(amount) = tolerance_of(pair) {
                self.expression(&amount, Usage::Value);
            }
            return Kind::Comparison {
                operator: *op,
                is_approximate: is_approximate(pair),
            };
        }
        if is_logical(op) {
            let usage = if usage == Usage::Claim {
                usage
            } else {
                Usage::Test
            };
            self.expression(left, usage);
            self.optional(|resolver| resolver.expression(right, usage));
            return Kind::Logical(*op);
        }
        if is_assignment(op) {
            self.expression(right, Usage::Value);
            self.expression(left, Usage::Changed);
            return Kind::Update(*op);
        }
        self.expression(left, Usage::Value);
        self.expression(right, Usage::Value);
        Kind::Arithmetic(*op)
    }

    /// The left side of `=`, which may be a pattern of places.
    pub(super) fn target(&mut self, target: &mut Expr) {
        match target {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => {
                elems.iter_mut().for_each(|part| self.target(part))
            }
            Expr::Struct(pattern) => pattern.fields.iter_mut().for_each(|field| {
                spell_out(field);
                self.target(&mut field.expr);
            }),
            Expr::Infer(_) | Expr::Range(_) => {}
            _ => _ = self.replace(target, Usage::Assigned),
        }
    }
}
