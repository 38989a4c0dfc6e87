//! The statement's own arithmetic discards on inputs, and never hides a wrong output.

use metamorphic::{states, suite};

use crate::subjects::{all_hold, all_violated, assert_says, run};

fn root(n: u32) -> u32 {
    n.isqrt()
}

fn wrong_root(n: u32) -> u32 {
    if n > 4_000_000_000 { 70_000 } else { n.isqrt() }
}

fn wrong_divisor(a: u8, b: u8) -> u8 {
    u8::from(a != b)
}

fn wrong_quotient(a: u8, b: u8) -> (u8, u8) {
    if b == 1 { (a, 255) } else { (a / b, a % b) }
}

fn wrong_push(list: &mut Vec<u8>, item: u8) {
    if !list.is_empty() {
        list.push(item);
    }
}

fn size(x: i64) -> i64 {
    x.saturating_abs()
}

fn same<T>(value: T) -> T {
    value
}

fn without_first(list: &[u8]) -> &[u8] {
    list.get(1..).unwrap_or_default()
}

#[derive(Clone, Debug, metamorphic::Generate)]
struct Pile(u8);

impl Pile {
    fn len(&self) -> usize {
        usize::from(self.0)
    }
}

#[test]
fn a_comparison_of_outputs_is_exact() {
    all_hold(suite! {
        size(x + y) <= size(x) + size(y);
        (root(n) + 1) * (root(n) + 1) > n;
        for a: u64, b: u64, x: i8 {
            wide: same(a) * same(b) >= a.min(b);
            negative: same(a) - same(b) + same(b) == a;
            negated: -same(x) + same(x) == 0 within 1;
            in_a_branch: { if same(a) + same(b) < a { return false; } true }
        }
    });
    let outcome = run(suite! { wrong_root(n) * wrong_root(n) <= n });
    assert_says(outcome, &["violated", "4000000001", "4900000000"]);
    all_violated(suite! {
        for a: u8, b in 1..=255u8 { through_names: { let (q, r) = wrong_quotient(a, b); q * b + r == a } }
    });
}

#[test]
fn any_other_overflow_of_an_output_fails_and_blames_the_statement() {
    let relations = suite! {
        for a in 1..99u8, b in 1..99u8, list: Vec<u8>, pile: Pile, huge: u128 {
            divisor: a % wrong_divisor(a, b) == 0;
            named: { let difference = same(a) - same(b); difference < 99 }
            index: { wrong_push(&mut list, a); list[list.len() - 1] == a }
            index_after_a_bare_name: { wrong_push(list, a); list[list.len() - 1] == a }
            own_length: { let last = pile.len() - 1; last < 255 }
            outgrown: same(huge) * same(huge) >= huge;
        }
    };
    for relation in relations {
        assert_says(
            relation.runner().seed(1).run(),
            &["violated", "the statement, and not the function"],
        );
    }
}

#[test]
fn inputs_and_follow_ups_discard() {
    all_hold(suite! {
        for a: u8, b: u8, list: Vec<u8> {
            named: { let next = a + 1; same(next) > a }
            argument: same(same(a) + 1) > a;
            divisor: same(a) / b <= a;
            length: without_first(list).len() == list.len() - 1;
            last: Some(&list[list.len() - 1]) == list.last();
            updated: { let mut sum = 0u8; for item in list.iter().take(1) { sum += *item; sum += 1; } sum > 0 || list.is_empty() }
        }
    });
}

#[test]
fn a_step_of_a_state_is_never_left_half_taken_by_an_overflow() {
    let outcome = run(suite! {
        for (list, sum) in states! { let (mut list, mut sum) = (Vec::new(), 0u8); for x: u8 { add: { list.push(x); sum += x; } } } {
            list.iter().fold(0u8, |sum, item| sum.wrapping_add(*item)) == sum
        }
    });
    assert_says(
        outcome,
        &["the statement, and not the function", "sum += x"],
    );
    all_hold(suite! {
        for (a, b) in states! { let (mut a, mut b) = (Vec::new(), Vec::new()); for x: u8 { add: { a.push(x); b.push(x + 1); } } } {
            a.len() == b.len()
        }
    });
}
