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
        false => match line.strip_prefix("  failed at ") {
            Some(rest) => format!("  failed at …: {}", rest.split_once(": ").unwrap().1),
            None => line.to_owned(),
        },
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
            "  @ line 500\n      7,\n      7,\n  -   1,\n  +   0,\n      7,\n      7,\n",
        ],
    );
    assert!(report.len() < 1_000, "{report}");
}

/// The snapshot below its headline and its place.
fn body(outcome: &Outcome) -> String {
    snapshot(outcome).split_once("\n\n").unwrap().1.to_owned()
}

#[test]
fn a_block_names_its_claim_its_lets_and_its_loop_variables() {
    let line = line!() + 9;
    let outcome = run(suite! {
        for x in Just(vec![2, 1, 0]) {
            block: {
                let sorted = sort(x);
                let (first, count) = (sorted[0], sorted.len());
                count == 3;
                for i in 1..count {
                    first <= 2
                        && sorted[i - 1] <= sorted[i];
                }
            }
        }
    });
    let expected = "  x              = [2, 1, 0]
  sorted         = [1, 0, 2]
  sorted.len()   = 3
  first          = 1
  count          = 3
  i              = 1
  sorted[i - 1]  = 1
  sorted[i]      = 0

  failed at …: sorted[i - 1] <= sorted[i]
";
    assert_eq!(body(&outcome), expected);
    assert_says(&outcome, &[&format!("failed at {}:{line}: ", file!())]);
}

#[test]
fn every_kind_of_claim_is_named() {
    fn stacks() -> metamorphic::generate::States<Vec<u8>> {
        metamorphic::states! {
            let mut stack = Vec::new();
            for top: u8 { stack.push(top); }
            stack.len() < 2;
        }
    }
    let relations = suite! {
        for x: Vec<i32> {
            call: { subset(x, x); subset(x, vec![0]); x == x }
            either: { x == x; x.is_empty() || x.len() == 1 }
            early: { if x.len() > 1 { return x.is_empty(); } x == x }
            closure: { x.iter().for_each(|n| { *n < 1; }); x == x }
        }
        for y in 1.0..2.0 {
            close: { y ~= y; y * 2.0 ~= (y + 9.0) }
            near: { y ~= y; y * 2.0 <= y within 0.1 }
        }
        for stack in stacks() { step: stack.len() < 1000; }
    };
    let claims = [
        "subset(x, vec![0])",
        "x.is_empty() || x.len() == 1",
        "x.is_empty()",
        "*n < 1",
        "y * 2.0 ~= (y + 9.0)",
        "y * 2.0 <= y within 0.1",
        "stack.len() < 2",
    ];
    for (relation, claim) in relations.into_iter().zip(claims) {
        assert_says(body(&run(vec![relation])), &[&format!("…: {claim}\n")]);
    }
}

#[test]
fn no_value_is_listed_as_a_row_and_as_a_side() {
    let outcome = run(suite! {
        for x in Just(vec![2, 1, 0]) { twice: { let once = sort(x); &once == &(sort(once)) } }
    });
    let expected = "  x           = [2, 1, 0]
  once        = [1, 0, 2]
  sort(once)  = [0, 1, 2]

  failed at …: &once == &(sort(once))
";
    assert_eq!(body(&outcome), expected);
}

#[test]
fn a_let_whose_type_is_settled_later_needs_no_debug() {
    struct Secret(u8);
    assert!(
        run(suite! {
            for n: u8 {
                later: {
                    let (mut list, mut best, copy) = (Vec::new(), None, n);
                    let result = if n > 0 { Ok(n) } else { Err(Default::default()) };
                    let _: &Result<u8, Box<[Secret]>> = &result;
                    list.push(Secret(copy));
                    best.replace(Secret(n));
                    list[0].0 == best.unwrap().0
                }
            }
        })
        .passed()
    );
}

#[test]
fn the_draws_of_a_generator_are_not_listed() {
    #[derive(Clone, Debug)]
    struct Sum(u32);
    let outcome = run(suite! {
        for sum in metamorphic::generate::from_fn(|| Sum((0..9).map(|_| draw(1..5u32)).sum())) {
            sum.0 < 9
        }
    });
    assert_eq!(body(&outcome), "  sum    = Sum(9)\n  sum.0  = 9\n");
}

#[test]
fn text_of_several_lines_gets_a_line_diff() {
    fn page(n: u8) -> String {
        format!("a\nb\nc\nd\n  {n}\ne\\n, [\n")
    }
    let expected = r#"
  --- page(n)
  +++ page(0)
  @ line 3
    c\n
    d\n
  -   1\n
  +   0\n
    e\\n, [\n
    "
"#;
    let report = body(&run(suite! { page(n) == page(0) }));
    assert!(report.ends_with(expected), "{report}");
}

#[test]
fn a_large_structure_gets_a_line_diff() {
    #[derive(Debug, PartialEq)]
    struct Order {
        customer: &'static str,
        marks: [char; 2],
        items: Vec<(&'static str, u8)>,
    }
    fn order(n: u8) -> Order {
        let mut items = vec![
            ("apples, green and sour", 1),
            ("pears (ripe", 2),
            ("plums from afar", 3),
        ];
        items.extend((n > 0).then_some(("figs", n)));
        let (customer, marks) = ("Ada", ['"', '[']);
        Order {
            customer,
            marks,
            items,
        }
    }
    let expected = r#"
  --- order(n)
  +++ order(0)
  @ line 6
        ("pears (ripe", 2),
        ("plums from afar", 3),
  -     ("figs", 1),
      ],
    }
"#;
    let report = body(&run(suite! { order(n) == order(0) }));
    assert!(report.ends_with(expected), "{report}");
}

#[test]
fn a_script_in_an_explanation_is_never_cut() {
    fn explained(_: u8) -> Verdict {
        Verdict::violated(format!(
            "it differs\n```sql\n{}```",
            "SELECT 1;\n".repeat(200)
        ))
    }
    let report = run(suite! { explained(n) }).to_string();
    assert_eq!(report.matches("  SELECT 1;\n").count(), 200, "{report}");
}

#[test]
fn a_long_line_shows_where_it_first_differs() {
    fn line(n: u8) -> String {
        format!("{0}{n}{0}", "-".repeat(500))
    }
    assert_says(
        run(suite! { line(n) == line(0) }),
        &["first differ at byte 501", "-1-", "-0-"],
    );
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
