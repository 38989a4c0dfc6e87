//! Our comparators and tolerances, in plain Rust.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{BinOp, Expr};

use super::moves::is_place;
use super::transcript::key;

/// The assertion of a comparator, on the lists `first` and `second`.
pub fn assertion(name: &str) -> Option<TokenStream> {
    let test = match name {
        "subset" => quote!(first.iter().all(|item| second.contains(item))),
        "superset" => quote!(second.iter().all(|item| first.contains(item))),
        "disjoint" => quote!(!first.iter().any(|item| second.contains(item))),
        "prefix" => quote!(second.starts_with(&first)),
        "subsequence" => {
            return Some(quote! {
                let mut rest = second.iter();
                assert!(first.iter().all(|item| rest.any(|other| other == item)), "{first:?} and {second:?}");
            });
        }
        "same_elements" => quote!(first.iter().chain(&second).all(|item| {
            let count = |list: &[_]| list.iter().filter(|other| *other == item).count();
            count(&first) == count(&second)
        })),
        _ => return None,
    };
    Some(quote!(assert!(#test, "{first:?} and {second:?}");))
}

/// A comparator's argument as a `Vec` of its elements.
pub fn elements(argument: &Expr) -> TokenStream {
    match argument {
        Expr::Reference(inner) => elements(&inner.expr),
        place if is_place(place) => quote!(Vec::from_iter(#place.to_owned())),
        value => quote!(Vec::from_iter(#value)),
    }
}

/// Whether the numbers `left` and `right`, which are `distance` apart, are within one tolerance.
fn within(tolerance: &Expr, distance: &TokenStream) -> TokenStream {
    let Expr::Call(call) = tolerance else {
        return quote!(#distance <= #tolerance);
    };
    let amount = call.args.first();
    match key(&call.func).rsplit("::").next() {
        Some("rel") => quote!(#distance <= left.abs().max(right.abs()) * (#amount)),
        Some("abs") => quote!(#distance <= #amount),
        Some("ulps") => quote!(left.to_bits().abs_diff(right.to_bits()) <= #amount),
        _ => quote!(#distance <= #tolerance),
    }
}

/// The assertion of a comparison with a tolerance, on `left` and `right`. `side` is the text of
/// one of them, which must be a number or a list of numbers.
pub fn approximation(operator: &BinOp, tolerances: &[Expr], side: &str) -> Option<TokenStream> {
    let list = side
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let mut numbers = list.unwrap_or(side).split_terminator(", ");
    if !numbers.all(|text| text.parse::<f64>().is_ok()) {
        return None;
    }
    let is_whole = side.parse::<i128>().is_ok();
    let distance = if is_whole {
        quote!(left.abs_diff(right))
    } else {
        quote!((left - right).abs())
    };
    let tests = tolerances
        .iter()
        .map(|tolerance| within(tolerance, &distance));
    let mut tests = Vec::from_iter(std::iter::once(quote!(left == right)).chain(tests));
    let standard = (tolerances.is_empty() && !is_whole).then(|| {
        tests.push(quote!(#distance <= (left.abs().max(right.abs()) * share).max(floor)));
        quote!(let (share, floor) = if size_of_val(&left) == 4 { (1e-5, 1e-6) } else { (1e-9, 1e-12) };)
    });
    let test = match operator {
        BinOp::Eq(_) => quote!(#(#tests)||*),
        BinOp::Ne(_) => quote!(!(#(#tests)||*)),
        ordering => quote!(left #ordering right || #(#tests)||*),
    };
    let check = quote!(#standard assert!(#test, "{left:?} and {right:?}"););
    Some(match list {
        None => check,
        Some(_) => quote! {
            assert_eq!(left.len(), right.len());
            for (&left, &right) in left.iter().zip(right.iter()) { #check }
        },
    })
}
