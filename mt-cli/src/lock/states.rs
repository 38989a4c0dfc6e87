//! Finds in the source the steps of each `states!` that a relation reaches through functions.
//!
//! It goes by names alone, so a relation may get the steps of a namesake too.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::Metadata;
use mt_core::files::{read_text, rust_sources};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// What some code mentions and holds.
#[derive(Default)]
struct Code {
    names: BTreeSet<String>,
    steps: BTreeSet<String>,
}

/// The functions of a workspace, by name.
#[derive(Default)]
pub struct Functions(BTreeMap<String, Code>);

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(name) if name == word)
}

fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == sign)
}

fn block(token: &TokenTree) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
        _ => None,
    }
}

/// Adds each step with the binders of its groups before it. The start counts as one.
fn add_steps(body: TokenStream, binders: &str, steps: &mut BTreeSet<String>) {
    let text =
        |tokens: &[TokenTree]| format!("{binders}{}", TokenStream::from_iter(tokens.to_vec()));
    let mut step = Vec::new();
    for token in body {
        let is_name = matches!(&step[..], [.., TokenTree::Ident(_), colon] if is_sign(colon, ':'));
        match block(&token) {
            Some(inner) if step.iter().any(|token| is_word(token, "for")) => {
                add_steps(inner, &(text(&step) + " : "), steps);
            }
            Some(_) if is_name => {
                step.push(token);
                steps.insert(text(&step));
            }
            None if is_sign(&token, ';') => steps.extend((!step.is_empty()).then(|| text(&step))),
            _ => {
                let is_docs = token.to_string().starts_with("[doc ");
                if !(is_docs && step.pop_if(|last| is_sign(last, '#')).is_some()) {
                    step.push(token);
                }
                continue;
            }
        }
        step.clear();
    }
    steps.extend((!step.is_empty()).then(|| text(&step)));
}

impl Code {
    fn add(&mut self, code: TokenStream) {
        let tokens = Vec::from_iter(code);
        for (position, token) in tokens.iter().enumerate() {
            match (&tokens[..position], token) {
                ([.., name, bang], TokenTree::Group(body))
                    if is_word(name, "states") && is_sign(bang, '!') =>
                {
                    add_steps(body.stream(), "", &mut self.steps);
                    self.add(body.stream());
                }
                (_, TokenTree::Group(inner)) => self.add(inner.stream()),
                // A method is too often a namesake.
                ([.., dot], _) if is_sign(dot, '.') => {}
                (_, TokenTree::Ident(name)) => _ = self.names.insert(name.to_string()),
                _ => {}
            }
        }
    }
}

impl Functions {
    pub fn of(workspace: &Metadata) -> Self {
        let targets = workspace
            .packages
            .iter()
            .flat_map(|package| &package.targets);
        let folders = BTreeSet::from_iter(
            targets
                .filter(|target| !target.is_custom_build())
                .filter_map(|target| target.src_path.parent()),
        );
        let mut functions = Self::default();
        for file in folders
            .into_iter()
            .flat_map(|folder| rust_sources(folder.as_ref()))
        {
            // A file that does not read is no part of the build.
            let code = read_text(&file).ok().and_then(|text| text.parse().ok());
            functions.add(code.unwrap_or_default());
        }
        functions
    }

    fn add(&mut self, code: TokenStream) {
        let tokens = Vec::from_iter(code);
        for (position, token) in tokens.iter().enumerate() {
            match &tokens[position..] {
                [TokenTree::Group(inner), ..] => self.add(inner.stream()),
                [_, TokenTree::Ident(name), rest @ ..] if is_word(token, "fn") => {
                    let body =
                        (rest.iter().take_while(|token| !is_sign(token, ';'))).find_map(block);
                    let function = self.0.entry(name.to_string()).or_default();
                    function.add(body.unwrap_or_default());
                }
                _ => {}
            }
        }
    }

    /// The steps in the functions that these pieces of code name, and in those that they name.
    pub fn steps_behind<'a>(&self, pieces: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
        let words = pieces.flat_map(|piece| {
            piece.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        });
        let mut waiting = Vec::from_iter(words);
        let (mut seen, mut steps) = (BTreeSet::new(), BTreeSet::new());
        while let Some(name) = waiting.pop() {
            if let Some(function) = self.0.get(name).filter(|_| seen.insert(name)) {
                steps.extend(function.steps.iter().cloned());
                waiting.extend(function.names.iter().map(String::as_str));
            }
        }
        steps
    }
}
