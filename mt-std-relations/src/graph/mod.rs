//! Graphs as inputs, and transformations of them.
//!
//! A function may take a type of its own instead: anything that is `From<Graph>`, and for
//! nodes anything that is `From<Node>`, such as `usize`.

pub(crate) mod packs;
#[cfg(feature = "petgraph")]
mod petgraph;
mod shapes;
mod storage;
mod transform;

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::OnceLock;

use mt_core::support::fit::Convertible;
use mt_core::support::probe::Indexed;

#[doc(hidden)]
pub use shapes::Nodes;
pub use transform::{
    Relabelling, add_edge, add_node, disjoint_union, relabel, relabelling, remove_edge,
    remove_node, reorder_edges, reverse_edges, scale_weights, subdivide,
};

/// An undirected, weighted graph. It may have self-loops and parallel edges.
pub type Graph = GraphOf<Undirected>;
/// A directed, weighted graph. It may have self-loops and parallel edges.
pub type DiGraph = GraphOf<Directed>;
/// A directed, weighted graph with no cycle. Its node numbers are in no particular order.
pub type Dag = GraphOf<Acyclic>;

/// A node of the graph in the same case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(usize);

impl Node {
    /// The node with this number.
    pub fn new(index: usize) -> Self {
        Self(index)
    }

    /// Its number, from 0 up to the graph's node count.
    pub fn index(self) -> usize {
        self.0
    }
}

impl From<Node> for usize {
    #[inline]
    fn from(node: Node) -> Self {
        node.0
    }
}

impl Convertible for Node {}

mod sealed {
    #[doc(hidden)]
    pub trait Kind: Clone + PartialEq + 'static {
        const NAME: &str;
        const DIRECTED: bool;
        const ACYCLIC: bool;
    }
}

/// [`Undirected`], [`Directed`] or [`Acyclic`].
#[doc(hidden)]
pub trait Kind: sealed::Kind {}

macro_rules! kinds {
    ($($kind:ident $name:literal $directed:literal $acyclic:literal),*) => {$(
        #[doc = concat!("The kind of [`", $name, "`].")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $kind {}

        impl Kind for $kind {}

        impl sealed::Kind for $kind {
            const NAME: &str = $name;
            const DIRECTED: bool = $directed;
            const ACYCLIC: bool = $acyclic;
        }
    )*};
}

kinds!(Undirected "Graph" false false, Directed "DiGraph" true false, Acyclic "Dag" true true);

type Edge = (Node, Node, u32);

const END: usize = usize::MAX;

/// What [`Graph`], [`DiGraph`] and [`Dag`] have in common.
#[derive(Clone)]
pub struct GraphOf<K> {
    nodes: usize,
    edges: Vec<Edge>,
    /// Linked lists of neighbours in one allocation: first each node's head, then two links for
    /// each edge. A link is the next position, the neighbour and the weight. Built on first use.
    links: OnceLock<Vec<(usize, Node, u32)>>,
    kind: PhantomData<K>,
}

impl<K: Kind> GraphOf<K> {
    /// A graph of `nodes` nodes, from edges given as two node numbers and a weight.
    ///
    /// # Panics
    /// If an edge names a node that is not there, or closes a cycle in a [`Dag`].
    pub fn new(nodes: usize, edges: impl IntoIterator<Item = (usize, usize, u32)>) -> Self {
        Self::checked(nodes, edges).unwrap_or_else(|cause| panic!("{cause}"))
    }

    fn checked(
        nodes: usize,
        edges: impl IntoIterator<Item = (usize, usize, u32)>,
    ) -> Result<Self, String> {
        let edges = Vec::from_iter(
            edges
                .into_iter()
                .map(|(from, to, weight)| (Node(from), Node(to), weight)),
        );
        if let Some((from, to, _)) = edges.iter().find(|(from, to, _)| from.0.max(to.0) >= nodes) {
            return Err(format!(
                "the edge from {} to {} is outside a graph of {nodes} nodes",
                from.0, to.0
            ));
        }
        if K::ACYCLIC && shapes::without_cycles(edges.clone()).len() < edges.len() {
            return Err("a `Dag` cannot have a cycle".into());
        }
        Ok(Self::of(nodes, edges))
    }

    fn of(nodes: usize, edges: Vec<Edge>) -> Self {
        Self {
            nodes,
            edges,
            links: OnceLock::new(),
            kind: PhantomData,
        }
    }

    fn link(&self) -> Vec<(usize, Node, u32)> {
        let nodes = self.nodes;
        let edges = &self.edges;
        let mut links = vec![(END, Node(0), 0); nodes + 2 * edges.len()];
        // Plain slices: indexing a `Vec` is a chain of calls in a debug build.
        let (table, mut rest, mut free): (&mut [_], &[Edge], _) = (&mut links, edges, nodes);
        while let [earlier @ .., (from, to, weight)] = rest {
            table[free] = (table[from.0].0, *to, *weight);
            table[from.0].0 = free;
            if !K::DIRECTED && from.0 != to.0 {
                table[free + 1] = (table[to.0].0, *from, *weight);
                table[to.0].0 = free + 1;
            }
            (rest, free) = (earlier, free + 2);
        }
        links
    }

    /// The number of nodes. A generated graph has at least one, unless asked otherwise.
    pub fn node_count(&self) -> usize {
        self.nodes
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The nodes, to iterate over or, as a strategy, to choose from.
    pub fn nodes(&self) -> Nodes {
        Nodes(0..self.nodes)
    }

    /// Each edge once: its two ends and its weight.
    pub fn edges(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Node, Node, u32)> + ExactSizeIterator + Clone + '_ {
        self.edges.iter().copied()
    }

    /// The other end and the weight of each edge that leaves `node`.
    ///
    /// # Panics
    /// If the node is not in this graph.
    #[inline]
    pub fn neighbors(&self, node: Node) -> impl Iterator<Item = (Node, u32)> + Clone + '_ {
        assert!(
            node.0 < self.nodes,
            "{node:?} is not in a graph of {} nodes",
            self.nodes
        );
        let links: &[_] = self.links.get_or_init(|| self.link());
        Neighbors {
            next: links[node.0].0,
            links,
        }
    }
}

#[derive(Clone)]
struct Neighbors<'a> {
    links: &'a [(usize, Node, u32)],
    next: usize,
}

impl Iterator for Neighbors<'_> {
    type Item = (Node, u32);

    fn next(&mut self) -> Option<(Node, u32)> {
        if self.next == END {
            return None;
        }
        let (next, node, weight) = self.links[self.next];
        self.next = next;
        Some((node, weight))
    }
}

impl<K: Kind> Debug for GraphOf<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}({} node{}",
            K::NAME,
            self.nodes,
            if self.nodes == 1 { "" } else { "s" }
        )?;
        for (position, (from, to, weight)) in self.edges().enumerate() {
            write!(
                f,
                "{} {}{}{}:{weight}",
                if position == 0 { ";" } else { "," },
                from.0,
                if K::DIRECTED { "->" } else { "-" },
                to.0
            )?;
        }
        f.write_str(")")
    }
}

impl<K> PartialEq for GraphOf<K> {
    fn eq(&self, other: &Self) -> bool {
        self.nodes == other.nodes && self.edges == other.edges
    }
}

impl<K> Eq for GraphOf<K> {}

impl<K> Hash for GraphOf<K> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.nodes, &self.edges).hash(state);
    }
}

impl<K: Kind> Convertible for GraphOf<K> {}

impl<K: Kind> Indexed for GraphOf<K> {
    fn places(&self) -> usize {
        self.nodes
    }
}

impl From<Dag> for DiGraph {
    #[inline]
    fn from(dag: Dag) -> Self {
        Self::of(dag.nodes, dag.edges)
    }
}
