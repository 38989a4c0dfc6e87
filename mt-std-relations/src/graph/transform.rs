//! Transformations of graphs. Those that need a choice draw it from the running case.

use std::borrow::Borrow;

use mt_core::case::discard;
use mt_core::generate::{Gen, draw, from_fn};

use super::{GraphOf, Kind, Node, shapes};
use crate::sequence::shuffle;

/// A new number for each node of a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relabelling(Vec<usize>);

impl Relabelling {
    /// What `node` is called afterwards.
    pub fn of(&self, node: impl Borrow<Node>) -> Node {
        Node(self.0[node.borrow().0])
    }
}

/// Relabellings of `graph`, as in `for g: Graph, p in relabelling(g)`.
///
/// ```
/// # use metamorphic::graph::*;
/// let relations = metamorphic::suite! {
///     for g: Graph, p in relabelling(g), a: Node {
///         p.of(a).index() < g.node_count();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn relabelling<K: Kind>(graph: &GraphOf<K>) -> Gen<Relabelling> {
    let nodes = graph.nodes;
    from_fn(move || Relabelling(shuffle(Vec::from_iter(0..nodes))))
}

/// The same graph with its nodes renumbered.
///
/// ```
/// # use metamorphic::graph::*;
/// let relations = metamorphic::suite! {
///     for g: Graph, p in relabelling(g) {
///         relabel(g, p).edge_count() == g.edge_count();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn relabel<K: Kind>(graph: GraphOf<K>, labels: &Relabelling) -> GraphOf<K> {
    GraphOf::of(
        graph.nodes,
        graph
            .edges()
            .map(|(from, to, weight)| (labels.of(from), labels.of(to), weight))
            .collect(),
    )
}

/// The same edges in a random order.
///
/// ```
/// # use metamorphic::graph::*;
/// let relations = metamorphic::suite! {
///     for g: Graph {
///         metamorphic::same_elements(reorder_edges(g).edges(), g.edges());
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn reorder_edges<K: Kind>(graph: GraphOf<K>) -> GraphOf<K> {
    GraphOf::of(graph.nodes, shuffle(graph.edges))
}

/// Every edge with its ends swapped.
///
/// ```
/// # use metamorphic::graph::*;
/// let road = DiGraph::new(2, [(0, 1, 7)]);
/// assert_eq!(reverse_edges(road), DiGraph::new(2, [(1, 0, 7)]));
/// ```
pub fn reverse_edges<K: Kind>(graph: GraphOf<K>) -> GraphOf<K> {
    GraphOf::of(
        graph.nodes,
        graph
            .edges()
            .map(|(from, to, weight)| (to, from, weight))
            .collect(),
    )
}

/// With one more edge, between random nodes. A `Dag` gets none if it would close a cycle.
///
/// ```
/// # use metamorphic::graph::*;
/// let relations = metamorphic::suite! {
///     for g: Graph {
///         add_edge(g).edge_count() == g.edge_count() + 1;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn add_edge<K: Kind>(mut graph: GraphOf<K>) -> GraphOf<K> {
    graph.edges.push((
        Node(draw(0..graph.nodes)),
        Node(draw(0..graph.nodes)),
        draw(0..=100u32),
    ));
    GraphOf::of(
        graph.nodes,
        if K::ACYCLIC {
            shapes::without_cycles(graph.edges)
        } else {
            graph.edges
        },
    )
}

/// Without one random edge, if it has any.
///
/// ```
/// # use metamorphic::graph::*;
/// let relations = metamorphic::suite! {
///     for g: Graph {
///         remove_edge(g).edge_count() == g.edge_count().saturating_sub(1);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn remove_edge<K: Kind>(graph: GraphOf<K>) -> GraphOf<K> {
    GraphOf::of(graph.nodes, crate::set::remove_any(graph.edges))
}

/// With one more node, which has no edge and the highest number.
///
/// ```
/// # use metamorphic::graph::*;
/// assert_eq!(add_node(Graph::new(2, [])).node_count(), 3);
/// ```
pub fn add_node<K: Kind>(graph: GraphOf<K>) -> GraphOf<K> {
    GraphOf::of(graph.nodes + 1, graph.edges)
}

/// Without `node` and its edges. Nodes with higher numbers move down by one.
///
/// ```
/// # use metamorphic::graph::*;
/// let path = Graph::new(3, [(0, 1, 5), (1, 2, 6)]);
/// assert_eq!(remove_node(path, Node::new(0)), Graph::new(2, [(0, 1, 6)]));
/// ```
pub fn remove_node<K: Kind>(graph: GraphOf<K>, node: Node) -> GraphOf<K> {
    let moved = |other: Node| Node(other.0 - usize::from(other > node));
    let kept = graph
        .edges()
        .filter(|(from, to, _)| *from != node && *to != node);
    GraphOf::of(
        graph.nodes - 1,
        kept.map(|(from, to, weight)| (moved(from), moved(to), weight))
            .collect(),
    )
}

/// With a new node in the middle of one random edge, whose weight the two halves share.
///
/// ```
/// # use metamorphic::graph::*;
/// let relations = metamorphic::suite! {
///     for g in Graph::sized(2..9, 1..9) {
///         subdivide(g).edge_count() >= g.edge_count();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn subdivide<K: Kind>(mut graph: GraphOf<K>) -> GraphOf<K> {
    if graph.edges.is_empty() {
        return graph;
    }
    let (from, to, weight) = graph.edges.remove(draw(0..graph.edges.len()));
    let middle = Node(graph.nodes);
    graph.edges.extend([
        (from, middle, weight / 2),
        (middle, to, weight - weight / 2),
    ]);
    GraphOf::of(graph.nodes + 1, graph.edges)
}

/// Every weight times `factor`. An overflow discards the case.
///
/// ```
/// # use metamorphic::graph::*;
/// let road = Graph::new(2, [(0, 1, 7)]);
/// assert_eq!(scale_weights(road, 2), Graph::new(2, [(0, 1, 14)]));
/// ```
pub fn scale_weights<K: Kind>(graph: GraphOf<K>, factor: u32) -> GraphOf<K> {
    let scaled = |weight: u32| {
        weight
            .checked_mul(factor)
            .unwrap_or_else(|| discard("an overflow in `scale_weights`"))
    };
    GraphOf::of(
        graph.nodes,
        graph
            .edges()
            .map(|(from, to, weight)| (from, to, scaled(weight)))
            .collect(),
    )
}

/// Both graphs side by side. The nodes of `second` are numbered after those of `first`.
///
/// ```
/// # use metamorphic::graph::*;
/// let both = disjoint_union(Graph::new(1, []), Graph::new(2, [(0, 1, 7)]));
/// assert_eq!(both, Graph::new(3, [(1, 2, 7)]));
/// ```
pub fn disjoint_union<K: Kind>(first: GraphOf<K>, second: GraphOf<K>) -> GraphOf<K> {
    let moved = second
        .edges()
        .map(|(from, to, weight)| (Node(from.0 + first.nodes), Node(to.0 + first.nodes), weight));
    GraphOf::of(
        first.nodes + second.nodes,
        first.edges().chain(moved).collect(),
    )
}
