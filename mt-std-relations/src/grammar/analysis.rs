//! What a derivation must know beforehand: how each node ends, and the way to each alternative.

use std::collections::VecDeque;

use super::rules::{Id, Node, Rules};

const ENDLESS: u64 = u64::MAX;

pub(super) struct Analysis {
    /// The alternatives of each node are in order, the shortest first.
    pub rules: Rules,
    /// Whether a node leads to no recursion.
    pub is_flat: Vec<bool>,
    /// Every alternative, and every part that may be left out.
    pub targets: Vec<Id>,
    /// The node before each, on a shortest way from the start.
    parents: Vec<Option<Id>>,
}

/// Applies `step` to every node until nothing changes.
fn fixpoint<T: Copy + PartialEq>(nodes: &[Node], start: T, step: fn(&Node, &[T]) -> T) -> Vec<T> {
    let mut values = vec![start; nodes.len()];
    loop {
        let before = values.clone();
        for (id, node) in nodes.iter().enumerate() {
            values[id] = step(node, &values);
        }
        if values == before {
            return values;
        }
    }
}

/// The length of the shortest text. A rule costs a little too, so the cheapest way always ends.
fn cost(node: &Node, costs: &[u64]) -> u64 {
    const CHAR: u64 = 16;
    let children = node.children().into_iter().map(|child| costs[child]);
    match node {
        Node::Literal(text) | Node::AnyCase(text) => CHAR * text.len() as u64,
        Node::Chars(_) | Node::Supplied(_) => CHAR,
        Node::Alternatives(_) | Node::Gap(_) => children.min().unwrap_or(ENDLESS),
        Node::Repetition { min, element, .. } => costs[*element].saturating_mul(*min as u64),
        _ => children.fold(1, u64::saturating_add),
    }
}

/// Follows endless nodes from `id` until a rule comes round again.
fn endless_rule(nodes: &[Node], costs: &[u64], mut id: Id) -> String {
    let mut seen = vec![false; nodes.len()];
    let mut last = String::new();
    loop {
        if let Node::Rule { name, line, .. } = &nodes[id] {
            last = format!(
                "the rule `{name}` on line {line} cannot end; give it an alternative that does not recur"
            );
            if std::mem::replace(&mut seen[id], true) {
                return last;
            }
        }
        let mut children = nodes[id].children().into_iter();
        match children.find(|child| costs[*child] == ENDLESS) {
            Some(child) => id = child,
            None => return last,
        }
    }
}

impl Analysis {
    pub(super) fn of(mut rules: Rules) -> Result<Self, String> {
        let costs = fixpoint(&rules.nodes, ENDLESS, cost);
        if let Some(id) = costs.iter().position(|cost| *cost == ENDLESS) {
            return Err(endless_rule(&rules.nodes, &costs, id));
        }
        for node in &mut rules.nodes {
            if let Node::Alternatives(alternatives) = node {
                alternatives.sort_by_key(|alternative| costs[*alternative]);
            }
        }
        let mut analysis = Self {
            is_flat: fixpoint(&rules.nodes, false, |node, is_flat| {
                node.children().iter().all(|child| is_flat[*child])
            }),
            targets: Vec::new(),
            parents: vec![None; rules.nodes.len()],
            rules,
        };
        analysis.find_targets();
        Ok(analysis)
    }

    fn find_targets(&mut self) {
        let mut pending = VecDeque::from([0]);
        while let Some(id) = pending.pop_front() {
            let node = &self.rules.nodes[id];
            let is_choice = matches!(
                node,
                Node::Alternatives(_) | Node::Gap(_) | Node::Repetition { min: 0, .. }
            );
            let mut children = node.children();
            // The gap of a repetition is there only between two elements.
            if let Node::Repetition { .. } = node {
                children.truncate(1);
            }
            for child in children {
                if child != 0 && self.parents[child].is_none() {
                    self.parents[child] = Some(id);
                    pending.push_back(child);
                    self.targets.extend(is_choice.then_some(child));
                }
            }
        }
    }

    /// The nodes after the start, up to `target`.
    pub(super) fn way_to(&self, target: Id) -> Vec<Id> {
        let mut way = Vec::from_iter(std::iter::successors(Some(target), |id| self.parents[*id]));
        way.pop();
        way.reverse();
        way
    }
}
