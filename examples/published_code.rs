//! Relations on code that we did not write: `cargo test --example published_code`.

fn main() {
    println!("These relations are tests. Run them with `cargo test --example published_code`.");
}

#[cfg(test)]
mod tests {
    use metamorphic::prelude::*;
    use petgraph::graph::{NodeIndex, UnGraph};
    use strsim::{damerau_levenshtein, jaro_winkler, levenshtein};

    fn sort(xs: &mut [i64]) {
        xs.sort_unstable();
    }

    fn dist(g: &Graph, a: Node, z: Node) -> Option<u64> {
        let (mut graph, index) = (UnGraph::<(), u64>::default(), |node: Node| {
            NodeIndex::new(node.index())
        });
        g.nodes().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(
            g.edges()
                .map(|(from, to, weight)| (index(from), index(to), u64::from(weight))),
        );
        petgraph::algo::dijkstra(&graph, index(a), None, |edge| *edge.weight())
            .get(&index(z))
            .copied()
    }

    metamorphic! {
        sort(shuffle(x)) == sort(x);
        sort(sort(x)) == sort(x);

        dist(g, a, z) == dist(g, z, a);
        use packs::graph::shortest_paths(dist);

        levenshtein(a, b) == levenshtein(b, a);
        levenshtein(reverse(a), reverse(b)) == levenshtein(a, b);
        levenshtein(a, c) <= levenshtein(a, b) + levenshtein(b, c);
        damerau_levenshtein(a, b) <= levenshtein(a, b);
        jaro_winkler(a, b) ~= jaro_winkler(b, a);
    }
}
