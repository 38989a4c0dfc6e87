//! Finds the `let`s that may hold a lock's guard. What follows one runs inside a catch, so that a
//! discard that unwinds does not poison the lock.
//!
//! That makes the rest of the block a closure, so only a `let` is taken after which Rust accepts
//! the same code in a closure as outside.

use std::collections::BTreeSet;

use crate::tree::{Callee, Id, Kind, Origin, Shape, Statement, Tree};

pub fn run(tree: &Tree) -> BTreeSet<Id> {
    let mut found = BTreeSet::new();
    let is_item = |step: &Id| tree[*step].children.is_empty();
    if tree[0].children.iter().any(is_item) {
        return found;
    }
    for step in &tree[0].children {
        let Some(Statement::Let { variables, .. }) = tree.statement(*step) else {
            continue;
        };
        // The closure would capture a variable whole, while this `let` may borrow it.
        let is_needed_later = tree.places_in(*step).any(|(_, place)| {
            tree.uses_of(place.variable)
                .any(|other| other >= tree.within(*step).end)
        });
        if is_needed_later
            || variables
                .iter()
                .any(|id| tree.variables[*id].origin != Origin::Let)
        {
            break;
        }
        if tree.callee(tree.core(tree[*step].children[0])).is_some()
            && takes_nothing(tree, tree[*step].children[0])
        {
            found.insert(*step);
        }
    }
    found
}

/// Such as `STATE.lock().unwrap()` and `exclusive()`, but not `Vec::new()`.
fn takes_nothing(tree: &Tree, id: Id) -> bool {
    let id = tree.core(id);
    match &tree[id].kind {
        Kind::Call(Callee::Function(path)) => {
            tree[id].children.is_empty() && !path.to_string().contains(char::is_uppercase)
        }
        Kind::Call(Callee::Method { .. }) => {
            !tree.arguments(id).any(|argument| tree.varies(argument))
                && takes_nothing(tree, tree[id].children[0])
        }
        kind => matches!(kind, Kind::Composite(Shape::Constant, _)) || tree.is_input(id),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::tree;

    #[test]
    fn the_shape_counts_and_not_the_name() {
        let count = |statement| super::run(&tree(statement)).len();
        assert_eq!(
            count("{ let _held = STATE.acquire().unwrap(); f(x) == 1 }"),
            1
        );
        assert_eq!(count("{ let b = block_size(x); f(x) == b }"), 0);
        assert_eq!(
            count("{ let t = x.trim(); let _held = lock(); f(x) == t }"),
            0
        );
    }
}
