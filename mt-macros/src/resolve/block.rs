//! The statements of a block: steps, claims and conditions.

use proc_macro2::Ident;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, Local, Pat, Stmt};

use super::Resolver;
use super::names::usage_by;
use crate::forms::{arguments_of, bound_names, conjuncts, is_call, is_claim, is_label};
use crate::forms::{is_plain_value, macro_name, name_of, tails, take_attributes};
use crate::syntax;
use crate::text::{first_span, text, words};
use crate::tree::{Id, Kind, Origin, Setting, Statement, Template, Usage};

impl Resolver<'_> {
    pub(super) fn statement(&mut self, statement: &syntax::Statement) -> Id {
        let syntax::Statement {
            labels,
            steps,
            claim,
            condition,
            span,
            ..
        } = statement;
        self.node(
            (String::new(), *span),
            Vec::new(),
            Usage::Dropped,
            |inner| {
                // A condition guards the claim, or else the last step.
                let guarded = steps.len().saturating_sub(usize::from(claim.is_none()));
                let test = |inner: &mut Self, is_here: bool| {
                    let tests = condition.iter().filter(|_| is_here);
                    tests.for_each(|test| inner.condition(test));
                };
                // With nothing before it, it also keeps cases from the labels.
                test(inner, guarded == 0);
                labels.iter().for_each(|label| inner.step(label, &[]));
                for (position, step) in steps.iter().enumerate() {
                    let rest = &steps[position + 1..];
                    inner.step(step, &words(&quote!(#(#rest)* #condition #claim)));
                    test(inner, guarded == position + 1);
                }
                claim
                    .iter()
                    .for_each(|claim| inner.claim_statement(claim, Vec::new(), true));
                Kind::Block
            },
        )
    }

    pub(super) fn statements(&mut self, statements: &[Stmt], tail: Usage) {
        self.scoped(|inner| {
            for (position, statement) in statements.iter().enumerate() {
                match (statement, &statements[position + 1..]) {
                    (Stmt::Expr(last, None), []) => {
                        let is_step = inner.position.is_step || tail == Usage::Dropped;
                        inner.at(
                            |at| at.is_step = is_step,
                            |inner| inner.expression(last, tail),
                        );
                    }
                    (_, rest) => inner.step(statement, &words(&quote!(#(#rest)*))),
                }
            }
        });
    }

    fn add(
        &mut self,
        syntax: &impl ToTokens,
        attributes: Vec<Attribute>,
        statement: impl FnOnce(&mut Self) -> Statement,
    ) {
        let label = (text(syntax), first_span(syntax));
        self.node(label, attributes, Usage::Dropped, |inner| {
            Kind::Statement(statement(inner))
        });
    }

    /// `later` has the names in the rest of its block.
    fn step(&mut self, step: &Stmt, later: &[Ident]) {
        let (mut expression, semicolon) = match step.clone() {
            Stmt::Item(item) => {
                return self.add(&item, Vec::new(), |_| Statement::Rust(Template::of(&item)));
            }
            Stmt::Local(mut local) => {
                let attributes = std::mem::take(&mut local.attrs);
                return self.add(&local.clone(), attributes, |inner| {
                    inner.position.is_step = true;
                    inner.local(local, later)
                });
            }
            Stmt::Macro(call) => (
                Expr::Macro(syn::ExprMacro {
                    attrs: call.attrs,
                    mac: call.mac,
                }),
                call.semi_token,
            ),
            Stmt::Expr(expression, semicolon) => (expression, semicolon),
        };
        let attributes = take_attributes(&mut expression);
        if semicolon.is_some() && is_claim(&expression) {
            return self.claim_statement(&expression, attributes, false);
        }
        self.add(&expression, attributes, |inner| {
            inner.position.is_step = true;
            if let Expr::Macro(call) = &expression
                && macro_name(&call.mac) == "assume"
                && let Some([test]) = arguments_of(&call.mac.tokens).as_deref()
            {
                inner.expression(test, Usage::Test);
                return Statement::Condition {
                    reason: format!("`assume!({})`", text(test)),
                    call: Some(call.mac.clone()),
                };
            }
            let gap = Template::gap(inner.expression(&expression, Usage::Dropped));
            let mut results = tails(&expression).into_iter().flatten();
            let is_state = inner.tree.setting == Setting::StateStep;
            let is_result = |tail: &Expr| {
                is_call(tail) || name_of(tail).is_some() || is_state && is_plain_value(tail)
            };
            match semicolon {
                Some(_) if is_label(&expression) => Statement::Label,
                Some(_) if results.any(is_result) => Statement::Call,
                _ => Statement::Rust(Template::of(quote!(#gap #semicolon))),
            }
        });
    }

    pub(super) fn claim(&mut self, claim: &Expr) {
        // Every statement of a state is a step, so its claims change the state too.
        let is_step = self.tree.setting == Setting::StateStep;
        self.at(
            |position| position.is_step = is_step,
            |inner| inner.expression(claim, Usage::Claim),
        );
    }

    fn claim_statement(&mut self, claim: &Expr, attributes: Vec<Attribute>, is_last: bool) {
        self.add(claim, attributes, |inner| {
            inner.claim(claim);
            Statement::Claim { is_last }
        });
    }

    fn condition(&mut self, condition: &Expr) {
        let mut parts = conjuncts(condition);
        if !parts.iter().any(|part| matches!(part, Expr::Let(_))) {
            parts = vec![condition];
        }
        for part in parts {
            let reason = format!("`where {}`", text(part));
            self.add(part, Vec::new(), |inner| match part.clone() {
                Expr::Let(syn::ExprLet {
                    let_token,
                    mut pat,
                    eq_token,
                    mut expr,
                    ..
                }) => {
                    let source = inner.replace(&mut expr, usage_by([&*pat]));
                    Statement::Let {
                        variables: inner.bind(&mut pat, Origin::Let, Some(source)),
                        template: Template::of(quote!(#let_token #pat #eq_token #expr)),
                        reason: Some(reason),
                    }
                }
                test => {
                    inner.expression(&test, Usage::Test);
                    Statement::Condition { reason, call: None }
                }
            });
        }
    }

    fn local(&mut self, local: Local, later: &[Ident]) -> Statement {
        let Local {
            let_token,
            mut pat,
            init,
            ..
        } = local;
        let mut source = None;
        let init = init.map(
            |syn::LocalInit {
                 eq_token,
                 mut expr,
                 diverge,
             }| {
                let (pattern, ty) = match &pat {
                    Pat::Type(typed) => (&*typed.pat, text(&typed.ty)),
                    other => (other, String::new()),
                };
                let is_unused = bound_names(pattern)
                    .iter()
                    .all(|name| !later.contains(name));
                let usage = match pattern {
                    _ if is_call(&expr) && (ty == "()" || is_unused && diverge.is_none()) => {
                        Usage::Dropped
                    }
                    Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => {
                        Usage::Value
                    }
                    _ => usage_by([pattern]),
                };
                let id = self.replace(&mut expr, usage);
                source = Some(id);
                self.tree.nodes[id].is_parenthesized |= diverge.is_some();
                let otherwise = diverge.map(|(keyword, mut block)| {
                    self.optional(|inner| {
                        inner.replace(&mut block, Usage::Dropped);
                        inner.tree.flow.diverge();
                    });
                    quote!(#keyword #block)
                });
                quote!(#eq_token #expr #otherwise)
            },
        );
        // A name under `cfg` may still mean an outer variable, so it must keep its form.
        let is_plain = init.is_some() && !self.position.under_cfg;
        let origin = if is_plain {
            Origin::Let
        } else {
            Origin::Pattern
        };
        Statement::Let {
            variables: self.bind(&mut pat, origin, source),
            template: Template::of(quote!(#let_token #pat #init)),
            reason: None,
        }
    }
}
