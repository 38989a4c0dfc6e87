//! How each use reaches its variable: as written, or with the `&`, `mut` or copy that Rust would want.

use std::collections::{BTreeMap, BTreeSet};

use syn::{ReturnType, Type};

use super::borrows::{self, Need};
use super::changes::{self, Change};
use super::settings::Settings;
use crate::text::text;
use crate::tree::{Callee, Id, Kind, Origin, Place, Projection, Tree, Usage, VariableId};

#[derive(Clone, Debug, PartialEq)]
pub enum Access {
    /// A value that is needed again.
    Copy,
    /// The subject of a pattern that may move parts of it.
    Subject,
    /// An argument that is given away.
    Moved,
    /// An argument that is borrowed or copied, and stays as it is.
    Shared,
    /// Its type, or that of its function, decides. If that says to move it, it is taken out of
    /// its variable unless it is still needed.
    ByType(Need),
}

/// A left side that must let go of a variable before the right side runs.
#[derive(Debug, PartialEq)]
pub enum Release {
    /// A place, which is copied if it is `Copy`, as Rust does with numbers.
    Place,
    /// A reference, whose referent is cloned if one of these receivers is borrowed mutably.
    IfChangedBy(Vec<Id>),
    Always,
}

#[derive(Default)]
pub struct Ownership {
    /// Uses that are missing here stay as they are written.
    pub access: BTreeMap<Id, Access>,
    /// The variables with a use by type, which the runtime's `Variable` holds.
    pub wrapped: BTreeSet<VariableId>,
    /// The calls that yield a changed copy if they give `()`.
    pub yielding: BTreeSet<Id>,
    /// By the left side of a comparison.
    pub released: BTreeMap<Id, Release>,
    /// For a use that may need an input built again, the uses that must not have changed it.
    pub rebuilt: BTreeMap<Id, Vec<Id>>,
    /// The variables that a `move` closure gets copies of, each by one of its uses.
    pub captured: BTreeMap<Id, Vec<Id>>,
}

struct Pass<'a> {
    tree: &'a Tree,
    settings: &'a Settings,
    kept: &'a BTreeSet<VariableId>,
}

/// `kept` are variables that no use may move.
pub fn run(tree: &Tree, settings: &Settings, kept: &BTreeSet<VariableId>) -> Ownership {
    let pass = Pass {
        tree,
        settings,
        kept,
    };
    let mut found = Ownership::default();
    for (id, place) in tree.places_in(0) {
        let variable = &tree.variables[place.variable];
        let access = pass.access(id, place);
        if let Some(Access::ByType(_)) = access {
            found.wrapped.insert(place.variable);
        }
        let may_copy = access
            .as_ref()
            .is_some_and(|access| *access != Access::Moved)
            || tree[id].usage == Usage::Changed
            || tree[id].position.in_closure;
        if may_copy
            && variable.origin == Origin::Input
            && !settings.is_clone(&variable.name)
            && !settings.in_pack
        {
            found.rebuilt.insert(id, tree.earlier_uses(id));
        }
        found.access.extend(access.map(|access| (id, access)));
    }
    for id in tree.ids() {
        match tree[id].kind {
            Kind::Call(Callee::Method { .. }) => {}
            Kind::Call(_) if pass.yields(id) => _ = found.yielding.insert(id),
            Kind::Comparison { .. } => found.released.extend(release(tree, id)),
            Kind::Closure { is_move: true, .. } => _ = found.captured.insert(id, pass.captured(id)),
            _ => {}
        }
    }
    found
}

impl Ownership {
    /// The values whose types say whether they borrow.
    pub fn is_holder(&self, id: Id) -> bool {
        self.access.values().any(|access| {
            matches!(access, Access::ByType(Need::IfBorrowedBy(holders)) if holders.contains(&id))
        })
    }
}

impl Pass<'_> {
    fn is_kept(&self, variable: VariableId) -> bool {
        let origin = self.tree.variables[variable].origin;
        self.kept.contains(&variable) || matches!(origin, Origin::State | Origin::Outer)
    }

    fn access(&self, id: Id, place: &Place) -> Option<Access> {
        let Self { tree, settings, .. } = self;
        let variable = &tree.variables[place.variable];
        let is_local = variable.origin.is_local();
        let is_copy = settings.is_copy(&variable.name) && !is_local;
        let is_whole = place.projection == Projection::Whole;
        // Code that we cannot read must find the variable itself under its name.
        let can_wrap = !matches!(variable.origin, Origin::Pattern | Origin::Outer)
            && tree
                .uses_of(place.variable)
                .all(|id| tree[id].usage != Usage::Opaque);
        let need = match place.projection {
            Projection::Indirect if tree[id].usage != Usage::Argument => return None,
            Projection::Element | Projection::Indirect => Need::Again,
            _ if self.is_kept(place.variable) => Need::Again,
            _ => borrows::need(tree, id, place),
        };
        match (tree[id].usage, need) {
            (Usage::Argument, Need::Last) => Some(Access::Moved),
            (Usage::Argument, need) if is_local => {
                (is_whole && can_wrap).then_some(Access::ByType(need))
            }
            (Usage::Argument, _) if place.projection == Projection::Indirect => None,
            (Usage::Argument, need)
                if is_whole
                    && can_wrap
                    && (tree[id].position.is_step || need != Need::Again && !is_copy) =>
            {
                Some(Access::ByType(need))
            }
            (Usage::Argument, _) => Some(Access::Shared),
            (_, Need::Last) => None,
            _ if is_local || is_copy => None,
            (Usage::Value | Usage::Returned | Usage::Dropped, Need::Again) => Some(Access::Copy),
            (Usage::Value, need) => (is_whole && can_wrap).then_some(Access::ByType(need)),
            (Usage::Matched, Need::Again) => Some(Access::Subject),
            (Usage::Receiver, need) => {
                (can_wrap && self.may_consume(id, place)).then_some(Access::ByType(need))
            }
            _ => None,
        }
    }

    /// Whether the method may take `self`, and a copy could be given to it.
    fn may_consume(&self, id: Id, place: &Place) -> bool {
        let tree = self.tree;
        // By type, the whole variable is borrowed, where Rust would leave its other fields free.
        let is_apart = |other: Id| {
            tree.place(other)
                .is_some_and(|other| !other.overlaps(place))
        };
        let has_steps = tree[0].children.len() > 1;
        (changes::can_probe(tree, id) || changes::is_standard_adaptor(tree, id))
            && !changes::reads_by_name(tree, id)
            && tree[id]
                .parent
                .is_some_and(|call| tree[call].usage != Usage::Dropped)
            && !(has_steps && tree.uses_of(place.variable).any(is_apart))
    }

    fn yields(&self, call: Id) -> bool {
        let tree = self.tree;
        let signature = tree
            .function(call)
            .and_then(|name| self.settings.signature(&name));
        if signature.is_some_and(
            |signature| matches!(&signature.output, ReturnType::Type(_, ty) if text(ty) != "()"),
        ) {
            return false;
        }
        let is_written = tree
            .arguments(call)
            .any(|id| matches!(tree[id].kind, Kind::Reference { is_mut: true }));
        let is_captured = |id: Id| {
            tree.variable(id)
                .is_some_and(|variable| variable.origin != Origin::Pattern)
        };
        let may_be_a_step =
            is_written || tree[call].position.is_step && tree.arguments(call).any(is_captured);
        match tree[call].usage {
            Usage::Dropped | Usage::Claim | Usage::Test => false,
            // Nothing says that whoever calls the closure wants more than a `()`.
            Usage::Returned => !may_be_a_step,
            // Nor does `black_box(sort(&mut x));`.
            Usage::Argument if is_written => !tree.is_in_dropped_call(call),
            _ => tree.awaited(call) == call && tree.finished(call) == call,
        }
    }

    fn captured(&self, closure: Id) -> Vec<Id> {
        let tree = self.tree;
        let position = tree[closure].position;
        let mut uses = Vec::from_iter(tree.places_in(closure).filter(|(id, place)| {
            let variable = &tree.variables[place.variable];
            let later = tree.later_uses(*id, place);
            matches!(
                variable.origin,
                Origin::Input | Origin::State | Origin::Given
            ) && !self.settings.is_copy(&variable.name)
                && (self.is_kept(place.variable)
                    || position.in_loop
                    || position.in_closure
                    || later
                        .iter()
                        .any(|other| !tree.within(closure).contains(other)))
        }));
        uses.sort_by_key(|(_, place)| place.variable);
        uses.dedup_by_key(|(_, place)| place.variable);
        uses.into_iter().map(|(id, _)| id).collect()
    }
}

fn release(tree: &Tree, comparison: Id) -> Option<(Id, Release)> {
    let (left, right) = (tree[comparison].children[0], tree[comparison].children[1]);
    let shared_with = |side: Id, other: Id| {
        let is_in_other = move |place: &Place| {
            tree.places_in(other)
                .any(|(_, other)| other.overlaps(place))
        };
        tree.places_in(side)
            .filter(move |(_, place)| is_in_other(place))
            .map(|(id, _)| id)
    };
    let may_change =
        |id: &Id| changes::of(tree, *id) != Change::No && !changes::reads_by_name(tree, *id);
    if tree.place(left).is_some() {
        return shared_with(right, left)
            .any(|id| may_change(&id))
            .then_some((left, Release::Place));
    }
    let uses = Vec::from_iter(
        shared_with(left, right)
            .chain(shared_with(right, left))
            .filter(may_change),
    );
    // A closure or a block keeps the answer to itself.
    let is_nested = |id: Id| {
        let mut around = tree.path_up(id).take_while(|outer| *outer != comparison);
        around.any(|outer| matches!(tree[outer].kind, Kind::Closure { .. } | Kind::Block))
    };
    let is_probed = |id: &Id| {
        tree[*id].usage == Usage::Receiver && changes::can_probe(tree, *id) && !is_nested(*id)
    };
    let release = if uses.iter().all(is_probed) {
        Release::IfChangedBy(uses.clone())
    } else {
        Release::Always
    };
    let is_result = tree.callee(tree.core(left)).is_some() && !tree.has_open_type(left);
    (is_result && !uses.is_empty()).then_some((left, release))
}

/// How a pack's signature says that an argument is passed, so that no type has to be asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Declared {
    ByValue,
    ByReference,
}

pub fn declared(tree: &Tree, settings: &Settings, argument: Id) -> Option<Declared> {
    let call = tree[argument].parent?;
    let Callee::Function(function) = tree.callee(call)? else {
        return None;
    };
    let signature = settings.signature(&text(function))?;
    let position = tree.arguments(call).position(|id| id == argument)?;
    let wanted = &signature.inputs.iter().nth(position)?.ty;
    let name = tree.variable(argument).map(|variable| &variable.name);
    let mut declared = settings
        .types
        .iter()
        .filter(|(known, _)| Some(known) == name);
    let has_that_type = tree
        .place(argument)
        .is_some_and(|place| place.projection == Projection::Whole)
        && tree
            .variable(argument)
            .is_some_and(|variable| matches!(variable.origin, Origin::Input | Origin::Given))
        && declared.any(|(_, ty)| text(ty) == text(wanted));
    match wanted {
        // A result that borrows its argument may have to outlive the statement.
        Type::Reference(_)
            if text(&signature.output).contains(['&', '\''])
                || text(&signature.output).contains("impl ") =>
        {
            None
        }
        Type::Reference(reference) => reference
            .mutability
            .is_none()
            .then_some(Declared::ByReference),
        _ => (has_that_type || tree.callee(argument).is_some()).then_some(Declared::ByValue),
    }
}

#[cfg(test)]
mod tests {
    use super::Access::{ByType, Copy, Moved, Shared};
    use super::{Access, Need, Ownership, Release, Settings};
    use crate::testing::tree;

    fn run(statement: &str) -> (Vec<Option<Access>>, Ownership) {
        let tree = tree(statement);
        let found = super::run(&tree, &Settings::default(), &[].into());
        (
            tree.uses_of(0)
                .map(|id| found.access.get(&id).cloned())
                .collect(),
            found,
        )
    }

    #[test]
    fn only_a_value_that_is_needed_again_is_copied() {
        assert_eq!(run("(x, 1) == (x, 2)").0, [Some(Copy), None]);
        assert_eq!(
            run("{ g(f(x)) == 1; f(x) == 2 }").0,
            [Some(Shared), Some(Moved)]
        );
    }

    #[test]
    fn a_receiver_is_the_variable_itself_unless_its_method_may_consume_it() {
        let (access, found) = run("{ x.reduce(); x.pop() == Some(1); x.into_iter().count() > 0 }");
        assert_eq!(access, [None, Some(ByType(Need::Again)), None]);
        assert!(found.wrapped.contains(&0));
    }

    #[test]
    fn an_unknown_macro_finds_the_variable_itself() {
        let (access, found) = run("{ x.pop() == None; m!(x); x.is_empty() }");
        assert!(access.iter().all(Option::is_none) && found.wrapped.is_empty());
    }

    #[test]
    fn only_a_result_that_is_used_yields_a_copy() {
        assert_eq!(run("{ let y = sort(&mut x); y == x }").1.yielding.len(), 1);
        let steps =
            "{ let _r = sort(&mut x); drop(sort(&mut x)); o.map(|_| sort(&mut x)); x.is_empty() }";
        assert!(run(steps).1.yielding.is_empty());
    }

    #[test]
    fn a_left_side_lets_go_only_of_what_the_right_may_change() {
        assert!(run("x.get(k) == y.peek(k)").1.released.is_empty());
        let released = run("x.get(k) == x.peek(k)").1.released;
        assert!(
            matches!(released.values().next(), Some(Release::IfChangedBy(both)) if both.len() == 2)
        );
    }
}
