//! What the unit tests of the passes start from.

use crate::resolve::{self, Scope};
use crate::syntax::Kind;
use crate::tree::{Setting, Tree};

/// A claim or a block in which every free name is an input.
pub fn tree(statement: &str) -> Tree {
    let mut errors = Vec::new();
    let items = crate::parse::items(format!("name: {statement}").parse().unwrap(), &mut errors);
    let Some(Kind::Relation(statement)) = items.first().map(|item| &item.kind) else {
        panic!("{errors:?}")
    };
    let scope = Scope {
        is_open: true,
        ..Scope::default()
    };
    resolve::statement(statement, &scope, Setting::Relation)
}
