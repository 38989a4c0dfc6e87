//! The result that a step of `states!` ends in, and whether the step only reads.

use super::changes::{self, Change};
use crate::tree::{Id, Origin, Setting, Statement, Tree};

pub fn last_result(tree: &Tree) -> Option<Id> {
    let last = *tree[0].children.last()?;
    (tree.setting == Setting::StateStep && matches!(tree.statement(last), Some(Statement::Call)))
        .then_some(last)
}

/// The uses that must turn out to change nothing, for a step that may only read its state.
pub fn reading(tree: &Tree) -> Option<Vec<Id>> {
    last_result(tree)?;
    let of_state = |id: &Id| {
        tree.variable(*id)
            .is_some_and(|v| v.origin == Origin::State)
    };
    let uses = Vec::from_iter(tree.ids().filter(of_state));
    let is_visible = |id: &Id| matches!(changes::of(tree, *id), Change::No | Change::Asked);
    (!uses.is_empty() && uses.iter().all(is_visible)).then_some(uses)
}

#[cfg(test)]
mod tests {
    use crate::testing::step;

    #[test]
    fn a_step_that_writes_is_not_asked_about() {
        let reading = |text| super::reading(&step(text)).map(|uses| uses.len());
        assert_eq!(reading("s.check(s.len());"), Some(2));
        assert_eq!(reading("check(&mut s);"), None);
        assert_eq!(reading("s = next(1);"), None);
    }
}
