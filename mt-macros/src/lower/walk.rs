//! Sends each kind of expression to its rewriting, and walks those that keep their form.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprClosure, ExprIf};

use super::scope::Access;
use super::{Lower, Position, Use, code, input_variable};
use crate::forms::{
    bare, is_approximate, is_comparison, is_logical, name_of, owner_of, take_attributes,
};
use crate::text::{first_span, words};

impl Lower {
    pub(super) fn expression(&mut self, expression: &Expr, usage: Use) -> TokenStream {
        let mut expression = expression.clone();
        let attributes = take_attributes(&mut expression);
        let code = self.under(&attributes, |lower| {
            lower
                .rewritten(&expression, usage)
                .unwrap_or_else(|| lower.walked(expression, usage))
        });
        if attributes.is_empty() {
            code
        } else {
            code!(first_span(&code) => #(#attributes)* (#code))
        }
    }

    fn rewritten(&mut self, expression: &Expr, usage: Use) -> Option<TokenStream> {
        let at = first_span(expression);
        Some(match expression {
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) if self.is_input_place(expression) => {
                self.copy(expression)
            }
            Expr::Path(_) => match (self.replaced(expression), name_of(expression)) {
                (Some(replacement), _) => replacement.into_token_stream(),
                (None, name) => self.named(name?),
            },
            Expr::Field(_) | Expr::Index(_) => self.place(expression),
            Expr::Reference(reference) => {
                let and = reference.and_token;
                let mutability = reference.mutability;
                let place = match mutability {
                    None => self.place(&reference.expr),
                    Some(_) => owner_of(&reference.expr)
                        .and_then(|_| self.changed_place(&reference.expr))?,
                };
                quote!(#and #mutability #place)
            }
            Expr::Binary(pair) if is_comparison(&pair.op) => self.test(pair),
            Expr::Binary(_) | Expr::Unary(_) => self.arithmetic(expression)?,
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expression, usage),
            Expr::Try(_) | Expr::Await(_) if !self.position.in_closure => {
                self.call(expression, usage)
            }
            Expr::Return(syn::ExprReturn {
                expr: Some(claim),
                return_token,
                ..
            }) if self.has_case() => {
                let verdict = self.verdict(claim);
                code!(at => #return_token __mt::conclude(case, #verdict))
            }
            Expr::Closure(closure) => self.closure(closure, usage),
            Expr::Macro(call) => self.macro_call(&call.mac),
            _ => return None,
        })
    }

    fn walked(&mut self, mut expression: Expr, usage: Use) -> TokenStream {
        let tail = if usage == Use::Dropped {
            Use::Dropped
        } else {
            Use::Value
        };
        match &mut expression {
            Expr::Async(block) => {
                self.nested(true, |lower| lower.block(&mut block.block, Use::Value))
            }
            Expr::Block(inner) => self.block(&mut inner.block, tail),
            Expr::Unsafe(inner) => self.block(&mut inner.block, tail),
            Expr::Paren(inner) => *inner.expr = Expr::Verbatim(self.expression(&inner.expr, tail)),
            Expr::ForLoop(each) => {
                self.visit_expr_mut(&mut each.expr);
                self.nested(false, |lower| {
                    lower.bind(&mut each.pat, Access::AsWritten);
                    lower.block(&mut each.body, Use::Dropped);
                });
            }
            Expr::While(repeat) => self.nested(false, |lower| {
                *repeat.cond = Expr::Verbatim(lower.condition_value(&repeat.cond));
                lower.block(&mut repeat.body, Use::Dropped);
            }),
            Expr::Loop(repeat) => {
                self.nested(false, |lower| lower.block(&mut repeat.body, Use::Dropped))
            }
            Expr::If(choice) => self.choice(choice, tail),
            Expr::Match(choice) => {
                self.visit_expr_mut(&mut choice.expr);
                for arm in &mut choice.arms {
                    self.branch(|lower| {
                        lower.under(&arm.attrs, |lower| {
                            lower.bind(&mut arm.pat, Access::AsWritten);
                            *arm.body = Expr::Verbatim(lower.expression(&arm.body, tail));
                        })
                    });
                    arm.comma.get_or_insert_default();
                }
            }
            Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                self.bind(&mut test.pat, Access::AsWritten);
            }
            Expr::Binary(pair) => {
                let side = |lower: &mut Self, side: &Expr| {
                    if is_logical(&pair.op) {
                        lower.condition_value(side)
                    } else {
                        lower.value(side)
                    }
                };
                let left = side(self, &pair.left);
                let right = self.at(
                    Position {
                        conditional: true,
                        ..self.position
                    },
                    |lower| side(lower, &pair.right),
                );
                *pair.left = Expr::Verbatim(left);
                *pair.right = Expr::Verbatim(right);
            }
            Expr::Assign(assignment) => {
                self.visit_expr_mut(&mut assignment.right);
                *assignment.left = Expr::Verbatim(self.target(&assignment.left));
            }
            Expr::Repeat(array) => self.visit_expr_mut(&mut array.expr),
            // It may end up in the scrutinee of a `match`, where it needs parentheses.
            Expr::Struct(literal) => {
                self.visit_expr_struct_mut(literal);
                return code!(first_span(literal) => (#literal));
            }
            Expr::Const(_) => {}
            _ => visit_mut::visit_expr_mut(self, &mut expression),
        }
        expression.into_token_stream()
    }

    /// An expression where Rust wants a `bool`, and a `Verdict` will do.
    pub(super) fn condition_value(&mut self, condition: &Expr) -> TokenStream {
        let code = self.value(condition);
        let is_free_call = |call: &Expr| matches!(bare(call), Expr::Call(_));
        match bare(condition) {
            Expr::Binary(pair) if is_approximate(pair) => code,
            Expr::Unary(not) if is_free_call(&not.expr) => {
                code!(first_span(condition) => __mt::verdict(#code).holds())
            }
            call if is_free_call(call) => {
                code!(first_span(condition) => __mt::verdict(#code).holds())
            }
            _ => code,
        }
    }

    fn choice(&mut self, choice: &mut ExprIf, tail: Use) {
        let tail = if choice.else_branch.is_none() {
            Use::Dropped
        } else {
            tail
        };
        self.branch(|lower| {
            *choice.cond = Expr::Verbatim(lower.condition_value(&choice.cond));
            lower.block(&mut choice.then_branch, tail);
        });
        match choice.else_branch.as_mut().map(|(_, other)| &mut **other) {
            Some(Expr::If(next)) => self.choice(next, tail),
            Some(Expr::Block(last)) => self.block(&mut last.block, tail),
            _ => {}
        }
    }

    /// In a step, a closure that ends in an in-place call changes the variable, unless `usage`
    /// says that its result is wanted.
    fn closure(&mut self, closure: &ExprClosure, usage: Use) -> TokenStream {
        let mut closure = closure.clone();
        let at = first_span(&closure.body);
        let mut captured = Vec::from_iter(
            words(&closure.body)
                .into_iter()
                .filter(|word| closure.capture.is_some() && self.is_changeable(word)),
        );
        captured.sort();
        captured.dedup();
        let tail = if self.position.changes && usage != Use::Side {
            Use::Dropped
        } else {
            Use::Value
        };
        self.nested(true, |lower| {
            closure
                .inputs
                .iter_mut()
                .for_each(|pattern| _ = lower.bind(pattern, Access::AsWritten));
            if let Expr::Block(body) = &mut *closure.body {
                return lower.block(&mut body.block, tail);
            }
            let (preamble, body) = lower.declaring(|lower| lower.expression(&closure.body, tail));
            *closure.body = Expr::Verbatim(code!(at => { #preamble #body }));
        });
        if captured.is_empty() {
            return closure.into_token_stream();
        }
        // `move` would take the input away from the rest of the block.
        let copies = captured.iter().map(|name| {
            let variable = input_variable(name);
            let place = self.variable(name);
            let copier = super::place::copier(&place, true);
            code!(at => let mut #variable = __mt::Variable::new(#copier.of(&#place));)
        });
        code!(at => { #(#copies)* #closure })
    }
}

impl VisitMut for Lower {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        *expression = Expr::Verbatim(self.value(expression));
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block, Use::Value);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        self.under(&field.attrs, |lower| lower.visit_expr_mut(&mut field.expr));
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_path_mut(&mut self, _: &mut syn::Path) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
}
