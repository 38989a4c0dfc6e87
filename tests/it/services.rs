//! Calls that overlap, fail at times, and are paced.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Barrier, Mutex};
use std::time::{Duration, Instant};

use metamorphic::answers::Judge;
use metamorphic::prelude::*;
use metamorphic::suite;
use metamorphic::text::{add_irrelevant_sentence, change_case, typo};

use crate::subjects::{all_hold, assert_says, run};

fn tickets(count: usize) -> Vec<String> {
    (0..count)
        .map(|number| format!("Ticket number {number} was delivered late"))
        .collect()
}

#[test]
fn cases_overlap_and_share_one_system() {
    static BUILT: AtomicU64 = AtomicU64::new(0);
    struct Desk(Barrier);
    impl Desk {
        fn open() -> Self {
            BUILT.fetch_add(1, SeqCst);
            Self(Barrier::new(4))
        }

        /// After the first case, no call returns until four are under way.
        async fn ask(&self, number: u32) -> u32 {
            if number > 0 {
                self.0.wait();
            }
            number
        }
    }
    let outcome = run(suite! {
        #[mt(concurrency = 4, timeout = "60s")]
        for desk in shared(Desk::open()), n in each(0..13u32) { desk.ask(n).await == n }
    });
    assert_eq!((outcome.held(), BUILT.load(SeqCst)), (13, 1), "{outcome}");
}

#[test]
fn only_concurrency_needs_a_system_that_is_sync() {
    let relations = suite! {
        for number in shared(Rc::new(1)), x: u8 {
            alone: u32::from(x) >= **number - 1;
            #[mt(concurrency = 2)]
            together: u32::from(x) >= **number - 1;
        }
    };
    assert!(relations[0].runner().run().passed());
    assert_says(
        relations[1].runner().run(),
        &["shares `number` between threads", "Send + Sync"],
    );
}

fn jittery(text: &str) -> usize {
    std::thread::sleep(Duration::from_micros(
        std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) % 500,
    ));
    usize::from(text.contains("late")) + usize::from(text.contains('7'))
}

#[test]
fn the_verdict_and_the_counts_are_those_of_a_run_in_order() {
    let relations = suite! {
        for t in each(tickets(50)) {
            #[mt(pass_rate = 0.5, cases = 120)]
            a: jittery(typo(t)) == jittery(t);
            #[mt(pass_rate = 0.5, cases = 120, concurrency = 8)]
            b: jittery(typo(t)) == jittery(t);
            #[mt(max_calls = 1_000)]
            c: jittery(typo(t)) == jittery(t);
            #[mt(max_calls = 1_000, concurrency = 8)]
            d: jittery(typo(t)) == jittery(t);
        }
    };
    let report = |position: usize| {
        let report = relations[position].runner().seed(1).run().to_string();
        report.split_once(", ").unwrap().1.to_owned()
    };
    assert_eq!((report(0), report(2)), (report(1), report(3)));
    assert_says(report(1), &["of 120", "noise"]);
}

#[test]
fn max_calls_holds_across_threads() {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    fn ask(text: &str) -> usize {
        CALLS.fetch_add(1, SeqCst);
        jittery(text)
    }
    let outcome = run(
        suite! { #[mt(concurrency = 16, max_calls = 101)] for t in each(tickets(200)) { ask(format!(" {t}")) == ask(t) } },
    );
    assert_eq!((CALLS.load(SeqCst), outcome.held()), (101, 50));
    assert_says(outcome, &["ran out"]);
}

/// Refuses each text the first time.
fn busy(asked: &Mutex<HashMap<String, u32>>, text: &str) -> Result<usize, &'static str> {
    let mut asked = asked.lock().unwrap();
    let times = asked.entry(text.into()).or_default();
    *times += 1;
    if *times == 1 {
        Err("429")
    } else {
        Ok(text.len())
    }
}

#[test]
fn a_failing_call_is_tried_again_with_the_same_arguments() {
    static ASKED: std::sync::LazyLock<Mutex<HashMap<String, u32>>> =
        std::sync::LazyLock::new(Mutex::default);
    async fn ask(text: &str) -> Result<usize, &'static str> {
        busy(&ASKED, text)
    }
    all_hold(suite! {
        #[mt(retry = 1, concurrency = 8, cases = 8)]
        for t in each(tickets(8)) { ask(typo(t)).await? == ask(t).await? }
    });
    let asked = std::mem::take(&mut *ASKED.lock().unwrap());
    assert!(
        asked.len() == 16 && asked.values().all(|times| *times == 2),
        "{asked:?}"
    );
    all_hold(suite! {
        #[mt(retry = 2, concurrency = 8, cases = 8)]
        use packs::general::invariant(ask, typo, x in each(tickets(8)));
    });
    fn down(_: u8) -> Result<u8, &'static str> {
        Err("503")
    }
    assert_says(
        run(suite! { #[mt(retry = 5, max_calls = 2)] down(x)? == x }),
        &["ran out"],
    );
}

#[test]
fn a_rate_spaces_the_calls() {
    fn paced(number: u8) -> u8 {
        number
    }
    let started = Instant::now();
    all_hold(
        suite! { #[mt(rate = "50/s", concurrency = 4)] for n in each(0..11u8) { paced(n) == n } },
    );
    assert!(started.elapsed() >= Duration::from_millis(200));
}

#[test]
fn a_sample_runs_that_many_fixtures_and_says_so() {
    let outcome = run(
        suite! { #[mt(sample = 5)] for t in each(tickets(200)) { change_case(t).len() == t.len() } },
    );
    assert_eq!(outcome.held(), 5);
    assert_says(outcome, &["5 of 200 fixtures"]);
}

#[test]
fn an_interval_counts_distinct_inputs() {
    fn len(text: &str) -> usize {
        text.len()
    }
    let relations = suite! {
        #[mt(pass_rate = 0.9, repeat = 2)]
        for t in each(tickets(20)) { twice: len(t.to_uppercase()) == len(t) }
        #[mt(pass_rate = 0.9)]
        for t in each(tickets(1)) { one: len(change_case(t)) == len(t) }
        #[mt(pass_rate = 0.9)]
        for t in each(tickets(35)) { enough: len(t.to_uppercase()) == len(t) }
    };
    assert_says(
        relations[0].runner().run(),
        &[
            "83.9% to",
            "20 distinct",
            "add fixtures",
            "takes 35 fixtures",
        ],
    );
    assert_says(relations[1].runner().run(), &["20.7% to", "1 distinct"]);
    assert!(relations[2].runner().run().passed());
}

#[test]
fn noise_is_measured_with_the_relations_comparator() {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    /// Its wording always varies, and its meaning on every `unsure`th call.
    fn answer(_: &str, unsure: u64) -> String {
        let call = CALLS.fetch_add(1, SeqCst);
        format!("{call} {}", if call % unsure == 1 { "no" } else { "yes" })
    }
    fn judge() -> Judge {
        let ask = |a: &str, b: &str| Ok::<_, ()>(Some(a.ends_with("yes") == b.ends_with("yes")));
        Judge::checked(ask, &[("1 yes", "2 yes", true), ("yes", "no", false)], 0.0)
    }
    let relations = suite! {
        #[mt(pass_rate = 0.1, cases = 40)]
        for j in shared(judge()), t in each(tickets(40)) {
            steady: j.agrees(answer(add_irrelevant_sentence(t), 1), answer(t, 1));
            unsteady: j.agrees(answer(add_irrelevant_sentence(t), 4), answer(t, 4));
        }
    };
    assert_says(relations[0].runner().run(), &["input in 0 of 20"]);
    assert_says(relations[1].runner().run(), &["input in 10 of 20"]);
}

#[test]
fn draws_follow_the_fixture_and_not_its_position() {
    static ASKED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    fn ask(text: &str) -> usize {
        ASKED.lock().unwrap().insert(text.into());
        text.len()
    }
    run(suite! { #[mt(live, cases = 1)] for t in each(tickets(10)) { ask(typo(t)) == ask(t) } });
    run(
        suite! { #[mt(live, cases = 1)] for t in each(tickets(10).split_off(1)) { ask(typo(t)) == ask(t) } },
    );
    assert_eq!(ASKED.lock().unwrap().len(), 20);
}
