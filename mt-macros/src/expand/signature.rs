//! A pack's signature as plain Rust: the types of its parameters, and the bounds that it implies.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Generics, ReturnType, Type, TypeFnPtr};

use super::strategy::owned;
use crate::manifest::Fitting;
use crate::syntax::{Pack, Parameter};
use crate::text::{text, words};
use crate::tokens::code;

const COMPARING: [&str; 4] = ["PartialEq", "Eq", "PartialOrd", "Ord"];

/// The generic types that something is made of.
#[derive(Default)]
pub struct Parts {
    pub parameters: Vec<Ident>,
    /// Such as `S::Key`.
    pub projections: Vec<Type>,
}

struct Collector<'a>(&'a Pack, &'a mut Parts);

impl VisitMut for Collector<'_> {
    fn visit_type_path_mut(&mut self, path: &mut syn::TypePath) {
        let Self(pack, parts) = self;
        let first = path.path.segments.first().map(|first| &first.ident);
        let parameter = first.filter(|first| is_generic(pack, first));
        let is_qualified = path
            .qself
            .as_ref()
            .is_some_and(|of| mentions_generics(pack, &of.ty));
        match parameter {
            Some(name) if path.path.segments.len() == 1 => parts.parameters.push(name.clone()),
            _ if parameter.is_some() || is_qualified => {
                parts.projections.push(Type::Path(path.clone()))
            }
            _ => visit_mut::visit_type_path_mut(self, path),
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let names = words(&call.tokens).into_iter();
        self.1
            .parameters
            .extend(names.filter(|word| is_generic(self.0, word)));
    }
}

impl Parts {
    pub fn add(&mut self, pack: &Pack, ty: &Type) {
        Collector(pack, self).visit_type_mut(&mut ty.clone());
    }
}

fn is_generic(pack: &Pack, word: &Ident) -> bool {
    let types = pack.generics.type_params().map(|ty| &ty.ident);
    let constants = pack.generics.const_params().map(|constant| &constant.ident);
    types.chain(constants).any(|name| name == word)
}

pub fn mentions_generics(pack: &Pack, ty: &impl ToTokens) -> bool {
    words(ty).iter().any(|word| is_generic(pack, word))
}

pub fn carries_a_constant(pack: &Pack, ty: &Type) -> bool {
    let is_constant = |word: &Ident| pack.generics.const_params().any(|it| it.ident == *word);
    !matches!(ty, Type::ImplTrait(_)) && words(ty).iter().any(is_constant)
}

pub fn output(parameter: &Parameter) -> Option<&Type> {
    match &parameter.function()?.output {
        ReturnType::Type(_, ty) => Some(ty),
        ReturnType::Default => None,
    }
}

/// The words in the bounds of a type parameter.
fn bounds_of(pack: &Pack, ty: &Type) -> Vec<Ident> {
    let name = text(ty);
    let own = pack
        .generics
        .type_params()
        .filter(|parameter| parameter.ident == name);
    let clauses = pack
        .generics
        .where_clause
        .iter()
        .flat_map(|clause| &clause.predicates);
    let stated = clauses.filter(|predicate| text(predicate).starts_with(&format!("{name}:")));
    own.flat_map(words).chain(stated.flat_map(words)).collect()
}

pub fn fitting(pack: &Pack, parameter: &Parameter) -> Fitting {
    match (output(parameter), &parameter.ty) {
        (Some(Type::Reference(_)), _) => Fitting::Borrowed,
        (None, Type::Reference(loan)) if loan.lifetime.is_none() => Fitting::Borrowed,
        (Some(Type::ImplTrait(_)), _) => Fitting::Boxed,
        (Some(ty), _) => {
            let bounds = bounds_of(pack, ty);
            let names_a_future = |word: &Ident| word.to_string().contains("Future");
            if bounds.iter().chain(&words(ty)).any(names_a_future) {
                Fitting::Borrowed
            } else if bounds
                .iter()
                .any(|bound| bound == "Real" || bound == "Schema")
            {
                Fitting::Measured
            } else if bounds
                .iter()
                .any(|bound| COMPARING.iter().any(|name| bound == name))
            {
                Fitting::Compared
            } else {
                Fitting::Passed
            }
        }
        (None, _) => Fitting::Passed,
    }
}

/// Gives every elided lifetime the name `'lent`.
fn naming_loans(tokens: TokenStream) -> TokenStream {
    let mut named = TokenStream::new();
    let mut tokens = tokens.into_iter().peekable();
    let is_mark = |token: &TokenTree, mark: char| matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark);
    while let Some(token) = tokens.next() {
        named.extend(match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), naming_loans(group.stream())).into_token_stream()
            }
            _ if is_mark(&token, '&') && !tokens.peek().is_some_and(|next| is_mark(next, '\'')) => {
                quote!(&'lent)
            }
            _ if is_mark(&token, '\'')
                && tokens.next_if(|next| next.to_string() == "_").is_some() =>
            {
                quote!('lent)
            }
            other => other.into(),
        });
    }
    named
}

fn function_type(function: &TypeFnPtr, runtime: &TokenStream) -> TokenStream {
    let TypeFnPtr {
        inputs,
        output,
        lifetimes,
        ..
    } = function;
    let inputs = inputs.iter().map(|input| &input.ty);
    let ReturnType::Type(_, returned) = output else {
        return quote!(&dyn #lifetimes #runtime::Fn(#(#inputs),*));
    };
    let Type::ImplTrait(opaque) = &**returned else {
        return quote!(&dyn #lifetimes #runtime::Fn(#(#inputs),*) #output);
    };
    let traits = opaque
        .bounds
        .iter()
        .filter(|bound| matches!(bound, syn::TypeParamBound::Trait(_)));
    let inputs = naming_loans(quote!(#(#inputs),*));
    let lifetime = words(&inputs)
        .iter()
        .any(|word| word == "lent")
        .then(|| quote!(+ 'lent));
    let traits = naming_loans(quote!(#(#traits)+*));
    quote!(&dyn for<'lent> #runtime::Fn(#inputs) -> #runtime::Box<dyn #traits #lifetime>)
}

/// The parameter as the pack's `run` declares it.
pub fn declared(pack: &Pack, parameter: &Parameter, runtime: &TokenStream) -> TokenStream {
    let Parameter { name, ty } = parameter;
    let ty = match parameter.function() {
        Some(function) => function_type(function, runtime),
        None if fitting(pack, parameter) == Fitting::Borrowed => quote!(#ty),
        None => quote!(&dyn #runtime::Fn() -> #ty),
    };
    code!(pack.name.span() => #name: #ty)
}

/// The type that stands for one of a function's parameters in the pack's list.
pub fn taken(ty: &Type) -> TokenStream {
    match ty {
        Type::Reference(loan) if text(&loan.elem).trim_start_matches('(').starts_with("dyn ") => {
            let syn::TypeReference {
                mutability, elem, ..
            } = loan;
            quote!(&'static #mutability #elem)
        }
        other => owned(other),
    }
}

fn flattened(tokens: TokenStream, all: &mut Vec<String>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                all.push("(".into());
                flattened(group.stream(), all);
                all.push(")".into());
            }
            other => all.push(other.to_string()),
        }
    }
}

/// Whether values of the type are only made, bound by `let` and asked for methods. Any other use
/// may need the `Debug` that packs have always implied.
fn is_only_a_receiver(pack: &Pack, name: &Ident) -> bool {
    let mut makers = vec![name.to_string()];
    for parameter in pack
        .parameters
        .iter()
        .filter(|parameter| words(&parameter.ty).contains(name))
    {
        let mut parts = Parts::default();
        output(parameter)
            .into_iter()
            .for_each(|ty| parts.add(pack, ty));
        if parts.parameters.contains(name) {
            makers.push(parameter.name.to_string());
        }
    }
    let mut tokens = Vec::new();
    flattened(
        pack.tokens.clone().into_iter().last().into_token_stream(),
        &mut tokens,
    );
    let mut variables = Vec::new();
    for at in (2..tokens.len()).filter(|&at| makers.contains(&tokens[at])) {
        let is_projection = tokens
            .get(at + 3)
            .is_some_and(|next| next.starts_with(char::is_uppercase))
            && tokens[at + 1] == ":";
        match tokens[at - 1].as_str() {
            _ if is_projection => {}
            "=" if ["let", "mut"].contains(&tokens[at - 3].as_str()) => {
                variables.push(&tokens[at - 2])
            }
            _ => return false,
        }
    }
    let is_harmless = |three: &[String]| {
        !variables.contains(&&three[1])
            || three[2] == "."
            || three[0] == "let"
            || three[2] == "=" && three[0] == "mut"
    };
    tokens.windows(3).all(is_harmless)
}

/// Inputs must be copied and shown. Other results are shown, unless they are only lent on or
/// asked for methods, as an index or a connection is.
pub fn bounded_generics(pack: &Pack, generated: &Parts) -> Generics {
    let functions = pack.parameters.iter().filter_map(Parameter::function);
    let inputs = functions.flat_map(|function| &function.inputs);
    let lent = Vec::from_iter(
        inputs
            .filter(|input| matches!(input.ty, Type::Reference(_)))
            .flat_map(|input| words(&input.ty)),
    );
    let mut generics = pack.generics.clone();
    for parameter in generics.type_params_mut() {
        let name = parameter.ident.clone();
        parameter.bounds.push(syn::parse_quote!('static));
        if pack.anonymous.contains(&name) {
            continue;
        }
        let is_generated = generated.parameters.contains(&name);
        if is_generated {
            parameter
                .bounds
                .push(syn::parse_quote!(::core::clone::Clone));
        }
        if is_generated || !(lent.contains(&name) || is_only_a_receiver(pack, &name)) {
            parameter.bounds.push(syn::parse_quote!(::core::fmt::Debug));
        }
    }
    for ty in &generated.projections {
        let bound = syn::parse_quote!(#ty: ::core::clone::Clone + ::core::fmt::Debug + 'static);
        generics.make_where_clause().predicates.push(bound);
    }
    generics
}

/// The generics of the function that lists the pack's types. Only a projection needs bounds.
pub fn listing_generics(pack: &Pack, types: &[TokenStream]) -> Generics {
    let mut parts = Parts::default();
    for ty in types.iter().filter_map(|ty| syn::parse2(ty.clone()).ok()) {
        parts.add(pack, &ty);
    }
    let mut generics = pack.generics.clone();
    if parts.projections.is_empty() {
        generics.where_clause = None;
        generics
            .type_params_mut()
            .for_each(|parameter| parameter.bounds.clear());
    }
    generics
}
