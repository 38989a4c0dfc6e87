//! Turns the claims of a block into assertions.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Parser;
use syn::visit_mut::VisitMut;
use syn::{BinOp, Block, Expr, ExprBinary, Stmt};

use super::comparators::{approximation, assertion, elements};
use super::statement::Rewriter;
use super::transcript::key;

fn last_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or_default()
}

fn is_comparison(operator: &BinOp) -> bool {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    matches!(operator, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

/// Takes the marker of `~=` off a comparison's right side.
fn without_marker(side: &Expr) -> Option<Expr> {
    let Expr::Binary(sum) = side else { return None };
    if key(&sum.left) == "__close" {
        return Some((*sum.right).clone());
    }
    let left = Box::new(without_marker(&sum.left)?);
    Some(Expr::Binary(ExprBinary {
        left,
        ..sum.clone()
    }))
}

impl Rewriter<'_, '_> {
    fn is_claim(&self, expression: &Expr) -> bool {
        match expression {
            Expr::Binary(both) => {
                is_comparison(&both.op) || matches!(both.op, BinOp::And(_) | BinOp::Or(_))
            }
            Expr::Unary(not) => matches!(not.op, syn::UnOp::Not(_)),
            Expr::Paren(inner) => self.is_claim(&inner.expr),
            Expr::Call(call) if self.is_ours(call) => {
                assertion(last_name(&key(&call.func))).is_some()
            }
            // A call that stands as a statement is a claim by its type.
            other => self.gives_a_verdict(other) || self.writer.failed == Some(key(other)),
        }
    }

    fn gives_a_verdict(&self, call: &Expr) -> bool {
        let output = self.signature(call).map(|signature| &signature.output);
        quote!(#output).to_string().ends_with("Verdict")
    }

    /// Whether it only labels or discards cases.
    fn is_label(statement: &Stmt) -> bool {
        let name = match statement {
            Stmt::Macro(call) => &call.mac.path,
            Stmt::Expr(Expr::Macro(call), _) => &call.mac.path,
            Stmt::Expr(Expr::Call(call), Some(_)) => {
                return ["classify", "cover", "note"].contains(&last_name(&key(&call.func)));
            }
            _ => return false,
        };
        name.segments
            .last()
            .is_some_and(|last| last.ident == "assume" || last.ident == "prop_assume")
    }

    /// With `ends_in_claim`, a last expression that gives a value is a claim whatever its form.
    pub fn block(&mut self, statements: &[Stmt], ends_in_claim: bool) -> Vec<Stmt> {
        let mut code = TokenStream::new();
        for statement in statements
            .iter()
            .filter(|statement| !Self::is_label(statement))
        {
            let mut statement = statement.clone();
            match &mut statement {
                Stmt::Expr(claim, Some(_)) if self.is_claim(claim) => {
                    code.extend(self.claim(claim))
                }
                Stmt::Expr(claim, None)
                    if ends_in_claim
                        && gives_a_value(claim)
                        && statements.last().is_some_and(
                            |last| matches!(last, Stmt::Expr(last, None) if last == claim),
                        ) =>
                {
                    code.extend(self.claim(claim));
                }
                Stmt::Expr(call @ (Expr::Call(_) | Expr::MethodCall(_)), Some(_)) => {
                    self.rewrite(call, false);
                    code.extend(quote!(#call;));
                }
                other => {
                    self.visit_stmt_mut(other);
                    code.extend(quote!(#other));
                }
            }
        }
        Block::parse_within
            .parse2(code)
            .unwrap_or_else(|_| statements.to_vec())
    }

    pub fn claim(&mut self, claim: &Expr) -> TokenStream {
        let outer = std::mem::replace(&mut self.in_claim, true);
        let code = self.asserted(claim, &[]);
        self.in_claim = outer;
        code
    }

    fn asserted(&mut self, claim: &Expr, tolerances: &[Expr]) -> TokenStream {
        match claim {
            Expr::Paren(inner) => return self.asserted(&inner.expr, tolerances),
            Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
                if let Expr::Call(within) = &*both.right
                    && key(&within.func) == "__within"
                {
                    return self.asserted(&both.left, &Vec::from_iter(within.args.clone()));
                }
                let parts = [&both.left, &both.right].map(|part| self.asserted(part, tolerances));
                return parts.into_iter().collect();
            }
            Expr::Binary(sides) if is_comparison(&sides.op) => {
                return self.comparison(sides, tolerances);
            }
            Expr::Call(call) if self.is_ours(call) && call.args.len() == 2 => {
                if let Some(assertion) = assertion(last_name(&key(&call.func))) {
                    let lists = call.args.iter().map(|argument| {
                        let mut argument = argument.clone();
                        self.rewrite(&mut argument, true);
                        elements(&argument)
                    });
                    let lists = Vec::from_iter(lists);
                    return quote!({ let (first, second) = (#(#lists),*); #assertion });
                }
            }
            _ => {}
        }
        let test = self.rewritten(claim);
        if self.gives_a_verdict(claim) {
            let note = format!(
                "`{}` gives a `Verdict`, which is the library's.",
                key(claim)
            );
            self.writer.notes.push(note);
            return quote!(assert!(#test.holds()););
        }
        quote!(assert!(#test);)
    }

    fn comparison(&mut self, claim: &ExprBinary, tolerances: &[Expr]) -> TokenStream {
        let approximate = without_marker(&claim.right);
        let second = approximate.as_ref().unwrap_or(&claim.right);
        let texts = [&*claim.left, second].map(|side| quote!(#side).to_string().replace(' ', ""));
        let has_failed = (self.writer.failed.as_ref())
            .is_none_or(|failed| failed.starts_with(&texts[0]) && failed.contains(&texts[1]));
        let side = self.writer.sides.first().filter(|_| has_failed);
        let (left, operator, right) = (
            self.rewritten(&claim.left),
            &claim.op,
            self.rewritten(second),
        );
        if approximate.is_none() && tolerances.is_empty() {
            // A value without `Debug` is shown as its type, in angle brackets.
            let is_shown =
                side.is_some() && self.writer.sides.iter().all(|side| !side.starts_with('<'));
            return match operator {
                BinOp::Eq(_) if is_shown => quote!(assert_eq!(#left, #right);),
                BinOp::Ne(_) if is_shown => quote!(assert_ne!(#left, #right);),
                _ => quote!(assert!(#left #operator #right);),
            };
        }
        let Some(side) = side else {
            return quote!(let _ = (&(#left), &(#right)););
        };
        let check = approximation(operator, tolerances, side).unwrap_or_else(|| {
            let gap = self.writer.gap(
                "the claim has a tolerance, and its sides `left` and `right` are no plain numbers"
                    .into(),
            );
            quote!(let _ = (left, right); #gap;)
        });
        quote!({ let (left, right) = (#left, #right); #check })
    }
}

fn gives_a_value(last: &Expr) -> bool {
    match last {
        Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) | Expr::Return(_) => false,
        Expr::Macro(call) => !quote!(#call)
            .to_string()
            .split('!')
            .next()
            .is_some_and(|name| name.contains("assert")),
        Expr::If(choice) => choice.else_branch.is_some() && ends_in_a_value(&choice.then_branch),
        Expr::Block(inner) => ends_in_a_value(&inner.block),
        Expr::Match(choice) => choice.arms.iter().any(|arm| gives_a_value(&arm.body)),
        Expr::Tuple(unit) => !unit.elems.is_empty(),
        _ => true,
    }
}

fn ends_in_a_value(block: &Block) -> bool {
    matches!(block.stmts.last(), Some(Stmt::Expr(last, None)) if gives_a_value(last))
}
