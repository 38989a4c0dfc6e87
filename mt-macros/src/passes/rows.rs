//! What a report lists under which name, and which claims it must tell apart.

use std::collections::{BTreeMap, BTreeSet};

use syn::BinOp;

use super::observation::Observation;
use crate::text::text;
use crate::tree::{Callee, Id, Kind, Origin, Setting, Shape, Statement, Tree, Usage, VariableId};

#[derive(Default)]
pub struct Rows {
    /// The calls whose result is listed under the name of its `let`.
    pub names: BTreeMap<Id, String>,
    /// The variables that are listed after a `let`, or at the start of a block.
    pub variables: BTreeMap<Id, Vec<VariableId>>,
    /// The claims, and the calls that may be one, that are named if they fail.
    pub claims: BTreeSet<Id>,
}

pub fn run(tree: &Tree, observation: &Observation) -> Rows {
    let mut rows = Rows {
        claims: tree.ids().filter(|id| is_named(tree, *id)).collect(),
        ..Rows::default()
    };
    if tree.setting != Setting::Relation {
        return rows;
    }
    for (number, variable) in tree.variables.iter().enumerate() {
        let Some(source) = variable.source.filter(|source| tree.has_case(*source)) else {
            continue;
        };
        let owner = match variable.origin {
            Origin::Let => tree[source].parent.filter(|_| tree.varies(source)),
            _ => body_after(tree, source),
        };
        let Some(owner) = owner.filter(|_| tree[source].usage != Usage::Dropped) else {
            continue;
        };
        let is_run = observation.runs.contains_key(&tree.core(source));
        let is_plain = variable.origin == Origin::Let && tree[source].usage == Usage::Value;
        if is_plain && is_shown(tree, source, is_run) {
            rows.names.insert(source, variable.name.to_string());
        } else if is_settled(tree, source) || is_plain && is_annotated(tree, owner, source) {
            rows.variables.entry(owner).or_default().push(number);
        }
    }
    rows
}

/// Whether the result of this call, with any `?` and `.await`, can be a line.
pub fn is_shown(tree: &Tree, id: Id, is_run: bool) -> bool {
    let call = tree.core(id);
    match tree.callee(call) {
        Some(Callee::Method { name, .. }) => {
            (tree[id].usage != Usage::Receiver || is_run)
                && !tree.has_open_type(call)
                && name != "clone"
        }
        Some(Callee::Function(path)) => {
            !tree[call].children.is_empty() || path.clone().into_iter().count() == 1
        }
        other => other.is_some(),
    }
}

/// A claim's text, with `~=` and `within` where its tokens have markers for them.
pub fn written(tree: &Tree, id: Id) -> String {
    let node = &tree[id];
    let part = |id: &Id| match tree[*id].is_parenthesized {
        true => format!("({})", written(tree, *id)),
        false => written(tree, *id),
    };
    let parts = Vec::from_iter(node.children.iter().map(part));
    match (&node.kind, &parts[..]) {
        (
            Kind::Comparison {
                operator,
                is_approximate,
            },
            [left, right, tolerances @ ..],
        ) => {
            let operator = if *is_approximate {
                "~=".into()
            } else {
                text(operator)
            };
            match tolerances {
                [] => format!("{left} {operator} {right}"),
                _ => format!("{left} {operator} {right} within {}", tolerances.join(", ")),
            }
        }
        (Kind::Logical(operator), [left, right]) => format!("{left} {} {right}", text(operator)),
        (Kind::Not, [inner]) => format!("!{inner}"),
        _ => node.text.clone(),
    }
}

/// The block of the `for`, `while let` or `if let` that takes this value apart.
fn body_after(tree: &Tree, source: Id) -> Option<Id> {
    let parent = tree[source].parent?;
    let head = if tree[parent].text.starts_with("let ") {
        parent
    } else {
        source
    };
    let siblings = &tree[tree[head].parent?].children;
    let next = *siblings.iter().find(|sibling| **sibling > head)?;
    (matches!(tree[next].kind, Kind::Block) && tree[next].text.is_empty()).then_some(next)
}

/// Whether its type is known where it stands. One that later code settles would be taken for
/// `Debug`, and the statement would not compile if it is not.
fn is_settled(tree: &Tree, id: Id) -> bool {
    let mut children = tree[id].children.iter().map(|id| is_settled(tree, *id));
    match &tree[id].kind {
        Kind::Call(Callee::Method { .. }) => !tree.has_open_type(id),
        Kind::Call(_) => is_shown(tree, id, false),
        Kind::Composite(Shape::Array | Shape::Vec, _) => children.any(|is_settled| is_settled),
        Kind::Composite(Shape::Constant, _) => !tree[id].text.ends_with("None"),
        Kind::Composite(Shape::Cast | Shape::Text, _) | Kind::Place(_) => true,
        Kind::Macro { call, .. } => call.path.is_ident("format"),
        Kind::Composite(Shape::Other, _) | Kind::Closure { .. } | Kind::Rust(_) | Kind::Block => {
            false
        }
        _ => children.all(|is_settled| is_settled),
    }
}

/// Whether the `let` writes its type, and any `_` in that is filled in by a method's result.
fn is_annotated(tree: &Tree, statement: Id, source: Id) -> bool {
    let pattern = tree[statement].text.split('=').next().unwrap_or_default();
    pattern
        .split_once(':')
        .is_some_and(|(_, ty)| !ty.contains('_') || tree.method(source).is_some())
}

/// Whether its failure ends the case, and it is not all that the statement does.
fn is_named(tree: &Tree, id: Id) -> bool {
    if matches!(tree.statement(id), Some(Statement::Call)) {
        return true;
    }
    let is_and = |id: Id| matches!(tree[id].kind, Kind::Logical(BinOp::And(_)));
    let is_claim = |id: &Id| tree[*id].usage == Usage::Claim;
    if !is_claim(&id) || is_and(id) || !tree.path_up(id).skip(1).take_while(is_claim).all(is_and) {
        return false;
    }
    let mut steps = tree[0].children.iter().filter(|step| {
        !matches!(
            tree.statement(**step),
            Some(Statement::Label | Statement::Condition { .. })
        )
    });
    tree.setting == Setting::StateStep || steps.any(|step| Some(*step) != tree[id].parent)
}
