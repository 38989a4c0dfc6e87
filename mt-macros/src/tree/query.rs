//! Questions about a tree that several passes ask.

use std::ops::{Index, Range};

use proc_macro2::Ident;

use super::{Callee, Event, Id, Kind, Node, Origin, Place, Projection, Setting, Statement};
use super::{Tree, Usage, Variable, VariableId};
use crate::text::text;

impl Index<Id> for Tree {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl Origin {
    /// Whether the code binds it itself.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Let | Self::Parameter | Self::Pattern)
    }
}

impl Place {
    /// Whether both may mean the same memory.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.variable == other.variable
            && self.fields.iter().zip(&other.fields).all(|(a, b)| a == b)
    }

    /// Whether Rust can move it out of its variable.
    pub fn is_movable(&self) -> bool {
        matches!(self.projection, Projection::Whole | Projection::Field)
    }
}

impl Tree {
    pub fn ids(&self) -> Range<Id> {
        0..self.nodes.len()
    }

    /// A node and everything in it.
    pub fn within(&self, id: Id) -> Range<Id> {
        let last = self[id].children.iter().max();
        id..last.map_or(id + 1, |last| self.within(*last).end)
    }

    /// A node and those around it, from the inside out.
    pub fn path_up(&self, id: Id) -> impl Iterator<Item = Id> + '_ {
        std::iter::successors(Some(id), |id| self[*id].parent)
    }

    /// The outermost statement that a node is in.
    pub fn step_of(&self, id: Id) -> Id {
        let step = self.path_up(id).find(|id| self[*id].parent == Some(0));
        step.unwrap_or(0)
    }

    pub fn place(&self, id: Id) -> Option<&Place> {
        match &self[id].kind {
            Kind::Place(place) => Some(place),
            _ => None,
        }
    }

    pub fn variable(&self, id: Id) -> Option<&Variable> {
        self.place(id).map(|place| &self.variables[place.variable])
    }

    pub fn places_in(&self, id: Id) -> impl Iterator<Item = (Id, &Place)> {
        self.within(id).filter_map(|id| Some((id, self.place(id)?)))
    }

    pub fn uses_of(&self, variable: VariableId) -> impl Iterator<Item = Id> + '_ {
        let places = self.places_in(0);
        places.filter_map(move |(id, place)| (place.variable == variable).then_some(id))
    }

    pub fn mentions(&self, id: Id, variable: VariableId) -> bool {
        self.places_in(id)
            .any(|(_, place)| place.variable == variable)
    }

    /// Whether it may differ from case to case.
    pub fn varies(&self, id: Id) -> bool {
        self.origins_in(id).any(|origin| origin != Origin::Given)
    }

    /// Whether it is an input or a field of one.
    pub fn is_input(&self, id: Id) -> bool {
        self.place(id).is_some_and(|place| {
            place.is_movable() && self.variables[place.variable].origin == Origin::Input
        })
    }

    /// Whether every variable in it is an input, so that it can run anywhere in the statement.
    pub fn has_only_inputs(&self, id: Id) -> bool {
        self.origins_in(id)
            .all(|origin| matches!(origin, Origin::Input | Origin::Given))
    }

    fn origins_in(&self, id: Id) -> impl Iterator<Item = Origin> + '_ {
        self.places_in(id)
            .map(|(_, place)| self.variables[place.variable].origin)
    }

    /// Whether it goes straight into a call that stands as a statement, and so is there to be changed.
    pub fn is_in_dropped_call(&self, place: Id) -> bool {
        let call = self[place].parent.map(|call| self.finished(call));
        call.is_some_and(|call| self[call].usage == Usage::Dropped)
    }

    /// The names of the variables of one origin that the code uses, in order.
    pub fn used(&self, origin: Origin) -> Vec<Ident> {
        let variables = self.variables.iter().enumerate();
        variables
            .filter(|(id, variable)| variable.origin == origin && self.uses_of(*id).count() > 0)
            .map(|(_, variable)| variable.name.clone())
            .collect()
    }

    /// The uses that may read what this place holds, after it.
    pub fn later_uses(&self, id: Id, place: &Place) -> Vec<Id> {
        let replaces = |other: Id| {
            self[other].usage == Usage::Assigned
                && self.place(other).is_some_and(|target| {
                    target.is_movable()
                        && target.overlaps(place)
                        && target.fields.len() <= place.fields.len()
                })
        };
        let mut uses = self.flow.after(id, |event| match event {
            Event::Bind(variable) => variable == place.variable,
            Event::Use(other) => replaces(other),
            Event::Junction => false,
        });
        uses.retain(|other| {
            self.place(*other)
                .is_some_and(|other| other.overlaps(place))
        });
        uses
    }

    /// The uses of the same memory that may have run before this one.
    pub fn earlier_uses(&self, id: Id) -> Vec<Id> {
        let Some(place) = self.place(id) else {
            return Vec::new();
        };
        let mut uses = self
            .flow
            .before(id, |event| event == Event::Bind(place.variable));
        uses.retain(|other| {
            self.place(*other)
                .is_some_and(|other| other.overlaps(place))
        });
        uses
    }

    pub fn callee(&self, id: Id) -> Option<&Callee> {
        match &self[id].kind {
            Kind::Call(callee) => Some(callee),
            _ => None,
        }
    }

    pub fn method(&self, id: Id) -> Option<&Ident> {
        match self.callee(id)? {
            Callee::Method { name, .. } => Some(name),
            _ => None,
        }
    }

    /// What reports call the function of a call.
    pub fn function(&self, id: Id) -> Option<String> {
        Some(match self.callee(id)? {
            Callee::Function(path)
            | Callee::Closure {
                replaced: Some(path),
                ..
            } => text(path),
            Callee::Closure { closure, .. } => text(closure),
            Callee::Value => self[self[id].children[0]].text.clone(),
            Callee::Method { name, .. } => name.to_string(),
        })
    }

    /// The arguments of a call, without its receiver.
    pub fn arguments(&self, call: Id) -> impl Iterator<Item = Id> + '_ {
        let children = self[call].children.iter().copied();
        children.filter(|child| self[*child].usage == Usage::Argument)
    }

    /// The arguments of a call, after its receiver.
    pub fn operands(&self, call: Id) -> Vec<Id> {
        let receiver = self.method(call).map(|_| self[call].children[0]);
        receiver.into_iter().chain(self.arguments(call)).collect()
    }

    /// Without the `&` and `.clone()` that stay legal on an input.
    pub fn undressed(&self, id: Id) -> Id {
        let is_clone = self.method(id).is_some_and(|name| name == "clone");
        if is_clone || matches!(self[id].kind, Kind::Reference { .. }) {
            self.undressed(self[id].children[0])
        } else {
            id
        }
    }

    /// Without any `?` and `.await` after it.
    pub fn core(&self, id: Id) -> Id {
        match self[id].kind {
            Kind::Try(_) | Kind::Await(_) => self.core(self[id].children[0]),
            _ => id,
        }
    }

    /// With all of those.
    pub fn finished(&self, id: Id) -> Id {
        let wrappers = self.path_up(id).take_while(|outer| self.core(*outer) == id);
        wrappers.last().unwrap_or(id)
    }

    /// With an `.await` that follows it at once.
    pub fn awaited(&self, id: Id) -> Id {
        let parent = self[id].parent;
        let wait = parent.filter(|parent| matches!(self[*parent].kind, Kind::Await(_)));
        wait.unwrap_or(id)
    }

    /// Whether its type depends on where it goes, so that the compiler cannot be asked for it yet.
    pub fn has_open_type(&self, id: Id) -> bool {
        const OPEN: [&str; 8] = [
            "as_ref", "borrow", "collect", "into", "parse", "product", "sum", "try_into",
        ];
        match &self[id].kind {
            Kind::Call(Callee::Method { name, .. }) if name == "unwrap" || name == "expect" => {
                self.has_open_type(self[id].children[0])
            }
            Kind::Call(Callee::Method {
                name, turbofish, ..
            }) => turbofish.is_none() && OPEN.iter().any(|open| name == open),
            Kind::Block => self[id]
                .children
                .last()
                .is_some_and(|tail| self.has_open_type(*tail)),
            _ => false,
        }
    }

    /// Whether the code there can name `case`. A user's closure may have to outlive it.
    pub fn has_case(&self, id: Id) -> bool {
        matches!(self.setting, Setting::Relation | Setting::StateStep)
            && !self[id].position.in_closure
    }

    pub fn statement(&self, id: Id) -> Option<&Statement> {
        match &self[id].kind {
            Kind::Statement(statement) => Some(statement),
            _ => None,
        }
    }
}
