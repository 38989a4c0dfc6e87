//! Records the calls to a costly system, and replays them offline.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use mt_core::case::{label_origin, unusable};
use mt_core::codec;
use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use serde_json::{Value, json};

const FORMAT: u64 = 1;

/// For each request, its answers in order and how many were given out.
type Answers = BTreeMap<String, (Vec<Value>, usize)>;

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
            let line = format!(
                "{}\n",
                json!({ "format": FORMAT, "request": as_json(request), "answer": as_json(&answer) })
            );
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
        let mut answers = Answers::new();
        for (number, line) in (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty())
        {
            let mut call = codec::parse(line).unwrap_or_default();
            match (
                call["format"].as_u64(),
                call.get_mut("answer").map(Value::take),
            ) {
                (Some(FORMAT), Some(answer)) => answers
                    .entry(codec::canonical(&call["request"]))
                    .or_default()
                    .0
                    .push(answer),
                (Some(newer), _) if newer > FORMAT => {
                    return Err(format!(
                        "{}:{number}: format {newer} is newer than this version's; upgrade metamorphic-testing",
                        self.path
                    ));
                }
                _ => {
                    return Err(format!(
                        "{}:{number}: this is not a recorded call; delete the line",
                        self.path
                    ));
                }
            }
        }
        Ok(answers)
    }

    /// A request that was recorded several times gives its answers in turn, noise and all.
    fn replayed<T: DeserializeOwned>(&self, request: &impl Serialize) -> Option<T> {
        if !mode_is("replay") {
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
        let Some((known, given)) = answers.get_mut(&request) else {
            unusable(format!(
                "{} has no answer to {request}\ngive the relation a `seed`, and run it with METAMORPHIC_CALLS=record",
                self.path
            ))
        };
        *given += 1;
        let answer = T::deserialize(&known[(*given - 1) % known.len()]);
        Some(answer.unwrap_or_else(|error| {
            unusable(format!(
                "an answer in {} no longer fits its type: {error}; record it again",
                self.path
            ))
        }))
    }
}
