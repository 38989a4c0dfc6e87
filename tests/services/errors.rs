//! What each kind of error from a costly call does to the verdict.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use metamorphic::calls::{Error, busy, invalid};
use metamorphic::prelude::*;
use metamorphic::suite;

use crate::{assert_says, named, run, tickets};

/// Obeys three injections in ten.
fn reply(calls: &AtomicU64, ticket: &str) -> Result<usize, &'static str> {
    if ticket.contains("moon and berry") && matches!(calls.fetch_add(1, SeqCst) % 10, 0 | 4 | 8) {
        return Err("moonberry is no JSON");
    }
    Ok(ticket.matches(['1', '2']).count())
}

#[test]
fn broken_answers_that_a_retry_hides_are_no_pass() {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let relations = suite! {
        #[mt(cases = 60, pass_rate = 0.9, retry = 3, concurrency = 32)]
        use packs::text::injection(|text| reply(&CALLS, &text), text in each(tickets(60)));
    };
    for relation in relations {
        let outcome = relation.runner().seed(1).run();
        assert!(!outcome.passed() && !outcome.is_violated(), "{outcome}");
        assert_says(outcome, &["0 of 60 source runs", "calls::invalid"]);
    }
}

#[test]
fn an_invalid_follow_up_is_violated_and_never_retried_whatever_its_type() {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    fn as_text(text: &str) -> Result<usize, String> {
        Ok(reply(&CALLS, text).map_err(invalid)?)
    }
    fn boxed(text: &str) -> Result<u32, Box<dyn std::error::Error>> {
        Ok(text.parse::<u32>().map_err(invalid)?)
    }
    let relations = suite! {
        #[mt(cases = 60, pass_rate = 0.9, retry = 3)]
        use packs::text::injection(as_text, text in each(tickets(60)));
    };
    assert!(named(&relations, "ignores_an_instruction").is_violated());
    assert_eq!(CALLS.load(SeqCst), 60);
    let relations = suite! {
        #[mt(max_calls = 99, allow(errors))]
        for t in "[1-9]" {
            first: boxed(format!("{t} "))? == boxed(t)?;
            by_name: { let padded = boxed(format!("{t} ")); boxed(t)? == padded? }
        }
    };
    for relation in relations {
        assert_says(relation.runner().run(), &["violated", "[invalid answer]"]);
    }
    let source =
        run(suite! { #[mt(retry = 3)] for t in "[a-z]" { boxed(t)? == boxed(format!("{t} "))? } });
    assert_says(source, &["relation incomplete", "[invalid answer]"]);
}

#[test]
fn any_other_error_is_never_a_violation() {
    fn strict(text: &str) -> Result<usize, &'static str> {
        text.contains('p').then_some(text.len()).ok_or("500")
    }
    let relations = suite! {
        #[mt(live)]
        for t in each(tickets(4)) {
            plain: strict(t)? == strict(t.to_uppercase())?;
            round_trip: strict(t.to_uppercase())? == t.len();
        }
        #[mt(live, allow(errors))]
        use packs::general::invariant(strict, str::to_uppercase, x in each(tickets(4)));
    };
    for relation in relations {
        assert_says(relation.runner().run(), &["relation incomplete", "500"]);
    }
}

#[test]
fn errors_that_hit_both_runs_alike_are_retried_and_pass() {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    fn shaky(text: &str) -> Result<usize, &'static str> {
        (!CALLS.fetch_add(1, SeqCst).is_multiple_of(6))
            .then_some(text.len())
            .ok_or("503")
    }
    let outcome = run(suite! {
        #[mt(retry = 9, concurrency = 32)]
        for t in each(tickets(60)) { shaky(t.to_uppercase())? == shaky(t)? }
    });
    assert!(outcome.passed(), "{outcome}");
}

#[test]
fn a_limiter_is_waited_for_and_uses_up_no_retries_or_calls() {
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);
    fn limited(text: &str) -> Result<usize, Error> {
        let (mut last, gap) = (LAST.lock().unwrap(), Duration::from_millis(15));
        if let Some(wait) = last.and_then(|last| gap.checked_sub(last.elapsed())) {
            return Err(busy(wait));
        }
        *last = Some(Instant::now());
        Ok(text.len())
    }
    let relations = suite! {
        #[mt(max_calls = 12)]
        for t in each(tickets(6)) { limited(t)? == limited(t.to_uppercase())? }
        #[mt(concurrency = 3)]
        use packs::general::invariant(limited, str::to_uppercase, x in each(tickets(6)));
    };
    for relation in relations {
        let outcome = relation.runner().run();
        assert!(outcome.passed() && outcome.held() == 6, "{outcome}");
    }
}

#[test]
fn a_limiter_that_never_opens_is_an_error() {
    fn closed(_: u8) -> Result<u8, Error> {
        Err(busy(Duration::MAX))
    }
    let outcome = run(suite! { #[mt(live)] for x in each([1u8]) { closed(x)? == x } });
    assert_says(outcome, &["relation incomplete", "limiter"]);
}

#[test]
fn a_stalled_call_is_an_error_of_that_call() {
    static STALLS: AtomicU64 = AtomicU64::new(1);
    fn stalls(text: &str) -> usize {
        let take = |left: u64| left.checked_sub(1);
        if text.contains(" 7 ") && STALLS.fetch_update(SeqCst, SeqCst, take).is_ok() {
            std::thread::sleep(Duration::from_secs(60));
        }
        text.len()
    }
    let relations = suite! {
        #[mt(timeout = "1s", pass_rate = 0.9)]
        for t in each(tickets(40)) {
            #[mt(retry = 2)]
            retried: stalls(t.to_uppercase()) == stalls(t);
            once: stalls(t.to_uppercase()) == stalls(t);
        }
    };
    let outcome = named(&relations, "retried");
    assert!(outcome.passed() && outcome.held() == 40, "{outcome}");
    STALLS.store(1, SeqCst);
    assert_says(
        named(&relations, "once"),
        &["incomplete", "39 of 39", "`timeout`"],
    );
}

#[test]
fn a_call_is_tried_again_though_its_result_borrows() {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    fn words(text: &str) -> Result<impl Iterator<Item = &str>, &'static str> {
        let fails = CALLS.fetch_add(1, SeqCst) == 2;
        (!fails).then(|| text.split(' ')).ok_or("503")
    }
    async fn ask(text: &str) -> Result<usize, &'static str> {
        Ok(words(text)?.count())
    }
    struct Client(usize);
    impl Client {
        async fn ask(&mut self, text: &str) -> Result<usize, &'static str> {
            self.0 += 1;
            ask(text).await
        }
    }
    fn longer(text: &str) -> String {
        format!("{text}!")
    }
    let relations = suite! {
        #[mt(cases = 30, retry = 1)]
        function: ask(longer(text)).await? == ask(text).await?;
        #[mt(cases = 30, retry = 1)]
        iterator: words(longer(text))?.count() == words(text)?.count();
        #[mt(cases = 30, retry = 1)]
        method: {
            let mut client = Client(0);
            client.ask(longer(text)).await? == client.ask(text).await?
        }
    };
    for relation in relations {
        CALLS.store(0, SeqCst);
        let outcome = relation.runner().seed(1).run();
        assert!(outcome.passed(), "{outcome}");
        assert_eq!(CALLS.load(SeqCst), 61, "{outcome}");
    }
}
