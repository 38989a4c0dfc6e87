//! `derive(Rewrite)`.

use proc_macro2::{Span, TokenStream};
use syn::{DeriveInput, GenericArgument, Index, PathArguments, Result, Type};

use super::{Variant, variants};
use crate::tokens::{code, private};

/// What a value of this type may hold several of: its elements, or its last type argument.
fn item_of(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Array(array) => Some(&array.elem),
        Type::Slice(slice) => Some(&slice.elem),
        Type::Path(path) => match &path.path.segments.last()?.arguments {
            PathArguments::AngleBracketed(list) => {
                list.args.iter().rev().find_map(|argument| match argument {
                    GenericArgument::Type(item) => Some(item),
                    _ => None,
                })
            }
            _ => None,
        },
        _ => None,
    }
}

fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

fn holds_tuples(ty: &Type) -> bool {
    matches!(bare(ty), Type::Tuple(_)) || item_of(bare(ty)).is_some_and(holds_tuples)
}

/// Visits what can be rewritten in the value at `place`. Tuples are taken apart here, as in
/// `Vec<(Operator, Expr)>` one member may have the trait and another not.
fn visit(ty: &Type, place: &TokenStream) -> TokenStream {
    let at = Span::call_site();
    if let Type::Tuple(tuple) = bare(ty) {
        let members = tuple.elems.iter().enumerate().map(|(position, member)| {
            let position = Index::from(position);
            visit(member, &code!(at => #place.#position))
        });
        return code!(at => #(#members)*);
    }
    match item_of(bare(ty)).filter(|item| holds_tuples(item)) {
        Some(item) => {
            let inner = visit(item, &code!(at => (*_item)));
            code!(at => (&__rewrite::Field::<#ty, #item>::NEW).visit_items(&mut #place, &mut |_item| { #inner });)
        }
        None => code!(at => (&__rewrite::Field::<#ty, ()>::NEW).visit_field(&mut #place, _visit);),
    }
}

fn arm(Variant { path, fields, .. }: &Variant<'_>) -> TokenStream {
    let at = Span::call_site();
    let members = fields.members();
    let names =
        Vec::from_iter((0..fields.len()).map(|position| private(&format!("_field{position}"), at)));
    let visits = fields
        .iter()
        .zip(&names)
        .map(|(field, name)| visit(&field.ty, &code!(at => (*#name))));
    code!(at => #path { #(#members: ref mut #names),* } => { #(#visits)* })
}

pub fn rewrite(input: &DeriveInput) -> Result<TokenStream> {
    if let Some(lifetime) = input.generics.lifetimes().next() {
        return Err(syn::Error::new_spanned(
            lifetime,
            "a tree that borrows cannot be rewritten; own its parts, as with `String` for `&str`",
        ));
    }
    let variants = variants(input)?;
    let arms = variants.iter().map(arm);
    let mut generics = input.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter
            .bounds
            .push(syn::parse_quote!(::metamorphic::Rewrite));
    }
    let (parameters, arguments, conditions) = generics.split_for_impl();
    let name = &input.ident;
    Ok(
        code!(Span::call_site() => impl #parameters ::metamorphic::Rewrite for #name #arguments #conditions {
            fn children(&mut self, _visit: &mut dyn ::core::ops::FnMut(&mut dyn ::metamorphic::Rewrite)) {
                use ::metamorphic::__rewrite::{self, levels::*};
                match *self { #(#arms)* }
            }
        }),
    )
}
