//! `derive(Generate)`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Attribute, DeriveInput, Error, Expr, Field, Result};

use super::{Variant, variants};
use crate::expand::as_generator;
use crate::text::{first_span, text, words};
use crate::tokens::code;

#[derive(Default)]
struct Attributes {
    strategy: Option<Expr>,
    filter: Option<Expr>,
    skip: bool,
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

    fn filtered(&self, build: TokenStream) -> TokenStream {
        let Some(filter) = &self.filter else {
            return build;
        };
        let reason = format!("`filter = {}`", text(filter));
        code!(first_span(filter) => __mt::filtered(case, #reason, || #build, #filter))
    }
}

fn field_attributes(field: &Field) -> Result<Attributes> {
    Attributes::parse(&field.attrs, "a field", &["strategy", "filter"])
}

/// The code that builds a field, and the code that says whether it fits in `_depth`.
fn field_code(field: &Field) -> Result<(TokenStream, Option<TokenStream>)> {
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
    Ok((attributes.filtered(build), fits))
}

fn variant_code(Variant { path, fields, .. }: &Variant<'_>) -> Result<(TokenStream, TokenStream)> {
    let at = Span::call_site();
    let (builds, fits): (Vec<_>, Vec<_>) = fields.iter().map(field_code).collect::<Result<_>>()?;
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
    let mut kept = Vec::new();
    for variant in variants(input)? {
        if !Attributes::parse(variant.attributes, "a variant", &["skip"])?.skip {
            kept.push(variant);
        }
    }
    let name = &input.ident;
    let Some(last) = kept.len().checked_sub(1) else {
        return Err(Error::new(
            name.span(),
            "this type has no variant to generate; add one, or remove a `#[mt(skip)]`",
        ));
    };
    let (builds, fits): (Vec<_>, Vec<_>) = kept.iter().map(variant_code).collect::<Result<_>>()?;
    let positions = Vec::from_iter(
        (0..last)
            .map(|position| quote!(#position))
            .chain([quote!(_)]),
    );
    let count = kept.len();
    let fits =
        code!(at => |variant: usize, _depth: u32| match variant { #(#positions => #fits,)* });
    let build = code!(at => __mt::variant_of(case, #count, #fits, |variant| match variant { #(#positions => #builds)* }));
    let build = Attributes::parse(&input.attrs, "a type", &["filter"])?.filtered(build);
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
