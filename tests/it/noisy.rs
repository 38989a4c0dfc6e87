//! Systems that cost money, fail, and answer differently each time.

use std::cell::Cell;

use metamorphic::calls::stubbed;
use metamorphic::prelude::*;
use metamorphic::{Relation, suite};

use crate::subjects::{assert_says, run};

thread_local! {
    static STATE: Cell<u64> = const { Cell::new(1) };
    static CALLS: Cell<u64> = const { Cell::new(0) };
}

fn chance(share: f64) -> bool {
    STATE.set(
        STATE
            .get()
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407),
    );
    ((STATE.get() >> 11) as f64) < share * (1u64 << 53) as f64
}

fn wrong_at(rate: f64, x: u32) -> u32 {
    CALLS.set(CALLS.get() + 1);
    x ^ u32::from(chance(rate))
}

fn share_of_runs(suite: Vec<Relation>, counts: fn(&metamorphic::Outcome) -> bool) -> f64 {
    (0..400)
        .filter(|&seed| counts(&suite[0].runner().seed(seed).run()))
        .count() as f64
        / 400.0
}

#[test]
fn a_rate_at_the_threshold_is_seldom_decided_either_way() {
    let independent = suite! { #[mt(cases = 100, pass_rate = 0.8)] wrong_at(0.2, x) == x };
    assert!(share_of_runs(independent.clone(), |outcome| outcome.passed()) < 0.05);
    assert!(share_of_runs(independent, |outcome| outcome.is_violated()) < 0.06);
    // Repeats of a system that is wrong on the same inputs each time add no evidence.
    let clustered = suite! { #[mt(cases = 40, repeat = 5, pass_rate = 0.8)] for x in (0..5u32).prop_map(|x| x) { wrong_at(0.0, x) != 0 } };
    assert!(
        share_of_runs(clustered, |outcome| outcome.passed()
            || outcome.is_violated())
            < 0.15
    );
}

#[test]
fn a_rate_far_from_the_threshold_is_decided() {
    assert!(
        share_of_runs(
            suite! { #[mt(cases = 100, pass_rate = 0.8)] wrong_at(0.02, x) == x },
            |outcome| outcome.passed()
        ) > 0.99
    );
    assert!(
        share_of_runs(
            suite! { #[mt(cases = 100, pass_rate = 0.8)] wrong_at(0.45, x) == x },
            |outcome| outcome.is_violated()
        ) > 0.99
    );
}

#[test]
fn too_few_samples_is_not_a_pass() {
    let outcome = run(suite! { #[mt(cases = 10, pass_rate = 0.95)] wrong_at(0.0, x) == x });
    assert!(!outcome.passed() && !outcome.is_violated());
    assert_says(
        outcome,
        &[
            "10 of 10",
            "72.2% to 100.0%",
            "too few samples",
            "73 independent runs",
        ],
    );
    let tolerated = run(suite! { #[mt(warn, cases = 10, pass_rate = 0.95)] wrong_at(0.0, x) == x });
    assert!(tolerated.passed());
    assert_says(
        tolerated,
        &["warning: relation incomplete", "too few samples"],
    );
}

#[test]
fn noise_is_told_from_the_transformation() {
    fn parity(x: u32) -> u32 {
        x % 2
    }
    fn coin(_: u32) -> bool {
        chance(0.5)
    }
    assert_says(
        run(suite! { #[mt(cases = 50, repeat = 3, pass_rate = 0.9)] parity(x / 2) == parity(x) }),
        &["on the unchanged input in 0 of"],
    );
    let report =
        run(suite! { #[mt(cases = 50, pass_rate = 0.9)] coin(x / 2) == coin(x) }).to_string();
    assert!(
        report.contains("disagreed with itself") && !report.contains("input in 0 of"),
        "{report}"
    );
}

#[test]
fn results_are_given_by_group() {
    fn biased(text: &str) -> bool {
        text.contains("Muslim") || text.contains("good")
    }
    let outcome = suite! { #[mt(pass_rate = 0.95)] use packs::text::fairness(biased) }[3]
        .runner()
        .seed(1)
        .run();
    let line = |group: &str| {
        outcome
            .to_string()
            .lines()
            .find(|line| line.contains(group))
            .unwrap()
            .to_owned()
    };
    assert!(
        outcome.is_violated()
            && line("religions: Jewish").contains("100.0%")
            && !line("religions: Muslim").contains("100.0%")
    );
}

#[test]
fn max_calls_holds_through_shrinking_and_running_out_is_no_pass() {
    let outcome = run(suite! { #[mt(max_calls = 25)] wrong_at(0.0, x / 2) <= wrong_at(0.0, x) });
    assert!(!outcome.passed() && CALLS.replace(0) == 25);
    assert_says(
        outcome,
        &["relation incomplete", "`max_calls = 25` ran out"],
    );
    let outcome = run(
        suite! { #[mt(max_calls = 12)] for x in 1_000_000..u32::MAX { wrong_at(0.0, x) < 1_234_567 } },
    );
    assert!(outcome.is_violated() && CALLS.get() <= 12);
    assert_says(outcome, &["stopped by `max_calls`"]);
}

#[test]
fn errors_are_counted_apart_and_never_pass() {
    async fn down(_: u32) -> Result<u32, &'static str> {
        Err("503")
    }
    fn shaky(x: u32) -> Result<u32, &'static str> {
        if chance(0.1) { Err("503") } else { Ok(x) }
    }
    let outcome = run(suite! { down(x / 2).await? == down(x).await? });
    assert!(!outcome.passed() && !outcome.is_violated());
    assert_says(outcome, &["relation incomplete", "503"]);
    let outcome = run(suite! { shaky(x)? == x });
    assert_eq!((outcome.held(), outcome.warnings()), (256, vec!["errors"]));
}

#[test]
fn a_shared_system_is_set_up_once_and_a_stub_is_labelled() {
    struct Model(u32);
    impl Model {
        fn load() -> Self {
            CALLS.set(CALLS.get() + 1);
            Self(2)
        }
        fn ask(&self, x: u32) -> u32 {
            stubbed();
            x / self.0
        }
    }
    let outcome = run(
        suite! { #[mt(system(model = "tiny", temperature = 0.5))] for model in shared(Model::load()), x: u32 { model.ask(x / 2) <= model.ask(x) } },
    );
    assert_eq!(CALLS.get(), 1);
    assert_says(
        outcome,
        &[
            "relation held",
            "answers were stubbed",
            "system: model = tiny, temperature = 0.5",
        ],
    );
}

#[test]
fn a_group_that_always_fails_is_not_hidden_by_the_others() {
    let relations = suite! {
        #[mt(cases = 400, pass_rate = 0.6)]
        for x in metamorphic::generate::one_of(0..8u32) {
            classify("last", x == 7);
            classify("others", x < 7);
            overall: wrong_at(0.0, x) < 7;
            #[mt(per_group)]
            by_group: wrong_at(0.0, x) < 7;
        }
    };
    let overall = relations[0].runner().seed(1).run();
    assert!(
        overall.passed() && overall.warnings() == ["weak_group"],
        "{overall}"
    );
    let by_group = relations[1].runner().seed(1).run();
    assert!(by_group.is_violated());
    assert_says(by_group, &["\"last\" held in 0 of"]);
}

#[test]
fn calls_through_a_recording_count() {
    static RECORDING: metamorphic::calls::Recording =
        metamorphic::calls::Recording::at("unused.jsonl");
    fn vote(x: u32) -> u32 {
        (0..3)
            .map(|_| RECORDING.call(x, || wrong_at(0.0, x)))
            .sum::<u32>()
            / 3
    }
    let outcome =
        run(suite! { #[mt(cases = 10, max_calls = 20)] for x in 0..9u32 { vote(x) == x } });
    assert_says(outcome, &["ran out"]);
    assert_eq!(CALLS.get(), 20);
}
