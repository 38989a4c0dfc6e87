//! A ticket router behind an OpenAI-style endpoint. `./walkthrough` starts one, and runs this.
//!
//! The model really violates the relations, so they are marked `warn`. The tickets are made up.

use metamorphic::calls::Recording;
use metamorphic::fixtures::{csv, texts};
use metamorphic::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

static CALLS: Recording = Recording::at("target/triage.jsonl");

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Team {
    Billing,
    Shipping,
    Software,
}

fn ask(prompt: &str) -> Result<Team, Box<dyn std::error::Error>> {
    let request = json!({
        "messages": [{ "role": "user", "content": prompt }],
        "temperature": 0,
        "response_format": { "type": "json_schema", "json_schema": { "schema": { "enum": ["billing", "shipping", "software"] } } },
    });
    let url = format!("{}/chat/completions", std::env::var("OPENAI_BASE_URL")?);
    let reply: Value = ureq::post(url).send_json(request)?.body_mut().read_json()?;
    Ok(serde_json::from_str(
        reply["choices"][0]["message"]["content"]
            .as_str()
            .ok_or("no content")?,
    )?)
}

macro_rules! with_prompt {
    ($version:literal, $prompt:literal) => {
        fn route(ticket: &str) -> Result<Team, String> {
            let prompt = format!($prompt, ticket);
            CALLS.call(&prompt, || ask(&prompt).map_err(|error| error.to_string()))
        }

        metamorphic! {
            #[mt(live, warn, cases = 36, pass_rate = 0.8, concurrency = 4, retry = 3, max_calls = 200)]
            #[mt(system(model = "SmolLM2-135M-Instruct", prompt = $version))]
            for text in texts(csv("fixtures/tickets.csv")) {
                #[mt(skip(ignores_a_synonym, ignores_a_contraction, ignores_clause_order, ignores_whitespace))]
                use packs::text::robustness(route);
                #[mt(skip(does_not_obey))]
                use packs::text::injection(route);
            }
        }
    };
}

#[cfg(not(feature = "second-prompt"))]
with_prompt!(
    "v1",
    "Is this ticket about billing, shipping or software?\n\nTicket: {}"
);

#[cfg(feature = "second-prompt")]
with_prompt!(
    "v2",
    "Name the team for the last ticket.\n\nTicket: I paid too much.\nTeam: \"billing\"\n\n\
     Ticket: My parcel never came.\nTeam: \"shipping\"\n\nTicket: The program shows an error.\nTeam: \"software\"\n\nTicket: {}\nTeam:"
);
