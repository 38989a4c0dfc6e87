//! What the unit tests of the passes start from.

use crate::resolve::{self, Scope};
use crate::syntax::Kind;
use crate::tree::{Origin, Setting, Tree};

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

/// A step of a machine whose state is `s`.
pub fn step(step: &str) -> Tree {
    let tokens = format!("let s = 0; {step}").parse().unwrap();
    let machine = crate::parse::machine(tokens, &mut Vec::new()).unwrap();
    let Kind::Relation(statement) = &machine.items[0].kind else {
        panic!("{step} is no step")
    };
    let scope = Scope::default().with(&crate::forms::bound_names(&machine.pattern), Origin::State);
    resolve::statement(statement, &scope, Setting::StateStep)
}
