//! What the language adds to Rust's expressions: `~=`, `within`, `where` and `=>`.

use proc_macro2::{Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, ExprBinary, Result, UnOp};

use super::{is_punct, is_word, stream};
use crate::forms::{arguments_of, is_comparison, is_logical};
use crate::markers::{APPROXIMATE, WITHIN, is_approximate, settle_tildes};
use crate::text::{first_span, text};

/// Marks the right side of a `=>`, which is parsed as an assignment.
pub(super) const IMPLIED: &str = "__mt_implied";

/// The words after a claim.
#[derive(Default)]
pub(super) struct Clauses {
    pub tolerance: Option<(Span, Expr)>,
    pub condition: Option<Expr>,
}

pub(super) fn whole_expression(tokens: &[TokenTree]) -> Result<Expr> {
    let parser = |input: ParseStream<'_>| {
        let expression = input.parse()?;
        if input.is_empty() {
            Ok(expression)
        } else {
            Err(input.error("expected `;` before this, to end the relation"))
        }
    };
    let mut expression =
        parser
            .parse2(stream(tokens))
            .map_err(|error| match error.to_string().as_str() {
                "comparison operators cannot be chained" => Error::new(
                    error.span(),
                    "comparisons cannot be chained; write two relations, or join them with `&&`",
                ),
                _ => error,
            })?;
    settle_tildes(&mut expression);
    Ok(expression)
}

/// Takes the clauses off the end of `tokens`.
pub(super) fn take(tokens: &mut Vec<TokenTree>) -> Result<Clauses> {
    let condition = clause(tokens, "where", "a condition, as in `where a <= b`")?
        .map(|(_, condition)| condition);
    Ok(Clauses {
        tolerance: clause(tokens, "within", "a tolerance, as in `within 1e-9`")?,
        condition,
    })
}

/// Takes `keyword expression` off the end of `tokens`.
fn clause(
    tokens: &mut Vec<TokenTree>,
    keyword: &str,
    wanted: &str,
) -> Result<Option<(Span, Expr)>> {
    // After an operator or a dot, `within` is somebody's function.
    let ends_a_value =
        |at: usize| !matches!(&tokens[at], TokenTree::Punct(punct) if punct.as_char() != '?');
    let is_keyword = |at: usize| {
        is_word(tokens.get(at), keyword) && (keyword == "where" || (at > 0 && ends_a_value(at - 1)))
    };
    let Some(at) = (0..tokens.len()).find(|&at| is_keyword(at)) else {
        return Ok(None);
    };
    if let Some(late) = (at + 2..tokens.len())
        .find(|&late| is_word(tokens.get(late), "within") && ends_a_value(late - 1))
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
    let several = arguments_of(&stream(&clause[1..])).filter(|_| keyword == "within");
    let value = several.and_then(either_of);
    let value = value.map_or_else(|| whole_expression(&clause[1..]), Ok)?;
    Ok(Some((clause[0].span(), value)))
}

/// Several tolerances as nested pairs. A number is absolute already, so `abs` needs no import.
fn either_of(tolerances: Vec<Expr>) -> Option<Expr> {
    let is_alone = tolerances.len() == 1;
    let without_abs = |tolerance: Expr| match &tolerance {
        Expr::Call(call) if text(&call.func) == "abs" && call.args.len() == 1 => {
            // Alone, it may be the user's own function, on which a literal loses nothing.
            let is_ours = !is_alone || matches!(call.args[0], Expr::Lit(_));
            if is_ours {
                call.args[0].clone()
            } else {
                tolerance
            }
        }
        _ => tolerance,
    };
    let pair =
        |one: Expr, other: Expr| syn::parse_quote_spanned!(first_span(&other) => (#one, #other));
    tolerances.into_iter().map(without_abs).reduce(pair)
}

fn punct(symbol: char, spacing: Spacing, span: Span) -> TokenTree {
    let mut punct = Punct::new(symbol, spacing);
    punct.set_span(span);
    punct.into()
}

fn marker(name: &str, span: Span) -> TokenStream {
    let name = Ident::new(name, span);
    quote_spanned!(span => #[#name])
}

/// Turns each `a ~= b` into `a == #[marker] b`, which Rust can parse. Macros that are not ours
/// or assertions keep their tokens.
pub(super) fn mark_tildes(tokens: &[TokenTree]) -> Vec<TokenTree> {
    let mut marked = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let before = |distance: usize| at.checked_sub(distance).and_then(|at| tokens.get(at));
        let is_foreign = |name: String| {
            !name.contains("assert")
                && !name.contains("assume")
                && !["if", "while", "return", "where"].contains(&name.as_str())
        };
        match token {
            TokenTree::Group(_)
                if is_punct(before(1), '!')
                    && matches!(before(2), Some(TokenTree::Ident(name)) if is_foreign(name.to_string())) =>
            {
                marked.push(token.clone());
            }
            TokenTree::Group(group) if group.to_string().contains('~') => {
                let mut inner = Group::new(
                    group.delimiter(),
                    stream(&mark_tildes(&Vec::from_iter(group.stream()))),
                );
                inner.set_span(group.span());
                marked.push(inner.into());
            }
            _ if is_punct(Some(token), '~') && is_punct(tokens.get(at + 1), '=') => {
                marked.push(punct('=', Spacing::Joint, token.span()))
            }
            _ if is_punct(Some(token), '=') && is_punct(before(1), '~') => {
                marked.push(punct('=', Spacing::Alone, token.span()));
                marked.extend(marker(APPROXIMATE, token.span()));
            }
            _ => marked.push(token.clone()),
        }
    }
    marked
}

pub(super) fn is_arrow(tokens: &[TokenTree], at: usize) -> bool {
    matches!(&tokens[at], TokenTree::Punct(first) if first.as_char() == '=' && first.spacing() == Spacing::Joint)
        && is_punct(tokens.get(at + 1), '>')
}

/// Turns `p => q` into `p = #[marker] q`.
pub(super) fn mark_implication(tokens: &mut Vec<TokenTree>) {
    for at in Vec::from_iter((0..tokens.len()).rev().filter(|at| is_arrow(tokens, *at))) {
        let span = tokens[at].span();
        tokens.splice(
            at..at + 2,
            [punct('=', Spacing::Alone, span)]
                .into_iter()
                .chain(marker(IMPLIED, span)),
        );
    }
}

/// The comparisons that `&&`, `||` and `!` join.
fn comparisons(claim: &mut Expr) -> Vec<&mut ExprBinary> {
    match claim {
        Expr::Binary(pair) => match pair.op {
            operator if is_logical(&operator) => comparisons(&mut pair.left)
                .into_iter()
                .chain(comparisons(&mut pair.right))
                .collect(),
            operator => Vec::from_iter(is_comparison(&operator).then_some(pair)),
        },
        Expr::Unary(not) if matches!(not.op, UnOp::Not(_)) => comparisons(&mut not.expr),
        Expr::Paren(inner) => comparisons(&mut inner.expr),
        Expr::Group(inner) => comparisons(&mut inner.expr),
        _ => Vec::new(),
    }
}

/// Gives the tolerance to each `~=` of the claim, or to the comparison that is all of it.
pub(super) fn loosen(claim: &mut Expr, keyword: Span, tolerance: &Expr) -> Result<()> {
    let is_one_comparison =
        matches!(crate::forms::bare(claim), Expr::Binary(pair) if is_comparison(&pair.op));
    let loosened = Vec::from_iter(
        comparisons(claim)
            .into_iter()
            .filter(|pair| is_one_comparison || is_approximate(pair)),
    );
    if loosened.is_empty() {
        return Err(Error::new(
            keyword,
            "`within` loosens a comparison, so the claim must be one, as in `f(x) == g(x) within 1e-9`",
        ));
    }
    let name = Ident::new(WITHIN, keyword);
    for pair in loosened {
        pair.attrs
            .push(syn::parse_quote_spanned!(keyword => #[#name(#tolerance)]));
    }
    Ok(())
}
