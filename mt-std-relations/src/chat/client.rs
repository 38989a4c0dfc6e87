//! The client's settings, and the one way by which its requests go out.

use std::fmt::{self, Debug};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use mt_core::case::calling::{Counter, add_tokens, start_call};
use mt_core::case::unusable;
use serde_core::Serialize;
use serde_json::{Map, Value, json};

use super::http::Server;
use crate::calls::{Error, Recording};
use crate::json::parse;

/// The name of its calls in a report, and of its lines in a recording. Stored files hold it.
const NAME: &str = "chat";

/// The tokens that a server has billed. A recorded answer costs none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tokens {
    /// In requests.
    pub input: u64,
    /// In answers.
    pub output: u64,
}

/// A model on an OpenAI-style server. Clones share their connections and their count of tokens.
///
/// A refusal, a reply that was cut off and JSON that does not fit are
/// [`invalid`](crate::calls::invalid). A limiter's reply is [`busy`](crate::calls::busy), for the
/// time in its `Retry-After`. The key is never recorded or shown.
///
/// ```
/// let client = metamorphic::chat::Client::new("http://127.0.0.1:8080/v1", "tiny")
///     .instructions("Answer in one word.")
///     .set("temperature", 0);
/// assert_eq!(client.model_name(), "tiny");
/// ```
#[derive(Clone)]
pub struct Client {
    server: Server,
    model: Option<String>,
    pub(super) embedding_model: Option<String>,
    pub(super) instructions: Option<String>,
    /// Further fields of every chat request.
    pub(super) fields: Map<String, Value>,
    recording: Option<&'static Recording>,
    tokens: Arc<Mutex<Tokens>>,
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl Client {
    /// A client for the server at `base_url`, such as `http://127.0.0.1:8080/v1`. It has no key.
    pub fn new(base_url: &str, model: &str) -> Self {
        Self::at(base_url).model(model)
    }

    fn at(base_url: &str) -> Self {
        Self {
            server: Server::at(base_url),
            model: None,
            embedding_model: None,
            instructions: None,
            fields: Map::new(),
            recording: None,
            tokens: Arc::default(),
        }
    }

    /// Reads `OPENAI_BASE_URL` (by default OpenAI's), `OPENAI_API_KEY`, `OPENAI_ORG_ID`,
    /// `OPENAI_PROJECT_ID`, `OPENAI_MODEL` and `OPENAI_EMBEDDING_MODEL`.
    pub fn from_env() -> Self {
        let base_url = variable("OPENAI_BASE_URL");
        let mut client = Self::at(base_url.as_deref().unwrap_or("https://api.openai.com/v1"));
        client.server.key = variable("OPENAI_API_KEY");
        client.server.needs_key = base_url.is_none();
        for (header, name) in [
            ("OpenAI-Organization", "OPENAI_ORG_ID"),
            ("OpenAI-Project", "OPENAI_PROJECT_ID"),
        ] {
            client
                .server
                .headers
                .extend(variable(name).map(|value| (header, value)));
        }
        client.model = variable("OPENAI_MODEL");
        client.embedding_model = variable("OPENAI_EMBEDDING_MODEL");
        client
    }

    /// Sets the model that chats.
    #[must_use]
    pub fn model(mut self, name: &str) -> Self {
        self.model = Some(name.into());
        self
    }

    /// Sets the model that embeds.
    #[must_use]
    pub fn embedding_model(mut self, name: &str) -> Self {
        self.embedding_model = Some(name.into());
        self
    }

    /// Sets the key, which is sent as a bearer token.
    #[must_use]
    pub fn key(mut self, key: &str) -> Self {
        self.server.key = Some(key.trim().to_owned()).filter(|key| !key.is_empty());
        self
    }

    /// Sets the system message that starts every conversation.
    #[must_use]
    pub fn instructions(mut self, text: &str) -> Self {
        self.instructions = Some(text.into());
        self
    }

    /// Sets a field of every chat request, such as `temperature` or `max_completion_tokens`.
    #[must_use]
    pub fn set(mut self, field: &str, value: impl Serialize) -> Self {
        let value = serde_json::to_value(value)
            .unwrap_or_else(|error| unusable(format!("the field `{field}` is not JSON: {error}")));
        self.fields.insert(field.into(), value);
        self
    }

    /// Sets how long one request may take. The default is two minutes.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.server.timeout = timeout;
        self
    }

    /// Sends every request through this recording, which holds its path and its body.
    #[must_use]
    pub fn recording(mut self, recording: &'static Recording) -> Self {
        self.recording = Some(recording);
        self
    }

    /// The model that chats, as for `system(model = …)`.
    pub fn model_name(&self) -> &str {
        self.model.as_deref().unwrap_or_else(|| {
            unusable("the client has no model; set OPENAI_MODEL, or call `model`")
        })
    }

    /// What this client and its clones have been billed for. A run's record has its own count.
    pub fn tokens(&self) -> Tokens {
        *self.tokens.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `body` is text, because the order of a schema's keys is the order in which a model writes them.
    pub(super) fn post(&self, path: &str, body: &str) -> Result<Value, Error> {
        let counted_as = self.recording.map_or(NAME, |recording| recording.path);
        let send = || {
            let reply = self.server.post(path, body)?;
            let [input, output] = ["prompt_tokens", "completion_tokens"]
                .map(|name| reply["usage"][name].as_u64().unwrap_or(0));
            let mut tokens = self.tokens.lock().unwrap_or_else(PoisonError::into_inner);
            tokens.input += input;
            tokens.output += output;
            add_tokens(counted_as, input, output);
            Ok(reply)
        };
        let Some(recording) = self.recording else {
            let call = start_call(NAME, Counter::Recording);
            let reply = send();
            call.returned();
            return reply;
        };
        let request = json!({ "path": path, "body": parse(body).unwrap_or_default() });
        recording.call_as(NAME.into(), request, send)
    }
}

impl Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "<a client for {}>",
            self.model.as_deref().unwrap_or("no model")
        )
    }
}
