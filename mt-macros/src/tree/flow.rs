//! The order in which variables are bound and used, as a graph with branches and loops.

use super::{Id, VariableId};

#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    /// Paths fork or meet here.
    Junction,
    Bind(VariableId),
    Use(Id),
}

pub struct Flow {
    events: Vec<Event>,
    edges: Vec<(usize, usize)>,
    /// The point that the next event follows.
    pub cursor: usize,
}

impl Flow {
    pub fn new() -> Self {
        Self {
            events: vec![Event::Junction],
            edges: Vec::new(),
            cursor: 0,
        }
    }

    /// A point that nothing leads to yet.
    pub fn junction(&mut self) -> usize {
        self.events.push(Event::Junction);
        self.events.len() - 1
    }

    pub fn add(&mut self, event: Event) {
        self.events.push(event);
        self.go_to(self.events.len() - 1);
    }

    /// Says that `point` may come next.
    pub fn link(&mut self, point: usize) {
        self.edges.push((self.cursor, point));
    }

    pub fn go_to(&mut self, point: usize) {
        self.link(point);
        self.cursor = point;
    }

    /// Says that what follows is not reached from here.
    pub fn diverge(&mut self) {
        self.cursor = self.junction();
    }

    /// The uses that may follow this one. Each path is followed until `ends` accepts an event.
    pub fn after(&self, place: Id, ends: impl Fn(Event) -> bool) -> Vec<Id> {
        self.reach(place, |edge| edge, ends)
    }

    /// The same, for those that may have come before.
    pub fn before(&self, place: Id, ends: impl Fn(Event) -> bool) -> Vec<Id> {
        self.reach(place, |(from, to)| (to, from), ends)
    }

    fn reach(
        &self,
        place: Id,
        direction: fn((usize, usize)) -> (usize, usize),
        ends: impl Fn(Event) -> bool,
    ) -> Vec<Id> {
        let start = self.events.iter().position(|at| *at == Event::Use(place));
        let mut open = Vec::from_iter(start);
        let mut seen = vec![false; self.events.len()];
        let mut uses = Vec::new();
        while let Some(point) = open.pop() {
            for (from, to) in self.edges.iter().copied().map(direction) {
                if from != point || std::mem::replace(&mut seen[to], true) || ends(self.events[to])
                {
                    continue;
                }
                open.push(to);
                if let Event::Use(id) = self.events[to] {
                    uses.push(id);
                }
            }
        }
        uses
    }
}
