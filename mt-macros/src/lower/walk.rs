//! Walks the expressions that keep their form, minding the names that they bind.

use proc_macro2::TokenStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Stmt};

use super::scope::Access;
use super::{Lower, code};
use crate::text::first_span;

impl VisitMut for Lower {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        if let Some(tokens) = self.rewritten(expression) {
            *expression = Expr::Verbatim(tokens);
            return;
        }
        match expression {
            Expr::Closure(closure) => self.nested(true, |lower| {
                closure.inputs.iter_mut().for_each(|pattern| lower.bind(pattern, Access::AsWritten));
                let (preamble, body) = lower.declaring(|lower| lower.value(&closure.body));
                *closure.body = Expr::Verbatim(code!(first_span(&closure.body) => { #preamble #body }));
            }),
            Expr::Async(block) => self.nested(true, |lower| lower.visit_block_mut(&mut block.block)),
            Expr::ForLoop(each) => {
                self.visit_expr_mut(&mut each.expr);
                self.nested(false, |lower| {
                    lower.bind(&mut each.pat, Access::AsWritten);
                    lower.visit_block_mut(&mut each.body);
                });
            }
            Expr::While(_) | Expr::Loop(_) => self.nested(false, |lower| visit_mut::visit_expr_mut(lower, expression)),
            Expr::If(choice) => {
                self.branch(|lower| {
                    lower.visit_expr_mut(&mut choice.cond);
                    lower.visit_block_mut(&mut choice.then_branch);
                });
                choice.else_branch.iter_mut().for_each(|(_, other)| self.branch(|lower| lower.visit_expr_mut(other)));
            }
            Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                self.bind(&mut test.pat, Access::AsWritten);
            }
            Expr::Binary(pair) => {
                self.visit_expr_mut(&mut pair.left);
                let conditional = std::mem::replace(&mut self.conditional, true);
                self.visit_expr_mut(&mut pair.right);
                self.conditional = conditional;
            }
            Expr::Assign(assignment) => {
                *assignment.left = Expr::Verbatim(self.target(&assignment.left));
                self.visit_expr_mut(&mut assignment.right);
            }
            Expr::Repeat(array) => self.visit_expr_mut(&mut array.expr),
            // It may end up in the scrutinee of a `match`, where it needs parentheses.
            Expr::Struct(literal) => {
                self.visit_expr_struct_mut(literal);
                *expression = Expr::Verbatim(code!(first_span(literal) => (#literal)));
            }
            Expr::Const(_) => {}
            _ => visit_mut::visit_expr_mut(self, expression),
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        let steps = self.branch(|lower| TokenStream::from_iter(block.stmts.iter().map(|step| lower.step(step))));
        block.stmts = vec![Stmt::Expr(Expr::Verbatim(steps), None)];
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.branch(|lower| {
            lower.bind(&mut arm.pat, Access::AsWritten);
            lower.visit_expr_mut(&mut arm.body);
        });
        arm.comma.get_or_insert_default();
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        self.visit_expr_mut(&mut field.expr);
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_path_mut(&mut self, _: &mut syn::Path) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
}
