//! Types with a derive, with only `Deserialize`, and with a generator from an option.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::net::IpAddr;
use std::num::NonZeroI8;

use metamorphic::prelude::*;
use metamorphic::{Approx, Generate, Relation, close, suite};
use serde::Deserialize;
use serde_json::Value;

use crate::subjects::{all_hold, all_violated, assert_says, run};

#[track_caller]
fn always_ends_at(suite: Vec<Relation>, name: &str, smallest: &str) {
    for seed in 0..10 {
        let outcome = suite[0].runner().seed(seed).run();
        assert_eq!(outcome.value(name), Some(smallest), "{outcome}");
    }
}

#[derive(Approx, Clone, Debug, Deserialize, Generate, PartialEq)]
enum Expr {
    Add(Box<Expr>, Box<Expr>),
    Scale(#[mt(strategy = -9.0..9.0)] f32, Box<Expr>),
    Literal(i64),
    #[mt(skip)]
    Hole,
}

fn has_sum_in_scale(expr: &Expr) -> bool {
    match expr {
        Expr::Add(left, right) => has_sum_in_scale(left) || has_sum_in_scale(right),
        Expr::Scale(_, inner) => matches!(**inner, Expr::Add(..)) || has_sum_in_scale(inner),
        _ => false,
    }
}

#[derive(Clone, Debug, Generate)]
#[mt(filter = |order| order.count > 0)]
struct Order<T> {
    item: T,
    count: i32,
    #[mt(strategy = "[a-z]{2}", filter = |code| code != "aa")]
    code: String,
    #[mt(strategy = 'a'..='c')]
    shelf: char,
}

#[test]
fn fields_keep_their_edges_strategies_and_filters() {
    all_violated(
        suite! { for order: Order<i32> { low: order.item != i32::MIN; high: order.count != i32::MAX; } },
    );
    all_hold(suite! {
        for order: Order<bool> { order.count > 0 && order.code.len() == 2 && order.code != "aa" && order.shelf <= 'c' }
        for e: Expr { !format!("{e:?}").contains("Hole") }
    });
}

#[test]
fn a_tree_shrinks_to_its_smallest_failing_subtree() {
    always_ends_at(
        suite! { !has_sum_in_scale(e) },
        "e",
        "Scale(0.0, Add(Literal(0), Literal(0)))",
    );
}

#[test]
fn subtrees_repeat() {
    fn doubles_a_sum(expr: &Expr) -> bool {
        matches!(expr, Expr::Add(left, right) if left == right && !matches!(**left, Expr::Literal(_)))
    }
    all_violated(suite! { !doubles_a_sum(e) });
}

#[test]
fn mutual_recursion_ends_in_any_order() {
    #[derive(Clone, Debug, Deserialize, Generate)]
    enum Statement {
        Branch(Box<Term>, Box<Statement>, Box<Statement>),
        Evaluate(Term),
    }
    #[derive(Clone, Debug, Deserialize, Generate)]
    enum Term {
        Block(Box<Statement>, Box<Statement>, Box<Statement>),
        List(Vec<Term>, PhantomData<u8>),
    }
    impl Statement {
        fn size(&self) -> usize {
            match self {
                Self::Branch(test, yes, no) => test.size() + yes.size() + no.size(),
                Self::Evaluate(term) => term.size(),
            }
        }
    }
    impl Term {
        fn size(&self) -> usize {
            match self {
                Self::Block(a, b, c) => a.size() + b.size() + c.size(),
                Self::List(terms, _) => 1 + terms.iter().map(Self::size).sum::<usize>(),
            }
        }
    }
    #[derive(Clone, Debug, Deserialize)]
    struct BySerde(Statement);
    all_hold(
        suite! { for s: Statement, t: BySerde { derived: s.size() < 100_000; by_serde: t.0.size() < 100_000; } },
    );
    all_violated(
        suite! { for s: Statement, t: BySerde { derived: s.size() < 20; by_serde: t.0.size() < 20; } },
    );
}

#[test]
fn approx_goes_through_variants_and_fields() {
    #[derive(Debug, PartialEq)]
    struct Unit(&'static str);
    #[derive(Approx)]
    struct Measure<T> {
        amount: T,
        unit: Unit,
    }
    let measure = |amount: f64, unit| Measure {
        amount,
        unit: Unit(unit),
    };
    assert!(close(measure(1.0, "m"), measure(1.01, "m"), 0.1).holds());
    assert_says(
        close(measure(1.0, "m"), measure(2.0, "m"), 0.1)
            .explanation()
            .unwrap(),
        &[".amount"],
    );
    assert_says(
        close(measure(1.0, "m"), measure(1.0, "s"), 0.1)
            .explanation()
            .unwrap(),
        &[".unit"],
    );
    assert_says(
        close(Expr::Hole, Expr::Literal(0), 0.1)
            .explanation()
            .unwrap(),
        &["Hole and Literal"],
    );
}

#[test]
fn deserialize_is_enough() {
    #[derive(Clone, Debug, Deserialize)]
    #[serde(try_from = "u8")]
    struct Even(u8);
    impl TryFrom<u8> for Even {
        type Error = &'static str;

        fn try_from(number: u8) -> Result<Self, Self::Error> {
            if number.is_multiple_of(2) {
                Ok(Self(number))
            } else {
                Err("odd")
            }
        }
    }
    #[derive(Clone, Debug, Deserialize)]
    struct Config {
        limits: BTreeMap<String, Even>,
        rule: Option<Expr>,
    }
    all_hold(suite! { for c: Config { c.limits.values().all(|limit| limit.0 % 2 == 0) } });
    always_ends_at(
        suite! { for c: Config { c.limits.values().all(|limit| limit.0 < 8) } },
        "c",
        r#"Config { limits: {"": Even(8)}, rule: None }"#,
    );
    all_violated(suite! { for c: Config { !c.rule.iter().any(has_sum_in_scale) } });
    always_ends_at(
        suite! { for json: Value { !json.to_string().contains("{}") } },
        "json",
        "Object {}",
    );
}

#[test]
fn an_option_gives_a_type_its_generator() {
    #[derive(Clone, Debug, PartialEq)]
    struct Foreign(u8);
    #[derive(Clone, Debug, Generate)]
    struct Holder(Foreign, Vec<Foreign>);
    all_hold(suite! {
        #[mt(generate(Foreign = (0..9u8).prop_map(Foreign), i32 = 1..5))]
        for one: Foreign, many: Vec<Foreign>, holder: Holder, pair: (i32, Option<i32>) {
            alone: one.0 < 9;
            listed: many.iter().all(|each| each.0 < 9);
            held: holder.0.0 < 9 && holder.1.iter().all(|each| each.0 < 9);
            nested: pair.0 > 0 && pair.1.is_none_or(|number| number < 5);
            #[mt(generate(Foreign = Just(Foreign(20))))]
            innermost: one.0 == 20;
        }
        #[mt(generate(Foreign = (0..9u8).prop_map(Foreign)))]
        use packs::general::involution(|x: Foreign| Foreign(8 - x.0));
    });
    assert_says(
        run(suite! { for holder: Holder { holder.0.0 < 9 } }),
        &["no generator for the type", "Foreign"],
    );
}

#[test]
fn a_borrowed_type_still_fits_a_pack() {
    type Word = &'static str;
    all_hold(suite! {
        use packs::general::agree(|word: Word| word.len(), |word: Word| word.chars().count(), x in each([" a", "b", "c d"]));
    });
}

#[test]
fn more_standard_types() {
    all_violated(suite! {
        for n: NonZeroI8 { n.get() != i8::MIN }
        for address: IpAddr { !address.is_loopback() }
        for order: std::cmp::Ordering { order.is_le() }
        for text: std::borrow::Cow<'static, str> { text.is_ascii() }
        for time: std::time::SystemTime { time >= std::time::UNIX_EPOCH }
        for letter in 'a'..'x' { letter != 'w' }
    });
}

#[test]
fn an_example_always_runs() {
    fn accepts(word: &str, number: u64) -> bool {
        (word, number) != ("open sesame", 918_273)
    }
    let outcome = run(suite! {
        #[mt(example(word = "a", number = 1), example(word = "open sesame", number = 918_273))]
        accepts(word, number)
    });
    assert!(outcome.is_violated());
    assert_says(outcome, &["example 2", "918273"]);
    let uses = suite! {
        #[mt(example(x = 918_273))]
        use packs::general::involution(|x: u64| if x == 918_273 { 0 } else { !x });
    };
    assert!(uses[0].runner().seed(1).run().is_violated());
}

#[derive(Clone, Debug, Generate, PartialEq)]
enum Tree {
    Leaf(i32),
    Sum(Box<Tree>, Box<Tree>),
    Product(Box<Tree>, Box<Tree>),
    Negative(Box<Tree>),
    Name(String),
}

impl Tree {
    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Sum(a, b) | Self::Product(a, b) => vec![a, b],
            Self::Negative(a) => vec![a],
            _ => Vec::new(),
        }
    }

    fn has(&self, fault: fn(&Self) -> bool) -> bool {
        fault(self) || self.parts().iter().any(|part| part.has(fault))
    }

    fn depth(&self) -> usize {
        1 + self
            .parts()
            .iter()
            .map(|part| part.depth())
            .max()
            .unwrap_or(0)
    }
}

#[test]
fn equal_subtrees_shrink_together() {
    use Tree::{Name, Negative, Product, Sum};
    fn doubles(t: &Tree) -> bool {
        t.has(|t| matches!(t, Sum(a, b) if a == b))
    }
    fn squares_a_term(t: &Tree) -> bool {
        t.has(|t| matches!(t, Product(a, b) if a == b && !a.parts().is_empty()))
    }
    fn share_a_name(a: &Tree, b: &Tree) -> bool {
        a == b && a.has(|t| matches!(t, Negative(inner) if matches!(**inner, Name(_))))
    }
    for (suite, smallest) in [
        (suite! { !doubles(t) }, "Sum(Leaf(0), Leaf(0))"),
        (
            suite! { !squares_a_term(t) },
            "Product(Negative(Leaf(0)), Negative(Leaf(0)))",
        ),
        (
            suite! { #[mt(shrink_time = "10m")] !share_a_name(t, u) },
            "Negative(Name(\"\"))",
        ),
    ] {
        for seed in 0..20 {
            let outcome = suite[0].runner().seed(seed).cases(5_000).run();
            assert_eq!(outcome.value("t"), Some(smallest), "{outcome}");
        }
    }
}

#[test]
fn depth_grows_over_a_run() {
    let suite = suite! { for t: Tree { shallow: t.depth() <= 8; deep: t.depth() < 25; } };
    for seed in 0..10 {
        assert!(!suite[0].runner().seed(seed).cases(10).run().is_violated());
    }
    assert!(suite[1].runner().seed(1).cases(2_000).run().is_violated());
}

#[test]
fn max_depth_and_weights_hold() {
    #[derive(Clone, Debug, Generate)]
    #[mt(max_depth = 3)]
    enum Node {
        List(Vec<Node>),
        Boxed(Wrapper),
        Flag(Option<bool>),
    }
    #[derive(Clone, Debug, Generate)]
    struct Wrapper(Box<Node>);
    #[derive(Clone, Debug, Generate, PartialEq)]
    enum Coin {
        Tails,
        #[mt(weight = 9)]
        Heads,
    }
    /// The depth of the deepest node that is `wanted`.
    fn depth(node: &Node, wanted: fn(&Node) -> bool) -> Option<usize> {
        let below = match node {
            Node::List(all) => all.iter().filter_map(|node| depth(node, wanted)).max(),
            Node::Boxed(Wrapper(inner)) => depth(inner, wanted),
            Node::Flag(_) => None,
        };
        below.or(wanted(node).then_some(0)).map(|depth| depth + 1)
    }
    all_hold(suite! {
        #[mt(cases = 2_000)]
        for n: Node { depth(&n, |_| true) <= Some(3) }
        for c: Coin, n: u8 {
            weighted: { cover(0.85, "heads", c == Coin::Heads); cover(0.05, "tails", c == Coin::Tails); n / 2 <= n }
        }
    });
    all_violated(
        suite! { for n: Node { depth(&n, |n| matches!(n, Node::Flag(Some(true)))) < Some(3) } },
    );
}

#[test]
fn numbers_in_other_clothes_have_edges_and_neighbours() {
    use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
    use std::num::{NonZeroU32, Wrapping};
    use std::time::Duration;
    /// Large, and one apart with a carry.
    fn carries(a: impl Into<u128>, b: impl Into<u128>) -> bool {
        let (a, b) = (a.into(), b.into());
        a > 255 && a.checked_add(1) == Some(b) && b % 256 == 0
    }
    fn ip(address: SocketAddr) -> u128 {
        match address.ip() {
            IpAddr::V4(address) => address.to_bits().into(),
            IpAddr::V6(address) => address.to_bits(),
        }
    }
    all_violated(suite! {
        #[mt(cases = 3_000)]
        for a: Ipv4Addr, b: Ipv4Addr { last_but_one: a.to_bits() != u32::MAX - 1; v4: !carries(a.to_bits(), b.to_bits()); }
        #[mt(cases = 3_000)]
        for a: Ipv6Addr, b: Ipv6Addr { last: a.to_bits() != u128::MAX; v6: !carries(a.to_bits(), b.to_bits()); }
        #[mt(cases = 3_000)]
        for all: Vec<SocketAddr> { listed: !all.windows(2).any(|w| ip(w[0]) > 999 && ip(w[0]).abs_diff(ip(w[1])) == 1); }
        #[mt(cases = 3_000)]
        for a: [u8; 16], b: [u8; 16] {
            big: !carries(u128::from_be_bytes(a), u128::from_be_bytes(b));
            little: !carries(u128::from_le_bytes(a), u128::from_le_bytes(b));
        }
        #[mt(cases = 3_000)]
        for a: NonZeroU32, b: NonZeroU32, c: Wrapping<u64>, d: Wrapping<u64> { non_zero: !carries(a.get(), b.get()); wrapping: !carries(c.0, d.0); }
        for d: Duration { longest: d != Duration::MAX; }
    });
}
