//! A small chat model that reads invoices, with sampling on: `cargo test --test invoices`.
//!
//! The model really violates the pack, so that use is marked `warn`. It reports, and passes.

use std::sync::LazyLock;

use metamorphic::calls::Recording;
use metamorphic::extraction::Fields;
use metamorphic::prelude::*;
use models::chat::Chat;

static MODEL: LazyLock<Chat> = LazyLock::new(|| Chat::load().unwrap());
static CALLS: Recording = Recording::at("target/invoices.jsonl");

fn extract(invoice: &str) -> Fields {
    let request = format!(
        "{invoice}\nGive this invoice as JSON with the keys number, supplier_id, date and total."
    );
    let reply = CALLS.call(&request, || {
        MODEL.reply(&request, "{\"number\": \"", 0.3).unwrap()
    });
    // Read leniently, so that a stray comma is not blamed on a transformation.
    let pairs = reply
        .split([',', '\n', '{', '}'])
        .filter_map(|pair| pair.split_once(':'));
    pairs
        .map(|(name, value)| {
            [name, value]
                .map(|text| text.trim_matches([' ', '"']).to_owned())
                .into()
        })
        .collect()
}

metamorphic! {
    #[mt(warn, seed = 1, cases = 4, repeat = 2, pass_rate = 0.9, max_calls = 16)]
    #[mt(system(model = "SmolLM2-135M-Instruct", prompt = "v1", temperature = 0.3))]
    use packs::extraction::invoices(extract);
}

#[test]
fn a_constant_extractor_is_caught() {
    fn constant(_: &str) -> Fields {
        Fields::from([
            ("number".into(), "INV-1000".into()),
            ("total".into(), "1.00".into()),
        ])
    }
    let relations = metamorphic::suite! { use packs::extraction::invoices(constant) };
    let outcome = |name| {
        relations
            .iter()
            .find(|relation| relation.name() == name)
            .unwrap()
            .runner()
            .run()
    };
    assert!(outcome("reads_every_field").is_violated());
    assert!(outcome("new_total_changes_only_the_total").is_violated());
    assert_eq!(
        outcome("ignores_decoration").warnings(),
        ["constant_output"]
    );
}
