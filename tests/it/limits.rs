//! A run neither disturbs the user's code nor takes longer than its job.

use std::panic::catch_unwind;
use std::sync::Mutex;
use std::time::Duration;

use metamorphic::generate::{Gen, from_fn};
use metamorphic::prelude::*;
use metamorphic::suite;

use crate::subjects::{all_hold, all_violated, assert_says, run};

fn same(x: u32) -> u32 {
    x
}

#[test]
fn a_discard_poisons_no_lock() {
    static TABLE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
    all_hold(
        suite! { for a: u8 { locked: { let table = TABLE.lock().unwrap(); assume!(a > 9); table.is_empty() } } },
    );
}

#[test]
fn a_discard_that_is_caught_still_discards() {
    fn guarded(x: u32) -> bool {
        catch_unwind(|| assume!(!x.is_multiple_of(4))).is_ok()
    }
    assert!(run(suite! { guarded(x) }).passed());
}

#[test]
fn a_fixture_is_not_lost_to_a_discard() {
    let relations = suite! { for x in each(0..200), keep: bool { same(x) != 123 where keep } };
    assert!((0..20).all(|seed| relations[0].runner().seed(seed).run().is_violated()));
}

#[test]
fn setting_up_is_not_timed() {
    fn load() -> u32 {
        std::thread::sleep(Duration::from_millis(2_500));
        1
    }
    all_hold(
        suite! { #[mt(timeout = "2s")] for x in from_fn(|| draw(0..9u32)), base in shared(load()) { same(x) + *base > 0 } },
    );
}

#[test]
fn a_generator_that_panics_is_not_excused() {
    assert!(!run(suite! { #[mt(warn)] for x in from_fn(|| -> u32 { panic!("no file") }) { same(x) == x } }).passed());
}

#[test]
fn deep_draws_vary() {
    fn below(levels: u32) -> Gen<u32> {
        from_fn(move || {
            if levels == 0 {
                draw(0..99u32)
            } else {
                draw(below(levels - 1))
            }
        })
    }
    fn chain() -> Gen<u32> {
        from_fn(|| {
            if draw(0..20) == 0 {
                0
            } else {
                1 + draw(chain())
            }
        })
    }
    all_violated(suite! { for x in below(12) { x == 0 } for length in chain() { length < 12 } });
}

#[test]
fn plain_recursion_ends() {
    fn leaves() -> u32 {
        if draw(0..4) == 0 {
            1
        } else {
            leaves() + leaves()
        }
    }
    assert!(run(suite! { for count in from_fn(leaves) { count > 0 } }).passed());
}

#[test]
fn too_many_fixtures_are_refused() {
    assert!(run(suite! { for v in vec(each([1, 2, 3]), 30..40) { v.len() < 40 } }).passed());
    let outcome = run(
        suite! { for a in each(0..999), b in each(0..999), c in each(0..999) { a + b + c >= 0 } },
    );
    assert!(!outcome.passed() && !outcome.is_violated());
    assert_says(outcome, &["`each`"]);
}

/// These would take minutes if their time were quadratic.
#[test]
fn large_jobs_end() {
    fn numbers(start: u32) -> Vec<u32> {
        Vec::from_iter(start..start + 100_000)
    }
    assert!(run(suite! { #[mt(cases = 1)] for x in 0..9u32 { same_elements(reverse(numbers(x)), numbers(x)) } }).passed());
    all_violated(
        suite! { for x in 0..9u32 { looped: { let mut sum = 0; for i in 0..20_000 { sum += same(i); } sum < x } } },
    );
}

#[test]
fn a_label_on_another_thread_warns() {
    fn elsewhere(x: u32) -> u32 {
        std::thread::spawn(move || cover(0.5, "large", x > 9))
            .join()
            .map_or(0, |()| x)
    }
    assert_eq!(
        run(suite! { elsewhere(x) == x }).warnings(),
        ["other_thread"]
    );
}

#[test]
fn a_report_keeps_repeated_steps() {
    let outcome = run(
        suite! { for n in 3..9 { repeated: { let mut sum = 0; for _ in 0..n { sum += draw(1..2); } sum < 3 } } },
    );
    assert_eq!(
        outcome.to_string().matches("draw(1..2) ").count(),
        3,
        "{outcome}"
    );
}

#[test]
fn a_mapped_strategy_keeps_its_ends_and_shrinks() {
    all_violated(suite! {
        for x in (0..1_000_000u32).prop_map(Some) { low: x != Some(0); high: x != Some(999_999); }
        for x in (0..9u8, 0..9u8, 0..1_000_000u64).prop_map(|(.., x)| x) { later: x != 999_999; }
    });
    let outcome = run(suite! {
        for rows in (1..9usize, 1..9usize).prop_flat_map(|(r, c)| vec(vec(0..9u8, c), r)) { rows.len() < 2 }
    });
    assert_eq!(outcome.value("rows"), Some("[[0], [0]]"));
    let outcome = run(
        suite! { for x in (0..99u32).prop_map(|x| x + draw(0..9u32)).prop_filter("odd", |x| x % 2 == 1) { x < 50 } },
    );
    assert!(
        outcome.is_violated() && !outcome.to_string().contains("nondeterminism"),
        "{outcome}"
    );
}
