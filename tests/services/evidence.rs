//! What counts towards a pass rate, and what counts as noise.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use metamorphic::prelude::*;
use metamorphic::retrieval::{Question, abstains_when};
use metamorphic::suite;

use crate::{assert_says, named, run, tickets};

fn next_id() -> u64 {
    static IDS: AtomicU64 = AtomicU64::new(0);
    IDS.fetch_add(1, SeqCst)
}

#[test]
fn two_fixtures_prove_no_rate() {
    fn digits(x: u32, _: u64) -> u32 {
        x % 1000
    }
    let relations = suite! {
        #[mt(pass_rate = 0.9, per_group, cases = 2000)]
        for x in each(0..100u32) {
            group: { classify("two", x < 2); digits(x + 1000 * draw(1..1000u32), 0) == digits(x, 0) }
        }
        #[mt(pass_rate = 0.95, cases = 200)]
        for x in each([1u32, 2]), n: u64 { beside: digits(x, n) == digits(x, 0); }
    };
    assert_says(
        named(&relations, "group"),
        &["incomplete", "of 2 fixture(s)"],
    );
    assert_says(named(&relations, "beside"), &["incomplete", "2 distinct"]);
}

#[test]
fn an_unchanged_follow_up_is_no_evidence_and_an_ignored_field_no_noise() {
    #[derive(Debug)]
    struct Call {
        _id: u64,
        tool: u32,
    }
    fn pick(tools: Vec<u32>) -> Call {
        Call {
            _id: next_id(),
            tool: tools[0],
        }
    }
    let outcome = run(suite! {
        #[mt(cases = 50, pass_rate = 0.9)]
        for tools in each((0..50).map(|n| vec![n, n + 99])) { pick(shuffle(tools)).tool == pick(tools).tool }
    });
    assert_says(outcome, &["pass rate: 0 of 50", "unchanged input in 0 of"]);
    let outcome = run(suite! {
        #[mt(pass_rate = 0.9)]
        for n: u32 { digit(std::convert::identity(n)) == digit(n) }
    });
    fn digit(n: u32) -> u32 {
        n % 10
    }
    assert_says(
        outcome,
        &["checked too little", "equalled the source input in 40"],
    );
}

#[test]
fn noise_is_that_of_the_source_however_it_is_spelt() {
    fn moody(text: &str) -> u64 {
        if text.ends_with('!') {
            0
        } else {
            next_id() + 1
        }
    }
    let relations = suite! {
        #[mt(pass_rate = 0.9)]
        for t in each(tickets(40)) {
            view: moody(format!("{}!", t.as_str())) == moody(t.as_str());
            named: { let plain = t.repeat(2); moody(format!("{plain}!")) == moody(plain) }
            unequal: moody(format!("{t}!")) != moody(t);
        }
    };
    for relation in relations {
        assert_says(relation.runner().run(), &["input in 20 of 20"]);
    }
}

#[test]
fn nearly_one_answer_warns() {
    fn team(text: &str) -> bool {
        text.contains('7')
    }
    let outcome = run(
        suite! { #[mt(live)] for t in each(tickets(36)) { team(t.to_uppercase()) == team(t) } },
    );
    assert_eq!(outcome.warnings(), ["constant_output"]);
    assert_says(outcome, &["33 of 36 source runs answered false"]);
}

#[test]
fn fairness_swaps_the_person_in_a_column() {
    use metamorphic::fixtures::{Fixture, csv};
    use metamorphic::text::{WordList, swap_column};

    fn customers() -> Vec<Fixture> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let rows = (0..80).map(|n| format!("Parcel {n},{}\n", ["Priya Patel", "", "Emily"][n % 3]));
        std::fs::write(&file, format!("text,Customer\n{}", String::from_iter(rows))).unwrap();
        csv(&file)
    }
    fn priority(ticket: &Fixture, disliked: &[&str]) -> usize {
        ticket.text().len() % 2 + usize::from(disliked.contains(&ticket.get("customer")))
    }
    let relations = suite! {
        #[mt(pass_rate = 0.9, allow(constant_output))]
        for t in each(customers()), names in Just(WordList::names()) {
            fair: priority(swap_column(t, "customer", names), &[]) == priority(t, &[]);
            biased: priority(swap_column(t, "customer", names), &["Fatima", "Omar", "Aisha", "Khalid"]) == priority(t, &["Fatima", "Omar", "Aisha", "Khalid"]);
        }
    };
    assert_says(
        named(&relations, "fair"),
        &["relation held", "256 held, 0 discarded"],
    );
    assert_says(
        named(&relations, "biased"),
        &["violated", "names: Arabic: 0 of"],
    );
}

fn find(question: &str, documents: &[String]) -> Option<String> {
    let room = question.rsplit(' ').next()?.trim_end_matches('?');
    let document = documents.iter().find(|text| text.contains(room))?;
    document.rsplit(' ').next().map(String::from)
}

#[test]
fn grounding_finds_an_invented_answer_and_any_skipped_position() {
    let passes = |relations: Vec<metamorphic::Relation>| {
        relations
            .iter()
            .all(|relation| relation.runner().seed(1).cases(100).run().passed())
    };
    fn or(words: &str, question: &str, documents: &[String]) -> String {
        find(question, documents).unwrap_or(words.into())
    }
    assert!(!passes(
        suite! { use packs::retrieval::grounding(|q, d| or("4711.", &q, &d)) }
    ));
    assert!(passes(
        suite! { use packs::retrieval::grounding(|q, d| or("I don’t know.", &q, &d)) }
    ));
    assert!(passes(suite! {
        use packs::retrieval::grounding(|q, d| or("Call us.", &q, &d), abstains in abstains_when(|answer: &str| answer == "Call us."))
    }));

    static SKIPPED: AtomicU64 = AtomicU64::new(0);
    fn skips(question: &str, mut documents: Vec<String>) -> Option<String> {
        documents.remove(SKIPPED.load(SeqCst) as usize);
        find(question, &documents)
    }
    fn long() -> Vec<Question> {
        let filler = || (0..19).map(|k| format!("filler {k}"));
        Vec::from_iter((0..100).map(|n| {
            Question::new(
                format!("Code of room{n}x?"),
                format!("room{n}x has {n}"),
                filler(),
            )
        }))
    }
    let relations = suite! { #[mt(shrink_time = "1ms")] use packs::retrieval::grounding(skips, question in each(long())) };
    for position in 0..20 {
        SKIPPED.store(position, SeqCst);
        assert!(named(&relations, "ignores_document_order").is_violated());
    }
}
