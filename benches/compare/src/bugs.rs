//! In how many of 20 runs of 256 cases each library finds each fault, given only the types.

use std::panic::{AssertUnwindSafe, catch_unwind};

use faults::known::*;
use hegel::generators::{self as gs, DefaultGenerator};
use metamorphic::graph::{DiGraph, Graph, GraphOf, Kind, Node};
use proptest::prelude::{Strategy, any};
use proptest::strategy::ValueTree;
use quickcheck::{Arbitrary, Gen};

use crate::peers::{CASES, hegel_finds};
use crate::subjects::seeded;

pub fn runs() -> u64 {
    std::env::args()
        .nth(2)
        .map_or(20, |runs| runs.parse().expect("the number of runs"))
}

fn row<T: proptest::arbitrary::Arbitrary + Arbitrary + DefaultGenerator + 'static>(
    name: &str,
    ours: Vec<metamorphic::Relation>,
    holds: impl Fn(T) -> bool,
) {
    let holds = |case| catch_unwind(AssertUnwindSafe(|| holds(case))).unwrap_or(false);
    // The others only generate here: their shrinking has no bearing on what they find.
    let by_proptest = |seed| {
        let mut runner = seeded(seed, CASES);
        let strategy = any::<T>();
        (0..CASES).any(|_| !holds(strategy.new_tree(&mut runner).unwrap().current()))
    };
    let by_quickcheck = |_| {
        let mut generator = Gen::new(100);
        (0..CASES).any(|_| !holds(<T as Arbitrary>::arbitrary(&mut generator)))
    };
    let count = |finds: &dyn Fn(u64) -> bool| (0..runs()).filter(|&seed| finds(seed)).count();
    println!(
        "| {name} | {} | {} | {} | {} |",
        count(&|seed| ours[0].runner().seed(seed).run().is_violated()),
        count(&by_proptest),
        count(&by_quickcheck),
        count(&|seed| hegel_finds(seed, CASES, |tc| assert!(holds(
            tc.draw_silent(gs::default::<T>())
        ))))
    );
}

type EdgeList = Vec<(u8, u8, u8)>;

/// Neither of the others generates graphs, so they get a list of edges among twelve nodes.
fn from_edges<K: Kind>(
    holds: fn(GraphOf<K>, Node, Node) -> bool,
) -> impl Fn((EdgeList, u8, u8)) -> bool {
    let node = |number: u8| usize::from(number % 12);
    move |(edges, a, z)| {
        holds(
            GraphOf::new(
                12,
                edges
                    .iter()
                    .map(|edge| (node(edge.0), node(edge.1), edge.2.into())),
            ),
            Node::new(node(a)),
            Node::new(node(z)),
        )
    }
}

macro_rules! rows {
    ($($name:literal $fault:ident($($input:ident: $type:ty),*) $($others:expr)?;)*) => {$(
        let ours = metamorphic::suite! { #[mt(shrink_time = "1ms")] for $($input: $type),* { $fault($($input),*) } };
        row($name, ours, rows!(@others $($others,)? |($($input,)*): ($($type,)*)| $fault($($input),*)));
    )*};
    (@others $chosen:expr $(, $rest:expr)?) => { $chosen };
}

pub fn run() {
    std::panic::set_hook(Box::new(|_| {}));
    println!("| Fault | ours | proptest | quickcheck | hegeltest |\n|---|---|---|---|---|");
    rows! {
        "petgraph 0.6.2, `floyd_warshall`" floyd_warshall(g: Graph, a: Node, z: Node) from_edges(floyd_warshall);
        "strsim 0.10.0, `jaro`" jaro(a: String, b: String);
        "similar 2.2.1, `Lcs`" lcs_diff(x: Vec<u8>, y: Vec<u8>);
        "convert_case 0.4.0, snake case" snake_case(s: String);
        "rust-ini 0.18.0, round trip" ini_value(s: String);
        "wildmatch 2.1.0, `*`" wildcard(a: String, b: String);
        "human-sort 0.2.2, `compare`" human_order(a: String, b: String);
        "streaming-stats 0.2.3, `merge`" merged_mean(x: Vec<i32>, y: Vec<i32>);
        "num-integer 0.1.39, `lcm`" lcm(x: u32, y: u32);
        "triple_accel 0.4.0, `rdamerau`" rdamerau(x: Vec<u8>, y: Vec<u8>);
        "textwrap 0.16.1, `dedent`" dedent(s: String);
        "csv 1.3.0, round trip" csv_record(a: String, b: String);
        "url 2.2.2, round trip" url_path(s: String);
        "petgraph 0.5.0, `GraphMap::remove_node`" remove_node(g: DiGraph, a: Node, z: Node) from_edges(remove_node);
        "libm 0.1.4, `sincosf`" sincos(x: f32);
        "libm 0.1.4, `fma`" fused_multiply_add(x: f64, y: f64, z: f64);
        "libm 0.1.4, `remquo`" remainder(x: f64, y: f64);
        "num-complex 0.2.1, `sqrt`" complex_root(x: f64);
        "num-complex 0.2.1, `powc`" power_of_zero(x: f64);
        "strsim 0.8.0, `jaro_winkler`" jaro_winkler(a: String, b: String);
        "num-bigint 0.2.2, `to_f64`" big_to_float(x: u128);
        "unicode-segmentation 1.1.0, graphemes" graphemes(s: String);
        "serde_yaml 0.8.26, round trip" yaml_string(s: String);
    }
}
