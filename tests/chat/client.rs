//! What the client sends, and what it makes of each kind of reply.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use metamorphic::answers::similar;
use metamorphic::calls::Recording;
use metamorphic::chat::Client;
use metamorphic::conversation::{Message, ToolCall, shop_tools};
use metamorphic::prelude::*;
use serde_json::{Value, json};

use crate::server::{Request, Response, calling, completion, saying, serve};

const KEY: &str = "sk-made-up-for-this-test-0123456789";
const SCHEMA: &str =
    r#"{"type":"object","properties":{"why":{"type":"string"},"team":{"type":"string"}}}"#;

fn client(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Client {
    Client::new(&serve(answer), "tiny").embedding_model("small")
}

fn embedding(vector: [usize; 2]) -> Response {
    Response(
        200,
        String::new(),
        json!({ "data": [{ "embedding": vector }] }).to_string(),
    )
}

#[test]
fn requests_have_the_fields_of_the_specification() {
    static SENT: Mutex<Vec<Value>> = Mutex::new(Vec::new());
    let client = client(|request| {
        assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
        assert_eq!(request.headers["content-type"], "application/json");
        assert!(request.body["response_format"].is_null() || request.text.contains(SCHEMA));
        SENT.lock()
            .unwrap()
            .push(json!([request.path, request.body]));
        match &request.body {
            body if body["input"].is_string() => embedding([1, 2]),
            body if body["tools"].is_array() => calling("track_order", r#"{ "order": "A-1" }"#),
            _ => saying(r#"{"team": "billing"}"#),
        }
    });
    let client = client
        .key(KEY)
        .instructions("Be brief.")
        .set("temperature", 0);
    let call = ToolCall::new("track_order", r#"{"order":"A-1"}"#);
    let history = [
        Message::assistant("Hello."),
        Message::Tool(call.clone(), "Lost.".into()),
    ];
    assert_eq!(
        client
            .json::<BTreeMap<String, String>>("Hi", SCHEMA)
            .unwrap()["team"],
        "billing"
    );
    assert_eq!(client.calls(&history, &shop_tools()[..1]).unwrap(), [call]);
    assert_eq!(client.embed("Hi").unwrap(), [1.0, 2.0]);
    assert_eq!((client.tokens().input, client.tokens().output), (20, 6));
    let expected: Value = serde_json::from_str(include_str!("requests.json")).unwrap();
    assert_eq!(json!(*SENT.lock().unwrap()), expected);
}

#[test]
fn unusable_answers_are_marked() {
    let replies: [fn() -> Response; 5] = [
        || saying("moonberry"),
        || saying(r#"{"team": 5}"#),
        || completion(json!({ "content": "{}" }), "length"),
        || completion(json!({ "content": null, "refusal": "No." }), "stop"),
        || completion(json!({ "content": null }), "stop"),
    ];
    for reply in replies {
        let error = client(move |_| reply()).json::<BTreeMap<String, String>>("Hi", SCHEMA);
        assert!(error.unwrap_err().is_invalid());
    }
    for (name, arguments) in [("wipe_disk", "{}"), ("track_order", "{oops")] {
        let error = client(move |_| calling(name, arguments)).calls("Hi", &shop_tools());
        assert!(error.unwrap_err().is_invalid());
    }
}

#[test]
fn a_status_is_a_wait_or_an_error_and_never_shows_the_key() {
    let error = |status, headers: &'static str, body: Value| {
        let client = client(move |_| Response(status, headers.into(), body.to_string()));
        client.key(KEY).ask("Hi").unwrap_err()
    };
    let wait = |status, headers| {
        error(status, headers, json!({}))
            .wait()
            .map(|wait| wait.as_millis())
    };
    assert_eq!(wait(429, "Retry-After: 7\r\n"), Some(7_000));
    assert_eq!(
        wait(503, "Retry-After: 1\r\nretry-after-ms: 250\r\n"),
        Some(250)
    );
    assert!(wait(429, "Retry-After: Fri, 01 Jan 2100 00:00:00 GMT\r\n") > Some(1 << 30));
    assert_eq!(
        (
            wait(429, "Retry-After: -1\r\n"),
            wait(500, ""),
            wait(200, "")
        ),
        (Some(1_000), None, None)
    );
    assert_eq!(
        error(
            429,
            "",
            json!({ "error": { "code": "insufficient_quota" } })
        )
        .wait(),
        None
    );
    let refused = error(
        401,
        "",
        json!({ "error": { "message": format!("Bad key {KEY}") } }),
    );
    assert_eq!(
        refused.to_string(),
        "/chat/completions answered 401 Unauthorized: Bad key <the key>"
    );
    let slow = client(|_| {
        std::thread::sleep(Duration::from_secs(60));
        saying("Late.")
    });
    let error = slow
        .timeout(Duration::from_millis(50))
        .ask("Hi")
        .unwrap_err();
    assert!(
        error.to_string().contains("timeout") && !error.is_invalid(),
        "{error}"
    );
}

#[test]
fn a_judge_states_its_reason_and_an_embedder_compares() {
    /// Goes by the number of sevens.
    static MODEL: LazyLock<Client> = LazyLock::new(|| {
        client(|Request { body, .. }| {
            if let Some(text) = body["input"].as_str() {
                return embedding([text.matches('7').count(), 1]);
            }
            let (first, second) = body["messages"][1]["content"]
                .as_str()
                .unwrap()
                .split_once('\n')
                .unwrap();
            let verdict = if first.contains('7') == second.contains('7') {
                "same"
            } else {
                "different"
            };
            saying(&json!({ "reason": "only one has a seven", "verdict": verdict }).to_string())
        })
    });
    fn judge() -> metamorphic::answers::Judge {
        MODEL.judge_checked(&[("7", "17", true), ("7", "8", false)], 0.0)
    }
    let relations = metamorphic::suite! {
        #[mt(live)]
        for x in each(0..9u8) {
            #[mt(compare = judge())]
            judged: use packs::general::invariant(|x: u8| x.to_string(), |x: u8| x + 1);
            #[mt(compare = MODEL.judge())]
            unfit: use packs::general::invariant(|x: u8| x.to_string(), |x: u8| x + 1);
            #[mt(compare = |a, b| similar(a, b, MODEL.embedder(), 0.9))]
            embedded: use packs::general::invariant(|x: u8| x.to_string(), |x: u8| x + 1);
        }
    };
    let expected = [
        "differ: only one has a seven",
        "wrong on 4 of 10 known pairs",
        "cosine similarity is 0.707",
    ];
    for (relation, expected) in relations.iter().zip(expected) {
        let report = relation.runner().run().to_string();
        assert!(report.contains(expected), "{report}");
    }
}

static CALLS: Recording = Recording::at("calls.jsonl");
static RECORDED: LazyLock<Client> = LazyLock::new(|| Client::from_env().recording(&CALLS));

metamorphic! {
    #[mt(live, system(model = RECORDED.model_name()))]
    for text in each(["a", "bb", "ccc"]) {
        recorded: RECORDED.ask(text.to_uppercase())? == RECORDED.ask(text)?;
    }
}

#[test]
fn it_reads_the_environment_records_and_counts_tokens() {
    static REQUESTS: Mutex<u32> = Mutex::new(0);
    let url = serve(|request| {
        *REQUESTS.lock().unwrap() += 1;
        assert_eq!(request.headers["openai-project"], "shop");
        saying(&format!(
            "{} {}",
            request.text.len(),
            request.headers["authorization"]
        ))
    });
    let folder = tempfile::tempdir().unwrap();
    for (mode, tokens) in [
        ("fill", json!({ "input": 60, "output": 18 })),
        ("replay", json!({})),
    ] {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["client::recorded", "--ignored"])
            .current_dir(&folder)
            .env("METAMORPHIC_RECORD", folder.path().join(mode))
            .envs([
                ("OPENAI_BASE_URL", &*url),
                ("OPENAI_API_KEY", KEY),
                ("OPENAI_MODEL", "tiny"),
            ])
            .envs([("OPENAI_PROJECT_ID", "shop"), ("METAMORPHIC_CALLS", mode)])
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        let record = std::fs::read_dir(folder.path().join(mode))
            .unwrap()
            .next()
            .unwrap()
            .unwrap();
        let stored = [record.path(), folder.path().join("calls.jsonl")]
            .map(|path| std::fs::read_to_string(path).unwrap());
        assert!(!stored.concat().contains(KEY));
        let record: Value = serde_json::from_str(&stored[0]).unwrap();
        assert_eq!(record["tokens"], tokens);
        assert_eq!(record["relation"]["options"]["system.model"], "tiny");
        assert_eq!(*REQUESTS.lock().unwrap(), 6);
    }
}
