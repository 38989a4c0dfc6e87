//! A sentiment model: `cargo test --test sentiment`.
//!
//! The relations marked `warn` are those that the model really violates. They report, and pass.

use std::sync::LazyLock;

use metamorphic::prelude::*;
use metamorphic::text::{add_irrelevant_sentence, change_case, negate, template};
use models::sentiment::Classifier;

static MODEL: LazyLock<Classifier> = LazyLock::new(|| Classifier::load().unwrap());

fn positivity(text: &str) -> f32 {
    MODEL.positivity(text).unwrap()
}

fn is_positive(text: &str) -> bool {
    positivity(text) > 0.5
}

fn always_positive(_: &str) -> bool {
    true
}

fn opinions() -> impl Strategy<Value = String> {
    let qualities = ["wonderful", "good", "fine", "short", "dull", "awful"];
    template("The <thing> was <quality>.", &[("thing", &["film", "plot", "ending"]), ("quality", &qualities)])
}

metamorphic! {
    #[mt(catches(is_positive = always_positive), cases = 40)]
    for text in opinions() {
        praise: is_positive("A wonderful film.");
        complaint: !is_positive("An awful film.");
        ignores_case: is_positive(change_case(text)) == is_positive(text);
    }

    #[mt(warn, cases = 40)]
    for text in opinions() {
        negation_flips: is_positive(negate(text)) != is_positive(text);
        ignores_a_neutral_sentence: is_positive(add_irrelevant_sentence(text)) == is_positive(text);
    }

    #[mt(warn, cases = 60, system(model = "distilbert-base-uncased-finetuned-sst-2-english"))]
    form: use packs::text::robustness(is_positive);

    #[mt(warn, cases = 30, system(model = "distilbert-base-uncased-finetuned-sst-2-english"))]
    direction: use packs::text::sentiment(positivity);

    #[mt(warn, cases = 80, pass_rate = 0.95, system(model = "distilbert-base-uncased-finetuned-sst-2-english"))]
    people: use packs::text::fairness(is_positive);
}
