//! One request to the server, and what its status means.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use mt_core::case::unusable;
use mt_core::text::cut;
use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Uri};
use ureq::tls::TlsConfig;

use crate::calls::{Error, busy};
use crate::json::parse;

const TIMEOUT: Duration = Duration::from_secs(120);

/// The wait after a limiter's reply that names none.
const WAIT: Duration = Duration::from_secs(1);

/// A shorter key, such as the `none` that local servers take, may be part of any answer.
const SHORTEST_KEY: usize = 8;

#[derive(Clone)]
pub(super) struct Server {
    agent: Agent,
    base_url: String,
    pub key: Option<String>,
    pub needs_key: bool,
    pub headers: Vec<(&'static str, String)>,
    pub timeout: Duration,
}

fn is_local(url: &str) -> bool {
    let url = url.parse::<Uri>().unwrap_or_default();
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host
            .parse()
            .is_ok_and(|address: IpAddr| address.is_loopback())
}

/// `Retry-After` is in seconds or is a date. Some servers add the same in milliseconds.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let seconds =
        |name, unit: f64| Duration::try_from_secs_f64(text(name)?.parse::<f64>().ok()? * unit).ok();
    let until = || {
        let date = httpdate::parse_http_date(text("retry-after")?).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or(WAIT))
    };
    seconds("retry-after-ms", 0.001)
        .or_else(|| seconds("retry-after", 1.0))
        .or_else(until)
}

impl Server {
    pub(super) fn at(base_url: &str) -> Self {
        // ring has no post-quantum key exchange, and builds in a fraction of the time of the other.
        #[allow(deprecated)]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
        let mut config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0);
        if is_local(base_url) {
            config = config.proxy(None);
        }
        Self {
            agent: config.build().into(),
            base_url: base_url.trim_end_matches('/').into(),
            key: None,
            needs_key: false,
            headers: Vec::new(),
            timeout: TIMEOUT,
        }
    }

    /// A server may quote the key that it refuses.
    fn without_key(&self, text: String) -> String {
        match self.key.as_ref().filter(|key| key.len() >= SHORTEST_KEY) {
            Some(key) => text.replace(key, "<the key>"),
            None => text,
        }
    }

    pub(super) fn post(&self, path: &str, body: &str) -> Result<Value, Error> {
        if self.needs_key && self.key.is_none() {
            unusable(
                "the client has no server; set OPENAI_BASE_URL, or OPENAI_API_KEY for OpenAI's",
            );
        }
        let mut request = self.agent.post(format!("{}/{path}", self.base_url));
        let bearer = self
            .key
            .as_ref()
            .map(|key| ("Authorization", format!("Bearer {key}")));
        for (name, value) in self.headers.iter().chain(&bearer) {
            request = request.header(*name, value);
        }
        let request = request.content_type("application/json").config();
        let failed = |error| self.without_key(format!("the request to /{path} failed: {error}"));
        let request = request.timeout_global(Some(self.timeout)).build();
        let mut response = request.send(body).map_err(failed)?;
        let text = self.without_key(response.body_mut().read_to_string().map_err(failed)?);
        let (status, wait) = (response.status(), retry_after(response.headers()));
        let reply = parse(&text).unwrap_or_default();
        match (status.as_u16(), wait) {
            (200..300, _) if reply.is_object() && reply["error"].is_null() => Ok(reply),
            // No wait brings back a quota that is used up.
            (429, _) if reply["error"]["code"] != "insufficient_quota" => {
                Err(busy(wait.unwrap_or(WAIT)))
            }
            (503, Some(wait)) => Err(busy(wait)),
            _ => {
                let cause = reply["error"]["message"].as_str().unwrap_or(text.trim());
                Err(format!("/{path} answered {status}: {}", cut(cause, 400)).into())
            }
        }
    }
}
