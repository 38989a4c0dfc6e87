//! Options as code, so that the runtime gets them typed.

use std::time::Duration;

use mt_options::{COMPUTED, Check, Options};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// A value that can be written as an expression.
trait Literal {
    fn code(&self, runtime: &TokenStream) -> TokenStream;
}

macro_rules! literals {
    ($([$($generics:tt)*] $type:ty: |$value:ident, $runtime:tt| $code:expr;)*) => {$(
        impl<$($generics)*> Literal for $type {
            fn code(&self, $runtime: &TokenStream) -> TokenStream {
                let $value = self;
                $code
            }
        }
    )*};
}

literals! {
    [] bool: |flag, _| quote!(#flag);
    [] u64: |number, _| quote!(#number);
    [] f64: |number, _| quote!(#number);
    [] String: |text, runtime| quote!(#runtime::String::from(#text));
    [] Duration: |time, _| {
        let (seconds, nanoseconds) = (time.as_secs(), time.subsec_nanos());
        quote!(::core::time::Duration::new(#seconds, #nanoseconds))
    };
    [] Check: |check, runtime| {
        let name = format_ident!("{check:?}");
        quote!(#runtime::Check::#name)
    };
    [] (String, String): |fact, runtime| {
        let expression = fact.1.strip_prefix(COMPUTED).map(str::parse::<TokenStream>);
        let value = match expression {
            Some(Ok(expression)) => quote!(#runtime::service::fact(&(#expression))),
            _ => fact.1.code(runtime),
        };
        let name = fact.0.code(runtime);
        quote!((#name, #value))
    };
    [T: Literal] Option<T>: |value, runtime| {
        let value = value.as_ref().map(|value| value.code(runtime));
        value.map_or(quote!(#runtime::None), |value| quote!(#runtime::Some(#value)))
    };
    [T: Literal] Vec<T>: |items, runtime| {
        let items = items.iter().map(|item| item.code(runtime));
        quote!(#runtime::Vec::from([#(#items),*]))
    };
}

/// A function that gives these options.
pub fn code(options: &Options, runtime: &TokenStream) -> TokenStream {
    let default = Options::default();
    let mut fields = Vec::new();
    // The pattern names every field, so that a new one cannot be forgotten.
    macro_rules! fields {
        ($($field:ident)*) => {
            let Options { $($field),* } = options;
            $(if *$field != default.$field {
                let value = $field.code(runtime);
                fields.push(quote!($field: #value));
            })*
        };
    }
    fields!(
        cases seed time timeout shrink_time repeat pass_rate max_calls concurrency retry pace sample
        warn strict fork live per_group ignore should_panic allowed tolerance compare catches examples
        generators protected system
    );
    let default = quote!(<#runtime::Options as ::core::default::Default>::default);
    if fields.is_empty() {
        default
    } else {
        quote!(|| #runtime::Options { #(#fields,)* ..#default() })
    }
}
