//! Finds the calls on the inputs as generated whose failure reaches a `?`. While one of them
//! fails, a failed `?` is a refused input, and otherwise it is a violation.

use super::changes::{self, Change};
use crate::tree::{Callee, Id, Kind, Origin, Shape, Tree, Usage};

#[derive(Debug, Default)]
pub struct Source {
    pub call: Id,
    /// The uses before it, none of which may have changed its inputs.
    pub earlier: Vec<Id>,
    /// Arguments such as `s.as_str()`, which count only if they have the input's contents.
    pub views: Vec<Id>,
}

pub fn run(tree: &Tree) -> Vec<Source> {
    let attempts = tree
        .ids()
        .filter(|id| matches!(tree[*id].kind, Kind::Try(_)) && tree.has_case(*id));
    let mut calls =
        Vec::from_iter(attempts.flat_map(|attempt| calls_behind(tree, tree[attempt].children[0])));
    calls.sort_unstable();
    calls.dedup();
    calls
        .into_iter()
        .filter_map(|call| source(tree, call))
        .collect()
}

/// The calls whose own failure may be this value's, as that of `parse(s)` is in `parse(s).ok()`.
fn calls_behind(tree: &Tree, id: Id) -> Vec<Id> {
    let inner = match &tree[id].kind {
        Kind::Place(place) => tree.variables[place.variable].source,
        Kind::Await(_) | Kind::Call(Callee::Method { .. }) => Some(tree[id].children[0]),
        _ => None,
    };
    let own = tree.callee(id).filter(|_| tree.has_case(id)).map(|_| id);
    own.into_iter()
        .chain(
            inner
                .into_iter()
                .flat_map(|inner| calls_behind(tree, inner)),
        )
        .collect()
}

fn source(tree: &Tree, call: Id) -> Option<Source> {
    let mut source = Source {
        call,
        ..Source::default()
    };
    let mut has_input = false;
    for operand in tree[call]
        .children
        .iter()
        .filter(|id| !matches!(tree[**id].kind, Kind::Closure { .. }))
    {
        has_input |= source.add(tree, *operand)?;
    }
    has_input.then_some(source)
}

impl Source {
    /// Whether the value holds an input. `None` if it is neither as generated nor constant.
    fn add(&mut self, tree: &Tree, id: Id) -> Option<bool> {
        let id = tree.undressed(id);
        let children = &tree[id].children;
        match &tree[id].kind {
            _ if !tree.varies(id) => Some(false),
            Kind::Place(place) => {
                let variable = &tree.variables[place.variable];
                for earlier in tree.earlier_uses(id) {
                    match changes::of(tree, earlier) {
                        Change::Yes => return None,
                        Change::Asked => self.earlier.push(earlier),
                        Change::Unknown if tree[earlier].usage == Usage::Opaque => {}
                        Change::Unknown if variable.is_mut || tree.is_in_dropped_call(earlier) => {
                            return None;
                        }
                        Change::Unknown | Change::No => {}
                    }
                }
                // A part that is cut out of an input is a follow-up.
                children
                    .iter()
                    .all(|index| {
                        !matches!(tree[*index].kind, Kind::Composite(Shape::Range, _))
                            || tree[*index].text == ".."
                    })
                    .then_some(())?;
                match variable.origin {
                    Origin::Input => Some(true),
                    _ => self.add(tree, variable.source?),
                }
            }
            Kind::Composite(Shape::Some | Shape::Tuple, _) => {
                children.iter().try_fold(false, |has_input, part| {
                    Some(self.add(tree, *part)? | has_input)
                })
            }
            Kind::Call(Callee::Method { .. })
                if children.len() == 1
                    && tree.is_input(children[0])
                    && tree.has_case(id)
                    && !tree.has_open_type(id)
                    || is_conversion(tree, id) =>
            {
                self.views.push(id);
                self.add(tree, children[0])
            }
            _ => None,
        }
    }
}

/// `as_ref` or `borrow` on an input, whose result has no type yet by which to ask for its contents.
fn is_conversion(tree: &Tree, id: Id) -> bool {
    tree.method(id)
        .is_some_and(|name| name == "as_ref" || name == "borrow")
        && tree.is_input(tree[id].children[0])
}

/// The sources after a `?` that are sure to run, and so can be run when it fails.
pub fn still_to_come<'a>(
    tree: &'a Tree,
    sources: &'a [Source],
    attempt: Id,
) -> impl Iterator<Item = &'a Source> {
    sources.iter().filter(move |source| {
        source.call >= tree.within(attempt).end
            && !tree[source.call].position.is_conditional
            && tree.has_only_inputs(source.call)
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::tree;

    fn sources(statement: &str) -> Vec<String> {
        let tree = tree(statement);
        super::run(&tree)
            .iter()
            .map(|source| tree[source.call].text.clone())
            .collect()
    }

    #[test]
    fn a_round_trip_has_no_source_however_it_is_spelt() {
        assert!(sources("parse(&print(v))?.0 == v.0").is_empty());
        assert!(sources("{ let s = print(v); let r = parse(&s); r? == doc(v) }").is_empty());
    }

    #[test]
    fn a_source_is_found_behind_names_and_adaptors() {
        assert_eq!(
            sources("{ let t = &s; parse(t, 10).ok()? == parse(pad(s), 10)? }"),
            ["parse(t,10)"]
        );
    }

    #[test]
    fn a_changed_input_is_not_as_generated() {
        assert!(sources("{ put(&mut c); get(&c)? == 1 }").is_empty());
    }
}
