//! The options, types, methods and traits of release 0.1, with the verdicts that they gave.

use std::collections::*;
use std::time::Duration;

use metamorphic::answers::Judge;
use metamorphic::generate::{Gen, Shared, any_float, default_for, from_fn, of, one_of, text};
use metamorphic::graph::{Acyclic, Dag, DiGraph, Directed, GraphOf, Nodes, Relabelling, Undirected};
use metamorphic::prelude::*;
use metamorphic::{Approx, Outcome, Relation, Runner, Tolerance, close, fixtures, note, suite};

use crate::subjects::{one_pass, run, sort};

fn half(x: u32) -> u32 { x / 2 }
fn zero(_: u32) -> u32 { 0 }
fn same<T>(x: T) -> T { x }
fn down(_: u32) -> Result<u32, &'static str> { Err("503") }
fn even_only(x: u32) -> Option<u32> { (x % 8 != 3).then_some(x) }
fn trim(s: &str) -> &str { s.trim() }
fn sort_in_place(xs: &mut [i32]) { xs.sort() }

#[derive(Clone, Debug, PartialEq)]
struct Metres(f64);

impl Approx for Metres {
    fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict { self.0.approx(&other.0, tolerance) }
}

#[derive(Clone, Debug, PartialEq)]
struct Words(Vec<String>);

impl Words {
    fn reversed(self) -> Self { Self(reverse(self.0)) }
    fn longest(&self) -> Option<&String> { self.0.iter().max_by_key(|word| word.len()) }
}

metamorphic::pack! {
    /// A user's pack.
    pub largest<T: Ord>(find: fn(Vec<T>) -> Option<T>, floor: usize) {
        for x: Vec<T>, y: Vec<T> in vec(default_for::<T>(), 1..4) {
            ignores_order: find(shuffle(x)) == find(x);
            finds: find(y).is_some() where y.len() >= floor;
        }
        inner: use packs::general::idempotent::<Vec<T>>(|v| Vec::from_iter(find(v)));
    }
}

fn maximum(xs: &[u8]) -> Option<u8> { xs.iter().copied().max() }

metamorphic! {
    use largest(maximum, 1);
    #[mt(skip(finds), catches(find = |v| v.first().copied()))]
    named: use largest::<u8>(floor = 0, find = maximum, x in vec(any::<u8>(), 0..9));

    #[mt(cases = 30, seed = 7, shrink_time = "1m", timeout = "60s", strict, warn = false)]
    options: half(x) <= x;
    #[mt(time = "20ms", allow(constant_output, empty_sets, wide_tolerance, many_discards, unchanged_input, errors))]
    timed: zero(same(x)) == zero(x);
    #[mt(fork, cases = 5)]
    forked: half(x) <= x;
    #[mt(repeat = 2, pass_rate = 0.5, max_calls = 1000, cases = 30, system(model = "m", temperature = 0.5))]
    rated: half(x) <= x;
    #[mt(live)]
    live: half(x) > x;
    #[should_panic]
    expected_to_fail: half(x) > x;
    #[mt(catches(sort = one_pass))]
    for x: Vec<i32> {
        classify("short", x.len() < 3);
        cover(0.1, "long", x.len() > 2);
        controlled: sort(shuffle(x)) == sort(x);
        a_used_unit_yields_a_copy: { let before = x.clone(); let sorted = sort_in_place(x); sorted == sort(x) && x == before }
        each_use_is_a_copy: x.pop() == x.pop();
        a_consumed_input_is_a_copy: { let all = x.into_iter().count(); all == x.len() }
        comparators: subset(x, x).and(superset(x, x)).and(prefix(x, x)).and(subsequence(x, x)).and(overlap(x, x, 1.0)).and(same_partition(x, x)).and(same_elements(x, x));
        an_option_beside_a_list: subset(x.first(), &x).and(disjoint(x.first(), Vec::<i32>::new()));
    }
    for s: String, words in of::<Vec<String>>().prop_map(Words) {
        loans_overlap: { let a = trim(s); let b = s.trim(); let c = trim(s); a == b && b == c }
        a_consuming_method_gets_a_copy: { let longest = words.longest(); let back = words.reversed(); back.reversed() == words && longest == words.longest() }
        a_closure_moves_a_loan: { let length = move || s.len(); length() == s.len() }
        a_length_below_zero_discards: s.len() - 1 < s.len();
    }
    #[mt(tolerance = 1e-3)]
    for x in 1.0..9.0f64 {
        own_approx: Metres(x) ~= Metres(x + 1e-4);
        tolerances: close(x, x, 0).and(close(x, x, rel(0.1))).and(close(x, x, ulps(1))).and(close(Duration::ZERO, Duration::ZERO, Duration::ZERO));
    }
    for all: (bool, char, i128, usize, f32, String, Duration, std::path::PathBuf, Box<str>, ()),
        held: (Option<u8>, Result<u8, i8>, Box<u8>, std::rc::Rc<u8>, std::sync::Arc<u8>, [u8; 3], (u8,), std::ops::Range<u8>, std::ops::RangeInclusive<u8>),
        many: (VecDeque<u8>, LinkedList<u8>, Box<[u8]>, BinaryHeap<u8>, BTreeSet<u8>, HashSet<u8>, BTreeMap<u8, u8>, HashMap<u8, u8>) {
        standard_types: same(all) == all && same(held) == held && many.5.len() <= 256;
    }
    for a in text(1..=8), b in any_float::<f64>(), c in one_of([1, 2]), d in Graph::sized(2..5, 0..4), e: Dag, f: DiGraph, half in shared(2u32) {
        generators: !a.is_empty() && b.to_bits() == b.to_bits() && c < 3 && d.node_count() > 1 && e.node_count() + f.node_count() > 1 && *half == 2;
    }
    for row in each(fixtures::csv("fixtures/rows.csv")), wide in each([fixtures::csv("fixtures/wide.csv"), fixtures::csv("fixtures/big-endian.csv")].concat()),
        line in fixtures::texts(fixtures::json_lines("fixtures/rows.jsonl")), file in each(fixtures::folder("fixtures/folder")) {
        files: row.parse::<u8>("stars") > 0 && row.id().len() == 2 && trim(wide) == "café" && line.len() == 3 && file.get("text") == "hello";
    }
}

metamorphic::proptest::proptest! {
    #[test]
    fn generators_are_strategies(s in of::<String>(), n in from_fn(|| draw(0..9))) {
        assert!(s.trim().len() <= s.len() && n < 9);
    }
}

#[test]
fn outcomes() {
    let relations: Vec<Relation> = suite! { for x: u32 { /** Few. */ #[mt(cases = 300)] few: { note("bits", &x.count_ones()); x.count_ones() < 3 } } };
    let runner: Runner = relations[0].runner().seed(1).cases(500);
    let outcome: Outcome = runner.clone().run();
    assert!(outcome.is_violated() && !outcome.passed() && outcome.shrink_calls() > 0 && outcome.held() < 500);
    assert_eq!((outcome.value("x"), outcome.value("bits"), outcome.warnings()), (Some("7"), Some("3"), Vec::<&str>::new()));
    assert!(outcome.clone().to_string().starts_with("relation violated: ") && !format!("{outcome:?}{runner:?}").is_empty());
    let few: Relation = relations[0];
    assert_eq!((few.name(), few.path(), few.docs(), few.pack()), ("few", "released::behaviour::few", "Few.", None));
    assert_eq!((few.options(), few.file()), (&[("cases", "300")][..], "src/behaviour.rs"));
    assert!(few.line() > 0 && few.statement().contains("count_ones"));
    assert!(metamorphic::relations().iter().any(|relation| relation.pack() == Some("largest")));
    fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Relation, Runner, Outcome, Verdict, Tolerance, Judge, metamorphic::calls::Recording)>();
}

#[test]
fn verdicts() {
    assert_eq!(run(suite! { half(x) <= x }).held(), 256);
    assert_eq!(run(suite! { sort(vec![2, 1]) == [1, 2] }).held(), 1);
    assert_eq!(run(suite! { for a in each(0..30), b in each(0..20) { half(a) <= a + b } }).held(), 600);
    assert_eq!(run(suite! { one_pass(shuffle(x)) == one_pass(x) }).value("x"), Some("[0, 0, -1]"));
    assert_eq!(run(suite! { zero(x / 2) == zero(x) }).warnings(), ["constant_output"]);
    assert_eq!(run(suite! { even_only(x)? == x }).warnings(), ["errors"]);
    for failing in [suite! { down(x / 2)? == down(x)? }, suite! { half(x) <= x where false }, suite! { half(same(x)) == half(x) }, suite! { #[mt(max_calls = 5)] half(x) <= x }] {
        let outcome = run(failing);
        assert!(!outcome.passed() && !outcome.is_violated(), "{outcome}");
    }
    let tolerated = run(suite! { #[mt(warn)] half(x) > x });
    assert!(tolerated.passed() && tolerated.is_violated());
}

#[test]
fn types_and_methods() {
    use metamorphic::numeric::{Matrix, Number, Numeric, Real};
    use metamorphic::search::{Document, Predicate, Query};
    use metamorphic::text::WordList;

    let verdict = Verdict::held().and(true).and(Verdict::check(false, || "why".into()));
    assert!(verdict.explanation() == Some("why") && (!verdict.clone()).holds() && verdict == Verdict::violated("why") && Verdict::from(true).holds());
    assert_eq!(Tolerance::from(0.5).to_string() + &Tolerance::default().to_string(), "0.5the default tolerance");
    let graph: GraphOf<Undirected> = Graph::new(2, [(0, 1, 5)]);
    let nodes: Nodes = graph.nodes();
    assert_eq!((graph.node_count(), graph.edge_count(), nodes.len(), graph.edges().len()), (2, 1, 2, 1));
    assert_eq!(Vec::from_iter(graph.neighbors(Node::new(1)).map(|(node, weight)| (usize::from(node), node.index(), weight))), [(0, 0, 5)]);
    let _: GraphOf<Directed> = GraphOf::<Acyclic>::new(1, []).into();
    let _: fn(&Relabelling, Node) -> Node = Relabelling::of;
    let _: fn(u8) -> Gen<Shared<u8>> = shared;
    let matrix = Matrix::identity(2) + Matrix::from_fn(2, 2, |row, _| row as f64);
    assert_eq!((matrix.rows(), matrix.columns(), matrix[(1, 1)]), (2, 2, 2.0));
    assert_eq!(Matrix::from(Vec::<Vec<f64>>::from(matrix.clone())), matrix);
    fn numbers<N: Number + Numeric + Real>(number: N) -> f64 { number.real() }
    assert_eq!(numbers(2u8), 2.0);
    let Document { id, text, price, .. } = Document::new(1, "a", None);
    assert_eq!((id, text.as_str(), price), (1, "a", None));
    let _: [fn(Query, Query) -> Query; 3] = [Query::and, Query::or, Query::and_not];
    let _: fn(&Predicate) -> String = Predicate::to_string;
    let image = metamorphic::image::Image::new(1, 1, vec![7]);
    assert_eq!((image.width(), image.height(), image.pixels(), image.pixel(0, 0)), (1, 1, &[7][..], &[7][..]));
    let audio = metamorphic::audio::Audio::new(8_000, vec![0.5]);
    assert_eq!((audio.rate(), audio.samples(), metamorphic::learning::CLASSES), (8_000, &[0.5][..], 3));
    let _ = |invoice: metamorphic::extraction::Invoice| (invoice.text(), invoice.fields(), invoice.number, invoice.supplier_id, invoice.date, invoice.total);
    let _: [WordList; 8] = [WordList::synonyms(), WordList::contractions(), WordList::names(), WordList::genders(), WordList::ages(), WordList::religions(), WordList::body_types(), WordList::new("own", [["a", "b"]]).with_groups(["x", "y"])];
    let judge = Judge::checked(|a: &str, b: &str| Ok::<_, ()>(Some(a == b)), &[("a", "a", true), ("a", "b", false)], 0.0);
    assert!(judge.agrees("c", "c").holds());
    static CALLS: metamorphic::calls::Recording = metamorphic::calls::Recording::at("unused.jsonl");
    assert!(run(suite! { for x: u8 { CALLS.call_async(x, async { 1 }).await == CALLS.call(x, || 1) } }).passed());
}
