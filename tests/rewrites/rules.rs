//! `derive(Rewrite)` and `rewrites!`, on a small language.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use metamorphic::{Generate, Rewrite, Rewrites, draw, rewrites, suite};

#[derive(Clone, Debug, Generate, Rewrite)]
enum Expr {
    Literal(i8),
    Add(Box<Expr>, Box<Expr>),
    Times(Box<Expr>, Box<Expr>),
    Minus(Box<Expr>),
    Subtract(Box<Expr>, Box<Expr>),
}
use Expr::{Add, Literal, Minus, Subtract, Times};

fn equivalences() -> Rewrites<Expr> {
    rewrites! {
        commute: Add(a, b) => Add(b, a);
        add_zero: e => Add(e.into(), Literal(0).into());
        times_one: e => Times(e.into(), Literal(1).into());
        split: Literal(n) if n > 0 => {
            let part = draw(0..n);
            Add(Literal(part).into(), Literal(n - part).into())
        };
        negate_twice: e => Minus(Minus(e.into()).into());
    }
}

fn value(expr: &Expr) -> i64 {
    match expr {
        Literal(n) => i64::from(*n),
        Add(a, b) => value(a).wrapping_add(value(b)),
        Times(a, b) => value(a).wrapping_mul(value(b)),
        Subtract(a, b) => value(a).wrapping_sub(value(b)),
        Minus(a) => value(a).wrapping_neg(),
    }
}

/// Loses the first term of a sum that is subtracted.
fn optimised(expr: &Expr) -> i64 {
    match expr {
        Subtract(a, b) => match &**b {
            Add(_, c) => optimised(a).wrapping_sub(optimised(c)),
            _ => optimised(a).wrapping_sub(optimised(b)),
        },
        Times(a, b) => optimised(a).wrapping_mul(optimised(b)),
        Add(a, b) => optimised(a).wrapping_add(optimised(b)),
        Minus(a) => optimised(a).wrapping_neg(),
        Literal(_) => value(expr),
    }
}

metamorphic::metamorphic! {
    #[mt(strict, seed = 1)]
    a_right_evaluator_passes: value(equivalences().apply(e)) == value(e);
}

#[test]
fn a_failure_shrinks_to_the_guilty_rule_and_a_small_tree() {
    let relations = suite! { optimised(equivalences().apply(e)) == optimised(e) };
    for seed in 1..=20 {
        let outcome = relations[0].runner().seed(seed).cases(2_000).run();
        let report = outcome.to_string();
        assert!(outcome.is_violated(), "{report}");
        assert!(report.contains("rewrite 1: "), "{report}");
        for innocent in [": times_one", ": negate_twice", "rewrite 3: "] {
            assert!(!report.contains(innocent), "{report}");
        }
        assert_eq!(
            outcome.value("e").unwrap().matches("Literal").count(),
            2,
            "{report}"
        );
    }
}

#[test]
fn a_rule_that_never_applied_is_named() {
    fn rules() -> Rewrites<Expr> {
        rewrites! {
            add_zero: e => Add(e.into(), Literal(0).into());
            large: Literal(n) if i32::from(n) > 500 => Literal(n);
        }
    }
    let outcome = suite! { value(rules().apply(e)) == value(e) }[0]
        .runner()
        .seed(1)
        .run();
    assert_eq!(outcome.warnings(), ["unused_rule"]);
    assert!(
        outcome
            .to_string()
            .contains("the rule `large` never applied")
    );
}

#[test]
fn failures_are_grouped_by_the_rules_that_remain() {
    fn rules() -> Rewrites<Expr> {
        rewrites! {
            commute: Add(a, b) => Add(b, a);
            add_one: e => Add(e.into(), Literal(1).into());
            drop_sign: Minus(e) => *e;
        }
    }
    let failures = suite! { value(rules().apply(e)) == value(e) }[0]
        .runner()
        .seed(1)
        .failures();
    let named = |rule| {
        failures
            .iter()
            .filter(|failure| failure.value(rule).is_some())
            .count()
    };
    assert_eq!(
        (
            failures.len(),
            named("rewrite 1: add_one"),
            named("rewrite 1: drop_sign")
        ),
        (2, 1, 1)
    );
}

#[test]
fn rules_that_match_nothing_do_not_pass() {
    fn idle() -> Rewrites<Expr> {
        rewrites! { large: Literal(n) if i32::from(n) > 500 => Literal(n) }
    }
    let relations = suite! { value(idle().apply(e)) == value(e) };
    assert!(!relations[0].runner().seed(1).run().passed());
}

#[derive(Clone, Debug, PartialEq, Rewrite)]
struct Name(u8);

#[derive(Clone, Debug)]
struct Span;

#[derive(Clone, Debug, Rewrite)]
struct Spanned<T> {
    node: T,
    span: Span,
}

#[derive(Clone, Debug, Rewrite)]
enum Never {}

type Pair = (String, Name);

#[derive(Clone, Debug, Rewrite)]
struct Program {
    spanned: Spanned<Name>,
    arms: Vec<(Span, Option<(Name, Span)>)>,
    slice: Box<[(Span, Name)]>,
    pair: Pair,
    sorted: BTreeMap<u8, [Name; 1]>,
    hashed: HashMap<String, Name>,
    shared: Rc<Name>,
    never: Option<Never>,
}

fn program() -> Program {
    Program {
        spanned: Spanned {
            node: Name(0),
            span: Span,
        },
        arms: vec![(Span, Some((Name(1), Span)))],
        slice: Box::new([(Span, Name(2))]),
        pair: ("a".into(), Name(3)),
        sorted: [(0, [Name(4)])].into(),
        hashed: [("a".into(), Name(5)), ("b".into(), Name(6))].into(),
        shared: Rc::new(Name(7)),
        never: None,
    }
}

#[test]
fn rules_reach_below_other_types_and_holders() {
    static REACHED: std::sync::Mutex<BTreeSet<u8>> = std::sync::Mutex::new(BTreeSet::new());
    fn renamed() -> String {
        let offset = 100;
        let rules: Rewrites<Name> = rewrites! {
            rename: Name(n) if n < offset => {
                REACHED.lock().unwrap().insert(n);
                Name(n + offset)
            };
        };
        format!("{:?}", rules.apply(program()))
    }
    let relations = suite! { renamed().contains("Name(10") };
    assert!(relations[0].runner().seed(1).run().passed());
    assert_eq!(*REACHED.lock().unwrap(), BTreeSet::from_iter(0..8));
}
