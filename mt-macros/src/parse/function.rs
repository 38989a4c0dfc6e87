//! A function under `#[relation]`: its parameters are the binders, and its body is a block.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Expr, FnArg, Result, Signature, Visibility};

use super::{binder, statement};
use crate::syntax::{Binder, Item, Kind};

pub struct Function {
    attributes: Vec<Attribute>,
    name: Ident,
    pub binders: Vec<Binder>,
    pub body: TokenTree,
}

pub fn function_parts(tokens: TokenStream) -> Result<Function> {
    let parts = |input: ParseStream<'_>| {
        let attributes = input.call(Attribute::parse_outer)?;
        input.parse::<Visibility>()?;
        let signature = input.parse::<Signature>().map_err(|error| {
            let message = "`relation` goes on a function, as in `fn name(x: u8) { f(x) == g(x) }`";
            Error::new(error.span(), message)
        })?;
        Ok((attributes, signature, input.parse::<TokenTree>()?))
    };
    let (attributes, signature, body) = parts.parse2(tokens)?;
    if !signature.generics.params.is_empty() {
        let message =
            "a test cannot be generic; in `metamorphic!`, write `for T in [u8, String] { … }`";
        return Err(Error::new_spanned(signature.generics, message));
    }
    let binders = signature.inputs.iter().map(parameter);
    Ok(Function {
        attributes,
        binders: binders.collect::<Result<_>>()?,
        name: signature.ident,
        body,
    })
}

pub fn function(tokens: TokenStream) -> Result<Item> {
    let function = function_parts(tokens.clone())?;
    let binders = Some(function.binders);
    let item = |attributes, name, kind| Item {
        attributes,
        name,
        suffix: String::new(),
        kind,
        tokens: tokens.clone(),
    };
    let relation = Kind::Relation(Box::new(statement::parse(&[function.body])?));
    let items = vec![item(function.attributes, Some(function.name), relation)];
    let only_in_tests = vec![syn::parse_quote!(#[cfg(test)])];
    Ok(item(only_in_tests, None, Kind::Group { binders, items }))
}

fn parameter(parameter: &FnArg) -> Result<Binder> {
    let FnArg::Typed(typed) = parameter else {
        let message = "a relation is a free function; move it out of the `impl`, and give this input a name and a type";
        return Err(Error::new_spanned(parameter, message));
    };
    let mut strategy = None;
    for attribute in &typed.attrs {
        let expected = "a parameter takes only `#[mt(strategy = …)]`";
        if !attribute.path().is_ident("mt") {
            return Err(Error::new_spanned(attribute, expected));
        }
        attribute.parse_nested_meta(|option| {
            if !option.path.is_ident("strategy") {
                return Err(option.error(expected));
            }
            strategy = Some(option.value()?.parse::<Expr>()?);
            Ok(())
        })?;
    }
    let (pattern, mut ty) = (&typed.pat, typed.ty.to_token_stream());
    if let Some(strategy) = strategy {
        let owned = crate::forms::owned(&typed.ty);
        ty = quote!(#owned in #strategy);
    }
    binder.parse2(quote!(#pattern: #ty))
}
