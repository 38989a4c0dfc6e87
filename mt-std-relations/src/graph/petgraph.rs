//! Conversions into petgraph's graphs, which keep the numbers of nodes and the order of edges.

use petgraph::EdgeType;
use petgraph::graph::{IndexType, NodeIndex};
use petgraph::stable_graph::StableGraph;

use super::{GraphOf, Kind, Node};

impl<Ix: IndexType> From<Node> for NodeIndex<Ix> {
    fn from(node: Node) -> Self {
        Self::new(node.index())
    }
}

impl<K: Kind, N: Default, E: From<u32>, Ty: EdgeType, Ix: IndexType> From<GraphOf<K>>
    for petgraph::Graph<N, E, Ty, Ix>
{
    /// An undirected edge becomes two in a directed graph.
    fn from(graph: GraphOf<K>) -> Self {
        let mut converted = Self::default();
        for _ in graph.nodes() {
            converted.add_node(N::default());
        }
        for (from, to, weight) in graph.edges() {
            converted.add_edge(from.into(), to.into(), weight.into());
            if Ty::is_directed() && !K::DIRECTED && from != to {
                converted.add_edge(to.into(), from.into(), weight.into());
            }
        }
        converted
    }
}

impl<K: Kind, N: Default, E: From<u32>, Ty: EdgeType, Ix: IndexType> From<GraphOf<K>>
    for StableGraph<N, E, Ty, Ix>
{
    fn from(graph: GraphOf<K>) -> Self {
        petgraph::Graph::<N, E, Ty, Ix>::from(graph).into()
    }
}
