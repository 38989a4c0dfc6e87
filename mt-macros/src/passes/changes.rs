//! Whether a use changes its variable. Where only the types can tell, generated code asks.

use syn::GenericArgument;

use crate::text::text;
use crate::tree::{Callee, Id, Kind, Origin, Projection, Tree, Usage, Variable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    No,
    Yes,
    /// The compiler can say.
    Asked,
    Unknown,
}

pub fn of(tree: &Tree, id: Id) -> Change {
    let node = &tree[id];
    let (Some(place), Some(variable)) = (tree.place(id), tree.variable(id)) else {
        return Change::No;
    };
    // The answer is declared ahead of the whole statement.
    let can_answer = !node.position.in_closure && !node.position.under_cfg;
    let is_local = variable.origin.is_local();
    match node.usage {
        _ if variable.origin == Origin::Outer => Change::No,
        Usage::Changed | Usage::Assigned => Change::Yes,
        Usage::Receiver if is_blanket(tree, id) => Change::No,
        Usage::Receiver if can_answer && can_probe(tree, id) => Change::Asked,
        // A local may be a `&mut`, which a claim passes on too.
        Usage::Argument
            if !is_local && (!node.position.is_step || place.projection != Projection::Whole) =>
        {
            Change::No
        }
        Usage::Argument if can_answer => Change::Asked,
        Usage::Receiver | Usage::Argument | Usage::Opaque => Change::Unknown,
        _ => Change::No,
    }
}

/// Every reference has these methods, so a probe could not tell them from its own.
fn is_blanket(tree: &Tree, receiver: Id) -> bool {
    let method = tree[receiver].parent.and_then(|call| tree.method(call));
    method.is_some_and(|name| name == "clone" || name == "to_owned" || name == "clone_into")
}

/// Whether the compiler can be asked how a method takes this receiver.
pub fn can_probe(tree: &Tree, receiver: Id) -> bool {
    let Some(Callee::Method { turbofish, .. }) =
        tree[receiver].parent.and_then(|call| tree.callee(call))
    else {
        return false;
    };
    // The probe must declare the same kinds of generics, and `N` may be a type or a constant.
    let is_type = |argument: &GenericArgument| matches!(argument, GenericArgument::Type(ty) if text(ty).contains(char::is_lowercase));
    // A closure learns its types only from the real parameter, and not from one that a probe shares.
    has_known_type(tree, receiver)
        && turbofish.iter().flat_map(|list| &list.args).all(is_type)
        && !is_blanket(tree, receiver)
        && !takes_a_closure(tree, receiver)
}

/// Whether a hole for its type is declared ahead of the statement.
pub fn has_known_type(tree: &Tree, id: Id) -> bool {
    let is_declared = |variable: &Variable| {
        matches!(
            variable.origin,
            Origin::Input | Origin::State | Origin::Given
        )
    };
    tree.variable(id).is_some_and(is_declared)
        && tree.place(id).is_some_and(|place| place.is_movable())
}

pub fn takes_a_closure(tree: &Tree, receiver: Id) -> bool {
    let mut arguments = tree[receiver]
        .parent
        .into_iter()
        .flat_map(|call| tree.arguments(call));
    arguments.any(|id| matches!(tree[tree.undressed(id)].kind, Kind::Closure { .. }))
}

/// Whether the method takes a closure, and has a name that takes `self` on options, results and
/// iterators.
pub fn is_standard_adaptor(tree: &Tree, receiver: Id) -> bool {
    const ADAPTORS: &str = "and_then filter filter_map flat_map fold inspect is_err_and is_none_or \
        is_ok_and is_some_and map map_err map_or map_or_else map_while max_by max_by_key min_by \
        min_by_key ok_or_else or_else partition reduce scan skip_while take_while unwrap_or_else";
    let method = tree[receiver].parent.and_then(|call| tree.method(call));
    has_known_type(tree, receiver)
        && takes_a_closure(tree, receiver)
        && method.is_some_and(|name| ADAPTORS.split(' ').any(|adaptor| name == adaptor))
}

/// Whether a receiver's method has a name that by convention only reads. That spares a probe:
/// the method gets the variable itself, so a wrong guess can only fail to compile.
pub fn reads_by_name(tree: &Tree, receiver: Id) -> bool {
    const READERS: &str = "as_bytes as_slice as_str bytes chars clone ends_with is_empty is_none \
        is_some iter keys len lines starts_with to_owned to_string to_vec trim values";
    let method = tree[receiver].parent.and_then(|call| tree.method(call));
    method.is_some_and(|name| READERS.split(' ').any(|reader| name == reader))
}

#[cfg(test)]
mod tests {
    use super::Change::{Asked, No, Unknown, Yes};
    use crate::testing::tree;

    fn changes(statement: &str) -> Vec<super::Change> {
        let tree = tree(statement);
        tree.uses_of(0).map(|id| super::of(&tree, id)).collect()
    }

    #[test]
    fn what_is_written_needs_no_question() {
        assert_eq!(
            changes("{ f(&mut x); x = 1; g(&x) == x.clone() }"),
            [Yes, Yes, No, No]
        );
    }

    #[test]
    fn a_name_tells_nothing() {
        assert_eq!(
            changes("{ x.reduce(); x.len() == x.map(self::f) }"),
            [Asked; 3]
        );
    }

    #[test]
    fn a_bare_argument_changes_only_in_a_step() {
        assert_eq!(changes("{ f(x); m!(x); f(x) == 1 }"), [Asked, Unknown, No]);
    }
}
