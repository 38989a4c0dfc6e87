//! One relation: its steps, claim and condition.

use proc_macro2::{Punct, Spacing, Span, TokenTree};
use syn::parse::Parser;
use syn::visit_mut::VisitMut;
use syn::{Block, Error, Expr, ExprMacro, Pat, Result, Stmt};

use super::clause::{self, IMPLIED};
use super::{braces, is_punct, is_word, stream};
use crate::forms::{
    any_in_step, conjuncts, is_assertion, is_call, is_cfg, is_claim, tails, take_attributes,
};
use crate::markers::{Tildes, take_marker};
use crate::syntax::Statement;
use crate::text::first_span;

pub(super) fn parse(written: &[TokenTree]) -> Result<Statement> {
    let span = written[0].span();
    let block = braces(written.first()).filter(|_| written.len() == 1);
    let end = block.and_then(|block| block.stream().into_iter().last());
    let (steps, claim, condition) = match block {
        Some(block) => block_parts(&Vec::from_iter(block.stream()), span)?,
        None => {
            let (claim, condition) = lone_claim(written, span)?;
            (Vec::new(), Some(claim), condition)
        }
    };
    if let Some(Expr::Assign(assignment)) = &claim {
        return Err(Error::new(
            assignment.eq_token.span,
            "`=` assigns; write `==` to compare",
        ));
    }
    Ok(Statement {
        labels: Vec::new(),
        steps,
        claim,
        condition,
        ends_bare: !is_punct(end.as_ref(), ';'),
        tokens: stream(written),
        span,
    })
}

fn check_end(tokens: &[TokenTree], span: Span) -> Result<()> {
    let (last, message) = match tokens {
        [] => (span, "expected a claim, such as `f(x) == f(-x)`"),
        [.., before, last] if is_punct(Some(last), '.') && !is_punct(Some(before), '.') => {
            (last.span(), "expected a method or a field after this")
        }
        [.., TokenTree::Punct(last)] if !matches!(last.as_char(), '?' | '.') => {
            (last.span(), "expected an expression after this operator")
        }
        _ => return Ok(()),
    };
    Err(Error::new(last, message))
}

fn lone_claim(written: &[TokenTree], span: Span) -> Result<(Expr, Option<Expr>)> {
    let mut tokens = clause::mark_tildes(written);
    let clauses = clause::take(&mut tokens)?;
    check_end(&tokens, span)?;
    if is_word(tokens.first(), "let") {
        return Err(Error::new(
            span,
            "`let` needs a named block: `my_relation: { let y = f(x); y == g(x) }`",
        ));
    }
    clause::mark_implication(&mut tokens);
    let claim = clause::whole_expression(&tokens)?;
    if let Expr::Macro(call) = &claim
        && is_assertion(&call.mac)
    {
        return Err(Error::new_spanned(
            &call.mac.path,
            "a claim needs no assertion; write the comparison itself, as in `f(x) == f(-x)`",
        ));
    }
    with_clauses(claim, clauses)
}

/// The claim with its tolerance in it, and all its conditions as one.
fn with_clauses(mut claim: Expr, clauses: clause::Clauses) -> Result<(Expr, Option<Expr>)> {
    let mut conditions = Vec::new();
    while let Expr::Assign(arrow) = &mut claim
        && take_marker(&mut arrow.right, IMPLIED).is_some()
    {
        conditions.push((*arrow.left).clone());
        claim = (*arrow.right).clone();
    }
    if let Some((keyword, tolerance)) = &clauses.tolerance {
        clause::loosen(&mut claim, *keyword, tolerance)?;
    }
    let both = |first: Expr, second: Expr| syn::parse_quote_spanned!(first_span(&second) => (#first) && (#second));
    Ok((
        claim,
        clauses.condition.into_iter().chain(conditions).reduce(both),
    ))
}

fn rust_statements(tokens: &[TokenTree]) -> Result<Vec<Stmt>> {
    let semicolon: TokenTree = Punct::new(';', Spacing::Alone).into();
    let mut steps =
        Block::parse_within.parse2(stream(tokens).into_iter().chain([semicolon]).collect())?;
    steps.retain(
        |step| !matches!(step, Stmt::Expr(Expr::Verbatim(nothing), _) if nothing.is_empty()),
    );
    steps
        .iter_mut()
        .for_each(|step| Tildes.visit_stmt_mut(step));
    Ok(steps)
}

/// The statements up to one `;`, and the condition of the last.
pub(super) fn piece(tokens: &[TokenTree], span: Span) -> Result<(Vec<Stmt>, Option<Expr>)> {
    let mut tokens = clause::mark_tildes(tokens);
    // An item may have a `where` of its own.
    if let Ok(steps) = rust_statements(&tokens) {
        return Ok((steps, None));
    }
    let clauses = clause::take(&mut tokens)?;
    check_end(&tokens, span)?;
    clause::mark_implication(&mut tokens);
    let mut steps = rust_statements(&tokens)?;
    let (mut claim, semicolon) = match steps.pop() {
        Some(Stmt::Expr(claim, semicolon)) => (claim, semicolon),
        Some(Stmt::Macro(call)) => (
            Expr::Macro(ExprMacro {
                attrs: call.attrs,
                mac: call.mac,
            }),
            call.semi_token,
        ),
        other => {
            return Err(Error::new(
                other.as_ref().map_or(span, first_span),
                "`where` and `within` go after a claim, and not after this",
            ));
        }
    };
    let attributes = take_attributes(&mut claim);
    let (claim, condition) = with_clauses(claim, clauses)?;
    let claim = if attributes.is_empty() {
        claim
    } else {
        Expr::Paren(syn::ExprParen {
            attrs: attributes,
            paren_token: Default::default(),
            expr: Box::new(claim),
        })
    };
    steps.push(Stmt::Expr(claim, semicolon));
    Ok((steps, condition))
}

/// A claim before the last is passed over where its condition is false, so that the later ones
/// are still checked.
fn only_if(step: Stmt, condition: &Expr) -> Stmt {
    let at = first_span(condition);
    let body = Block {
        brace_token: syn::token::Brace(at),
        stmts: vec![step],
    };
    let choice = syn::ExprIf {
        attrs: Vec::new(),
        if_token: syn::Token![if](at),
        cond: Box::new(condition.clone()),
        then_branch: body,
        else_branch: None,
    };
    Stmt::Expr(Expr::If(choice), None)
}

/// The statements of a block, and the condition of the last.
pub(super) fn block_steps(tokens: &[TokenTree], span: Span) -> Result<(Vec<Stmt>, Option<Expr>)> {
    let mut steps = Vec::new();
    let mut condition = None;
    for tokens in tokens
        .split(|token| is_punct(Some(token), ';'))
        .filter(|tokens| !tokens.is_empty())
    {
        if let Some(condition) = condition.take() {
            let guarded = steps.pop().map(|step| {
                // One `if` for each part, as only edition 2024 can chain a `let`.
                conjuncts(&condition).into_iter().rfold(step, only_if)
            });
            steps.extend(guarded);
        }
        let (more, last_condition) = piece(tokens, span)?;
        steps.extend(more);
        condition = last_condition;
    }
    Ok((steps, condition))
}

/// Whether it has no value, and so can end a block only by the claims inside it.
fn gives_nothing(expression: &Expr) -> bool {
    let is_nothing = |tail: &Option<&Expr>| match tail {
        Some(Expr::Macro(call)) => is_assertion(&call.mac),
        Some(Expr::Tuple(unit)) => unit.elems.is_empty(),
        Some(_) => false,
        None => true,
    };
    let tails = tails(expression);
    tails.iter().all(is_nothing)
        || tails.iter().any(|tail| tail.is_some() && is_nothing(tail))
        || matches!(expression, Expr::If(choice) if choice.else_branch.is_none())
}

/// `let _ = …;` or `_ = …;`, which says that running it is all there is to check.
fn ignores_a_result(step: &Stmt) -> bool {
    match step {
        Stmt::Local(local) => match &local.pat {
            Pat::Type(typed) => matches!(*typed.pat, Pat::Wild(_)),
            pattern => matches!(pattern, Pat::Wild(_)),
        },
        Stmt::Expr(Expr::Assign(assignment), _) => matches!(*assignment.left, Expr::Infer(_)),
        _ => false,
    }
}

fn may_decide(step: &Stmt) -> bool {
    let is_compound =
        matches!(step, Stmt::Expr(expression, _) if !matches!(tails(expression)[..], [Some(_)]));
    matches!(step, Stmt::Expr(claim, _) if is_claim(claim))
        || any_in_step(step, |part| match part {
            Expr::Macro(call) => is_assertion(&call.mac),
            Expr::Return(_) => true,
            other => is_compound && (is_claim(other) || is_call(other)),
        })
}

fn block_parts(
    tokens: &[TokenTree],
    span: Span,
) -> Result<(Vec<Stmt>, Option<Expr>, Option<Expr>)> {
    let (mut steps, condition) = block_steps(tokens, span)?;
    let last = match steps.last() {
        None => {
            return Err(Error::new(
                span,
                "expected a claim, such as `f(x) == f(-x)`",
            ));
        }
        Some(Stmt::Expr(
            Expr::Return(syn::ExprReturn {
                expr: Some(claim), ..
            }),
            _,
        )) => Some((**claim).clone()),
        Some(step) if ignores_a_result(step) => None,
        Some(Stmt::Expr(claim, _)) => Some(claim.clone()),
        Some(Stmt::Macro(call)) => Some(Expr::Macro(ExprMacro {
            attrs: call.attrs.clone(),
            mac: call.mac.clone(),
        })),
        Some(_) => None,
    };
    // Under a `cfg` it may not be there, so it is checked like the claims before it.
    let is_optional = |claim: &Expr| take_attributes(&mut claim.clone()).iter().any(is_cfg);
    match last.filter(|claim| !(gives_nothing(claim) || is_optional(claim) && is_claim(claim))) {
        Some(claim) if is_optional(&claim) => Err(Error::new(
            first_span(&claim),
            "the last claim cannot have a `cfg`; put it on the relation",
        )),
        Some(claim) => {
            steps.pop();
            Ok((steps, Some(claim), condition))
        }
        None if steps.iter().any(may_decide) => Ok((steps, None, condition)),
        None if steps.last().is_some_and(ignores_a_result) => Ok((
            steps,
            Some(syn::parse_quote_spanned!(span => true)),
            condition,
        )),
        None => Err(Error::new(
            steps.last().map_or(span, first_span),
            "a block must end with a claim, such as `y == f(x)`; to check only that nothing panics, end it with `let _ = f(x);`",
        )),
    }
}
