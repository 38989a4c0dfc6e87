//! petgraph, whose graphs and node indices the `petgraph` feature converts to.

use metamorphic::prelude::*;
use petgraph::algo;
use petgraph::data::Element;
use petgraph::graph::{DiGraph, NodeIndex, UnGraph};

type Roads = UnGraph<(), u64>;
type Pipes = DiGraph<(), u64>;

fn dijkstra(g: &Roads, a: NodeIndex, z: NodeIndex) -> Option<u64> {
    algo::dijkstra(g, a, Some(z), |edge| *edge.weight())
        .get(&z)
        .copied()
}

fn bidirectional(g: &Roads, a: NodeIndex, z: NodeIndex) -> Option<u64> {
    algo::bidirectional_dijkstra(g, a, z, |edge| *edge.weight())
}

fn a_star(g: &Pipes, a: NodeIndex, z: NodeIndex) -> Option<u64> {
    algo::astar(g, a, |node| node == z, |edge| *edge.weight(), |_| 0).map(|(length, _)| length)
}

fn floyd_warshall(g: &Roads, a: NodeIndex, z: NodeIndex) -> Option<u64> {
    Some(algo::floyd_warshall(g, |edge| *edge.weight()).ok()?[&(a, z)])
        .filter(|length| *length < u64::MAX)
}

fn bellman_ford(g: &DiGraph<(), f64>, a: NodeIndex, z: NodeIndex) -> Option<f64> {
    Some(algo::bellman_ford(g, a).ok()?.distances[z.index()])
}

fn kruskal(g: &Roads) -> u64 {
    algo::min_spanning_tree(g)
        .map(|part| {
            if let Element::Edge { weight, .. } = part {
                weight
            } else {
                0
            }
        })
        .sum()
}

fn reaches(g: &Pipes, a: NodeIndex, z: NodeIndex) -> bool {
    algo::has_path_connecting(g, a, z, None)
}

fn toposort(g: &Pipes) -> Vec<usize> {
    algo::toposort(g, None)
        .unwrap_or_default()
        .into_iter()
        .map(NodeIndex::index)
        .collect()
}

fn ford_fulkerson(g: &Pipes, source: NodeIndex, sink: NodeIndex) -> u64 {
    algo::ford_fulkerson(g, source, sink).0
}

fn dinics(g: &Pipes, source: NodeIndex, sink: NodeIndex) -> u64 {
    algo::dinics(g, source, sink).0
}

fn page_rank(g: &Pipes) -> Vec<f64> {
    algo::page_rank(g, 0.85, 10)
}

metamorphic! {
    use packs::graph::shortest_paths(dijkstra);
    bidirectional: use packs::graph::shortest_paths(|g, a, z| if a == z { Some(0) } else { bidirectional(&g, a, z) });
    #[mt(cases = 64)]
    use packs::graph::shortest_paths(floyd_warshall);
    use packs::graph::directed_shortest_paths(a_star);
    use packs::graph::directed_shortest_paths(bellman_ford);
    use packs::graph::reachability(reaches);
    components: use packs::graph::components(|g: Roads| algo::connected_components(&g));
    tarjan: use packs::graph::strong_components(|g: Pipes| algo::tarjan_scc(&g).len());
    kosaraju: use packs::graph::strong_components(|g: Pipes| algo::kosaraju_scc(&g).len());
    use packs::graph::spanning_tree(kruskal);
    #[mt(timeout = "5s")]
    use packs::graph::max_flow(ford_fulkerson);
    #[mt(timeout = "5s")]
    use packs::graph::max_flow(dinics);
    matching: use packs::graph::matching(|g: Roads| algo::maximum_matching(&g).len());
    use packs::graph::topological_order(toposort);
    #[mt(cases = 64)]
    use packs::graph::centrality(page_rank);
}

/// A real bug in petgraph 0.8.3: from a node to itself, `bidirectional_dijkstra` finds no path.
#[test]
fn bidirectional_dijkstra_misses_the_empty_path() {
    let relations = metamorphic::suite! { use packs::graph::shortest_paths(bidirectional) };
    let outcome = relations
        .iter()
        .find(|relation| relation.name() == "zero_to_itself")
        .unwrap()
        .runner()
        .run();
    assert!(
        outcome.is_violated() && outcome.to_string().contains("Graph(1 node"),
        "{outcome}"
    );
}
