//! The header of a pack.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Generics, Result, Token, Type};

use super::{braces, items, separated, stream};
use crate::syntax::{Pack, Parameter};

pub fn packs(tokens: TokenStream, errors: &mut Vec<Error>) -> Vec<Pack> {
    let tokens = Vec::from_iter(tokens);
    let mut packs = Vec::new();
    for tokens in tokens.split_inclusive(|token| braces(Some(token)).is_some()) {
        match pack(tokens, errors) {
            Ok(pack) => packs.push(pack),
            Err(error) => errors.push(error),
        }
    }
    packs
}

/// Reads `impl Fn(…)` and `&dyn Fn(…)` as `fn(…)`. Any other `impl Trait` becomes a type
/// parameter, which is returned.
fn spell_out(parameter: &mut Parameter, generics: &mut Generics) -> Option<Ident> {
    let inner = match &mut parameter.ty {
        Type::Reference(loan) => &mut *loan.elem,
        other => other,
    };
    let tokens = Vec::from_iter(inner.to_token_stream());
    if let [kind, name, signature @ ..] = &tokens[..]
        && ["impl", "dyn"].contains(&kind.to_string().as_str())
        && name.to_string() == "Fn"
        && let Ok(function) = syn::parse2(quote!(fn #(#signature)*))
    {
        parameter.ty = function;
        return None;
    }
    let Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) = inner else {
        return None;
    };
    let name = format_ident!(
        "Impl{}",
        generics.params.len(),
        span = parameter.name.span()
    );
    generics.params.push(syn::parse_quote!(#name: #bounds));
    *inner = syn::parse_quote!(#name);
    Some(name)
}

fn pack(tokens: &[TokenTree], errors: &mut Vec<Error>) -> Result<Pack> {
    let Some(body) = braces(tokens.last()).filter(|_| tokens.len() > 1) else {
        return Err(Error::new_spanned(
            stream(tokens),
            "expected a pack: `pub name<T>(f: fn(T) -> T) { relations }`",
        ));
    };
    if body.stream().is_empty() {
        return Err(Error::new(
            body.span(),
            "this pack has no relations, so it checks nothing; add one",
        ));
    }
    let header = |input: ParseStream<'_>| {
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        let name = input.parse()?;
        let mut generics: Generics = input.parse()?;
        if let Some(other) = generics
            .params
            .iter()
            .find(|parameter| matches!(parameter, syn::GenericParam::Lifetime(_)))
        {
            return Err(Error::new_spanned(
                other,
                "a pack is generic over types and constants only; remove this lifetime",
            ));
        }
        let list;
        syn::parenthesized!(list in input);
        let mut parameters = separated(list.parse()?, |input| {
            Ok(Parameter {
                name: input.parse()?,
                ty: (input.parse::<Token![:]>()?, input.parse()?).1,
            })
        })?;
        generics.where_clause = input.parse()?;
        let mut anonymous = Vec::new();
        for parameter in &mut parameters {
            anonymous.extend(spell_out(parameter, &mut generics));
        }
        Ok(Pack {
            anonymous,
            attributes,
            visibility,
            name,
            generics,
            parameters,
            items: Vec::new(),
            tokens: stream(tokens),
        })
    };
    let pack = header.parse2(stream(&tokens[..tokens.len() - 1]))?;
    Ok(Pack {
        items: items(body.stream(), errors),
        ..pack
    })
}
