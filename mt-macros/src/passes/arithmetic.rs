//! What becomes of an overflow or a zero divisor in the statement's own integer arithmetic.

use std::collections::{BTreeMap, BTreeSet};

use syn::BinOp;

use super::changes::{self, Change};
use crate::forms::is_assertion;
use crate::text::text;
use crate::tree::{
    Id, Kind, Origin, Projection, Setting, Shape, Statement, Tree, Usage, VariableId,
};

/// What only the types can tell about a value, and must be true for it to count as an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Premise {
    /// This use does not change its variable.
    Reads(Id),
    /// This input is a standard collection, whose own methods are not under test.
    Standard(VariableId),
}

#[derive(Debug, PartialEq)]
pub struct Guard {
    /// If these hold, an overflow discards the case.
    pub discard_if: Option<Vec<Premise>>,
    /// The same for a divisor of zero, where only the dividend is an output.
    pub discard_zero_if: Option<Vec<Premise>>,
    /// Whether it is otherwise worked out exactly. If not, it fails the case.
    pub is_exact: bool,
}

#[derive(Default)]
pub struct Arithmetic {
    pub guards: BTreeMap<Id, Guard>,
    /// For a statement, arithmetic on inputs that is tried before it. In `abs(x) == abs(-x)`, the
    /// first call may panic on the very value that has no follow-up.
    pub hoisted: BTreeMap<Id, Vec<Id>>,
}

impl Arithmetic {
    pub fn asked(&self) -> impl Iterator<Item = Id> + '_ {
        let guards = self.guards.values();
        let premises =
            guards.flat_map(|guard| guard.discard_if.iter().chain(&guard.discard_zero_if));
        premises.flatten().filter_map(|premise| match premise {
            Premise::Reads(id) => Some(*id),
            Premise::Standard(_) => None,
        })
    }
}

/// The operator's first character, or `n` for a negation, if it can overflow.
pub fn symbol(kind: &Kind) -> Option<u8> {
    let of = |operator: &BinOp| {
        text(operator)
            .bytes()
            .next()
            .filter(|first| b"+-*/%<>".contains(first))
    };
    match kind {
        Kind::Arithmetic(operator) | Kind::Update(operator) => of(operator),
        Kind::Negation => Some(b'n'),
        _ => None,
    }
}

pub fn run(tree: &Tree) -> Arithmetic {
    let mut found = Arithmetic::default();
    for id in tree.ids() {
        let Some(symbol) = symbol(&tree[id].kind) else {
            continue;
        };
        // The compiler checks constants, and a closure in a strategy is a generator's code.
        if is_plain(tree, id) && tree.places_in(id).count() == 0
            || tree.setting == Setting::Strategy && tree[id].position.in_closure
        {
            continue;
        }
        if let Some(step) = hoisted_to(tree, id) {
            found.hoisted.entry(step).or_default().push(id);
        }
        let is_hoisted = found
            .hoisted
            .values()
            .flatten()
            .any(|outer| tree.within(*outer).contains(&id));
        let untouched = if is_hoisted {
            Some(Vec::new())
        } else {
            untouched_state(tree, id)
        };
        let operands = &tree[id].children;
        let divisor = operands[usize::from(matches!(tree[id].kind, Kind::Arithmetic(_)))];
        let is_compared = is_compared(tree, id);
        let is_argument = |id: Id| {
            tree[id].usage == Usage::Argument && !matches!(tree[id].kind, Kind::Closure { .. })
        };
        let is_follow_up = !is_compared && tree.path_up(id).any(is_argument)
            || matches!(tree.setting, Setting::Strategy | Setting::Adapter);
        let discard_if = if is_follow_up {
            Some(Vec::new())
        } else {
            inputs_only(tree, id)
        };
        let discard_zero_if =
            inputs_only(tree, divisor).filter(|_| b"/%".contains(&symbol) && discard_if.is_none());
        let [discard_if, discard_zero_if] = [discard_if, discard_zero_if]
            .map(|premises| Some([premises?, untouched.clone()?].concat()));
        let is_exact = is_compared
            && discard_if
                .as_ref()
                .is_none_or(|premises| !premises.is_empty());
        found.guards.insert(
            id,
            Guard {
                discard_if,
                discard_zero_if,
                is_exact,
            },
        );
    }
    found
}

/// Whether only arithmetic that can be done exactly stands between it and a comparison.
fn is_compared(tree: &Tree, id: Id) -> bool {
    let can_be_exact = |id: &Id| {
        !matches!(tree[*id].kind, Kind::Update(_))
            && symbol(&tree[*id].kind).is_some_and(|symbol| !b"<>".contains(&symbol))
    };
    let mut path = tree.path_up(id).take_while(can_be_exact);
    path.any(|id| tree[id].usage == Usage::Side)
}

/// Whether it is nothing but operators on constants and on whole inputs that are as they were.
fn is_plain(tree: &Tree, id: Id) -> bool {
    tree.within(id).all(|id| match &tree[id].kind {
        Kind::Place(place) => {
            let is_changed = |id| changes::of(tree, id) == Change::Yes;
            tree.is_input(id)
                && place.projection == Projection::Whole
                && !tree.earlier_uses(id).into_iter().any(is_changed)
        }
        kind => matches!(
            kind,
            Kind::Arithmetic(_)
                | Kind::Negation
                | Kind::Composite(Shape::Constant | Shape::Cast, _)
        ),
    })
}

fn hoisted_to(tree: &Tree, id: Id) -> Option<Id> {
    let is_in_larger = tree[id]
        .parent
        .is_some_and(|outer| symbol(&tree[outer].kind).is_some() && is_plain(tree, outer));
    if !is_plain(tree, id) || is_in_larger || tree[id].position.is_conditional || !tree.has_case(id)
    {
        return None;
    }
    // No verdict may be lost by discarding the case before such a step.
    let decides_nothing = |step: &Id| {
        let may_decide = |id: Id| match &tree[id].kind {
            Kind::Macro { call, .. } => is_assertion(call),
            kind => matches!(
                kind,
                Kind::Return | Kind::Statement(Statement::Claim { .. } | Statement::Call)
            ),
        };
        tree.setting == Setting::StateStep || !tree.within(*step).any(may_decide)
    };
    let own = tree.step_of(id);
    let earlier = tree[0].children.iter().copied().filter(|step| *step < own);
    let first = earlier
        .rev()
        .take_while(decides_nothing)
        .last()
        .unwrap_or(own);
    let runs_code = |other: &Id| {
        let is_step = tree.setting == Setting::StateStep && tree[*other].parent == Some(0);
        (tree.callee(*other).is_some() || is_step) && tree.within(*other).end <= id
    };
    (first..id).find(runs_code).map(|call| tree.step_of(call))
}

/// A step of a state can be passed over only while it has left the state as it was.
fn untouched_state(tree: &Tree, id: Id) -> Option<Vec<Premise>> {
    let own = tree.step_of(id);
    let earlier = tree.places_in(0).filter(|(other, place)| {
        let has_run = *other < own || tree[id].position.in_loop && tree.step_of(*other) == own;
        has_run && tree.variables[place.variable].origin == Origin::State
    });
    let mut premises = Vec::new();
    for (other, _) in earlier {
        match changes::of(tree, other) {
            Change::No => {}
            Change::Asked if !tree.is_in_dropped_call(other) => {
                premises.push(Premise::Reads(other))
            }
            _ => return None,
        }
    }
    Some(premises)
}

/// `None` if it reads an output.
fn inputs_only(tree: &Tree, id: Id) -> Option<Vec<Premise>> {
    let mut trace = Trace {
        tree,
        seen: BTreeSet::new(),
        premises: Vec::new(),
    };
    trace.value(id, false)?;
    Some(trace.premises)
}

/// Follows a value back to where it comes from, and gives up at an output.
struct Trace<'a> {
    tree: &'a Tree,
    seen: BTreeSet<Id>,
    premises: Vec<Premise>,
}

impl Trace<'_> {
    /// `gives_items` is for what a loop, a closure or a pattern takes its values from.
    fn value(&mut self, id: Id, gives_items: bool) -> Option<()> {
        let tree = self.tree;
        if !self.seen.insert(id) {
            return Some(());
        }
        match &tree[id].kind {
            Kind::Place(_) => self.place(id)?,
            Kind::Call(_) => {
                let receiver = tree.method(id).map(|_| tree[id].children[0])?;
                let is_length = tree.method(id).is_some_and(|name| name == "len");
                match tree.place(receiver) {
                    Some(place)
                        if tree.is_input(receiver) && place.projection == Projection::Whole =>
                    {
                        (gives_items || is_length).then_some(())?;
                        self.premises.push(Premise::Standard(place.variable));
                    }
                    _ => (gives_items && tree.place(receiver).is_none()).then_some(())?,
                }
            }
            Kind::Try(_) | Kind::Await(_) => return None,
            _ => {}
        }
        tree[id]
            .children
            .iter()
            .try_for_each(|child| self.value(*child, gives_items))
    }

    fn place(&mut self, id: Id) -> Option<()> {
        let tree = self.tree;
        let variable = tree
            .variable(id)
            .filter(|variable| variable.origin != Origin::State)?;
        if let Some(source) = variable.source {
            self.value(source, variable.origin == Origin::Pattern)?;
        }
        let is_number =
            tree[id].usage != Usage::Receiver && tree.place(id)?.projection == Projection::Whole;
        for earlier in tree.earlier_uses(id) {
            let outer = tree[earlier].parent?;
            match changes::of(tree, earlier) {
                Change::Yes if matches!(tree[outer].kind, Kind::Reference { .. }) => return None,
                Change::Yes => self.value(outer, false)?,
                Change::Asked if !is_number || tree[earlier].usage == Usage::Argument => {
                    self.premises.push(Premise::Reads(earlier))
                }
                Change::Unknown if !is_number && tree.is_in_dropped_call(earlier) => return None,
                _ => {}
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::tree;

    fn endings(statement: &str) -> Vec<&'static str> {
        let guards = super::run(&tree(statement)).guards;
        let ending = |guard: &super::Guard| match &guard.discard_if {
            Some(premises) if premises.is_empty() => "discards",
            Some(_) => "asks",
            None if guard.is_exact => "exact",
            None => "fails",
        };
        guards.values().map(ending).collect()
    }

    #[test]
    fn inputs_and_follow_ups_discard() {
        assert_eq!(
            endings("{ let y = x + 1; g(f(x) * 2) == y - 1 }"),
            ["discards"; 3]
        );
    }

    #[test]
    fn a_compared_output_is_exact() {
        assert_eq!(endings("f(x + y) <= f(x) + f(y)"), ["discards", "exact"]);
        assert_eq!(
            endings("{ let (q, r) = f(a, b); q * b + r == a }")[..],
            ["exact"; 2]
        );
    }

    #[test]
    fn any_other_output_fails() {
        assert_eq!(
            endings("{ let d = f(a) - f(b); v[d + 1] > 0 }"),
            ["fails"; 2]
        );
        assert_eq!(endings("{ f(&mut v); v[v.len() - 1] > 0 }"), ["fails"]);
    }

    #[test]
    fn the_length_of_an_input_depends_on_its_type() {
        assert_eq!(endings("f(v) == v.len() - 1"), ["asks"]);
    }

    #[test]
    fn a_follow_up_is_tried_before_the_source_runs_but_not_before_a_claim() {
        let hoisted = |statement| super::run(&tree(statement)).hoisted.len();
        assert_eq!(hoisted("{ let a = f(x); f(-x) == a }"), 1);
        assert_eq!(hoisted("{ f(x) > 0; f(-x) > 0 }"), 0);
    }
}
