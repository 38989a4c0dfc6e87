//! Defining packs, and what a `use` can change about one.

use metamorphic::prelude::*;
use metamorphic::suite;

use crate::subjects::{assert_says, one_pass, run, sort};

metamorphic::pack! {
    /// A pack that is private to this module, and uses a standard one.
    stable<T: Ord>(sort: fn(&[T]) -> Vec<T>, extra: T) {
        for x: Vec<T> {
            /// Nothing is lost.
            keeps_an_extra: sort(metamorphic::set::insert(x, extra)).contains(&extra);
        }
        #[mt(skip(ascends))]
        inner: use packs::sequence::sorting(sort);
    }
}

#[derive(Clone, Debug, PartialEq, proptest_derive::Arbitrary)]
struct Own(u8);

fn larger(a: &Own, b: &Own) -> Own {
    Own(a.0.max(b.0))
}

fn nearly_even(x: f64) -> f64 {
    x.cos() + x * 1e-8
}

metamorphic! {
    use stable(extra = 7, sort = sort);
    own_type_without_approx: use packs::numeric::commutative(larger);
    #[mt(tolerance = 1e-3)]
    loose: use packs::numeric::even(nearly_even);
    for x in vec(0..3, 0..5) {
        generator_from_a_group: use packs::sequence::sorting(|v| { assert!(v.len() < 20); sort(v) }, y in vec(0..3, 0..5));
    }
}

#[test]
fn a_use_gives_each_relation_that_is_not_skipped() {
    let names = Vec::from_iter(
        suite! { #[mt(skip(inner_idempotent))] use stable(sort, 7) }
            .iter()
            .map(|relation| relation.name()),
    );
    assert_eq!(
        names,
        [
            "keeps_an_extra",
            "inner_ignores_order",
            "inner_keeps_elements",
            "inner_insertion_keeps_order",
            "inner_ignores_sorted_runs"
        ]
    );
}

#[test]
fn a_failure_names_the_pack_and_points_at_the_use() {
    let relations = suite! { use packs::sequence::sorting(one_pass) };
    let line = line!() - 1;
    let place = format!("at tests/it/pack_uses.rs:{line},");
    assert_says(
        relations[0].runner().seed(1).run(),
        &[
            &place,
            "`ignores_order` of the pack `packs::sequence::sorting`",
            "Applies where elements",
        ],
    );
}

#[test]
fn a_replaced_generator_reaches_an_inner_pack() {
    let relations = suite! { use stable(one_pass, 7, x in vec(5..9, 0..9)) };
    assert_eq!(
        relations[1].runner().seed(1).run().value("x"),
        Some("[5, 6, 6]")
    );
}

#[test]
fn without_the_tolerance_the_same_use_fails() {
    assert!(run(suite! { use packs::numeric::even(nearly_even) }).is_violated());
}

#[derive(Clone, Debug, PartialEq)]
struct Span(u8, u8);

impl Span {
    fn merged(&self, other: &Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

metamorphic::pack! {
    writes<T>(write: fn(&T, &mut dyn std::io::Write) -> std::io::Result<()>) {
        for value: T { not_empty: { let mut out = Vec::new(); write(&value, &mut out)?; !out.is_empty() } }
    }
}

struct Table {
    larger: fn(u8, u8) -> u8,
}

#[test]
fn a_closure_may_give_the_types_of_some_parameters() {
    crate::subjects::all_hold(suite! {
        #[mt(generate(Span = (0..9u8, 0..9u8).prop_map(|(a, b)| Span(a, b))))]
        first: use packs::numeric::commutative(|a: Span, b| a.merged(&b));
        #[mt(generate(Span = (0..9u8, 0..9u8).prop_map(|(a, b)| Span(a, b))))]
        second: use packs::numeric::commutative(|a, b: &Span| b.merged(&a));
        some: use writes(|x: &u8, out| out.write_all(&[*x]));
        all: use writes(|x: &u8, out: &mut dyn std::io::Write| out.write_all(&[*x]));
        field: use packs::numeric::commutative::<u8>(Table { larger: u8::max }.larger);
    });
}
