//! `for T in [u8, String] { … }`, which stands for its body once for each type.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Error, Result, Type};

use super::{is_punct, is_word, separated};

/// The name and the list of a first binder that is a list of types, and the other binders.
pub fn list_of_types(binders: &[TokenTree]) -> Option<(&Ident, &Group, &[TokenTree])> {
    let [
        TokenTree::Ident(name),
        keyword,
        TokenTree::Group(list),
        others @ ..,
    ] = binders
    else {
        return None;
    };
    let is_list = name.to_string().starts_with(char::is_uppercase)
        && is_word(Some(keyword), "in")
        && list.delimiter() == Delimiter::Bracket
        && (others.is_empty() || is_punct(others.first(), ','));
    is_list.then(|| (name, list, others.get(1..).unwrap_or_default()))
}

pub fn types(list: &Group) -> Result<Vec<Type>> {
    let types = separated(list.stream(), |input| input.parse::<Type>())?;
    if types.is_empty() {
        let message = "this list has no types, so it checks nothing; add one";
        return Err(Error::new(list.span(), message));
    }
    Ok(types)
}

/// Each type of the list, and the rest of the `for` with that type put in. `None` if the first
/// binder is no list of types.
pub(super) fn each(
    binders: &[TokenTree],
    body: &Group,
) -> Option<Result<Vec<(Type, TokenStream)>>> {
    let (name, list, others) = list_of_types(binders)?;
    let rest = match others {
        [] => body.stream(),
        others => quote_spanned!(list.span() => for #(#others)* #body),
    };
    let one = |ty: Type| (ty.clone(), with_type(rest.clone(), name, &ty));
    Some(types(list).map(|types| types.into_iter().map(one).collect()))
}

fn with_type(tokens: TokenStream, name: &Ident, ty: &Type) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let is_path_at = |at: usize| is_punct(tokens.get(at), ':') && is_punct(tokens.get(at + 1), ':');
    let replaced = tokens.iter().enumerate().map(|(at, token)| match token {
        TokenTree::Ident(word) if word == name && !at.checked_sub(2).is_some_and(is_path_at) => {
            if is_path_at(at + 1) {
                quote!(<#ty>)
            } else {
                ty.to_token_stream()
            }
        }
        TokenTree::Group(group) => {
            let mut inner = Group::new(group.delimiter(), with_type(group.stream(), name, ty));
            inner.set_span(group.span());
            inner.into_token_stream()
        }
        other => other.to_token_stream(),
    });
    replaced.collect()
}
