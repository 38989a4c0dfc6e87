//! Rewrites tokens so that an editor finds no fault with what the language adds to Rust.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::parse::{braces, is_punct, is_word};

/// Statements whose braces hold statements.
const CONTROL: [&str; 5] = ["else", "for", "if", "loop", "while"];
const OTHER_WITH_BRACES: [&str; 6] = ["enum", "fn", "impl", "match", "struct", "trait"];
const NO_CLAIMS: [&str; 5] = ["const", "let", "static", "type", "use"];

fn is_one_of(token: Option<&TokenTree>, words: &[&str]) -> bool {
    words.iter().any(|word| is_word(token, word))
}

fn starts_with(tokens: &[TokenTree], operator: &str) -> bool {
    matches!(tokens, [TokenTree::Punct(first), TokenTree::Punct(second), ..]
        if (first.spacing() == Spacing::Joint || first.as_char() == '~') && operator.chars().eq([first.as_char(), second.as_char()]))
}

fn is_lower_case_name(token: Option<&TokenTree>) -> bool {
    token.is_some_and(|token| {
        syn::parse2::<syn::Ident>(token.to_token_stream()).is_ok()
            && token.to_string().starts_with(char::is_lowercase)
            && !is_word(Some(token), "within")
    })
}

fn parentheses(token: Option<&TokenTree>) -> Option<&Group> {
    match token {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis => Some(group),
        _ => None,
    }
}

/// Whether the tokens start with a name that is no function, macro, module or field.
pub(super) fn is_value(tokens: &[TokenTree]) -> bool {
    let next = tokens.get(1);
    is_lower_case_name(tokens.first())
        && parentheses(next).is_none()
        && !is_punct(next, ':')
        && (!is_punct(next, '!') || starts_with(&tokens[1..], "!="))
}

fn inside(group: &Group, rewrite: fn(&[TokenTree]) -> TokenStream) -> TokenStream {
    let mut new = Group::new(group.delimiter(), rewrite(&Vec::from_iter(group.stream())));
    new.set_span(group.span());
    new.into_token_stream()
}

pub(super) fn block(tokens: &[TokenTree]) -> TokenStream {
    let statements = tokens.split(|token| is_punct(Some(token), ';'));
    statements.map(statement).collect()
}

fn statement(tokens: &[TokenTree]) -> TokenStream {
    let first = tokens.first();
    // Not those of a pattern.
    let is_body = |at: &usize| {
        let next = tokens.get(at + 1);
        braces(tokens.get(*at)).is_some() && !is_punct(next, '=') && !is_word(next, "in")
    };
    let has_statements = is_one_of(first, &CONTROL) || is_body(&0);
    match (tokens, (0..tokens.len()).find(is_body)) {
        ([], _) => TokenStream::new(),
        ([hash, attribute, rest @ ..], _) if is_punct(first, '#') => {
            let rest = statement(rest);
            quote!(#hash #attribute #rest)
        }
        (_, Some(end)) if has_statements => {
            let body = braces(tokens.get(end)).map(|body| inside(body, block));
            let (head, rest) = (code(&tokens[..end]), statement(&tokens[end + 1..]));
            quote!(#head #body #rest)
        }
        (_, Some(end)) if is_one_of(first, &OTHER_WITH_BRACES) => {
            let (whole, rest) = (code(&tokens[..=end]), statement(&tokens[end + 1..]));
            quote!(#whole; #rest)
        }
        _ if is_one_of(first, &NO_CLAIMS) => {
            let step = code(tokens);
            quote!(#step;)
        }
        _ => claim(tokens),
    }
}

fn claim(tokens: &[TokenTree]) -> TokenStream {
    let under = |condition: &[TokenTree], rest: &[TokenTree]| {
        let (condition, rest) = (code(condition), claim(rest));
        quote!(if #condition { #rest })
    };
    if let Some(at) = tokens.iter().position(|word| is_word(Some(word), "where")) {
        return under(&tokens[at + 1..], &tokens[..at]);
    }
    if let Some(at) = (0..tokens.len()).find(|at| starts_with(&tokens[*at..], "=>")) {
        return under(&tokens[..at], &tokens[at + 2..]);
    }
    let operands = operands(tokens).into_iter().map(code);
    quote!(let _ = (#(#operands),*);)
}

/// The sides of a claim's operators, whose types need not agree as Rust would have them.
fn operands(tokens: &[TokenTree]) -> Vec<&[TokenTree]> {
    let (mut found, mut start, mut at) = (Vec::new(), 0, 0);
    while at < tokens.len() {
        let is_any = |all: &[&str]| all.iter().any(|one| starts_with(&tokens[at..], one));
        let width = if is_any(&["==", "!=", "~=", "<=", ">="])
            || at > start && is_any(&["&&", "||"])
        {
            2
        } else if is_punct(tokens.get(at), '=') && !is_punct(tokens.get(at.wrapping_sub(1)), '.') {
            // An assignment is a step.
            return vec![tokens];
        } else {
            usize::from(is_word(tokens.get(at), "within"))
        };
        if width > 0 {
            found.push(&tokens[start..at]);
            start = at + width;
        }
        at += width.max(1);
    }
    found.push(&tokens[start..]);
    found
}

/// Any variable may change, and any argument fits.
pub(super) fn code(tokens: &[TokenTree]) -> TokenStream {
    let rewritten = |(at, token): (usize, &TokenTree)| {
        let before = |steps: usize| tokens.get(at.wrapping_sub(steps));
        let follows_a_function = is_lower_case_name(before(1)) && !is_word(before(2), "fn");
        match token {
            TokenTree::Group(_) if is_punct(before(1), '#') => quote!(#token),
            TokenTree::Group(group) if follows_a_function && parentheses(Some(token)).is_some() => {
                inside(group, arguments)
            }
            TokenTree::Group(group) => inside(group, code),
            _ if starts_with(&tokens[at..], "~=") => quote!(==),
            _ if at > 0 && starts_with(&tokens[at - 1..], "~=") => quote!(),
            _ if is_word(before(1), "let") && is_lower_case_name(Some(token)) => quote!(mut #token),
            _ => quote!(#token),
        }
    };
    tokens.iter().enumerate().map(rewritten).collect()
}

fn is_closure(tokens: &[TokenTree]) -> bool {
    is_punct(tokens.first(), '|') || is_one_of(tokens.first(), &["async", "move"])
}

/// Splits at commas, but for those of a closure's parameters and of a turbofish.
fn listed(tokens: &[TokenTree]) -> Vec<&[TokenTree]> {
    let (mut found, mut start, mut bars, mut depth) = (Vec::new(), 0, 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        let is = |symbol: char| is_punct(Some(token), symbol);
        if is('|') && is_closure(&tokens[start..]) {
            bars += 1;
        } else if is('<') && (depth > 0 || is_punct(tokens.get(at.wrapping_sub(1)), ':')) {
            depth += 1;
        } else if is('>') && depth > 0 {
            depth -= 1;
        } else if is(',') && bars != 1 && depth == 0 {
            found.push(&tokens[start..at]);
            (start, bars) = (at + 1, 0);
        }
    }
    found.extend(Some(&tokens[start..]).filter(|last| !last.is_empty()));
    found
}

fn arguments(tokens: &[TokenTree]) -> TokenStream {
    let fitted = listed(tokens).into_iter().map(|argument| {
        let value = code(argument);
        let is_slice = matches!(argument, [_, TokenTree::Group(list)] if list.delimiter() == Delimiter::Bracket)
            && is_punct(argument.first(), '&');
        // These must meet their parameter directly, to learn their types from it.
        if is_closure(argument) || is_slice {
            value
        } else {
            quote!(__mt::fitted(&(#value)))
        }
    });
    quote!(#(#fitted),*)
}

/// The values and strategies in the `use` of a pack.
pub(super) fn pack_arguments(list: &Group) -> TokenStream {
    let tokens = Vec::from_iter(list.stream());
    let values = listed(&tokens).into_iter().map(|argument| match argument {
        [_, TokenTree::Punct(sign), value @ ..]
            if sign.spacing() == Spacing::Alone && sign.as_char() == '=' =>
        {
            value
        }
        [_, keyword, strategy @ ..] if is_word(Some(keyword), "in") => strategy,
        [_, colon, next, ..] if is_punct(Some(colon), ':') && !is_punct(Some(next), ':') => &[],
        value => value,
    });
    let values = values.filter(|value| !value.is_empty()).map(code);
    quote!(let _ = (#(#values),*);)
}
