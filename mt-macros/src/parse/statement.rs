//! One relation: its steps, claim, tolerance and condition.

use proc_macro2::{Punct, Spacing, Span, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{BinOp, Block, Error, Expr, ExprMacro, Result, Stmt};

use super::{braces, is_punct, is_word, stream};
use crate::syntax::Statement;

pub(super) fn parse(written: &[TokenTree]) -> Result<Statement> {
    let block = braces(written.first()).filter(|_| written.len() == 1);
    let mut tokens = block.map_or_else(|| written.to_vec(), |block| Vec::from_iter(block.stream()));
    tokens.pop_if(|last| is_punct(Some(last), ';'));
    let claim_start = tokens.iter().rposition(|token| is_punct(Some(token), ';')).map_or(0, |at| at + 1);
    let condition = clause(&mut tokens, claim_start, "where", "a condition, as in `where a <= b`")?;
    let tolerance = clause(&mut tokens, claim_start, "within", "a tolerance, as in `within 1e-9`")?;
    let tilde = replace_tilde(&mut tokens, claim_start)?;
    let span = written[0].span();
    let no_claim = |span| Error::new(span, "expected a claim, such as `f(x) == f(-x)`");
    match tokens.last() {
        None => return Err(no_claim(span)),
        Some(TokenTree::Punct(last)) if !matches!(last.as_char(), '?' | '.') => {
            return Err(Error::new(last.span(), "expected an expression after this operator"));
        }
        Some(_) if block.is_none() && is_word(tokens.first(), "let") => {
            return Err(Error::new(span, "`let` needs a named block: `my_relation: { let y = f(x); y == g(x) }`"));
        }
        Some(_) => {}
    }
    let (steps, claim) = if block.is_some() {
        let mut steps = Block::parse_within.parse2(
            stream(&tokens).into_iter().chain([Punct::new(';', Spacing::Alone).into()] as [TokenTree; 1]).collect(),
        )?;
        match steps.pop() {
            Some(Stmt::Expr(claim, _)) if !matches!(claim, Expr::ForLoop(_) | Expr::While(_) | Expr::Verbatim(_)) => {
                (steps, claim)
            }
            Some(Stmt::Macro(call)) => (steps, Expr::Macro(ExprMacro { attrs: call.attrs, mac: call.mac })),
            last => {
                return Err(Error::new(
                    last.as_ref().map_or(span, crate::text::first_span),
                    "a block must end with a claim, such as `y == f(x)`",
                ));
            }
        }
    } else {
        (Vec::new(), whole_expression(&tokens)?)
    };
    check_operator(&claim, tilde, tolerance.as_ref().map(|(keyword, _)| *keyword))?;
    let (tolerance, condition) = (tolerance.map(|(_, value)| value), condition.map(|(_, value)| value));
    Ok(Statement { steps, claim, approximate: tilde.is_some(), tolerance, condition, tokens: stream(written), span })
}

fn whole_expression(tokens: &[TokenTree]) -> Result<Expr> {
    let parser = |input: ParseStream<'_>| {
        let expression = input.parse()?;
        if input.is_empty() {
            Ok(expression)
        } else {
            Err(input.error("expected `;` before this, to end the relation"))
        }
    };
    parser.parse2(stream(tokens)).map_err(|error| match error.to_string().as_str() {
        "comparison operators cannot be chained" => {
            Error::new(error.span(), "comparisons cannot be chained; write two relations, or join them with `&&`")
        }
        _ => error,
    })
}

/// Takes `keyword expression` off the end of `tokens`.
fn clause(tokens: &mut Vec<TokenTree>, from: usize, keyword: &str, wanted: &str) -> Result<Option<(Span, Expr)>> {
    // After an operator or a dot, `within` is somebody's function.
    let ends_a_value = |at: usize| !matches!(&tokens[at], TokenTree::Punct(punct) if punct.as_char() != '?');
    let is_keyword =
        |at: usize| is_word(tokens.get(at), keyword) && (keyword == "where" || (at > from && ends_a_value(at - 1)));
    let Some(at) = (from..tokens.len()).find(|&at| is_keyword(at)) else { return Ok(None) };
    if let Some(late) =
        (at + 2..tokens.len()).find(|&late| is_word(tokens.get(late), "within") && ends_a_value(late - 1))
    {
        return Err(Error::new(
            tokens[late].span(),
            "`within` comes once, before `where`: `a == b within 1e-9 where a > 0.0`",
        ));
    }
    let clause = tokens.split_off(at);
    if clause.len() == 1 {
        return Err(Error::new(clause[0].span(), format!("expected {wanted}")));
    }
    Ok(Some((clause[0].span(), whole_expression(&clause[1..])?)))
}

/// Turns `~=` into `==`, which Rust can parse, and gives its place.
fn replace_tilde(tokens: &mut [TokenTree], from: usize) -> Result<Option<Span>> {
    let Some(at) = tokens.iter().position(|token| is_punct(Some(token), '~')) else { return Ok(None) };
    let span = tokens[at].span();
    if at < from
        || !is_punct(tokens.get(at + 1), '=')
        || tokens[at + 1..].iter().any(|token| is_punct(Some(token), '~'))
    {
        return Err(misplaced_tilde(span));
    }
    for (offset, spacing) in [Spacing::Joint, Spacing::Alone].into_iter().enumerate() {
        let mut equals = Punct::new('=', spacing);
        equals.set_span(tokens[at + offset].span());
        tokens[at + offset] = equals.into();
    }
    Ok(Some(span))
}

fn misplaced_tilde(span: Span) -> Error {
    Error::new(span, "`~=` must be the claim's only top-level operator; elsewhere use `close(a, b, tolerance)`")
}

fn check_operator(claim: &Expr, tilde: Option<Span>, within: Option<Span>) -> Result<()> {
    let operator = match claim {
        Expr::Assign(assignment) => {
            return Err(Error::new(assignment.eq_token.span, "`=` assigns; write `==` to compare"));
        }
        Expr::Macro(call)
            if call.mac.path.get_ident().is_some_and(|name| {
                name.to_string().starts_with("assert") || name.to_string().starts_with("prop_assert")
            }) =>
        {
            return Err(Error::new_spanned(
                &call.mac.path,
                "a claim needs no assertion; write the comparison itself, as in `f(x) == f(-x)`",
            ));
        }
        Expr::Binary(binary) => Some(binary.op),
        _ => None,
    };
    match (tilde, within) {
        (Some(tilde), _) if !matches!(operator, Some(BinOp::Eq(_))) => Err(misplaced_tilde(tilde)),
        (_, Some(within)) if !operator.is_some_and(|operator| crate::roles::is_comparison(&operator)) => {
            Err(Error::new(
                within,
                "`within` loosens a comparison, so the claim must be one, as in `f(x) == g(x) within 1e-9`",
            ))
        }
        _ => Ok(()),
    }
}
