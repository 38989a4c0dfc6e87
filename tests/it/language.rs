//! Statements that must compile as written and hold. `strict` makes any warning a failure.

use std::collections::{BTreeMap, HashSet};
use std::f64::consts::PI;

use metamorphic::prelude::*;
use proptest_derive::Arbitrary;

use crate::subjects::{dist, sort};

fn sort_slice(xs: &[i32]) -> Vec<i32> {
    sort(xs.to_vec())
}

fn sort_in_place(xs: &mut [i32]) {
    xs.sort_unstable();
}

fn push(item: u8, list: &mut Vec<u8>) {
    list.push(item);
}

fn encrypt(data: &[u8], key: u8) -> Vec<u8> {
    data.iter().map(|byte| byte.wrapping_add(key)).collect()
}

fn decrypt(data: Vec<u8>, key: u8) -> Vec<u8> {
    encrypt(&data, key.wrapping_neg())
}

fn abs(x: i32) -> i32 {
    x.abs()
}

fn size(x: i64) -> u64 {
    x.unsigned_abs()
}

fn max(a: i32, b: i32) -> i32 {
    a.max(b)
}

fn trim(s: &str) -> &str {
    s.trim()
}

fn shout(s: String) -> String {
    s.to_ascii_uppercase()
}

fn words(s: &str) -> usize {
    s.split_whitespace().count()
}

fn width(s: impl AsRef<str>) -> usize {
    s.as_ref().chars().count()
}

fn sin(x: f64) -> f64 {
    x.sin()
}

fn price(items: u16) -> u64 {
    u64::from(items) * 3
}

fn search(query: &str) -> Vec<usize> {
    let documents = [
        "a rust book",
        "a rust crate",
        "the book",
        "foo bar rust",
        "a a",
    ];
    (0..documents.len())
        .filter(|&id| {
            query
                .split_whitespace()
                .all(|word| documents[id].contains(word))
        })
        .collect()
}

fn top(query: &str, n: usize) -> Vec<usize> {
    search(query).into_iter().take(n).collect()
}

fn apply(f: impl Fn(i32) -> i32, x: i32) -> i32 {
    f(x)
}

fn halve(x: i32) -> i32 {
    x / 2
}

fn count(map: &BTreeMap<String, Vec<Option<u8>>>, set: HashSet<(bool, char)>) -> usize {
    map.len() + set.len()
}

#[derive(Arbitrary, Clone, Debug, PartialEq)]
struct Point {
    x: i16,
    y: i16,
}

fn mirror(p: &Point) -> Point {
    Point { x: p.y, y: p.x }
}

fn centre(points: &[Point]) -> i64 {
    points.iter().map(|p| i64::from(p.x)).sum()
}

#[derive(PartialEq)]
struct NoDebug(usize);

fn opaque(xs: &[u8]) -> NoDebug {
    NoDebug(xs.len())
}

fn evens() -> impl Strategy<Value = i32> {
    (0..500).prop_map(|n| 2 * n)
}

fn with_zero(mut xs: Vec<i32>) -> Vec<i32> {
    xs.insert(draw(0..=xs.len()), 0);
    xs
}

fn total(xs: &[i32]) -> i64 {
    xs.iter().copied().map(i64::from).sum()
}

fn swapped((a, b): (u8, u8)) -> (u8, u8) {
    (b, a)
}

fn or_zero(n: Option<u8>) -> u8 {
    n.unwrap_or(0)
}

struct Counter;

impl Counter {
    fn words(&self, text: &str) -> usize {
        text.split_whitespace().count()
    }
}

struct Adjacency(Graph);

impl From<Graph> for Adjacency {
    fn from(graph: Graph) -> Self {
        Self(graph)
    }
}

fn own_dist(g: &Adjacency, a: usize, z: usize) -> Option<u64> {
    dist(&g.0, Node::new(a), Node::new(z))
}

async fn later(x: u8) -> Result<u8, String> {
    Ok(x / 2)
}

metamorphic! {
    sort(shuffle(x)) == sort(x);
    sort_slice(shuffle(x)) == sort_slice(x);
    sort_in_place(shuffle(x)) == sort_in_place(x);
    sort_in_place(sort_in_place(x)) == sort_slice(x);
    sort_slice(shuffle(x)) == sort_slice(reverse(x));
    dist(g, a, z) == dist(g, z, a);
    sort(sort(x)) == sort(x);
    decrypt(encrypt(x, key), key) == x;
    abs(x) == abs(-x);
    size(x + y) <= size(x) + size(y);
    max(x, y) == max(y, x);
    trim(trim(s)) == trim(s);
    shout(trim(s)) == trim(shout(s));
    words(trim(shout(s))) == words(s);
    push(item, list).len() == list.len() + 1;
    price(a) <= price(b) where a <= b;
    count(map, set) >= map.len();
    mirror(mirror(p)) == p;
    centre(shuffle(points)) == centre(points);
    opaque(reverse(x)) == opaque(x);
    total(with_zero(x)) == total(x);
    apply(self::halve, x) == halve(x);
    halve(x) <= halve(y) where x <= y;
    Counter.words(trim(s)) == Counter.words(s);
    later(x).await? <= x;
    total([a, b]) == total([b, a]);
    total(&[a, b, 1]) == total(&[1, b, a]);
    sort(vec![a, b]) == sort(vec![b, a]);
    swapped(swapped((a, b))) == (a, b);
    or_zero(Some(n)) == n;
    total(x[..x.len() / 2]) + total(x[x.len() / 2..]) == total(x);
    sort(vec![2, 1]) == [1, 2];
    sort_slice([2, 1]) == [1, 2];
    shout("a") == "A";

    /// Written `&` and `.clone()` stay legal.
    explicit: sort_slice(&shuffle(x.clone())) == sort_slice(&x);
    explicit_in_place: sort_in_place(&mut x) == sort(x);
    shuffle_of_a_reference: sort(shuffle(&x)) == sort(x)
}

metamorphic! {
    #[mt(strict)]
    for x in -10.0..10.0 {
        sin(PI - x) ~= sin(x);
        sin(x + 2.0 * PI) == sin(x) within 1e-9;
        x.cos() ~= (-x).cos();
        (sin(x), Some(vec![x])) == (-sin(-x), Some(vec![x + 1e-12])) within 1e-9;
        sin(x) + 1.0 != sin(x) within rel(1e-3);
        sin(x) < sin(x) within ulps(4);
    }

    for query: String, n in 1usize..3 {
        narrower: subset(search(&format!("{query} rust")), search(query));
        #[mt(cases = 20, allow(many_discards))]
        paging: {
            let all = search(query);
            assume!(all.len() >= n);
            top(query, n) == all[..n]
        }
    }

    #[mt(strict)]
    for xs: Vec<i32>, k: i32, s: String {
        xs.iter().rev().max() == xs.iter().max();
        xs.iter().map(|x| max(*x, k)).all(|x| x >= k);
        xs.into_iter().chain([k]).last() == Some(k);
        std::cmp::max(k, 0) >= k;
        width(s) <= s.len();
        Counter.words(s.to_ascii_uppercase()) == Counter.words(format!(" {s}"));
        vec![k; 2] == [k, k];
        matches!(sort(xs).first(), Some(&least) if least <= k) == xs.iter().any(|&x| x <= k);
        sort(xs)[0] <= xs[0] where !xs.is_empty();
        serde_json::json!({ "k": k })["k"] == k;
        format!("{s:?}{k:>3}") == format!("{:?}{width:>3}", s, width = k);
        locals_are_lent_and_copied: {
            let sorted = sort(xs);
            let mut again = shuffle(sorted);
            sort_in_place(&mut again);
            let trimmed = trim(trim(s));
            let mut sum = 0i64;
            for x in &again {
                sum += i64::from(*x);
            }
            sort_slice(sorted) == again && sort(sorted) == again && sum == total(xs) && trimmed.len() <= s.len()
        }
        shadowing: {
            let xs = reverse(xs);
            let Point { x, .. } = Point { x: 1, y: 2 };
            if let Some(k) = xs.first() { xs.contains(k) } else { x == 1 }
        }
    }

    #[mt(strict)]
    for xs in vec(0..9, 1..20), i in 0..xs.len(), word in "[a-c]{1,3}", even in evens(), sign in prop_oneof![Just(1), Just(-1)] {
        sort(xs).contains(&xs[i]);
        shout(word).len() == word.len();
        halve(even * sign) * 2 == even * sign;
    }

    for x: i16, y: i16 {
        struct_literals: mirror(Point { x, y }) == mirror(&Point { y, x });
    }

    for bytes in vec(0..9, 1..9) {
        elements_take_the_parameters_type: encrypt(bytes, 1)[0] == bytes[0] + 1;
    }

    for n in 0..100 {
        range_takes_the_parameters_type: price(n) >= 3 * u64::from(n);
    }

    #[mt(strict)]
    for g: Graph, a in g.nodes(), z: Node {
        dependent_node: dist(g, a, z) == dist(g, z, a);
        converted_graph: own_dist(g, a, z) == dist(g, a, z);
        converted_behind_a_reference: own_dist(&g, a, z) == dist(&g, a, z);
        for p: Point {
            nested_group: mirror(p).x == p.y && a.index() < g.node_count();
        }
    }

    for s: &str in each(["a", " b", "c "]), t: &[u8] {
        trim(s).len() + t.len() > t.len();
    }

    #[cfg(any())]
    never_compiled: missing(x) == x;

    #[ignore = "shows that the attribute passes through"]
    ignored: halve(x) == x;

    use packs::sequence::sorting(sort);
    use packs::sequence::sorting(sort_slice);
    use packs::sequence::sorting(sort_in_place);
    #[mt(skip(idempotent))]
    small: use packs::sequence::sorting(|v| sort_slice(v), x in vec(0..9, 0..20));
    typed_closure: use packs::sequence::sorting(sort = |v: &mut Vec<String>| v.sort());
    turbofish: use packs::sequence::sorting::<u8>(|mut v| { v.sort_unstable(); v });
}

macro_rules! idempotent {
    ($name:ident, $function:path) => {
        metamorphic! { $name: $function($function(s)) == $function(s); }
    };
}

idempotent!(stamped_out_by_a_macro, trim);
