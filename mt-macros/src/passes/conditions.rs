//! Whether the condition of a block's last claim may be tested before the steps, so that none of
//! them sees a case that it rules out.

use super::changes::{self, Change};
use crate::tree::{Id, Kind, Origin, Statement, Tree, Usage, VariableId};

#[derive(Debug)]
pub struct Early {
    pub condition: Id,
    /// It goes first only if none of these uses changes its variable,
    pub uses: Vec<Id>,
    /// and if nothing can change these variables through a shared reference.
    pub variables: Vec<VariableId>,
}

pub fn run(tree: &Tree) -> Option<Early> {
    let steps = &tree[0].children;
    let is_where = |id: &Id| {
        matches!(
            tree.statement(*id),
            Some(Statement::Condition { call: None, .. })
        )
    };
    let is_where_let = |id: &Id| {
        matches!(
            tree.statement(*id),
            Some(Statement::Let {
                reason: Some(_),
                ..
            })
        )
    };
    let condition = *steps.iter().skip(1).rfind(|id| is_where(id))?;
    let is_outer = |origin| matches!(origin, Origin::Input | Origin::Given | Origin::State);
    if steps.iter().any(is_where_let)
        || !tree
            .places_in(condition)
            .all(|(_, place)| is_outer(tree.variables[place.variable].origin))
    {
        return None;
    }
    // A function may read more than its arguments, and a statement is there for what it does.
    let calls_a_function = tree
        .within(condition)
        .any(|id| tree.callee(id).is_some() && tree.method(id).is_none());
    let has_effect = |id: Id| {
        matches!(
            tree.statement(id),
            Some(Statement::Call | Statement::Rust(_))
        )
    };
    if calls_a_function && (1..condition).any(has_effect)
        || tree
            .within(condition)
            .any(|id| matches!(tree[id].kind, Kind::Try(_)))
    {
        return None;
    }
    let mut early = Early {
        condition,
        uses: Vec::new(),
        variables: Vec::new(),
    };
    for (id, place) in tree.places_in(condition) {
        let earlier = Vec::from_iter(
            tree.earlier_uses(id)
                .into_iter()
                .filter(|other| *other < condition),
        );
        if earlier.is_empty() {
            continue;
        }
        if earlier
            .iter()
            .any(|other| !matches!(tree[*other].usage, Usage::Value | Usage::Side))
        {
            early.variables.push(place.variable);
        }
        for other in earlier.into_iter().chain([id]) {
            match changes::of(tree, other) {
                Change::No => {}
                Change::Asked => early.uses.push(other),
                Change::Yes | Change::Unknown => return None,
            }
        }
    }
    Some(early)
}

#[cfg(test)]
mod tests {
    use crate::testing::tree;

    fn questions(statement: &str) -> Option<usize> {
        super::run(&tree(statement)).map(|early| early.uses.len())
    }

    #[test]
    fn it_goes_first_if_no_step_can_change_what_it_reads() {
        assert_eq!(questions("{ let q = 9 / a; q < 10 where b > 0 }"), Some(0));
        assert_eq!(
            questions("{ let q = div(a, b); q <= a where b > 0 }"),
            Some(1)
        );
    }

    #[test]
    fn it_stays_behind_a_change_or_a_local() {
        assert_eq!(questions("{ pop(&mut s); s.len() > 0 => f(s) }"), None);
        assert_eq!(questions("{ add(k); has(j) => f(k) }"), None);
        assert_eq!(questions("{ let y = f(x); y > 1 where y > 0 }"), None);
    }
}
