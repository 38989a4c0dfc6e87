//! What a `use` needs to know about a pack. It travels between crates as the tokens of a macro.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

#[derive(Clone, Default)]
pub struct Manifest {
    pub generics: usize,
    /// How many types the pack lists for its users. Fields below are positions in that list.
    pub types: usize,
    pub parameters: Vec<Parameter>,
    pub inputs: Vec<Input>,
    /// Generic types, for which the `use` looks up generators and comparisons.
    pub provided: Vec<usize>,
    pub relations: Vec<Relation>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub signature: String,
    pub is_function: bool,
    /// The owned form of each of the function's parameters.
    pub takes: Vec<usize>,
    pub fitting: Fitting,
    /// Whether the pack only ever compares its result with what went in.
    pub is_round_trip: bool,
}

/// What a `use` does to a value, or to a function's result, before the pack gets it.
#[derive(Clone, Copy, PartialEq)]
pub enum Fitting {
    /// A reference, or a future that the pack awaits itself. It stays as it is.
    Borrowed,
    /// An `impl Trait`, which is boxed.
    Boxed,
    /// These three are named after the markers in the runtime's `support::output`.
    Passed,
    Compared,
    Measured,
}

impl Carried for Fitting {
    fn write(&self) -> TokenStream {
        (*self as usize).write()
    }

    fn read(token: TokenTree) -> Option<Self> {
        let all = [
            Self::Borrowed,
            Self::Boxed,
            Self::Passed,
            Self::Compared,
            Self::Measured,
        ];
        all.get(usize::read(token)?).copied()
    }
}

#[derive(Clone)]
pub struct Input {
    pub name: String,
    /// Empty for an input whose type only its strategy or an inner pack knows.
    pub ty: Vec<usize>,
    pub needs_generator: bool,
}

#[derive(Clone)]
pub struct Relation {
    pub name: String,
    pub statement: String,
    pub docs: String,
    pub binders: String,
    pub options: Vec<(String, String)>,
}

pub trait Carried: Sized {
    fn write(&self) -> TokenStream;
    fn read(token: TokenTree) -> Option<Self>;
}

/// A token that `macro_rules!` passed on may be wrapped in an invisible group.
fn contents(token: TokenTree) -> Option<proc_macro2::token_stream::IntoIter> {
    match token {
        TokenTree::Group(group) => Some(group.stream().into_iter()),
        _ => None,
    }
}

macro_rules! as_strings {
    ($($type:ty),*) => {$(
        impl Carried for $type {
            fn write(&self) -> TokenStream {
                let text = self.to_string();
                quote!(#text)
            }

            fn read(token: TokenTree) -> Option<Self> {
                syn::parse2::<syn::LitStr>(token.into()).ok()?.value().parse().ok()
            }
        }
    )*};
}

as_strings!(String, usize, bool);

impl<T: Carried> Carried for Vec<T> {
    fn write(&self) -> TokenStream {
        let items = self.iter().map(T::write);
        quote!([#(#items)*])
    }

    fn read(token: TokenTree) -> Option<Self> {
        contents(token)?.map(T::read).collect()
    }
}

macro_rules! as_lists {
    ($($type:ty: [$($form:tt)*] $($field:ident)*;)*) => {$(
        impl Carried for $type {
            fn write(&self) -> TokenStream {
                let $($form)* = self;
                let fields = TokenStream::from_iter([$($field.write()),*]);
                quote!([#fields])
            }

            fn read(token: TokenTree) -> Option<Self> {
                let mut fields = contents(token)?;
                $(let $field = Carried::read(fields.next()?)?;)*
                Some($($form)*)
            }
        }
    )*};
}

as_lists! {
    (String, String): [(name, value)] name value;
    Relation: [Self { name, statement, docs, binders, options }] name statement docs binders options;
    Input: [Self { name, ty, needs_generator }] name ty needs_generator;
    Parameter: [Self { name, signature, is_function, takes, fitting, is_round_trip }] name signature is_function takes fitting is_round_trip;
    Manifest: [Self { generics, types, parameters, inputs, provided, relations }] generics types parameters inputs provided relations;
}
