//! The derives, and what they share: a struct is taken for an enum of one variant.

mod approx;
mod generate;
mod rewrite;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Attribute, Data, DeriveInput, Error, Fields, Result};

use crate::tokens::code;
pub use approx::approx;
pub use generate::generate;
pub use rewrite::rewrite;

struct Variant<'a> {
    path: TokenStream,
    name: String,
    attributes: &'a [Attribute],
    fields: &'a Fields,
}

fn variants(input: &DeriveInput) -> Result<Vec<Variant<'_>>> {
    match &input.data {
        Data::Struct(data) => Ok(vec![Variant {
            path: quote!(Self),
            name: input.ident.to_string(),
            attributes: &[],
            fields: &data.fields,
        }]),
        Data::Enum(data) => Ok(Vec::from_iter(data.variants.iter().map(|variant| {
            let name = &variant.ident;
            Variant {
                path: quote!(Self::#name),
                name: name.to_string(),
                attributes: &variant.attrs,
                fields: &variant.fields,
            }
        }))),
        Data::Union(data) => Err(Error::new(
            data.union_token.span,
            "a union does not say which field it holds; implement the trait by hand",
        )),
    }
}

pub fn entry(tokens: TokenStream, derive: fn(&DeriveInput) -> Result<TokenStream>) -> TokenStream {
    match syn::parse2(tokens).and_then(|input| derive(&input)) {
        Ok(implementation) => code!(Span::call_site() => const _: () = {
            use ::metamorphic::__support::{self as __mt, levels::*};
            #[automatically_derived]
            #implementation
        };),
        Err(error) => error.into_compile_error(),
    }
}
