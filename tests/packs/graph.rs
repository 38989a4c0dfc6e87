use std::collections::BTreeMap;

use metamorphic::graph::{Dag, DiGraph, Graph, GraphOf, Kind, Node};

type Edges = Vec<(usize, usize, u32)>;

fn edges<K: Kind>(g: &GraphOf<K>) -> Edges {
    g.edges()
        .map(|(a, b, weight)| (a.index(), b.index(), weight))
        .collect()
}

fn as_stored(g: &Graph) -> DiGraph {
    DiGraph::new(g.node_count(), edges(g))
}

fn both_ways(g: &DiGraph) -> Graph {
    Graph::new(g.node_count(), edges(g))
}

/// Of parallel edges, keeps the last, as an adjacency matrix would.
fn last_edge_wins<K: Kind>(g: &GraphOf<K>) -> GraphOf<K> {
    let table = BTreeMap::from_iter(edges(g).into_iter().map(|(a, b, weight)| ((a, b), weight)));
    GraphOf::new(
        g.node_count(),
        table.into_iter().map(|((a, b), weight)| (a, b, weight)),
    )
}

/// Without `relaxes`, the first path found to a node stands.
fn search<K: Kind>(g: &GraphOf<K>, from: Node, relaxes: bool) -> Vec<Option<u64>> {
    let mut best = vec![None; g.node_count()];
    let mut queue = std::collections::VecDeque::from([(from, 0)]);
    while let Some((node, length)) = queue.pop_front() {
        if best[node.index()].is_none_or(|known| relaxes && length < known) {
            best[node.index()] = Some(length);
            queue.extend(
                g.neighbors(node)
                    .map(|(next, weight)| (next, length + u64::from(weight))),
            );
        }
    }
    best
}

fn dist<K: Kind>(g: &GraphOf<K>, a: Node, z: Node) -> Option<u64> {
    search(g, a, true)[z.index()]
}

fn first_found<K: Kind>(g: &GraphOf<K>, a: Node, z: Node) -> Option<u64> {
    search(g, a, false)[z.index()]
}

fn reached<K: Kind>(g: &GraphOf<K>, from: Node) -> Vec<bool> {
    search(g, from, false).iter().map(Option::is_some).collect()
}

fn one_step(g: &DiGraph, a: Node, z: Node) -> bool {
    g.neighbors(a).any(|(next, _)| next == z)
}

/// Counts the searches that it takes to reach every node.
fn searches<K: Kind>(g: &GraphOf<K>) -> usize {
    let mut seen = vec![false; g.node_count()];
    let mut starts = |node: &Node| {
        !seen[node.index()] && {
            reached(g, *node)
                .iter()
                .zip(&mut seen)
                .for_each(|(now, seen)| *seen |= now);
            true
        }
    };
    g.nodes().filter(|node| starts(node)).count()
}

fn strong(g: &DiGraph) -> usize {
    let reach = Vec::from_iter(g.nodes().map(|node| reached(g, node)));
    (0..reach.len())
        .filter(|&a| (0..a).all(|b| !(reach[a][b] && reach[b][a])))
        .count()
}

fn kruskal(g: &Graph, key: fn(u32) -> u32) -> u64 {
    let mut all = edges(g);
    let mut part = Vec::from_iter(0..g.node_count());
    all.sort_by_key(|edge| key(edge.2));
    all.retain(|&(a, b, _)| {
        let old = part[a];
        let new = part[b];
        part.iter_mut()
            .filter(|label| **label == old)
            .for_each(|label| *label = new);
        old != new
    });
    all.iter().map(|edge| u64::from(edge.2)).sum()
}

fn tree_of_node_zero(g: &Graph) -> u64 {
    let near = reached(g, Node::new(0));
    kruskal(
        &Graph::new(
            g.node_count(),
            edges(g).into_iter().filter(|edge| near[edge.0]),
        ),
        |weight| weight,
    )
}

fn flow(g: &DiGraph, source: usize, sink: usize, most_paths: usize) -> u64 {
    let n = g.node_count();
    let mut total = 0;
    let mut room = vec![vec![0u64; n]; n];
    edges(g)
        .into_iter()
        .for_each(|(a, b, weight)| room[a][b] += u64::from(weight));
    for _ in 0..most_paths {
        let mut paths = vec![vec![source]];
        let mut done = 0;
        while let Some(path) = paths.get(done).cloned() {
            for next in (0..n).filter(|&next| room[path[path.len() - 1]][next] > 0) {
                paths.extend(
                    paths
                        .iter()
                        .all(|known| known.last() != Some(&next))
                        .then(|| [&path[..], &[next]].concat()),
                );
            }
            done += 1;
        }
        let Some(path) = paths.iter().find(|path| path.last() == Some(&sink)) else {
            break;
        };
        let amount = path
            .windows(2)
            .map(|step| room[step[0]][step[1]])
            .min()
            .unwrap();
        for step in path.windows(2) {
            room[step[0]][step[1]] -= amount;
            room[step[1]][step[0]] += amount;
        }
        total += amount;
    }
    total
}

fn matching(g: &Graph, from: usize, taken: u32) -> usize {
    let Some(node) = (from..g.node_count()).find(|node| taken >> node & 1 == 0) else {
        return 0;
    };
    let free = g
        .neighbors(Node::new(node))
        .fold(0u32, |free, (next, _)| free | 1 << next.index())
        & !taken;
    // A node with a free neighbour is in some maximum matching, so it need not be left out.
    let with = (node + 1..g.node_count())
        .filter(|other| free >> other & 1 == 1)
        .map(|other| 1 + matching(g, node + 1, taken | 1 << other));
    with.max().unwrap_or_else(|| matching(g, node + 1, taken))
}

/// Marks only one end of each edge that it takes, or both.
fn greedy(g: &Graph, marks_both: bool) -> usize {
    let mut taken = vec![false; g.node_count()];
    let mut takes = |a: usize, b: usize| {
        a != b && !taken[a] && !taken[b] && {
            (taken[a], taken[b]) = (true, marks_both);
            true
        }
    };
    edges(g)
        .into_iter()
        .filter(|&(a, b, _)| takes(a, b))
        .count()
}

fn by_descendants(g: &Dag) -> Vec<usize> {
    let mut order = Vec::from_iter(0..g.node_count());
    order.sort_by_cached_key(|&node| {
        reached(g, Node::new(node))
            .iter()
            .filter(|reached| !**reached)
            .count()
    });
    order
}

fn degrees<K: Kind>(g: &GraphOf<K>) -> Vec<f64> {
    g.nodes()
        .map(|node| g.neighbors(node).count() as f64)
        .collect()
}

/// One round of averaging that reads scores which it has already changed.
fn updated_in_place(g: &Graph) -> Vec<f64> {
    let mut scores = degrees(&as_stored(g));
    let mut total = 1.0;
    for score in &mut scores {
        total += *score;
        *score /= total;
    }
    scores
}

proofs! { graph:
    shortest_paths (dist), (first_found), (|g, a, z| dist(as_stored(g), a, z).map(|length| length.min(255))), (|g, a, z| dist(g, a, z).map(|length| length + a.index() as u64));
    directed_shortest_paths (dist), (first_found), (|g, a, z| dist(g, a, z).filter(|_| a <= z)), (|g, a, z| dist(g, a, z).filter(|length| *length > 0));
    reachability (|g, a, z| dist(g, a, z).is_some()), (one_step), (|g, a, z| dist(both_ways(g), a, z).is_some()), (|g, a, z| a <= z && dist(g, a, z).is_some());
    components (searches), (|g| searches(as_stored(g))), (|g| searches(g) - degrees(g).iter().filter(|degree| **degree == 0.0).count()), (|g| g.node_count().abs_diff(g.edge_count()));
    strong_components (strong), (searches);
    spanning_tree (|g| kruskal(g, |weight| weight)), (|g| kruskal(g, |_| 0)), (tree_of_node_zero), (|g| kruskal(g, |weight| weight % 256));
    max_flow (|g, a, z| flow(g, a, z, usize::MAX)), (|g, a, z| flow(last_edge_wins(g), a, z, 1)), (|g, a, z| flow(g, a, z, usize::MAX) as u8), (|g, a, _| g.neighbors(a).map(|(_, weight)| weight).sum::<u32>());
    matching (|g| matching(g, 0, 0)), (|g| greedy(g, false)), (|g| greedy(g, true).min(g.node_count() / 3));
    topological_order (by_descendants), (|g| edges(g).iter().flat_map(|edge| [edge.0, edge.1]).collect());
    centrality (degrees), (updated_in_place);
}
