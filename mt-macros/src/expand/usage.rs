//! The code of a `use`: adapt each argument to the pack's signature, and run one of its relations.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Result};

use super::adapter::{self, listed};
use super::body::Surroundings;
use super::options::{examples, opening};
use super::strategy::{self, Strategy, as_generator, owned};
use crate::model::Applied;
use crate::options::{Options, Replacement};
use crate::text::first_span;
use crate::tokens::code;
use crate::tree::Origin;

/// Expects `case`, and the position of the relation in `which`.
pub fn of(
    applied: &Applied,
    options: &Options,
    replacement: Option<&Replacement>,
    around: &Surroundings,
) -> Result<TokenStream> {
    let Applied {
        used,
        manifest,
        values,
    } = applied;
    let at = applied.used.span;
    let mut path = used.path.clone();
    let mut generics = match path
        .segments
        .last_mut()
        .map(|last| std::mem::take(&mut last.arguments))
    {
        Some(syn::PathArguments::AngleBracketed(list)) if list.args.len() > manifest.generics => {
            return Err(Error::new_spanned(
                list,
                format!(
                    "too many types; this pack takes at most {}",
                    manifest.generics
                ),
            ));
        }
        Some(syn::PathArguments::AngleBracketed(list)) => {
            list.args.iter().map(ToTokens::to_token_stream).collect()
        }
        _ => Vec::new(),
    };
    // Rust 1.88 infers a constant only where no argument is written.
    if !generics.is_empty() {
        generics.resize(manifest.generics, quote!(_));
    }
    let scope = around.scope(Origin::Outer, replacement);
    let mut setup = TokenStream::new();
    let mut late = TokenStream::new();
    for generator in &used.generators {
        let name = generator.name.to_string();
        let at = generator.name.span();
        let position = manifest
            .inputs
            .iter()
            .find(|input| input.name == name)
            .and_then(|input| input.ty.first());
        let hole = position.map_or_else(
            || code!(at => __mt::hole()),
            |&position| listed(position, at),
        );
        setup.extend(
            generator
                .ty
                .as_ref()
                .map(owned)
                .filter(|_| position.is_some())
                .map(|ty| code!(at => #hole.same(__mt::hole::<#ty>());)),
        );
        if let Some(strategy) = &generator.strategy {
            let at = first_span(strategy);
            let Strategy {
                preamble, built, ..
            } = strategy::of(strategy, &scope);
            let built = as_generator(strategy, &hole, built);
            setup.extend(code!(at => __mt::replace(case, #name, #hole, &|| { #preamble #built });));
        }
    }
    let mut adapters = Vec::new();
    for (position, (parameter, value)) in manifest.parameters.iter().zip(values).enumerate() {
        let value = replacement
            .filter(|replacement| applied.is_replaced(position, replacement))
            .map_or(value, |replacement| &replacement.with);
        adapters.push(adapter::of(parameter, value, &scope, options, &mut setup)?);
    }
    // An input that no longer matters needs no generator, so a use that skips is not held to it.
    for input in manifest.inputs.iter().filter(|input| {
        input.needs_generator
            && !around.in_pack
            && options.skip.is_empty()
            && options.generators.is_empty()
    }) {
        if used
            .generators
            .iter()
            .all(|generator| generator.name != input.name || generator.strategy.is_none())
        {
            late.extend(
                input
                    .ty
                    .iter()
                    .map(|&position| listed(position, at))
                    .map(|hole| super::inputs::required_generator(&hole, at))
                    .map(|generator| code!(at => let _ = #generator;)),
            );
        }
    }
    for hole in manifest
        .provided
        .iter()
        .map(|&position| listed(position, at))
    {
        late.extend(code!(at =>
            __mt::provide(case, (&&&&&#hole).generator().optional());
            __mt::provide(case, (&&#hole).approx_if_any());
            __mt::provide_abilities(case, (&&&&#hole).abilities());
        ));
    }
    let examples = examples(options, &|name| {
        let Some(input) = manifest.inputs.iter().find(|input| *name == input.name) else {
            let known = Vec::from_iter(manifest.inputs.iter().map(|input| &input.name));
            return Err(Error::new(
                name.span(),
                format!(
                    "`{name}` is no input of this pack; {}",
                    crate::options::suggest(&name.to_string(), &known)
                ),
            ));
        };
        Ok(Some(input.ty.first().map_or_else(
            || code!(at => __mt::hole()),
            |&position| listed(position, at),
        )))
    })?;
    let known = super::known::in_use(options, &scope, manifest)?;
    let opening = opening(options, &quote!(#(#values)*));
    Ok(code!(at =>
        #opening
        let types = #path::types::<#(#generics),*>();
        #setup
        #examples
        #known
        #path::run((case, which), types, #(#adapters,)* &|| { #late });
    ))
}
