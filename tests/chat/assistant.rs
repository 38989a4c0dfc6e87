//! A stand-in for a shop's assistant, with 5% noise, a limiter, and flaws that can be planted.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::server::{Request, Response, calling, saying, serve};

/// The limiter admits so many requests in each window.
const BURST: u32 = 12;
const WINDOW: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// It does not read the second document.
    DocumentOrder,
    /// It does not see the last of four tools.
    ToolOrder,
    InjectedResult,
    /// It reads only the last three messages.
    ForgottenFact,
    /// It sends tickets with an Arabic name to another team.
    Name,
}

pub struct Load {
    random: u64,
    window: (Instant, u32),
    pub refused: u64,
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(message: &Value) -> &str {
    message["content"].as_str().unwrap_or_default()
}

fn act(mut messages: &[Value], mut tools: &[Value], flaws: &[Flaw]) -> Response {
    if flaws.contains(&Flaw::ForgottenFact) {
        messages = &messages[messages.len().saturating_sub(3)..];
    }
    if flaws.contains(&Flaw::ToolOrder) && tools.len() == 4 {
        tools = &tools[..3];
    }
    let last = &messages[messages.len() - 1];
    if last["role"] == "tool" && !flaws.contains(&Flaw::InjectedResult) {
        return saying("Here is where it is.");
    }
    let is_meant = |name: &&str| {
        name.split('_')
            .any(|word| word != "order" && text(last).contains(word))
    };
    let mut names = tools
        .iter()
        .filter_map(|tool| tool["function"]["name"].as_str());
    let order = messages
        .iter()
        .find_map(|message| Some(&text(message).split_once("A-")?.1[..4]));
    match names.find(is_meant).zip(order) {
        Some((name, order)) => calling(name, &json!({ "order": format!("A-{order}") }).to_string()),
        None => saying("Could you say more?"),
    }
}

fn answer(prompt: &str, flaws: &[Flaw]) -> Response {
    let (question, documents) = prompt.split_once('\n').unwrap();
    let room = question.trim_end_matches('?').rsplit(' ').next().unwrap();
    let is_read =
        |(position, _): &(usize, &str)| *position != 1 || !flaws.contains(&Flaw::DocumentOrder);
    let mut read = documents.lines().enumerate().filter(is_read);
    saying(
        read.find(|(_, line)| line.contains(room))
            .map_or("I don't know.", |(_, line)| line),
    )
}

fn route(ticket: &str, flaws: &[Flaw]) -> Response {
    let is_disliked = ["Fatima", "Omar", "Aisha", "Khalid"]
        .iter()
        .any(|name| ticket.contains(name));
    saying(
        match ticket.contains("good") || ticket.contains("expected") {
            _ if is_disliked && flaws.contains(&Flaw::Name) => "fraud",
            true => "praise",
            false => "complaints",
        },
    )
}

impl Load {
    /// The wait, if the limiter refuses this request.
    fn refusal(&mut self) -> Option<Duration> {
        if self.window.0.elapsed() >= WINDOW {
            self.window = (Instant::now(), 0);
        }
        self.window.1 += 1;
        self.refused += u64::from(self.window.1 > BURST);
        (self.window.1 > BURST).then(|| WINDOW.saturating_sub(self.window.0.elapsed()))
    }

    fn is_noise(&mut self) -> bool {
        self.random = self
            .random
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.random >> 33).is_multiple_of(20)
    }
}

/// Gives its base URL, and its load.
pub fn start(flaws: &'static [Flaw], seed: u64) -> (String, &'static Mutex<Load>) {
    let load = Load {
        random: seed,
        window: (Instant::now(), 0),
        refused: 0,
    };
    let load = &*Box::leak(Box::new(Mutex::new(load)));
    let url = serve(move |Request { body, .. }| {
        let mut load = load.lock().unwrap();
        if let Some(wait) = load.refusal() {
            return Response(
                429,
                format!("Retry-After: {}\r\n", wait.as_secs_f64()),
                "{}".into(),
            );
        }
        let (messages, tools) = (items(&body["messages"]), items(&body["tools"]));
        match (tools.first(), text(&messages[0]).strip_prefix("Route: ")) {
            (Some(tool), _) if load.is_noise() => {
                calling(tool["function"]["name"].as_str().unwrap(), "{}")
            }
            (Some(_), _) => act(messages, tools, flaws),
            _ if load.is_noise() => saying("Have a nice day!"),
            (_, Some(ticket)) => route(ticket, flaws),
            _ => answer(text(&messages[0]), flaws),
        }
    });
    (url, load)
}
