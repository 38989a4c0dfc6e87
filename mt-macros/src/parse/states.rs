//! The body of `states!`: one `let`, and then steps.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::{Error, Expr, Result, Stmt};

use super::{braces, clause, is_punct, is_word, items_of, statement, stream};
use crate::forms::owner_of;
use crate::syntax::{Machine, Statement};
use crate::text::first_span;

/// Unlike a relation, a step needs no claim, and its last call is a statement like the others.
fn step(written: &[TokenTree]) -> Result<Statement> {
    let span = written[0].span();
    if is_word(written.first(), "let") {
        return Err(Error::new(
            span,
            "`states!` has one `let`; for several values write `let (mut a, mut b) = …;`",
        ));
    }
    let block = braces(written.first()).filter(|_| written.len() == 1);
    let tokens = block.map_or_else(|| written.to_vec(), |block| Vec::from_iter(block.stream()));
    let (mut steps, condition) = statement::block_steps(&tokens, span)?;
    if let Some(Stmt::Expr(last, semicolon)) = steps.last_mut() {
        semicolon.get_or_insert_default();
        // A place alone would be moved out of the state.
        if owner_of(last).is_some() || matches!(last, Expr::Field(_) | Expr::Index(_)) {
            *last = syn::parse_quote_spanned!(first_span(&*last) => &#last);
        }
    }
    let mut pieces = tokens.rsplit(|token| is_punct(Some(token), ';'));
    let last = pieces.find(|piece| !piece.is_empty()).unwrap_or_default();
    let ends_bare = (0..last.len()).any(|at| clause::is_arrow(last, at))
        || block.is_some() && !is_punct(tokens.last(), ';');
    Ok(Statement {
        labels: Vec::new(),
        steps,
        claim: None,
        condition,
        ends_bare,
        tokens: stream(written),
        span,
    })
}

pub fn machine(tokens: TokenStream, errors: &mut Vec<Error>) -> Result<Machine> {
    let tokens = Vec::from_iter(tokens);
    let at = tokens.first().map_or(Span::call_site(), TokenTree::span);
    let expected = || {
        Error::new(
            at,
            "`states!` starts with its first state, as in `let mut stack = Vec::new();`",
        )
    };
    let end = tokens
        .iter()
        .position(|token| is_punct(Some(token), ';'))
        .ok_or_else(expected)?;
    let Ok(Stmt::Local(syn::Local {
        pat,
        init: Some(init),
        ..
    })) = syn::parse2(stream(&tokens[..=end]))
    else {
        return Err(expected());
    };
    let start: Expr = *init.expr;
    let errors_before = errors.len();
    let items = items_of(stream(&tokens[end + 1..]), step, errors);
    if items.is_empty() && errors.len() == errors_before {
        return Err(Error::new(
            at,
            "this start has no steps; add one after it, as in `for x: u8 { stack.push(x); }`",
        ));
    }
    Ok(Machine {
        pattern: pat,
        start,
        items,
    })
}
