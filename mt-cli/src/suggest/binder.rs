//! One input of a relation, and names that can stand for one.

use super::api::Ty;
use super::expr::{Expr, expr, indented, names_in};

/// Names that a binder must not take from the prelude, the language or a law.
const TAKEN: &str = "self draw vec each shared any prefix rel ulps subset superset overlap reverse \
    shuffle cover classify packs within accepted generate before result values ascii original \
    this that";

#[derive(Clone, PartialEq)]
pub enum Source {
    Type(Ty),
    Strategy(Expr),
}

#[derive(Clone, PartialEq)]
pub struct Binder {
    pub name: String,
    pub source: Source,
}

impl Binder {
    pub fn new(name: &str, strategy: Expr) -> Self {
        Self {
            name: name.into(),
            source: Source::Strategy(strategy),
        }
    }

    pub fn variable(&self) -> Expr {
        Expr::atom(&self.name)
    }

    pub fn strategy(&self) -> Expr {
        match &self.source {
            Source::Type(ty) => expr!(generate::of::<#ty>()),
            Source::Strategy(strategy) => strategy.clone(),
        }
    }

    pub fn depends_on(&self, other: &Self) -> bool {
        matches!(&self.source, Source::Strategy(own) if names_in(own).contains(&other.name))
    }

    /// Another input of the same kind.
    pub fn twin(&self, suffix: &str) -> Self {
        Self {
            name: format!("{}_{suffix}", self.name),
            ..self.clone()
        }
    }
}

/// The body under a `for` with these binders.
pub fn group(binders: &[Binder], body: &str) -> String {
    if binders.is_empty() {
        return body.into();
    }
    let written = Vec::from_iter(binders.iter().map(|Binder { name, source }| match source {
        Source::Type(ty) => format!("{name}: {ty}"),
        Source::Strategy(strategy) => format!("{name} in {strategy}"),
    }));
    let is_long = written.iter().map(String::len).sum::<usize>() > 80;
    let head = written.join(if is_long { ",\n    " } else { ", " });
    format!("for {head} {{\n{}}}\n", indented(body))
}

/// The last part of a path, in snake case.
pub fn snake_case(path: &str) -> String {
    let mut snake = String::new();
    for c in path.rsplit("::").next().unwrap_or_default().chars() {
        if c.is_uppercase() && snake.ends_with(char::is_alphanumeric) {
            snake.push('_');
        }
        snake.extend(c.to_lowercase());
    }
    snake
}

/// A name like this one that can stand for a variable.
pub fn variable(name: &str) -> String {
    let name = name.trim_start_matches('_');
    let is_word = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_free =
        syn::parse_str::<syn::Ident>(name).is_ok() && !TAKEN.split(' ').any(|taken| taken == name);
    match (is_word, is_free) {
        (true, true) => name.into(),
        (true, false) => format!("the_{name}"),
        (false, _) => "input".into(),
    }
}
