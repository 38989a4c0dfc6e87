//! Collects what a statement says about the types of the inputs that are not declared.

use std::collections::BTreeSet;

use super::settings::Settings;
use crate::tree::{Callee, Id, Kind, Origin, Projection, Shape, Tree, Usage, VariableId};

/// How sure a hint is. A hint has no effect on a type that a surer one has settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// With the number of calls around its own. An inner call transforms, and is often generic.
    Argument(usize),
    Arithmetic,
    Sibling,
    Element,
    Transformed,
}

/// A type that the compiler may know already.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Known {
    /// Of the parameter that this argument goes into.
    Parameter(Id),
    Result(Id),
    Input(VariableId),
}

/// What has that type.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Itself,
    Tuple(Vec<VariableId>),
    Array(usize),
    Vec,
    Some,
    /// The input after these calls, from the innermost on, which are taken to keep its type.
    Transformed(Vec<Id>),
}

#[derive(Debug)]
pub struct Hint {
    pub strength: Strength,
    pub input: VariableId,
    pub subject: Subject,
    /// Whether it is written with `&`, which rules out passing by value.
    pub is_borrowed: bool,
    pub known: Known,
}

#[derive(Default)]
pub struct Inference {
    /// The calls that are first made in dead code, with a hole for each argument.
    pub ahead: BTreeSet<Id>,
    /// The surest first.
    pub hints: Vec<Hint>,
}

struct Pass<'a> {
    tree: &'a Tree,
    settings: &'a Settings,
    found: Inference,
}

pub fn run(tree: &Tree, settings: &Settings) -> Inference {
    let mut pass = Pass {
        tree,
        settings,
        found: Inference::default(),
    };
    pass.found.ahead = tree.ids().filter(|id| pass.goes_ahead(*id)).collect();
    for id in tree.ids() {
        match (&tree[id].kind, &tree[id].children[..]) {
            (Kind::Call(_), _) if pass.found.ahead.contains(&id) => tree
                .arguments(id)
                .for_each(|argument| pass.argument(argument)),
            (Kind::Comparison { .. } | Kind::Arithmetic(_), &[left, right, ..]) => {
                pass.siblings(left, right);
                pass.siblings(right, left);
            }
            _ => {}
        }
    }
    pass.found.hints.sort_by_key(|hint| hint.strength);
    pass.found
}

impl Pass<'_> {
    fn untyped(&self, id: Id) -> Option<VariableId> {
        let place = self.tree.place(self.tree.undressed(id))?;
        let variable = &self.tree.variables[place.variable];
        let is_untyped = matches!(variable.origin, Origin::Input | Origin::Parameter)
            && self.settings.untyped.contains(&variable.name);
        (is_untyped && place.projection == Projection::Whole).then_some(place.variable)
    }

    fn goes_ahead(&self, id: Id) -> bool {
        let tree = self.tree;
        let position = tree[id].position;
        let is_untyped = |(id, _): (Id, _)| {
            tree.variable(id)
                .is_some_and(|variable| self.settings.untyped.contains(&variable.name))
        };
        let is_opaque = |id: Id| matches!(tree[tree.undressed(id)].kind, Kind::Closure { .. });
        let can = !position.in_closure
            && !position.in_loop
            && !position.under_cfg
            && !tree.arguments(id).any(is_opaque);
        match tree.callee(id) {
            Some(Callee::Closure { replaced, .. }) => {
                can || replaced.is_none() && !position.in_closure && !position.under_cfg
            }
            Some(
                Callee::Function(_)
                | Callee::Method {
                    constant_receiver: Some(_),
                    ..
                },
            ) => can && tree.places_in(id).any(is_untyped),
            _ => false,
        }
    }

    fn add(
        &mut self,
        strength: Strength,
        input: VariableId,
        subject: Subject,
        written: Id,
        known: Known,
    ) {
        let is_borrowed = matches!(self.tree[written].kind, Kind::Reference { .. })
            && strength != Strength::Transformed;
        self.found.hints.push(Hint {
            strength,
            input,
            subject,
            is_borrowed,
            known,
        });
    }

    fn hint(&mut self, strength: Strength, id: Id, known: Known) {
        if let Some(input) = self.untyped(id) {
            self.add(strength, input, Subject::Itself, id, known);
        }
    }

    /// The operands of an arithmetic expression, or else the expression itself.
    fn terms(&self, id: Id) -> Vec<Id> {
        let id = self.tree.undressed(id);
        match self.tree[id].kind {
            Kind::Arithmetic(_) | Kind::Logical(_) | Kind::Negation | Kind::Not => self.tree[id]
                .children
                .iter()
                .flat_map(|part| self.terms(*part))
                .collect(),
            _ => vec![id],
        }
    }

    fn argument(&mut self, argument: Id) {
        let tree = self.tree;
        let known = Known::Parameter(argument);
        let inner = tree.undressed(argument);
        match &tree[inner].kind {
            Kind::Place(_) => {
                let is_call = |id: &Id| matches!(tree.callee(*id), Some(Callee::Function(_)));
                let around = tree.path_up(argument).skip(2).filter(is_call).count();
                self.hint(Strength::Argument(around), argument, known);
            }
            Kind::Composite(shape, _) => self.elements(argument, *shape),
            Kind::Call(Callee::Function(_)) if self.found.ahead.contains(&inner) => {
                let first_of = |id: &Id| {
                    let is_function = matches!(tree.callee(*id), Some(Callee::Function(_)));
                    tree.arguments(*id)
                        .next()
                        .filter(|_| is_function)
                        .map(|first| tree.undressed(first))
                };
                let mut chain = Vec::from_iter(std::iter::successors(Some(inner), first_of));
                if let Some(input) = chain.pop().and_then(|innermost| self.untyped(innermost)) {
                    let calls = chain
                        .into_iter()
                        .rev()
                        .filter(|call| self.found.ahead.contains(call));
                    self.add(
                        Strength::Transformed,
                        input,
                        Subject::Transformed(calls.collect()),
                        argument,
                        known,
                    );
                }
            }
            _ => self
                .terms(inner)
                .into_iter()
                .for_each(|term| self.hint(Strength::Arithmetic, term, known)),
        }
    }

    fn elements(&mut self, argument: Id, shape: Shape) {
        let tree = self.tree;
        let elements = &tree[tree.undressed(argument)].children;
        let owned = elements.iter().filter(|id| {
            tree[**id].usage == Usage::Value && !matches!(tree[**id].kind, Kind::Reference { .. })
        });
        let inputs = Vec::from_iter(owned.filter_map(|id| self.untyped(*id)));
        let subjects = match shape {
            Shape::Tuple if inputs.len() == elements.len() => vec![Subject::Tuple(inputs.clone())],
            // An array is borrowed as a slice just as a list is.
            Shape::Array => vec![Subject::Array(elements.len()), Subject::Vec],
            Shape::Vec => vec![Subject::Vec],
            Shape::Some => vec![Subject::Some],
            _ => Vec::new(),
        };
        for input in inputs {
            for subject in &subjects {
                self.add(
                    Strength::Element,
                    input,
                    subject.clone(),
                    argument,
                    Known::Parameter(argument),
                );
            }
        }
    }

    /// The two sides of an operator most likely have one type.
    fn siblings(&mut self, side: Id, other: Id) {
        let tree = self.tree;
        for term in self.terms(other) {
            let known = match tree.place(term) {
                Some(place) if tree.is_input(term) && place.projection == Projection::Whole => {
                    Known::Input(place.variable)
                }
                None if self.found.ahead.contains(&term)
                    && !matches!(
                        tree.callee(term),
                        Some(Callee::Closure { replaced: None, .. })
                    ) =>
                {
                    Known::Result(term)
                }
                _ => continue,
            };
            self.terms(side)
                .into_iter()
                .for_each(|own| self.hint(Strength::Sibling, own, known));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Settings, Strength};
    use crate::testing::tree;
    use crate::tree::Origin;

    fn hints(statement: &str) -> Vec<(String, Strength)> {
        let tree = tree(statement);
        let settings = Settings {
            untyped: tree.used(Origin::Input),
            ..Settings::default()
        };
        let hints = super::run(&tree, &settings).hints;
        hints
            .iter()
            .map(|hint| (tree.variables[hint.input].name.to_string(), hint.strength))
            .collect()
    }

    #[test]
    fn a_parameter_is_surer_than_a_transformation() {
        let strengths = Vec::from_iter(
            hints("sort(shuffle(x)) == sort(x)")
                .into_iter()
                .map(|hint| hint.1),
        );
        assert_eq!(
            strengths,
            [
                Strength::Argument(0),
                Strength::Argument(1),
                Strength::Transformed
            ]
        );
    }

    #[test]
    fn a_type_reaches_operands_and_elements() {
        assert_eq!(
            hints("f(-a, Some(b))"),
            [
                ("a".into(), Strength::Arithmetic),
                ("b".into(), Strength::Element)
            ]
        );
        assert!(hints("f(x) == y").contains(&("y".into(), Strength::Sibling)));
    }
}
