//! Generates graphs of the shapes that algorithms treat specially, and nodes of them.

use std::ops::Range;

use mt_core::case::{Case, discard};
use mt_core::choice::{Choice, Rng, Role};
use mt_core::generate::{Gen, recipe};
use proptest::arbitrary::Arbitrary;
use proptest::collection::SizeRange;
use proptest::strategy::{NewTree, Strategy};
use proptest::test_runner::TestRunner;

use super::{Edge, GraphOf, Kind, Node};

const MAX_NODES: usize = 24;
const MAX_EDGES: usize = 96;
/// Small enough that the sum of all weights fits an `i32`, and is exact in an `f64`.
const MAX_WEIGHT: u32 = 1_000_000;

/// The ends of the edge with this number in the given shape, or `None` once the shape is whole.
#[inline]
fn ends(rng: &mut Rng, shape: usize, nodes: usize, number: usize) -> Option<(usize, usize)> {
    let next = number + 1;
    let width = nodes.isqrt();
    match shape {
        0 => (next < nodes).then_some((number, next)),
        1 => (number < nodes).then_some((number, next % nodes)),
        2 => (next < nodes).then_some((0, next)),
        3 => (next < nodes).then(|| (rng.below(next), next)),
        4 => (1..nodes)
            .flat_map(|high| (0..high).map(move |low| (low, high)))
            .nth(number),
        5 => {
            let across = (0..nodes)
                .map(|at| (at, at + 1))
                .filter(|(_, right)| right % width != 0);
            across
                .chain((0..nodes).map(|at| (at, at + width)))
                .filter(|(_, to)| *to < nodes)
                .nth(number)
        }
        // Three components, or two sides.
        6 => {
            let from = rng.below(nodes);
            Some((
                from,
                from % 3 + 3 * rng.below((nodes - from % 3).div_ceil(3)),
            ))
        }
        _ => Some((
            rng.below(nodes / 2),
            nodes / 2 + rng.below(nodes - nodes / 2),
        )),
    }
}

#[inline]
fn random_edges(rng: &mut Rng, nodes: usize, count: usize, exact: bool) -> Vec<Edge> {
    let shape = rng.below(16);
    let lightest = rng.below(4).min(1) as u32;
    let spread = rng.pick(&[1, 2, 3, 10, 10, 100, 100, MAX_WEIGHT]);
    // `repeat` copies in blocks, where `vec!` would clone each element.
    let mut edges = [(Node(0), Node(0), 0)].repeat(count);
    let (slots, mut made): (&mut [Edge], _) = (&mut edges, 0);
    // One number gives both ends and the weight.
    while made < count {
        let bits = rng.bits();
        let from = ((bits & 0xf_ffff) as usize * nodes) >> 20;
        let to = ((bits >> 20 & 0xf_ffff) as usize * nodes) >> 20;
        slots[made] = (
            Node(from),
            Node(to),
            lightest + (bits >> 40) as u32 % spread,
        );
        made += 1;
    }
    if shape < 8 {
        let flips = if rng.one_in(2) { rng.bits() } else { 0 };
        let offset = rng.below(nodes);
        made = 0;
        while made < count
            && let Some((from, to)) = ends(rng, shape, nodes, made)
        {
            let (from, to) = if flips >> (made % 64) & 1 == 1 {
                (to, from)
            } else {
                (from, to)
            };
            (slots[made].0, slots[made].1) =
                (Node((from + offset) % nodes), Node((to + offset) % nodes));
            made += 1;
        }
    }
    if count > 1 && rng.one_in(4) {
        let twin = rng.below(count);
        let (from, to, _) = slots[rng.below(count)];
        (slots[twin].0, slots[twin].1) = if rng.one_in(2) {
            (from, to)
        } else {
            (to, from)
        };
    }
    if !exact {
        edges.truncate(made + rng.pick(&[0, 0, 1, 2]));
    }
    edges
}

/// Drops each edge that would close a cycle.
#[inline]
pub(super) fn without_cycles(edges: Vec<Edge>) -> Vec<Edge> {
    let mut kept: Vec<Edge> = Vec::new();
    for edge @ (from, to, _) in edges {
        let mut reached = vec![to];
        let mut done = 0;
        while let Some(&node) = reached.get(done) {
            for &(_, next, _) in kept.iter().filter(|edge| edge.0 == node) {
                reached.extend((!reached.contains(&next)).then_some(next));
            }
            done += 1;
        }
        kept.extend((!reached.contains(&from)).then_some(edge));
    }
    kept
}

#[inline]
fn index(node: Node, count: usize) -> Choice {
    Choice::int(node.0 as i128, 0, count as i128 - 1, Role::Index)
}

/// The allowed numbers of nodes and of edges, ends included.
#[derive(Clone, Copy)]
struct Bounds {
    nodes: (usize, usize),
    edges: (usize, usize),
    /// Whether the user chose them, in which case the whole range is used evenly.
    stated: bool,
}

impl<K: Kind> GraphOf<K> {
    /// Graphs with a number of nodes and a number of edges in these ranges. A [`Dag`](super::Dag)
    /// may get fewer edges, and a graph with no node has none.
    pub fn sized(nodes: impl Into<SizeRange>, edges: impl Into<SizeRange>) -> Gen<Self> {
        Self::within(Bounds {
            nodes: nodes.into().start_end_incl(),
            edges: edges.into().start_end_incl(),
            stated: true,
        })
    }

    fn within(bounds: Bounds) -> Gen<Self> {
        recipe(move |case| {
            let graph = case.chooser.choose(
                |rng, nudge| Self::random(rng, nudge, bounds),
                |choice| Self::decode(choice, bounds),
                |graph| graph.encode(bounds),
            );
            case.inputs.limit_indices(graph.nodes);
            graph
        })
    }

    fn random(rng: &mut Rng, nudge: bool, bounds: Bounds) -> Self {
        let (nodes, count) = if bounds.stated {
            (
                rng.length_in(bounds.nodes.0, bounds.nodes.1),
                rng.length_in(bounds.edges.0, bounds.edges.1),
            )
        } else {
            let most = rng.pick(&[4, 8, 8, 12, MAX_NODES]).min(rng.size);
            let nodes = 1 + rng.below(most);
            let most = rng.pick(&[nodes, 2 * nodes, 3 * nodes, nodes * nodes]);
            (
                nodes,
                (nodes / 2 + rng.below(most + 1)).min(MAX_EDGES) * usize::from(!rng.one_in(24)),
            )
        };
        let mut edges = random_edges(
            rng,
            nodes,
            if nodes == 0 { 0 } else { count },
            bounds.stated,
        );
        if nudge && edges.len() > bounds.edges.0 {
            edges.swap_remove(rng.below(edges.len()));
        }
        Self::valid(nodes, edges)
    }

    fn valid(nodes: usize, edges: Vec<Edge>) -> Self {
        Self::of(
            nodes,
            if K::ACYCLIC {
                without_cycles(edges)
            } else {
                edges
            },
        )
    }

    fn encode(&self, bounds: Bounds) -> Choice {
        let weight = |weight: u32| Choice::int(weight.into(), 0, MAX_WEIGHT.into(), Role::Number);
        let edges = self.edges().map(|edge| {
            Choice::group(vec![
                index(edge.0, self.nodes),
                index(edge.1, self.nodes),
                weight(edge.2),
            ])
        });
        let count = Choice::int(
            self.nodes as i128,
            bounds.nodes.0 as i128,
            bounds.nodes.1 as i128,
            Role::Count,
        );
        Choice::group(vec![
            count,
            Choice::List {
                items: edges.collect(),
                min: bounds.edges.0,
            },
        ])
    }

    fn decode(choice: &Choice, bounds: Bounds) -> Self {
        let nodes = choice
            .item(0)
            .as_int(bounds.nodes.0 as i128, bounds.nodes.1 as i128);
        let edges = choice.item(1);
        let count = if nodes == 0 {
            0
        } else {
            edges.items().len().clamp(bounds.edges.0, bounds.edges.1)
        };
        let node = |end: &Choice| Node(end.as_int(0, nodes - 1) as usize);
        let edge = |edge: &Choice| {
            (
                node(edge.item(0)),
                node(edge.item(1)),
                edge.item(2).as_int(0, MAX_WEIGHT.into()) as u32,
            )
        };
        Self::valid(
            nodes as usize,
            (0..count)
                .map(|position| edge(edges.item(position)))
                .collect(),
        )
    }
}

impl<K: Kind> Arbitrary for GraphOf<K> {
    type Parameters = ();
    type Strategy = Gen<Self>;

    fn arbitrary_with((): ()) -> Gen<Self> {
        Self::within(Bounds {
            nodes: (1, MAX_NODES),
            edges: (0, MAX_EDGES),
            stated: false,
        })
    }
}

#[inline]
fn choose_node(case: &Case, count: usize) -> Node {
    if count == 0 {
        discard("a graph with no node to choose");
    }
    case.chooser.choose(
        |rng, nudge| Node((rng.below(count) + nudge as usize) % count),
        |choice| Node(choice.as_int(0, count as i128 - 1) as usize),
        |&node| index(node, count),
    )
}

impl Arbitrary for Node {
    type Parameters = ();
    type Strategy = Gen<Self>;

    #[inline]
    fn arbitrary_with((): ()) -> Gen<Self> {
        recipe(|case| choose_node(case, case.inputs.index_limit().unwrap_or(MAX_NODES)))
    }
}

/// The nodes of a graph: an iterator, and a strategy that picks one.
#[derive(Clone, Debug)]
pub struct Nodes(pub(super) Range<usize>);

impl Iterator for Nodes {
    type Item = Node;

    #[inline]
    fn next(&mut self) -> Option<Node> {
        self.0.next().map(Node)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for Nodes {
    #[inline]
    fn next_back(&mut self) -> Option<Node> {
        self.0.next_back().map(Node)
    }
}

impl ExactSizeIterator for Nodes {}

impl Strategy for Nodes {
    type Tree = <Gen<Node> as Strategy>::Tree;
    type Value = Node;

    #[inline]
    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let first = self.0.start;
        let count = self.0.len();
        recipe(move |case| Node(first + choose_node(case, count).0)).new_tree(runner)
    }
}
