//! Follows the claims of a statement back, through its `let`s, to the calls that they compare.

use std::collections::BTreeSet;

use syn::BinOp;

use crate::forms::{is_assertion, macro_name};
use crate::tree::{Id, Kind, Origin, Shape, Statement, Tree, Usage};

/// A claim that ends in one of these says that its subject is a constant.
const CONSTANT_TESTS: [&str; 6] = [
    "is_none", "is_some", "is_err", "is_ok", "is_empty", "is_zero",
];

pub struct Outputs<'a> {
    tree: &'a Tree,
    /// The calls whose results are compared, in order.
    pub calls: Vec<Id>,
    /// The two sides of each `==`.
    pub equalities: Vec<[Id; 2]>,
    followed: BTreeSet<Id>,
}

pub fn of(tree: &Tree) -> Outputs<'_> {
    let mut found = Outputs {
        tree,
        calls: Vec::new(),
        equalities: Vec::new(),
        followed: BTreeSet::new(),
    };
    for step in &tree[0].children {
        let Some(inner) = tree[*step].children.first() else {
            continue;
        };
        match (
            tree.statement(*step),
            &tree[*inner].kind,
            &tree[*inner].children[..],
        ) {
            (Some(Statement::Claim { .. }), ..) => found.claim(*inner),
            (_, Kind::Macro { call, .. }, [first, rest @ ..]) if is_assertion(call) => {
                match rest.first().filter(|_| tree[*first].usage != Usage::Test) {
                    Some(second) => {
                        found.comparison([*first, *second], macro_name(call).ends_with("_eq"))
                    }
                    None => found.claim(*first),
                }
            }
            _ => {}
        }
    }
    found
}

/// Whether it is a call, and not a `.clone()`.
pub fn is_run(tree: &Tree, id: Id) -> bool {
    tree.callee(id).is_some() && tree.undressed(id) == id
}

/// The nodes that go into making a value, also through `let`s.
pub fn behind(tree: &Tree, id: Id) -> BTreeSet<Id> {
    let mut nodes = BTreeSet::from_iter(tree.within(id));
    for (_, place) in tree.places_in(id) {
        let source = tree.variables[place.variable]
            .source
            .filter(|source| *source < id);
        nodes.extend(source.into_iter().flat_map(|source| behind(tree, source)));
    }
    nodes
}

impl Outputs<'_> {
    /// A call in the place of a claim is a comparator, and its arguments are the outputs.
    fn claim(&mut self, id: Id) {
        let tree = self.tree;
        let children = &tree[id].children;
        match (&tree[id].kind, tree.method(id)) {
            (Kind::Logical(_) | Kind::Not, _) => children.iter().for_each(|part| self.claim(*part)),
            (Kind::Comparison { operator, .. }, _) => {
                self.comparison([children[0], children[1]], matches!(operator, BinOp::Eq(_)))
            }
            (_, Some(name)) if name == "and" => children.iter().for_each(|part| self.claim(*part)),
            (_, Some(name)) if CONSTANT_TESTS.iter().any(|test| name == test) => {}
            (Kind::Call(_), _) => _ = self.any_of(&tree.operands(id)),
            _ => {}
        }
    }

    fn comparison(&mut self, sides: [Id; 2], is_equality: bool) {
        self.equalities.extend(is_equality.then_some(sides));
        // Equal to a constant is what such a claim says.
        if !is_equality || sides.iter().all(|side| self.tree.varies(*side)) {
            self.any_of(&sides);
        }
    }

    fn any_of(&mut self, operands: &[Id]) -> bool {
        operands
            .iter()
            .filter(|operand| self.has_output(**operand))
            .count()
            > 0
    }

    fn has_output(&mut self, operand: Id) -> bool {
        let tree = self.tree;
        let id = tree.undressed(operand);
        let children = &tree[id].children;
        match &tree[id].kind {
            Kind::Place(place) => {
                let variable = &tree.variables[place.variable];
                match variable.source.filter(|_| variable.origin == Origin::Let) {
                    Some(source) if self.followed.insert(source) => self.has_output(source),
                    Some(source) => is_run(tree, tree.core(tree.undressed(source))),
                    None => false,
                }
            }
            Kind::Call(_) => {
                let varies =
                    |id: Id| tree.varies(id) && !matches!(tree[id].kind, Kind::Closure { .. });
                // In `f(x).len()` the function is `f`, but in `index.search(q)` it is `search`.
                if tree.method(id).is_some()
                    && !tree.arguments(id).any(varies)
                    && self.has_output(children[0])
                {
                    return true;
                }
                self.calls.extend(tree.varies(id).then_some(id));
                tree.varies(id)
            }
            // A field or an element of a result.
            Kind::Rust(_) => children
                .first()
                .is_some_and(|base| tree[*base].usage == Usage::Value && self.has_output(*base)),
            Kind::Composite(Shape::Tuple | Shape::Some | Shape::Other | Shape::Cast, _)
            | Kind::Arithmetic(_)
            | Kind::Comparison { .. }
            | Kind::Logical(_)
            | Kind::Negation
            | Kind::Not
            | Kind::Try(_)
            | Kind::Await(_) => self.any_of(children),
            _ => false,
        }
    }
}

/// The functions that the statement only ever calls on a transformed value, to compare the
/// result with what went in.
pub fn round_trips(tree: &Tree) -> impl Iterator<Item = (String, bool)> + '_ {
    let equalities = of(tree).equalities;
    let comes_back = move |call: Id| {
        let gives_back = |result: Id, start: Id| {
            let start = tree.undressed(start);
            let is_start = |id: &Id| tree[*id].text == tree[start].text;
            let is_transformed = |argument: Id| {
                !tree.is_input(tree.undressed(argument))
                    && behind(tree, argument).iter().any(is_start)
            };
            tree.varies(start)
                && behind(tree, result).contains(&call)
                && tree.arguments(call).any(is_transformed)
        };
        equalities
            .iter()
            .any(|[left, right]| gives_back(*left, *right) || gives_back(*right, *left))
    };
    tree.ids()
        .filter_map(move |id| Some((tree.function(id)?, comes_back(id))))
}

#[cfg(test)]
mod tests {
    use crate::testing::tree;

    #[test]
    fn the_compared_calls_are_found_behind_lets_and_accessors() {
        let tree = tree("{ let a = f(g(x)); a.len() + 1 == index.search(x).0 }");
        let calls = super::of(&tree).calls;
        assert_eq!(
            Vec::from_iter(calls.iter().map(|id| &tree[*id].text)),
            ["f(g(x))", "index.search(x)"]
        );
    }

    #[test]
    fn only_the_decoder_ends_a_round_trip() {
        let found = Vec::from_iter(super::round_trips(&tree("decode(encode(x, k), k) == x")));
        assert_eq!(found, [("decode".into(), true), ("encode".into(), false)]);
    }
}
