//! Whole expansions, so that a change to any pass shows in review. `UPDATE=1` rewrites them.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::body::{self, Surroundings};
use crate::model::{self, What};
use crate::options::Options;

/// A line for each statement and brace.
fn lines(tokens: TokenStream, depth: usize, line: &mut TokenStream, text: &mut String) {
    let flush = |line: &mut TokenStream, end: &str, text: &mut String| {
        let code = crate::text::text(&std::mem::take(line)) + end;
        if !code.is_empty() {
            *text += &format!("{}{}\n", "  ".repeat(depth), code.trim());
        }
    };
    for token in tokens {
        match &token {
            TokenTree::Group(group) if group.to_string().contains(';') => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Brace => (" {", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    _ => ("(", ")"),
                };
                flush(line, open, text);
                lines(group.stream(), depth + 1, line, text);
                flush(line, close, text);
            }
            TokenTree::Punct(end) if end.as_char() == ';' => flush(line, ";", text),
            _ => line.extend([token]),
        }
    }
    flush(line, "", text);
}

fn check(name: &str, statement: &str) {
    let mut errors = Vec::new();
    let items = crate::parse::items(statement.parse().unwrap(), &mut errors);
    let model = model::check(&items, Options::default(), &[], &mut errors);
    let What::Relation(relation) = &model.entries[0].what else {
        panic!("{errors:?}")
    };
    let body = body::of(
        relation,
        &Options::default(),
        None,
        &Surroundings::default(),
    )
    .unwrap();
    let mut text = format!("// {statement}\n");
    lines(body.code, 0, &mut TokenStream::new(), &mut text);
    let path = format!("{}/snapshots/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    let stored = std::fs::read_to_string(&path).unwrap();
    assert!(stored.lines().eq(text.lines()), "{path} should be:\n{text}");
}

#[test]
fn a_claim_with_an_inferred_input() {
    check("claim", "sort(shuffle(x)) == sort(x);");
}

#[test]
fn a_block_that_changes_its_input() {
    check(
        "block",
        "for s: Vec<u8>, x: u8 { undone: { s.push(x); s.pop() == Some(x) } }",
    );
}

#[test]
fn arithmetic_and_errors() {
    check("arithmetic", "for n: u8 { root(n + 1)? * 2 <= n; }");
}
