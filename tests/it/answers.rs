//! Comparators for loose answers, and the transformations whose effect no pack shows.

use metamorphic::answers::{Judge, rank_agreement, same_json, same_text, similar, token_overlap};
use metamorphic::audio::{Audio, pitch, speed};
use metamorphic::extraction::{date, money};
use metamorphic::prelude::*;
use metamorphic::text::{WordList, negate, swap, swap_clauses, template};
use metamorphic::{close, suite};

use crate::subjects::{assert_says, run};

fn letters(text: &str) -> Vec<f32> {
    ['a', 'b']
        .map(|letter| text.matches(letter).count() as f32)
        .into()
}

fn frequency(audio: &Audio) -> f64 {
    audio
        .samples()
        .windows(2)
        .filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0)
        .count() as f64
        * 8_000.0
        / audio.samples().len() as f64
}

fn tone() -> Audio {
    Audio::new(
        8_000,
        (0..8_000)
            .map(|at| (at as f32 * std::f32::consts::TAU / 40.0).sin())
            .collect(),
    )
}

metamorphic! {
    loose_text: same_text("  Yes, it IS.", "yes it is").and(!same_text("-1.5", "1.5")).and(!same_text("a b", "b a"));
    overlap_of_words: token_overlap("a b c", "C, b, d", 0.5).and(!token_overlap("a b c", "c d", 0.5));
    cosine: similar("aab", "aaaabb", self::letters, 0.99).and(!similar("a", "b", self::letters, 0.1)).and(!similar("", "", self::letters, 0.0));
    ranks: rank_agreement([1, 2, 3, 4], [2, 1, 3, 4], 0.6).and(!rank_agreement([1, 2, 3], [3, 2, 1], -0.9)).and(!rank_agreement([1, 2], [3, 4], 0.0));
    json: same_json(r#"{"a": [{"t": 1, "n": 2}]}"#, r#"{"a": [{"n": 2.0}]}"#, ["/a/*/t"]).and(!same_json("oops", "oops", []));
    json_explains: same_json("[[1]]", "[[2]]", []).explanation() == Some("at \"/0/0\": 1 and 2 differ");

    for text in each(["$1,234.5", "1.234,50 EUR", "1,234.500", "USD 01234.50"]) {
        amounts: money(text).as_deref() == Some("1234.50");
    }
    for text in each(["2026-03-01", "1 March 2026", "Mar 1st, 2026", "01.03.2026"]) {
        dates: date(text).as_deref() == Some("2026-03-01");
    }
    for (first, second) in each([("<5 mg", ">5 mg"), ("< 5", "<= 5"), ("$50", "€50"), ("$50", "-$50"), ("type A+", "type A-"), ("A-", "A"), ("5%", "5")]) {
        signs_count: !same_text(first, second);
    }
    for text in each(["5 mg", "$5 million", "5k", "5%"]) {
        units_are_no_money: money(text).is_none();
    }
    short_months: date("31 February 2026").is_none() && date("2024-02-29").is_some();
    ambiguous_dates_stay_apart: date("01/03/2026").is_none();

    negation: negate("The film was good.") == "The film was not good.";
    clauses: swap_clauses("The film was good, and we are happy.") == "We are happy, and the film was good.";
    groups_move_together: swap("She told a woman's sister.", WordList::genders()) == "He told a man's brother.";
    own_words: swap("A cat.", WordList::new("pets", [["cat", "dog"]])) == "A dog.";
    for text in template("A <car> is parked on the <street>", &[("car", &["van", "<street>"]), ("street", &["bridge"])]) {
        templates: text == "A van is parked on the bridge" || text == "A <street> is parked on the bridge";
    }

    speed_keeps_the_pitch: close((frequency(speed(tone(), 1.25)), speed(tone(), 1.25).samples().len()), (200.0, 6_400), rel(0.02));
    pitch_keeps_the_speed: close((frequency(pitch(tone(), 4.0)), pitch(tone(), 4.0).samples().len() as f64), (252.0, 8_000.0), rel(0.02));
}

fn judge(max_error: f64) -> Judge {
    let ask = |a: &str, b: &str| match (a, b) {
        ("down", _) => Err("timeout"),
        ("?", _) => Ok(None),
        _ => Ok(Some(a.len() == b.len())),
    };
    Judge::checked(
        ask,
        &[
            ("yes", "yep", true),
            ("no", "yes", false),
            ("no", "ok", false),
            ("a", "bc", false),
            ("?", "a", true),
        ],
        max_error,
    )
}

#[test]
fn a_judge_is_checked_first_and_may_abstain_or_fail() {
    let held = run(
        suite! { for judge in shared(judge(0.3)), a in each(["abc", "?"]) { judge.agrees(a, "xyz") } },
    );
    assert_says(
        held,
        &[
            "1 held, 1 discarded",
            "wrong on 1 of 4 known pairs (25.0%) and left 1 undecided",
        ],
    );
    assert!(run(suite! { judge(0.3).agrees("a", "bc") }).is_violated());
    assert_says(
        run(suite! { judge(0.3).agrees("down", "a") }),
        &["relation incomplete", "timeout"],
    );
    assert_says(
        run(suite! { judge(0.1).agrees("a", "b") }),
        &["relation cannot run", "error limit"],
    );
}
