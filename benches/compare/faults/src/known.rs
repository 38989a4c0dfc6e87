//! Relations that published crate versions break. Each gives `true` where its precondition fails.

use convert_case::{Case, Casing};
use metamorphic::graph::{DiGraph, Graph, Node};
use num_traits::ToPrimitive;
use similar::{Algorithm, DiffOp};

pub fn floyd_warshall(g: Graph, a: Node, z: Node) -> bool {
    let mut graph = petgraph::graph::UnGraph::<(), i64>::default();
    let nodes = Vec::from_iter(g.nodes().map(|_| graph.add_node(())));
    graph.extend_with_edges(
        g.edges()
            .map(|(from, to, weight)| (nodes[from.index()], nodes[to.index()], i64::from(weight))),
    );
    let all = petgraph::algo::floyd_warshall(&graph, |edge| *edge.weight()).unwrap();
    let a = nodes[a.index()];
    let z = nodes[z.index()];
    all[&(a, z)] == all[&(z, a)]
}

pub fn jaro(a: String, b: String) -> bool {
    (strsim::jaro(&a, &b) - strsim::jaro(&b, &a)).abs() < 1e-9
}

pub fn lcs_diff(x: Vec<u8>, y: Vec<u8>) -> bool {
    let rebuild = |operation: DiffOp| {
        if let DiffOp::Equal { .. } = operation {
            &x[operation.old_range()]
        } else {
            &y[operation.new_range()]
        }
    };
    Vec::from_iter(
        similar::capture_diff_slices(Algorithm::Lcs, &x, &y)
            .into_iter()
            .map(rebuild),
    )
    .concat()
        == y
}

pub fn snake_case(s: String) -> bool {
    s.to_case(Case::Snake).to_case(Case::Snake) == s.to_case(Case::Snake)
}

pub fn ini_value(s: String) -> bool {
    let mut file = ini::Ini::new();
    let mut text = Vec::new();
    file.with_general_section().set("key", s.as_str());
    file.write_to(&mut text).unwrap();
    s.trim() != s
        || ini::Ini::read_from(&mut &text[..])
            .is_ok_and(|read| read.general_section().get("key") == Some(&s))
}

pub fn wildcard(a: String, b: String) -> bool {
    b.contains(['*', '?'])
        || wildmatch::WildMatch::new(&format!("*{b}")).matches(&format!("{a}{b}"))
}

pub fn human_order(a: String, b: String) -> bool {
    human_sort::compare(&a, &b) == human_sort::compare(&b, &a).reverse()
}

pub fn merged_mean(x: Vec<i32>, y: Vec<i32>) -> bool {
    let mut merged = stats::OnlineStats::from_slice(&x);
    stats::Commute::merge(&mut merged, stats::OnlineStats::from_slice(&y));
    (merged.mean() - stats::OnlineStats::from_slice(&[x, y].concat()).mean()).abs() < 1e-3
}

pub fn lcm(x: u32, y: u32) -> bool {
    num_integer::lcm(u64::from(x), u64::from(y)) == num_integer::lcm(u64::from(y), u64::from(x))
}

pub fn rdamerau(x: Vec<u8>, y: Vec<u8>) -> bool {
    triple_accel::rdamerau(&x, &y) == triple_accel::rdamerau(&y, &x)
}

pub fn dedent(s: String) -> bool {
    s.contains('\r') || textwrap::dedent(&textwrap::indent(&s, "  ")) == textwrap::dedent(&s)
}

pub fn csv_record(a: String, b: String) -> bool {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([&a, &b]).unwrap();
    let text = writer.into_inner().unwrap();
    let read = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(&text[..])
        .records()
        .next();
    matches!(read, Some(Ok(record)) if record == vec![a, b])
}

pub fn url_path(s: String) -> bool {
    let Ok(parsed) = url::Url::parse(&format!("a:{s}")) else {
        return true;
    };
    url::Url::parse(parsed.as_str()).is_ok_and(|again| again.path() == parsed.path())
}

pub fn remove_node(g: DiGraph, node: Node, _: Node) -> bool {
    let mut graph = petgraph_0_5::graphmap::DiGraphMap::<Node, u32>::from_edges(g.edges());
    graph.remove_node(node);
    graph
        .all_edges()
        .all(|(from, to, _)| from != node && to != node)
}

pub fn sincos(x: f32) -> bool {
    let (sine, cosine) = libm::sincosf(x);
    !x.is_finite() || ((sine - libm::sinf(x)).abs() < 1e-4 && (cosine - libm::cosf(x)).abs() < 1e-4)
}

pub fn fused_multiply_add(x: f64, y: f64, z: f64) -> bool {
    ![x, y, z].iter().all(|part| part.is_finite()) || libm::fma(x, y, z) == libm::fma(y, x, z)
}

pub fn remainder(x: f64, y: f64) -> bool {
    !x.is_finite() || !y.is_finite() || y == 0.0 || libm::remquo(-x, y).0 == -libm::remquo(x, y).0
}

pub fn complex_root(x: f64) -> bool {
    !x.is_finite() || num_complex::Complex::new(-x.abs(), 0.0).sqrt().re == 0.0
}

pub fn power_of_zero(x: f64) -> bool {
    !x.is_finite()
        || x <= 0.0
        || num_complex::Complex::new(0.0, 0.0)
            .powc(num_complex::Complex::new(x, 0.0))
            .norm()
            == 0.0
}

pub fn jaro_winkler(a: String, b: String) -> bool {
    a == b || strsim_0_8::jaro_winkler(&a, &b) < 1.0
}

pub fn big_to_float(x: u128) -> bool {
    num_bigint::BigUint::from(x).to_f64() == Some(x as f64)
}

pub fn graphemes(s: String) -> bool {
    let all = || unicode_segmentation_1_1::UnicodeSegmentation::graphemes(s.as_str(), true);
    let mut from_the_back = Vec::from_iter(all().rev());
    from_the_back.reverse();
    all().eq(from_the_back)
}

pub fn yaml_string(s: String) -> bool {
    serde_yaml::from_str::<serde_yaml::Value>(&serde_yaml::to_string(&s).unwrap())
        .is_ok_and(|read| read.is_string())
}
