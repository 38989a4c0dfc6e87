//! Records the calls to a costly system, and replays them offline.

mod answers;

use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use mt_core::case::{count_call, label_origin, unusable};
use mt_core::codec;
use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use serde_json::Value;

use answers::{Answers, Caller};

/// A JSON Lines file of requests and answers.
///
/// With `METAMORPHIC_CALLS=record` each call is added to it. With `METAMORPHIC_CALLS=replay` the
/// system is not called, and the report says so. Otherwise calls pass straight through.
#[derive(Debug)]
pub struct Recording {
    path: &'static str,
    answers: Mutex<Option<Answers>>,
}

/// Says that the running relation's answers come from a stand-in. Its report then says so.
#[inline]
pub fn stubbed() {
    label_origin("stubbed, and not from the real system");
}

#[inline]
fn mode_is(wanted: &str) -> bool {
    match std::env::var("METAMORPHIC_CALLS")
        .unwrap_or_default()
        .as_str()
    {
        mode @ ("record" | "replay" | "live" | "") => mode == wanted,
        other => unusable(format!(
            "METAMORPHIC_CALLS={other:?} must be record, replay or live"
        )),
    }
}

fn as_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value)
        .unwrap_or_else(|error| unusable(format!("a call cannot be recorded as JSON: {error}")))
}

impl Recording {
    /// The recording at this path, from the package's folder. Keep it in a `static`.
    pub const fn at(path: &'static str) -> Self {
        Self {
            path,
            answers: Mutex::new(None),
        }
    }

    /// The answer to `request`, from `system` or from the file.
    pub fn call<T: Serialize + DeserializeOwned>(
        &self,
        request: impl Serialize,
        system: impl FnOnce() -> T,
    ) -> T {
        self.replayed(&request)
            .unwrap_or_else(|| self.recorded(&request, system()))
    }

    /// Like [`Self::call`], for a system that is `async`.
    pub async fn call_async<T: Serialize + DeserializeOwned>(
        &self,
        request: impl Serialize,
        system: impl Future<Output = T>,
    ) -> T {
        match self.replayed(&request) {
            Some(answer) => answer,
            None => self.recorded(&request, system.await),
        }
    }

    fn recorded<T: Serialize>(&self, request: &impl Serialize, answer: T) -> T {
        if mode_is("record") {
            // One write of a whole line, so that other threads and processes can add theirs.
            let line = Caller::running().line(as_json(request), as_json(&answer));
            let folder =
                std::fs::create_dir_all(Path::new(self.path).parent().unwrap_or(Path::new("")));
            let written = folder.and_then(|()| {
                std::fs::File::options()
                    .create(true)
                    .append(true)
                    .open(self.path)?
                    .write_all(line.as_bytes())
            });
            written.unwrap_or_else(|error| {
                unusable(format!("cannot write the recording {}: {error}", self.path))
            });
        }
        answer
    }

    #[inline]
    fn load(&self) -> Result<Answers, String> {
        let text = mt_core::files::read_text(Path::new(self.path));
        let text = text.map_err(|error| {
            format!(
                "cannot read the recording {}: {error}; make it with METAMORPHIC_CALLS=record",
                self.path
            )
        })?;
        Answers::parse(&text).map_err(|cause| format!("{}:{cause}", self.path))
    }

    /// `None` if the system is to be called, which then counts towards `max_calls`.
    fn replayed<T: DeserializeOwned>(&self, request: &impl Serialize) -> Option<T> {
        if !mode_is("replay") {
            count_call(self.path);
            return None;
        }
        label_origin(&format!(
            "replayed from {}, and not from the real system",
            self.path
        ));
        let request = codec::canonical(&as_json(request));
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let answers =
            answers.get_or_insert_with(|| self.load().unwrap_or_else(|cause| unusable(cause)));
        let Some(answer) = answers.next(&Caller::running(), &request) else {
            unusable(format!(
                "{} has no answer to {request} from this `system(…)`\ngive the relation a `seed`, and run it with METAMORPHIC_CALLS=record",
                self.path
            ))
        };
        let answer = T::deserialize(answer);
        Some(answer.unwrap_or_else(|error| {
            unusable(format!(
                "an answer in {} no longer fits its type: {error}; record it again",
                self.path
            ))
        }))
    }
}
