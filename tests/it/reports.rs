//! The text of a failure, and the registry.

use metamorphic::prelude::*;
use metamorphic::{Outcome, suite};

use crate::subjects::{assert_says, one_pass, one_pass as sort, run};

/// The report without the figures that change with the generators or this file.
fn snapshot(outcome: &Outcome) -> String {
    let masked = |line: &str| match line.starts_with("  at ") {
        true => line
            .split(|letter: char| letter.is_ascii_digit())
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("N")
            .replace("step\n", "steps\n"),
        false => line.to_owned(),
    };
    outcome
        .to_string()
        .split_inclusive('\n')
        .map(masked)
        .collect()
}

#[test]
fn a_violation_shows_every_input_and_call() {
    let expected = "\
relation violated: sort(reverse(x)) == sort(x)
  at tests/it/reports.rs:N, case N of N, shrunk in N steps

  x                 = [0, 0, -1]
  reverse(x)        = [-1, 0, 0]
  sort(reverse(x))  = [-1, 0, 0]
  sort(x)           = [0, -1, 0]
";
    assert_eq!(
        snapshot(&run(suite! { sort(reverse(x)) == sort(x) })),
        expected
    );
}

#[test]
fn a_comparator_explains_itself_below_the_values() {
    fn evens(limit: u8) -> Vec<u8> {
        (0..limit).step_by(2).collect()
    }
    let expected = "\
relation violated: subset(evens(n + 1), evens(n))
  at tests/it/reports.rs:N, case N of N, shrunk in N steps
  More finds less.

  n             = 0
  evens(n + 1)  = [0]
  evens(n)      = []

  missing from the second: [0]
";
    let outcome = run(suite! {
        /// More finds less.
        subset(evens(n + 1), evens(n))
    });
    assert_eq!(snapshot(&outcome), expected);
}

#[test]
fn long_values_are_cut_and_get_a_diff() {
    fn filled(odd_one: u8) -> Vec<u8> {
        [vec![7; 500], vec![odd_one], vec![7; 500]].concat()
    }
    let report = run(suite! { filled(n) == filled(0) }).to_string();
    assert_says(
        &report,
        &[
            "bytes cut",
            "- …7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 1, 7,",
            "+ …7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 0, 7,",
        ],
    );
    assert!(report.len() < 1_000, "{report}");
}

#[test]
fn a_value_without_debug_shows_its_type() {
    #[derive(PartialEq)]
    struct Secret(bool);
    fn secret(x: bool) -> Secret {
        Secret(x)
    }
    assert!(
        run(suite! { secret(x) == secret(true) })
            .value("secret(x)")
            .unwrap()
            .ends_with("::Secret>")
    );
}

#[test]
fn nothing_is_formatted_while_cases_hold() {
    static FORMATTED: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
    #[derive(Clone, PartialEq, Hash)]
    struct Watched(u8);
    impl std::fmt::Debug for Watched {
        fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            FORMATTED.store(true, std::sync::atomic::Ordering::SeqCst);
            Ok(())
        }
    }
    fn flip(value: Watched) -> Watched {
        Watched(!value.0)
    }
    assert!(run(suite! { for x in any::<u8>().prop_map(Watched) { flip(flip(x)) == x } }).passed());
    assert!(!FORMATTED.load(std::sync::atomic::Ordering::SeqCst));
}

metamorphic! {
    /// Listed.
    #[mt(cases = 30)]
    registered: one_pass(x).len() == x.len();
}

#[test]
fn the_registry_describes_each_relation() {
    let all = metamorphic::relations();
    let [relation] = Vec::from_iter(
        all.iter()
            .filter(|relation| relation.path().contains("::reports::")),
    )[..] else {
        panic!("expected one")
    };
    assert_eq!(
        (relation.name(), relation.statement(), relation.docs()),
        ("registered", "one_pass(x).len() == x.len()", "Listed.")
    );
    assert_eq!(
        (relation.file(), relation.options(), relation.pack()),
        ("tests/it/reports.rs", &[("cases", "30")][..], None)
    );
    assert!(
        include_str!("reports.rs")
            .lines()
            .nth(relation.line() as usize - 1)
            .unwrap()
            .contains("registered:")
    );
    assert_eq!(relation.runner().run().held(), 30);
    let from_pack = all
        .iter()
        .find(|relation| relation.path() == "it::language::small::ascends")
        .unwrap();
    assert_eq!(from_pack.pack(), Some("packs::sequence::sorting"));
}
