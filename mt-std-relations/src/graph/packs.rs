//! Packs for graph algorithms. A result of `None` reads as infinity.

use mt_core::compare::{Verdict, same_elements};

use super::{
    Dag, DiGraph, Graph, GraphOf, Kind, Node, Relabelling, add_edge, add_node, disjoint_union,
    relabel, relabelling, remove_node, reorder_edges, reverse_edges, scale_weights, subdivide,
};
use crate::numeric::Real;
use crate::sequence::concatenate;
use mt_core::generate::{Gen, draw, from_fn};
use proptest::arbitrary::any;

/// Graphs with two nodes or more, so that a source and a sink can differ.
#[inline]
fn networks() -> Gen<DiGraph> {
    from_fn(|| {
        let graph = draw(any::<DiGraph>());
        if graph.node_count() < 2 {
            add_node(graph)
        } else {
            graph
        }
    })
}

fn other_than<K: Kind>(graph: &GraphOf<K>, node: Node) -> Gen<Node> {
    let nodes = graph.node_count();
    from_fn(move || Node((node.0 + draw(1..nodes)) % nodes))
}

#[inline]
fn with_heavier_twins(graph: Graph) -> Graph {
    let twins = graph
        .edges()
        .map(|(from, to, weight)| (from, to, weight.saturating_add(1)));
    Graph::of(
        graph.nodes,
        twins.clone().chain(graph.edges()).chain(twins).collect(),
    )
}

#[inline]
fn with_edge(mut graph: DiGraph, from: Node, to: Node) -> DiGraph {
    graph.edges.push((from, to, 1));
    DiGraph::of(graph.nodes, graph.edges)
}

#[inline]
fn moved(scores: Vec<f64>, labels: &Relabelling) -> Vec<f64> {
    let mut moved = scores.clone();
    scores
        .into_iter()
        .enumerate()
        .for_each(|(node, score)| moved[labels.of(Node(node)).0] = score);
    moved
}

#[inline]
fn respects(order: Vec<usize>, graph: &Dag) -> Verdict {
    let place = |node: Node| order.iter().position(|listed| *listed == node.0);
    match graph
        .edges()
        .find(|&(from, to, _)| place(from) >= place(to))
    {
        Some((from, to, _)) => {
            Verdict::violated(format!("{} does not come before {}", from.0, to.0))
        }
        None => Verdict::held(),
    }
}

crate::pack! {
    /// For the length of a shortest path in an undirected graph.
    pub shortest_paths<D: Real>(dist: fn(Graph, Node, Node) -> D) {
        for g: Graph, a: Node, m: Node, z: Node, p: Relabelling in relabelling(&g), k: u32 in 2..10 {
            /// Applies if the empty path counts.
            #[mt(allow(constant_output))]
            zero_to_itself: dist(g, a, a).real() == 0.0;
            /// Applies to every undirected graph.
            symmetric: dist(g, a, z).real() == dist(g, z, a).real();
            /// Applies to shortest paths: no detour is shorter.
            triangle: dist(g, a, z).real() <= dist(g, a, m).real() + dist(g, m, z).real();
            /// Applies to shortest paths, with a parallel edge too.
            added_edge_never_lengthens: dist(add_edge(g), a, z).real() <= dist(g, a, z).real();
            /// Applies to shortest paths: no edge offers a shortcut.
            edges_are_relaxed: g.neighbors(m).all(|(next, weight)| dist(g, a, next).real() <= dist(g, a, m).real() + f64::from(weight));
            /// Applies if node numbers carry no meaning.
            ignores_labels: dist(relabel(g, p), p.of(a), p.of(z)).real() == dist(g, a, z).real();
            /// Applies if the order of edges carries no meaning.
            ignores_edge_order: dist(reorder_edges(g), a, z).real() == dist(g, a, z).real();
            /// Applies if lengths are sums of weights. Skip it for a count of hops.
            scales: dist(scale_weights(g, k), a, z).real() == dist(g, a, z).real() * f64::from(k);
            /// Applies if lengths are sums of weights. Skip it for a count of hops.
            ignores_subdivision: dist(subdivide(g), a, z).real() == dist(g, a, z).real();
        }
    }

    /// For the length of a shortest path in a directed graph.
    pub directed_shortest_paths<D: Real>(dist: fn(DiGraph, Node, Node) -> D) {
        for g: DiGraph, a: Node, m: Node, z: Node {
            /// Applies if the empty path counts.
            #[mt(allow(constant_output))]
            zero_to_itself: dist(g, a, a).real() == 0.0;
            /// Applies to every directed graph: the way back along reversed edges is as long.
            reverses: dist(reverse_edges(g), z, a).real() == dist(g, a, z).real();
            /// Applies to shortest paths: no detour is shorter.
            triangle: dist(g, a, z).real() <= dist(g, a, m).real() + dist(g, m, z).real();
            /// Applies to shortest paths: no edge offers a shortcut.
            edges_are_relaxed: g.neighbors(m).all(|(next, weight)| dist(g, a, next).real() <= dist(g, a, m).real() + f64::from(weight));
            /// Applies if the order of edges carries no meaning.
            ignores_edge_order: dist(reorder_edges(g), a, z).real() == dist(g, a, z).real();
        }
    }

    /// For the test whether a path leads from one node to another.
    pub reachability(reaches: fn(DiGraph, Node, Node) -> bool) {
        for g: DiGraph, a: Node, m: Node, z: Node {
            /// Applies if the empty path counts.
            reflexive: reaches(g, a, a);
            /// Applies to every reachability: a path goes on along any edge.
            follows_edges: !reaches(g, a, m) || g.neighbors(m).all(|(next, _)| reaches(g, a, next));
            /// Applies to every directed graph.
            reverses: reaches(reverse_edges(g), z, a) == reaches(g, a, z);
            /// Applies if edges have a direction: an edge back to the start opens no new way.
            ignores_an_edge_to_the_start: reaches(with_edge(g, m, a), a, z) == reaches(g, a, z);
        }
    }

    /// For the number of connected components.
    pub components<N: Real>(count: fn(Graph) -> N) {
        for g: Graph, h: Graph, p: Relabelling in relabelling(&g) {
            /// Applies if node numbers carry no meaning.
            ignores_labels: count(relabel(g, p)).real() == count(g).real();
            /// Applies if a lone node is a component.
            counts_a_lone_node: count(add_node(g)).real() == count(g).real() + 1.0;
            /// Applies to every count of components.
            adds_up: count(disjoint_union(g, h)).real() == count(g).real() + count(h).real();
            /// Applies to every count of components: an edge joins two or none.
            edge_joins_at_most_two: (0.0..=1.0).contains(&(count(g).real() - count(add_edge(g)).real()));
            /// Applies to every undirected graph.
            ignores_edge_direction: count(reverse_edges(g)).real() == count(g).real();
        }
    }

    /// For the number of strongly connected components.
    pub strong_components<N: Real>(count: fn(DiGraph) -> N) {
        for g: DiGraph, acyclic: Dag, p: Relabelling in relabelling(&g) {
            /// Applies if node numbers carry no meaning.
            ignores_labels: count(relabel(g, p)).real() == count(g).real();
            /// Applies to every directed graph.
            ignores_reversal: count(reverse_edges(g)).real() == count(g).real();
            /// Applies to strong components, and not to weak ones.
            acyclic_part_adds_its_nodes: count(disjoint_union(g, DiGraph::from(acyclic))).real() == count(g).real() + acyclic.node_count().real();
        }
    }

    /// For the total weight of a minimum spanning forest.
    pub spanning_tree<W: Real>(weight: fn(Graph) -> W) {
        for g: Graph, h: Graph, p: Relabelling in relabelling(&g), k: u32 in 2..10 {
            /// Applies to the weight, though the tree itself may differ on ties.
            ignores_edge_order: weight(reorder_edges(g)).real() == weight(g).real();
            /// Applies if the result does not depend on a start node.
            ignores_labels: weight(relabel(g, p)).real() == weight(g).real();
            /// Applies to every minimum spanning forest.
            scales: weight(scale_weights(g, k)).real() == weight(g).real() * f64::from(k);
            /// Applies if parallel edges are allowed.
            ignores_heavier_twins: weight(with_heavier_twins(g)).real() == weight(g).real();
            /// Applies to a forest. Skip it for an algorithm that spans one component.
            adds_up: weight(disjoint_union(g, h)).real() == weight(g).real() + weight(h).real();
        }
    }

    /// For the value of a maximum flow from a source to a different sink.
    pub max_flow<F: Real>(flow: fn(DiGraph, Node, Node) -> F) {
        for g: DiGraph in networks(), source: Node, sink: Node in other_than(&g, source), k: u32 in 2..10 {
            /// Applies to every maximum flow.
            scales: flow(scale_weights(g, k), source, sink).real() == flow(g, source, sink).real() * f64::from(k);
            /// Applies to every maximum flow: it can run backwards along reversed edges.
            reverses: flow(reverse_edges(g), sink, source).real() == flow(g, source, sink).real();
            /// Applies to a maximum, which does not depend on the paths that were tried first.
            ignores_edge_order: flow(reorder_edges(g), source, sink).real() == flow(g, source, sink).real();
            /// Applies if parallel edges add their capacities.
            direct_edge_adds_its_capacity: flow(with_edge(g, source, sink), source, sink).real() == flow(g, source, sink).real() + 1.0;
        }
    }

    /// For the number of edges in a maximum matching.
    pub matching<N: Real>(size: fn(Graph) -> N) {
        for g: Graph in Graph::sized(1..=12, 0..=18), h: Graph in Graph::sized(1..=4, 0..=4), node: Node in g.nodes(), p: Relabelling in relabelling(&g) {
            /// Applies to a maximum matching, and not to a greedy one.
            ignores_labels_and_order: size(reorder_edges(relabel(g, p))).real() == size(g).real();
            /// Applies to every maximum matching.
            adds_up: size(disjoint_union(g, h)).real() == size(g).real() + size(h).real();
            /// Applies to every maximum matching: a node is in one edge at most.
            node_costs_at_most_one: (0.0..=1.0).contains(&(size(g).real() - size(remove_node(g, node)).real()));
        }
    }

    /// For an order of node numbers in which every edge points forwards.
    pub topological_order(order: fn(Dag) -> Vec<usize>) {
        for g: Dag {
            /// Applies to every topological order: lone nodes are listed too.
            lists_each_node_once: same_elements(order(g), 0..g.node_count());
            /// Applies to every topological order, whatever the order of the edges.
            respects_edges: respects(order(reorder_edges(g)), g);
        }
    }

    /// For a score for each node, in the order of their numbers.
    pub centrality(scores: fn(Graph) -> Vec<f64>) {
        for g: Graph, p: Relabelling in relabelling(&g) {
            /// Applies if a score depends on the structure alone.
            follows_labels: scores(relabel(g, p)) == moved(scores(g), p) within 1e-6;
            /// Applies to every undirected graph.
            ignores_edge_direction: scores(reverse_edges(g)) == scores(g) within 1e-6;
            /// Applies if a score depends on the structure alone: twins score alike.
            twins_tie: {
                let both = scores(disjoint_union(g, g));
                both == concatenate(&both[g.node_count()..], &both[..g.node_count()]) within 1e-6
            }
        }
    }
}
