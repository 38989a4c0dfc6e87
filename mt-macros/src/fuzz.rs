//! No token stream may make the macro panic.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use quote::quote;

use crate::manifest::{Carried, Input, Manifest, Parameter, Relation};

const PIECES: &str = r#"for in use where within let mut if else match move await fn pub self r#type x y f é _ 0 1.5 "{x}" "{" '_' ; , : :: . .. = == ~ ~= < > + - ! ? & | # => -> 'a
    mt cases catches skip allow classify cover format vec assume matches Some i32"#;

const VALID: &[&str] = &[
    "#[mt(cases = 3, catches(f = |v| v), allow(empty_sets))] /** d */ a: f(-x, &y) ~= x.g(y)[0] within 1e-9 where x < y;",
    r#"#[mt(catches(f = g))] for x: i32, y in 0..x { cover(0.1, "l", x > 0); b: { let z = f(x).await?; assume!(z); z == format!("{y}") } }"#,
    "#[mt(skip(r), tolerance = 1)] n: use p::q::<u8>(|v| f(v, 1), x in 0..3); use q(f = g);",
    "pub p<T: Ord>(f: fn(&T) -> T, k: T) where T: Eq { for x: T { r: f(x) == k; } use q(f); }",
    "match x { Some(v) if v > y => vec![v; 2] == f(&mut x), _ => matches!(x, None) };",
];

fn token() -> impl Strategy<Value = TokenStream> {
    let piece =
        select(Vec::from_iter(PIECES.split_whitespace())).prop_map(|piece| piece.to_owned());
    let text = piece.prop_recursive(3, 24, 6, |inner| {
        (
            select(vec![["(", ")"], ["[", "]"], ["{", "}"]]),
            prop::collection::vec(inner, 0..6),
        )
            .prop_map(|([open, close], inner)| format!("{open}{}{close}", inner.join(" ")))
    });
    text.prop_map(|text| text.parse().unwrap())
}

/// Replaces, drops or doubles one token somewhere in the tree.
fn mutate(tokens: TokenStream, path: &[Index], with: &TokenStream) -> TokenStream {
    let mut tokens = Vec::from_iter(tokens);
    let (Some((first, rest)), false) = (path.split_first(), tokens.is_empty()) else {
        return with.clone();
    };
    let at = first.index(tokens.len());
    let replacement = match (&tokens[at], rest.first().map_or(0, |next| next.index(4))) {
        (TokenTree::Group(group), _) if rest.len() > 1 => TokenTree::from(Group::new(
            group.delimiter(),
            mutate(group.stream(), rest, with),
        ))
        .into(),
        (token, 1) => quote!(#token #with),
        (token, 2) => TokenTree::from(Group::new(Delimiter::None, token.clone().into())).into(),
        (_, 3) => TokenStream::new(),
        _ => with.clone(),
    };
    tokens.splice(at..=at, replacement);
    tokens.into_iter().collect()
}

fn expand_every_way(tokens: &TokenStream) {
    let manifest = Manifest {
        generics: 1,
        types: 1,
        parameters: vec![Parameter {
            name: "f".into(),
            signature: "fn(T)".into(),
            is_function: true,
            takes: vec![0],
            fitting: crate::manifest::Fitting::Passed,
            is_round_trip: false,
        }],
        inputs: vec![Input {
            name: "x".into(),
            ty: vec![0],
            needs_generator: true,
        }],
        provided: vec![0],
        relations: ["r", "s"]
            .map(|name| Relation {
                name: name.into(),
                statement: "s".into(),
                docs: String::new(),
                binders: String::new(),
                options: Vec::new(),
            })
            .into(),
    }
    .write();
    for manifests in [quote!(), quote!(#manifest #manifest #manifest)] {
        for mode in [quote!(tests), quote!(suite), quote!(packs)] {
            crate::expand::entry(quote!(#manifests (runtime) #mode #tokens));
        }
    }
}

fn runner() -> TestRunner {
    TestRunner::new(Config {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

#[test]
fn token_soup_never_panics() {
    let soup = prop::collection::vec(token(), 0..10);
    runner()
        .run(&soup, |tokens| {
            expand_every_way(&tokens.into_iter().collect());
            Ok(())
        })
        .unwrap();
}

#[test]
fn nearly_valid_blocks_never_panic() {
    let edits = prop::collection::vec((prop::collection::vec(any::<Index>(), 1..6), token()), 0..3);
    let edited = (select(VALID), edits).prop_map(|(valid, edits)| {
        edits
            .iter()
            .fold(valid.parse().unwrap(), |tokens, (path, with)| {
                mutate(tokens, path, with)
            })
    });
    runner()
        .run(&edited, |tokens| {
            expand_every_way(&tokens);
            Ok(())
        })
        .unwrap();
}
