//! Records the calls to a costly system, and replays them offline.

use std::io::ErrorKind;
use std::sync::{Mutex, PoisonError};

use mt_core::case::calling::{Counter, start_call};
use mt_core::case::marks::Mark;
use mt_core::case::{discard, label_origin, unusable};
use mt_core::codec::{self, Value};
use mt_core::secrets::{in_json, reveal};
use mt_options::{CallMode, StableHasher};
use serde_core::Serialize;
use serde_core::de::DeserializeOwned;

use super::answers::{Answers, FirstKey, error_in};
use super::claim::Claim;
use super::file;
use super::request::{Request, asker_of};
use crate::json::canonical;

/// A JSON Lines file of requests and answers.
///
/// With `METAMORPHIC_CALLS=record` each call is added to it. With `METAMORPHIC_CALLS=replay` the
/// system is not called, and the report says so. With `METAMORPHIC_CALLS=fill` it is called only for
/// what the file lacks. Otherwise calls pass straight through.
///
/// ```
/// static CALLS: metamorphic::calls::Recording = metamorphic::calls::Recording::at("calls.jsonl");
///
/// assert_eq!(CALLS.call("Hello", || 5), 5);
/// ```
#[derive(Debug)]
pub struct Recording {
    pub(crate) path: &'static str,
    answers: Mutex<Option<Answers>>,
}

/// A request whose answer is to be added to the file.
struct Asking {
    request: Request,
    is_filling: bool,
    _claim: Option<Claim>,
}

/// A recorded answer, or else what becomes of the system's.
type Found<T> = Result<T, Option<Box<Asking>>>;

fn as_json(value: &impl Serialize) -> Value {
    codec::to_large_value(value)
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

    /// The answer to `request`, from `system` or from the file. It belongs to the function in which
    /// `system` is written.
    pub fn call<T: Serialize + DeserializeOwned>(
        &self,
        request: impl Serialize,
        system: impl FnOnce() -> T,
    ) -> T {
        self.call_as(asker_of(&system), request, system)
    }

    pub(crate) fn call_as<T: Serialize + DeserializeOwned>(
        &self,
        asker: String,
        request: impl Serialize,
        system: impl FnOnce() -> T,
    ) -> T {
        self.recorded(asker, &request).unwrap_or_else(|asking| {
            let call = start_call(self.path, Counter::Recording);
            let answer = system();
            call.returned();
            self.keep(asking, answer)
        })
    }

    /// Like [`Self::call`], for a system that is `async`.
    pub async fn call_async<T: Serialize + DeserializeOwned>(
        &self,
        request: impl Serialize,
        system: impl Future<Output = T>,
    ) -> T {
        match self.recorded(asker_of(&system), &request) {
            Ok(answer) => answer,
            Err(asking) => {
                // The future stays `Send`, so it cannot hold the running case while it waits.
                let started = start_call(self.path, Counter::Recording).detach();
                let answer = system.await;
                started.returned();
                self.keep(asking, answer)
            }
        }
    }

    fn keep<T: Serialize>(&self, asking: Option<Box<Asking>>, answer: T) -> T {
        let Some(asking) = asking else { return answer };
        let json = as_json(&answer);
        if !(asking.is_filling && matches!(error_in(&json), Some(Some(Mark::Busy(_))))) {
            let line = asking.request.line(json, asking.is_filling);
            file::append(self.path, &line).unwrap_or_else(|error| {
                unusable(format!("cannot write the recording {}: {error}", self.path))
            });
        }
        answer
    }

    /// The answers so far. With `refresh`, also those that have been added since the last look.
    #[inline]
    fn with_answers<T>(
        &self,
        mode: CallMode,
        refresh: bool,
        look: impl FnOnce(&mut Answers) -> T,
    ) -> T {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if answers.is_none() || refresh {
            let mut known = answers.take().unwrap_or_default();
            let text = match file::read_from(self.path, &mut known.offset) {
                Err(error) if error.kind() == ErrorKind::NotFound && mode == CallMode::Fill => {
                    String::new()
                }
                Err(error) => unusable(format!(
                    "cannot read the recording {}: {error}; make it with METAMORPHIC_CALLS=fill",
                    self.path
                )),
                Ok(text) => text,
            };
            known
                .read(&text)
                .unwrap_or_else(|cause| unusable(format!("{}:{cause}", self.path)));
            *answers = Some(known);
        }
        look(answers.get_or_insert_default())
    }

    fn recorded<T: DeserializeOwned>(&self, asker: String, request: &impl Serialize) -> Found<T> {
        let mode = CallMode::from_environment().unwrap_or_else(|cause| unusable(cause));
        if mode == CallMode::Live {
            return Err(None);
        }
        let first_key = || Some(canonical(&serde_json::to_value(request).ok()?));
        let call = self.look_up(Request::new(asker, as_json(request)), &first_key, mode)?;
        let answer = call["answer"].clone();
        let answer = if call["format"].as_u64() == Some(1) {
            T::deserialize(serde_json::json!(answer)).map_err(|error| error.to_string())
        } else {
            codec::from_value(in_json(answer, reveal))
        };
        Ok(answer.unwrap_or_else(|error| {
            unusable(format!(
                "an answer in {} no longer fits its type: {error}; record it again",
                self.path
            ))
        }))
    }

    #[inline]
    fn look_up(&self, request: Request, first_key: FirstKey<'_>, mode: CallMode) -> Found<Value> {
        let mut claim = None;
        let call = match mode {
            CallMode::Live | CallMode::Record => None,
            CallMode::Replay => Some(self.replayed(&request, first_key)),
            CallMode::Fill if request.round.is_none() => {
                discard("a probe, which `fill` does not pay for")
            }
            CallMode::Fill => {
                let find = |refresh| {
                    self.with_answers(mode, refresh, |all| all.for_round(&request, first_key))
                };
                find(false).or_else(|| {
                    claim = self.claim(&request);
                    find(true)
                })
            }
        };
        if call.is_some() && mode == CallMode::Fill {
            label_origin(&format!("taken from {} where it had them", self.path));
        }
        call.ok_or_else(|| {
            Some(Box::new(Asking {
                request,
                is_filling: mode == CallMode::Fill,
                _claim: claim,
            }))
        })
    }

    #[inline]
    fn claim(&self, request: &Request) -> Option<Claim> {
        let file = std::path::absolute(self.path).unwrap_or_default();
        let question = format!("{} {} {}", file.display(), request.system, request.key);
        Claim::wait_for(StableHasher::of_text(&question)).unwrap_or_else(|error| {
            unusable(format!(
                "cannot write to the temporary folder: {error}; set TMPDIR"
            ))
        })
    }

    #[inline]
    fn replayed(&self, request: &Request, first_key: FirstKey<'_>) -> Value {
        let path = self.path;
        label_origin(&format!(
            "replayed from {path}, and not from the real system"
        ));
        match self.with_answers(CallMode::Replay, false, |all| all.next(request, first_key)) {
            Some(call) => call,
            None if request.round.is_none() => discard("a probe that was not recorded"),
            None => unusable(format!(
                "{path} has no answer to {} from `{}` and this `system(…)`\n\
                 the questions change with the relation, its `seed` and the version of metamorphic-testing\n\
                 give the relation a `seed`, and run it with METAMORPHIC_CALLS=fill to add the missing answers\n\
                 if that function was renamed or moved, rename the `asker` in the file",
                mt_core::text::cut(&request.key, 300),
                request.asker
            )),
        }
    }
}
