//! `derive(Approx)`.

use proc_macro2::{Span, TokenStream};
use syn::{DeriveInput, Field, Result};

use super::{Variant, variants};
use crate::text::{first_span, text};
use crate::tokens::{code, private};

/// A function that says whether the field's type has floats.
fn has_floats(Field { ty, .. }: &Field) -> TokenStream {
    code!(Span::call_site() => __mt::Tolerance::field::<#ty>().has_floats())
}

fn arm(Variant { path, fields, .. }: &Variant<'_>) -> TokenStream {
    let at = Span::call_site();
    let members = Vec::from_iter(fields.members());
    let [left, right] = ["left", "right"].map(|side| {
        Vec::from_iter((0..fields.len()).map(|position| private(&format!("{side}{position}"), at)))
    });
    let verdicts = fields.iter().zip(&members).zip(left.iter().zip(&right)).map(|((field, member), (left, right))| {
        let name = text(member);
        let part = has_floats(field);
        let tolerance = code!(at => &_tolerance.for_part(<Self as __mt::Approx>::has_floats, #part));
        code!(first_span(&field.ty) => __mt::in_field(#name, (&&__mt::Hole::of(#left)).field_comparison()(#left, #right, #tolerance)))
    });
    code!(at => (#path { #(#members: #left),* }, #path { #(#members: #right),* }) => __mt::Verdict::held()#(.and(#verdicts))*,)
}

pub fn approx(input: &DeriveInput) -> Result<TokenStream> {
    let at = Span::call_site();
    let variants = variants(input)?;
    let arms = variants.iter().map(arm);
    let paths = variants.iter().map(|variant| &variant.path);
    let names = variants.iter().map(|variant| &variant.name);
    let unlike = (variants.len() != 1).then(|| {
        code!(at => _ => {
            let name = |value: &Self| -> &str { match *value { #(#paths { .. } => #names,)* } };
            __mt::Verdict::variants_differ(name(self), name(other))
        })
    });
    let parts = variants
        .iter()
        .flat_map(|variant| variant.fields)
        .map(has_floats);
    let mut generics = input.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter
            .bounds
            .push(syn::parse_quote!(::metamorphic::Approx));
    }
    let (parameters, arguments, conditions) = generics.split_for_impl();
    let name = &input.ident;
    Ok(
        code!(at => impl #parameters __mt::Approx for #name #arguments #conditions {
            fn has_floats(is_new: &mut dyn ::core::ops::FnMut(&'static str) -> bool) -> bool {
                let parts: &[fn(&mut dyn ::core::ops::FnMut(&'static str) -> bool) -> bool] = &[#(#parts),*];
                is_new(::core::any::type_name::<Self>()) && parts.iter().any(|part| part(is_new))
            }

            fn approx(&self, other: &Self, _tolerance: &__mt::Tolerance) -> __mt::Verdict {
                match (self, other) { #(#arms)* #unlike }
            }
        }),
    )
}
