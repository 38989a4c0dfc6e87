//! `derive(Generate)`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, DeriveInput, Error, Expr, Field, LitInt, Result};

use super::{Variant, variants};
use crate::expand::as_generator;
use crate::text::{first_span, text, words};
use crate::tokens::code;

#[derive(Default)]
struct Attributes {
    strategy: Option<Expr>,
    filter: Option<Expr>,
    skip: bool,
    weight: Option<u32>,
    max_depth: Option<u32>,
}

/// The value of the attribute `name`. `if_zero` says what to write in place of 0.
fn above_zero(meta: &ParseNestedMeta<'_>, name: &str, if_zero: &str) -> Result<u32> {
    let wrong = |span, advice| {
        Error::new(
            span,
            format!("`{name}` takes a whole number above 0{advice}"),
        )
    };
    let example = format!(", as in `{name} = 3`");
    let literal: LitInt = meta
        .value()
        .and_then(|value| value.parse())
        .map_err(|error| wrong(error.span(), &*example))?;
    match literal.base10_parse() {
        Ok(0) => Err(wrong(literal.span(), if_zero)),
        Ok(number) => Ok(number),
        Err(_) => Err(wrong(literal.span(), &example)),
    }
}

impl Attributes {
    /// `place` names what they stand on, which takes only those `allowed`.
    fn parse(attributes: &[Attribute], place: &str, allowed: &[&str]) -> Result<Self> {
        let mut parsed = Self::default();
        for attribute in attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident("mt"))
        {
            attribute.parse_nested_meta(|meta| {
                let name = text(&meta.path);
                let is_repeated = match name.as_str() {
                    name if !allowed.contains(&name) => {
                        return Err(meta.error(format!(
                            "{place} takes `{}`, and not `{name}`",
                            allowed.join("` or `")
                        )));
                    }
                    "strategy" => parsed.strategy.replace(meta.value()?.parse()?).is_some(),
                    "filter" => parsed.filter.replace(meta.value()?.parse()?).is_some(),
                    "weight" => {
                        let advice = "; `#[mt(skip)]` leaves a variant out";
                        parsed
                            .weight
                            .replace(above_zero(&meta, "weight", advice)?)
                            .is_some()
                    }
                    "max_depth" => {
                        let advice = "; a value that holds no other has the depth 1";
                        parsed
                            .max_depth
                            .replace(above_zero(&meta, "max_depth", advice)?)
                            .is_some()
                    }
                    _ => std::mem::replace(&mut parsed.skip, true),
                };
                if is_repeated {
                    Err(meta.error(format!("`{name}` is given twice; keep one")))
                } else {
                    Ok(())
                }
            })?;
        }
        Ok(parsed)
    }

    fn filtered(&self, path: &str, build: TokenStream) -> TokenStream {
        let Some(filter) = &self.filter else {
            return build;
        };
        let reason = format!("`filter = {}`", text(filter));
        let path = format!("`{path}`");
        code!(first_span(filter) => __mt::filtered(case, (#path, #reason), || #build, #filter))
    }
}

fn field_attributes(field: &Field) -> Result<Attributes> {
    Attributes::parse(&field.attrs, "a field", &["strategy", "filter"])
}

/// The code that builds a field, and the code that says whether it fits in `_depth`.
fn field_code(field: &Field, path: &str) -> Result<(TokenStream, Option<TokenStream>)> {
    let attributes = field_attributes(field)?;
    let ty = &field.ty;
    let at = first_span(ty);
    let hole = code!(at => __mt::hole::<#ty>());
    let (build, fits) = match &attributes.strategy {
        Some(strategy) => {
            let generator = as_generator(strategy, &hole, quote!(#strategy));
            (
                code!(first_span(strategy) => __mt::from_strategy::<#ty, _>(case, || #generator)),
                None,
            )
        }
        None => (
            code!(at => (&&#hole).field().build(case, || (&&&&&#hole).generator().optional())),
            Some(code!(at => (&&#hole).field().fits_in(_depth))),
        ),
    };
    Ok((attributes.filtered(path, build), fits))
}

fn variant_code(input: &DeriveInput, variant: &Variant<'_>) -> Result<(TokenStream, TokenStream)> {
    let at = Span::call_site();
    let Variant {
        path, name, fields, ..
    } = variant;
    let owner = match input.data {
        syn::Data::Enum(_) => format!("{}::{name}", input.ident),
        _ => name.clone(),
    };
    let named = |(field, member)| field_code(field, &format!("{owner}.{}", text(&member)));
    let (builds, fits): (Vec<_>, Vec<_>) = fields
        .iter()
        .zip(fields.members())
        .map(named)
        .collect::<Result<_>>()?;
    let fits = Vec::from_iter(fits.into_iter().flatten());
    let fits = if fits.is_empty() {
        quote!(true)
    } else {
        quote!(#(#fits)&&*)
    };
    let members = fields.members();
    let count = fields.len();
    let siblings =
        (count > 0).then(|| code!(at => let mut siblings = __mt::Siblings::new(case, #count);));
    Ok((
        code!(at => { #siblings #path { #(#members: siblings.next(|| #builds)),* } }),
        fits,
    ))
}

/// A type parameter needs a generator only if a field without a strategy is made of it.
fn bounded_generics(input: &DeriveInput, variants: &[Variant<'_>]) -> Result<syn::Generics> {
    let mut generated = Vec::new();
    for field in variants.iter().flat_map(|variant| variant.fields) {
        let words = words(&field.ty);
        if field_attributes(field)?.strategy.is_none()
            && words.iter().all(|word| word != "PhantomData")
        {
            generated.extend(words);
        }
    }
    let mut generics = input.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter
            .bounds
            .push(if generated.contains(&parameter.ident) {
                syn::parse_quote!(::metamorphic::Generate)
            } else {
                syn::parse_quote!('static)
            });
    }
    for parameter in generics.lifetimes_mut() {
        parameter.bounds.push(syn::parse_quote!('static));
    }
    Ok(generics)
}

pub fn generate(input: &DeriveInput) -> Result<TokenStream> {
    let at = Span::call_site();
    let (mut kept, mut weights) = (Vec::new(), Vec::new());
    for variant in variants(input)? {
        let attributes = Attributes::parse(variant.attributes, "a variant", &["skip", "weight"])?;
        if !attributes.skip {
            kept.push(variant);
            weights.push(attributes.weight);
        }
    }
    if weights.iter().all(Option::is_none) {
        weights.clear();
    }
    let weights = weights.iter().map(|weight| weight.unwrap_or(1));
    let attributes = Attributes::parse(&input.attrs, "a type", &["filter", "max_depth"])?;
    let max_depth = match attributes.max_depth.map(|most| most as usize) {
        Some(most) => code!(at => __mt::Some(#most)),
        None => code!(at => __mt::None),
    };
    let name = &input.ident;
    let Some(last) = kept.len().checked_sub(1) else {
        return Err(Error::new(
            name.span(),
            "this type has no variant to generate; add one, or remove a `#[mt(skip)]`",
        ));
    };
    let (builds, fits): (Vec<_>, Vec<_>) = kept
        .iter()
        .map(|variant| variant_code(input, variant))
        .collect::<Result<_>>()?;
    let positions = Vec::from_iter(
        (0..last)
            .map(|position| quote!(#position))
            .chain([quote!(_)]),
    );
    let count = kept.len();
    let fits =
        code!(at => |variant: usize, _depth: u32| match variant { #(#positions => #fits,)* });
    let build = code!(at => __mt::variant_of(case, #count, #fits, &[#(#weights),*], #max_depth, |variant| match variant { #(#positions => #builds)* }));
    let build = attributes.filtered(&name.to_string(), build);
    let generics = bounded_generics(input, &kept)?;
    let (parameters, arguments, conditions) = generics.split_for_impl();
    Ok(
        code!(at => impl #parameters __mt::Generate for #name #arguments #conditions {
            fn generate() -> Self { __mt::in_running_case() }

            fn build(case: &__mt::Case) -> Self { #build }

            fn fits_in(depth: u32) -> bool {
                let fits = #fits;
                depth > 0 && (0..#count).any(|variant| fits(variant, depth - 1))
            }
        }),
    )
}
