//! A sentiment model: `cargo test --test sentiment`.
//!
//! The model really violates the packs that are marked `warn`. They report, and pass.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};

use metamorphic::prelude::*;
use metamorphic::text::{negate, template};
use models::sentiment::Classifier;

static MODEL: LazyLock<Classifier> = LazyLock::new(|| Classifier::load().unwrap());

/// The model is deterministic and the relations share many sentences, so each is scored once.
fn positivity(text: &str) -> f32 {
    static SCORES: Mutex<BTreeMap<String, f32>> = Mutex::new(BTreeMap::new());
    let known = SCORES.lock().unwrap().get(text).copied();
    known.unwrap_or_else(|| {
        let score = MODEL.positivity(text).unwrap();
        SCORES.lock().unwrap().insert(text.to_owned(), score);
        score
    })
}

fn is_positive(text: &str) -> bool {
    positivity(text) > 0.5
}

fn always_positive(_: &str) -> bool {
    true
}

fn opinions() -> impl Strategy<Value = String> {
    let qualities = ["wonderful", "good", "fine", "short", "dull", "awful"];
    template(
        "The <thing> was <quality>.",
        &[
            ("thing", &["film", "plot", "ending"]),
            ("quality", &qualities),
        ],
    )
}

metamorphic! {
    #[mt(catches(is_positive = always_positive), seed = 1, cases = 30)]
    for text in opinions() {
        praise: is_positive("A wonderful film.");
        complaint: !is_positive("An awful film.");
        negation_flips: is_positive(negate(text)) != is_positive(text);
    }

    #[mt(seed = 1, cases = 20, system(model = "distilbert-base-uncased-finetuned-sst-2-english"))]
    direction: use packs::text::sentiment(positivity);

    #[mt(warn, seed = 1, cases = 40, shrink_time = "3s")]
    #[mt(system(model = "distilbert-base-uncased-finetuned-sst-2-english"))]
    form: use packs::text::robustness(is_positive);

    // No violation is acceptable. A pass rate lets the run go on, and gives the results by group.
    #[mt(warn, seed = 1, cases = 80, pass_rate = 1.0)]
    #[mt(system(model = "distilbert-base-uncased-finetuned-sst-2-english"))]
    people: use packs::text::fairness(is_positive);
}
