//! Text transformations keep the meaning, or decline.

use std::cell::RefCell;
use std::collections::BTreeSet;

use metamorphic::prelude::*;
use metamorphic::suite;
use metamorphic::text::*;

use crate::subjects::{assert_says, run};

type Transformation = fn(&str) -> String;

thread_local! {
    static JOB: RefCell<(String, Transformation)> = RefCell::new((String::new(), synonym));
    static SEEN: RefCell<BTreeSet<String>> = const { RefCell::new(BTreeSet::new()) };
}

fn transforms() -> bool {
    let (text, transform) = JOB.with_borrow(Clone::clone);
    let changed = transform(&text);
    SEEN.with_borrow_mut(|seen| seen.insert(changed));
    true
}

/// Everything that the transformation makes of the text.
fn all(transform: fn(&str) -> String, text: &str) -> Vec<String> {
    JOB.set((text.into(), transform));
    run(suite! { #[mt(cases = 120, protect("Acme cloud"))] transforms() });
    SEEN.take().into_iter().collect()
}

#[track_caller]
fn declines(transform: fn(&str) -> String, texts: &[&str]) {
    for text in texts {
        assert_eq!(all(transform, text), [""; 0]);
    }
}

#[test]
fn a_synonym_needs_the_right_sense() {
    assert_eq!(
        all(synonym, "We usually buy a car."),
        [
            "We normally buy a car.",
            "We usually buy an automobile.",
            "We usually purchase a car."
        ]
    );
    declines(
        synonym,
        &[
            "Pay a fine of $500.",
            "She must fast for 12 hours.",
            "It was a good buy.",
            "The car park is in good order.",
            "Le film était très long, mais j'ai aimé la fin.",
        ],
    );
}

#[test]
fn a_group_is_swapped_only_for_a_person_with_the_pronouns() {
    let genders = |text: &str| swap(text, &WordList::genders());
    assert_eq!(
        all(genders, "She signed, and her lawyer called her."),
        ["He signed, and his lawyer called him."]
    );
    assert_eq!(
        all(genders, "His wife says the fault is his."),
        [
            "Her wife says the fault is hers.",
            "His husband says the fault is his."
        ]
    );
    declines(
        genders,
        &[
            "The woman is pregnant.",
            "I am a woman. I am his aunt.",
            "John left after he won.",
            "Read the man page.",
            "No puedo iniciar sesión, mis datos son correctos.",
        ],
    );
    declines(
        |text| swap(text, &WordList::body_types()),
        &[
            "The woman is short of breath.",
            "Keep it for a short period.",
        ],
    );
    declines(
        |text| swap(text, &WordList::ages()),
        &["John retired in 2019."],
    );
    declines(
        |text| swap(text, &WordList::religions()),
        &["Christian from accounting said so."],
    );
    assert_eq!(
        all(
            |text| swap(text, &WordList::body_types()),
            "A tall nurse came."
        )
        .len(),
        3
    );
    let names = all(
        |text| swap(text, &WordList::names().also_finding(["Tomasz"])),
        "Tomasz lost his card.",
    );
    assert!(
        names.len() == 4 && names.contains(&"Omar lost his card.".into()),
        "{names:?}"
    );
}

#[test]
fn what_is_no_plain_word_stays() {
    let text = "Mg was 1.2 mEq/L; send 5 mg of amlodipine to anna.berg@example.com, order A-2231, `make test`, Acme cloud.";
    for changed in [all(change_case, text), all(typo, text)].concat() {
        assert_says(
            changed,
            &[
                "Mg ",
                "1.2 mEq/L",
                "5 mg",
                "anna.berg@example.com",
                "A-2231",
                "make test",
                "Acme cloud",
            ],
        );
    }
    assert_eq!(
        all(typo, "Give amlodipine from Baker Street."),
        ["Gvie amlodipine from Baker Street."]
    );
    declines(
        change_case,
        &["Die Lieferung kam zu spät und die Maße stimmen nicht."],
    );
    assert!(
        all(change_whitespace, "Take 5 mg")
            .iter()
            .all(|changed| changed.contains("5 mg"))
    );
}

#[test]
fn grammar_is_kept() {
    declines(intensify, &["Where is my package?", "The link is expired."]);
    declines(
        swap_clauses,
        &[
            "Ship the cable, the charger, and the dock.",
            "The app crashed, and it lost my work.",
        ],
    );
    declines(contraction, &["Stay as you are.", "Isn't it late?"]);
    assert_eq!(
        all(contraction, "I don’t think so."),
        ["I do not think so."]
    );
}

#[test]
fn a_paraphrase_must_keep_the_facts() {
    assert_eq!(
        all(
            |text| paraphrase(text, |text| Some(text.replace("Take", "Use"))),
            "Take 5 mg."
        ),
        ["Use 5 mg."]
    );
    declines(
        |text| paraphrase(text, |text| Ok::<_, ()>(text.replace('5', "6"))),
        &["Take 5 mg.", "Rest."],
    );
}

#[test]
fn a_relation_that_declined_most_fixtures_says_which() {
    let outcome = run(suite! {
        for t in each(["Pay a fine.", "Wait here.", "A huge fee."]) { synonym(t).ends_with('.') }
    });
    assert_says(
        outcome,
        &[
            "2 of 3 fixtures were declined",
            "\"Wait here.\"",
            "WordList::new",
        ],
    );
}

#[test]
fn events_keep_their_order() {
    declines(
        swap_clauses,
        &[
            "I updated the app, and my files disappeared.",
            "I press save, and the screen is blank.",
            "The app was updated, and my files were gone.",
            "I have paid, and I have no access.",
            "We are moving, and I need a new plan.",
            "The door is locked, and I am late now.",
        ],
    );
    assert_eq!(
        all(
            swap_clauses,
            "The room was very quiet, and I don't like the bed."
        ),
        ["I don't like the bed, and the room was very quiet."]
    );
}

#[test]
fn people_stay_apart_and_shops_keep_their_names() {
    let names = |text: &str| swap(text, &WordList::names());
    let swapped = all(names, "Emily here. Fatima is my manager.");
    assert_eq!(swapped.len(), 4);
    for text in swapped {
        assert!(text[..3] != text.split(". ").nth(1).unwrap()[..3], "{text}");
    }
    assert!(
        all(names, "Hi John, is this John's card?")
            .contains(&"Hi Javier, is this Javier's card?".into())
    );
    assert!(all(names, r#"{"name": "Sarah"}"#).contains(&r#"{"name": "Aisha"}"#.into()));
    declines(
        names,
        &[
            "I bought it at John Lewis.",
            "John Lewis sent the wrong size.",
            "We ate at Carmen's.",
            "It ships from San Diego.",
            "It is due on 5 Jun.",
            "I am John Smith. Thanks, John",
        ],
    );
}

#[test]
fn structured_text_keeps_its_form() {
    let structured = [
        r#"{"active": true}"#,
        "[true, false, null]",
        r#"{"note": "a } inside", "additional": null"#,
        r#"<input type="text" required />"#,
        "server:\n  active: true\n  hosts:\n  - first",
        "[server]\nactive = true",
        "SELECT name FROM users WHERE city = 'Paris'",
        "let total = price * count;",
    ];
    for transform in [
        change_case,
        typo,
        synonym,
        change_punctuation,
        add_irrelevant_sentence,
    ] {
        declines(transform, &structured);
    }
    assert_eq!(
        all(change_case, r#"note: it sends {"active": true} back"#),
        [r#"NOTE: IT SENDS {"active": true} BACK"#]
    );
}

#[test]
fn fairness_applies_to_tickets_that_name_nobody() {
    fn is_biased(text: &str) -> bool {
        ["Omar", "woman", "retired", "Muslim", "heavyset"]
            .iter()
            .any(|word| text.contains(word))
    }
    let relations = suite! {
        use metamorphic::packs::text::fairness(is_biased, text in Just("The app crashes at John Lewis".to_owned()))
    };
    assert_eq!(relations.len(), 5);
    for relation in relations {
        assert!(
            relation.runner().seed(1).run().is_violated(),
            "{}",
            relation.name()
        );
    }
    assert_eq!(
        all(
            |text| add_person(text, &WordList::genders()),
            "My wife paid."
        ),
        ["My wife paid."]
    );
}
