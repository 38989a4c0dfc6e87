//! Whether a variable is needed after a use: because it is used again, or is still borrowed.

use crate::tree::{Id, Kind, Origin, Place, Shape, Statement, Tree, Usage, VariableId};

#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    /// The use may move it.
    Last,
    Again,
    /// Only if one of these values borrows it, which their types tell.
    IfBorrowedBy(Vec<Id>),
}

pub fn need(tree: &Tree, id: Id, place: &Place) -> Need {
    if !tree.later_uses(id, place).is_empty() {
        return Need::Again;
    }
    let mut holders = Vec::new();
    for holder in holders_of(tree, id, place) {
        // After `f(x)` Rust lets only a `Copy` be used again, so a copy changes no valid program.
        let is_passed_bare =
            |(id, other): (Id, &Place)| other.overlaps(place) && tree[id].usage == Usage::Argument;
        let node = &tree[holder];
        match &node.kind {
            _ if tree.places_in(holder).any(is_passed_bare) => return Need::Again,
            Kind::Reference { .. } | Kind::Closure { is_move: false, .. } => return Need::Again,
            Kind::Place(other) if other.overlaps(place) && node.usage != Usage::Value => {
                return Need::Again;
            }
            Kind::Call(_) | Kind::Try(_) | Kind::Await(_) | Kind::Composite(Shape::Some, _)
                if !tree.has_open_type(holder)
                    && !node.position.under_cfg
                    && !node.position.in_closure =>
            {
                holders.push(holder)
            }
            _ => {}
        }
    }
    // Only an input can be taken out of its variable, as only for an input is there a stand-in.
    if holders.is_empty() || tree.variables[place.variable].origin != Origin::Input {
        return Need::Last;
    }
    Need::IfBorrowedBy(holders)
}

/// The expressions that mention the variable, and whose values are still wanted after this use.
fn holders_of(tree: &Tree, id: Id, place: &Place) -> Vec<Id> {
    let mut waiting = Vec::new();
    for inner in tree.path_up(id) {
        let Some(outer) = tree[inner]
            .parent
            .filter(|outer| !matches!(tree[*outer].kind, Kind::Block))
        else {
            continue;
        };
        let earlier = tree[outer]
            .children
            .iter()
            .take_while(|child| **child != inner);
        waiting.extend(earlier.filter(|child| {
            !matches!(
                tree[**child].usage,
                Usage::Test | Usage::Claim | Usage::Dropped
            ) && !matches!(tree.statement(outer), Some(Statement::Let { .. }))
                && !is_other_branch(tree, **child, inner)
        }));
    }
    let later = tree.flow.after(id, |_| false);
    let wanted = waiting.iter().flat_map(|id| tree.within(*id)).chain(later);
    let locals = wanted
        .filter_map(|id| tree.place(id))
        .map(|other| other.variable);
    let sources = locals.filter_map(|local| tree.variables[local].source);
    let mut holders = Vec::from_iter(sources.filter(|source| tree.within(*source).end <= id));
    holders.extend(waiting);
    holders.retain(|holder| is_made_from(tree, *holder, place.variable));
    holders.sort_unstable();
    holders.dedup();
    holders
}

/// Whether both are paths of one `if` or `match`, of which only one runs.
fn is_other_branch(tree: &Tree, first: Id, second: Id) -> bool {
    let is_fork = tree[first]
        .parent
        .is_some_and(|outer| matches!(tree[outer].kind, Kind::Rust(_)));
    is_fork && tree[second].position.is_conditional
}

fn is_made_from(tree: &Tree, id: Id, variable: VariableId) -> bool {
    tree.places_in(id).any(|(_, place)| {
        let source = tree.variables[place.variable].source;
        place.variable == variable
            || source.is_some_and(|source| source < id && is_made_from(tree, source, variable))
    })
}

#[cfg(test)]
mod tests {
    use super::Need::{self, Again, IfBorrowedBy, Last};
    use crate::testing::tree;

    /// Of the use of `x` that goes into `eat`.
    fn need(statement: &str) -> Need {
        let tree = tree(statement);
        let call = tree
            .ids()
            .find(|id| tree.function(*id).is_some_and(|name| name == "eat"));
        let id = tree[call.unwrap()].children[0];
        super::need(&tree, id, tree.place(id).unwrap())
    }

    #[test]
    fn a_use_is_the_last_on_its_own_path() {
        assert_eq!(need("{ if c { eat(x) } else { g(x) } }"), Last);
        assert_eq!(need("{ if c { return eat(x); } g(x) }"), Last);
        assert_eq!(need("{ for _ in 0..2 { x = eat(x); } g(x) }"), Last);
        assert_eq!(need("eat(x.a) == x.b"), Last);
    }

    #[test]
    fn loops_and_closures_use_it_again() {
        assert_eq!(need("{ for _ in 0..2 { eat(x); } true }"), Again);
        assert_eq!(need("all(|k| eat(x))"), Again);
        assert_eq!(need("eat(x.a) == g(x)"), Again);
    }

    #[test]
    fn an_earlier_value_may_still_borrow_it() {
        assert_eq!(need("trim(x) == eat(x)"), Again);
        assert_eq!(need("{ let r = &x; eat(x) == *r }"), Again);
        assert!(matches!(
            need("{ let t = x.trim(); eat(x) == t }"),
            IfBorrowedBy(_)
        ));
        assert_eq!(need("{ let t = x.trim(); g(t); eat(x) }"), Last);
    }
}
