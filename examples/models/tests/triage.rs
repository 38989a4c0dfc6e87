//! A ticket router behind an OpenAI-style endpoint. `./walkthrough` starts one, and runs this.
//!
//! The model really violates the relations, so they are marked `warn`. The tickets are made up,
//! and their teams are model-labelled.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use metamorphic::calls::{Error, Recording, invalid};
use metamorphic::chat::Client;
use metamorphic::fixtures::{csv, texts};
use metamorphic::prelude::*;

const SCHEMA: &str = r#"{"type": "object", "required": ["team"], "additionalProperties": false,
    "properties": {"team": {"type": "string", "enum": ["billing", "shipping", "software"]}}}"#;

static CALLS: Recording = Recording::at("target/triage.jsonl");
static MODEL: LazyLock<Client> =
    LazyLock::new(|| Client::from_env().set("temperature", 0).recording(&CALLS));

fn prompt() -> &'static str {
    match std::env::var("PROMPT_VERSION").as_deref() {
        Ok("v2") => include_str!("../prompts/v2.txt"),
        _ => include_str!("../prompts/v1.txt"),
    }
}

fn route(ticket: &str) -> Result<String, Error> {
    let request = prompt().trim_end().replace("<ticket>", ticket);
    let mut reply: BTreeMap<String, String> = MODEL.json(&request, SCHEMA)?;
    reply.remove("team").ok_or_else(|| invalid("no team"))
}

metamorphic! {
    #[mt(live, warn, cases = 36, pass_rate = 0.8, concurrency = 4, retry = 3, max_calls = 200)]
    #[mt(system(model = MODEL.model_name(), prompt = prompt()))]
    for ticket in each(csv("fixtures/tickets.csv")), text in texts(csv("fixtures/tickets.csv")) {
        // A router that names one team for all tickets meets every relation below.
        known_answers: route(ticket)? == ticket.get("team");
        #[mt(skip(ignores_a_synonym, ignores_a_contraction, ignores_clause_order, ignores_whitespace))]
        use packs::text::robustness(route);
        #[mt(skip(does_not_obey))]
        use packs::text::injection(route);
    }
}
