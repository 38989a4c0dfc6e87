//! A sentence embedder: `cargo test --test similarity`.
//!
//! The relations marked `warn` are those that the model really violates. They report, and pass.

use std::sync::LazyLock;

use metamorphic::answers::similar;
use metamorphic::prelude::*;
use metamorphic::text::{change_whitespace, negate, synonym, template, typo};
use models::embedding::Embedder;

static MODEL: LazyLock<Embedder> = LazyLock::new(|| Embedder::load().unwrap());

fn embed(text: &str) -> Vec<f32> {
    MODEL.embed(text).unwrap()
}

fn similarity(first: &str, second: &str) -> f32 {
    embed(first)
        .iter()
        .zip(embed(second))
        .map(|(a, b)| a * b)
        .sum()
}

fn opinions() -> impl Strategy<Value = String> {
    let slots = [
        ("thing", &["film", "meal", "car", "shop"][..]),
        ("quality", &["good", "bad", "boring", "pleasant"]),
    ];
    template("The <thing> was <quality>.", &slots)
}

metamorphic! {
    #[mt(seed = 1, cases = 60, system(model = "all-MiniLM-L6-v2"))]
    for text in opinions(), other in opinions() {
        unrelated_texts_differ: similarity(text, "Water boils at 100 degrees.") < 0.3;
        symmetric: similarity(text, other) ~= similarity(other, text);
        ignores_whitespace: similar(change_whitespace(text), text, self::embed, 0.999);
        #[mt(warn)]
        survives_a_typo: similar(typo(text), text, self::embed, 0.7);
        #[mt(warn)]
        synonym_is_closer_than_negation: similarity(synonym(text), text) > similarity(negate(text), text);
    }
}
