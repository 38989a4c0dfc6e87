//! The code of the options whose values are expressions.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Expr, Result};

use super::strategy::as_generator;
use crate::options::Options;
use crate::text::{first_span, words};
use crate::tokens::code;

/// Hands over the values of the running example. `hole_of` gives `None` for an input that this
/// relation does not use.
pub fn examples(
    options: &Options,
    hole_of: &dyn Fn(&Ident) -> Result<Option<TokenStream>>,
) -> Result<TokenStream> {
    let mut code = TokenStream::new();
    for (number, example) in (0u64..).zip(&options.examples) {
        for (name, value) in example {
            let Some(hole) = hole_of(name)? else { continue };
            let label = name.unraw().to_string();
            let is_borrowed = matches!(
                value,
                Expr::Array(_)
                    | Expr::Lit(syn::ExprLit {
                        lit: syn::Lit::Str(_),
                        ..
                    })
            );
            let at = first_span(value);
            let value = if is_borrowed {
                code!(at => ::core::convert::Into::into(#value))
            } else {
                quote!(#value)
            };
            code.extend(code!(at => if case.inputs.example() == __mt::Some(#number) { __mt::example(case, #label, #hole, #value); }));
        }
    }
    Ok(code)
}

/// What every case starts with, whether it is a relation's or a use's.
pub fn opening(options: &Options, tokens: &TokenStream) -> TokenStream {
    let at = first_span(tokens);
    let tolerance = options
        .tolerance
        .as_ref()
        .map(|amount| code!(first_span(amount) => __mt::set_tolerance(case, #amount);));
    let runtime = words(tokens)
        .iter()
        .any(|word| word == "await")
        .then(|| code!(at => let _runtime = __mt::enter_runtime();));
    let generators = options.generators.iter().rev().map(|(ty, strategy)| {
        let hole = code!(first_span(ty) => __mt::hole::<#ty>());
        let generator = as_generator(strategy, &hole, quote!(#strategy));
        code!(first_span(strategy) =>
            __mt::generate_with(case, #hole, &|| #generator);
            if __mt::needs_providing(case) { __mt::provide(case, (&&&#hole).supplier()); }
        )
    });
    code!(at => #runtime #tolerance #(#generators)*)
}
