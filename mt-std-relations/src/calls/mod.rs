//! Records the calls to a costly system, and replays them offline.

mod answers;
mod claim;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use mt_core::case::calling::{Counter, start_call};
use mt_core::case::{discard, label_origin, unusable};
use mt_options::{CallMode, StableHasher};
use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use serde_json::Value;

use crate::encoding::read_text;
use crate::json::canonical;
use answers::{Answers, Caller, is_error};
use claim::Claim;

/// A JSON Lines file of requests and answers.
///
/// With `METAMORPHIC_CALLS=record` each call is added to it. With `METAMORPHIC_CALLS=replay` the
/// system is not called, and the report says so. With `METAMORPHIC_CALLS=fill` it is called only for
/// what the file lacks. Otherwise calls pass straight through.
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

/// A request that the real system is about to get.
struct Asking {
    request: Value,
    caller: Caller,
    mode: CallMode,
    _claim: Option<Claim>,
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
        self.recorded(&request).unwrap_or_else(|asking| {
            let call = start_call(self.path, Counter::Recording);
            let answer = system();
            call.returned();
            self.keep(&asking, answer)
        })
    }

    /// Like [`Self::call`], for a system that is `async`.
    pub async fn call_async<T: Serialize + DeserializeOwned>(
        &self,
        request: impl Serialize,
        system: impl Future<Output = T>,
    ) -> T {
        match self.recorded(&request) {
            Ok(answer) => answer,
            Err(asking) => {
                // The future stays `Send`, so it cannot hold the running case while it waits.
                let started = start_call(self.path, Counter::Recording).detach();
                let answer = system.await;
                started.returned();
                self.keep(&asking, answer)
            }
        }
    }

    fn keep<T: Serialize>(&self, asking: &Asking, answer: T) -> T {
        if asking.mode == CallMode::Live {
            return answer;
        }
        let json = as_json(&answer);
        let is_filling = asking.mode == CallMode::Fill;
        if !(is_filling && is_error(&json)) {
            let line = asking.caller.line(&asking.request, json, is_filling);
            self.append(&line).unwrap_or_else(|error| {
                unusable(format!("cannot write the recording {}: {error}", self.path))
            });
        }
        answer
    }

    /// One write of a whole line, so that other threads and processes can add theirs.
    #[inline]
    fn append(&self, line: &str) -> io::Result<()> {
        std::fs::create_dir_all(Path::new(self.path).parent().unwrap_or(Path::new("")))?;
        let mut file = File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(self.path)?;
        // An editor may have taken the last line end away.
        let mut last = [b'\n'];
        if file.seek(SeekFrom::End(-1)).is_ok() {
            file.read_exact(&mut last)?;
        }
        file.write_all(
            [if last == [b'\n'] { "" } else { "\n" }, line]
                .concat()
                .as_bytes(),
        )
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
            let text = match read_text(Path::new(self.path)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && mode == CallMode::Fill => {
                    String::new()
                }
                Err(error) => unusable(format!(
                    "cannot read the recording {}: {error}; make it with METAMORPHIC_CALLS=fill",
                    self.path
                )),
                Ok(text) => text,
            };
            let mut known = answers.take().unwrap_or_default();
            known
                .read(&text, mode == CallMode::Fill)
                .unwrap_or_else(|cause| unusable(format!("{}:{cause}", self.path)));
            *answers = Some(known);
        }
        look(answers.get_or_insert_default())
    }

    /// The recorded answer, or what it takes to ask the system.
    fn recorded<T: DeserializeOwned>(&self, request: &impl Serialize) -> Result<T, Box<Asking>> {
        let mode = CallMode::from_environment().unwrap_or_else(|cause| unusable(cause));
        let request = if mode == CallMode::Live {
            Value::Null
        } else {
            as_json(request)
        };
        let answer = self.look_up(request, mode)?;
        Ok(T::deserialize(answer).unwrap_or_else(|error| {
            unusable(format!(
                "an answer in {} no longer fits its type: {error}; record it again",
                self.path
            ))
        }))
    }

    #[inline]
    fn look_up(&self, request: Value, mode: CallMode) -> Result<Value, Box<Asking>> {
        let caller = Caller::running();
        let key = canonical(&request);
        let mut claim = None;
        let answer = match mode {
            CallMode::Live | CallMode::Record => None,
            CallMode::Replay => Some(self.replayed(&caller, &key)),
            CallMode::Fill if caller.round.is_none() => {
                discard("a probe, which `fill` does not pay for")
            }
            CallMode::Fill => {
                let find = |refresh| {
                    self.with_answers(mode, refresh, |answers| answers.for_round(&caller, &key))
                };
                find(false).or_else(|| {
                    claim = self.claim(&caller, &key);
                    find(true)
                })
            }
        };
        if answer.is_some() && mode == CallMode::Fill {
            label_origin(&format!("taken from {} where it had them", self.path));
        }
        answer.ok_or_else(|| {
            Box::new(Asking {
                request,
                caller,
                mode,
                _claim: claim,
            })
        })
    }

    #[inline]
    fn claim(&self, caller: &Caller, request: &str) -> Option<Claim> {
        let file = std::path::absolute(self.path).unwrap_or_default();
        let question = StableHasher::of_text(&format!(
            "{} {} {request}",
            file.display(),
            canonical(&caller.system)
        ));
        Claim::wait_for(question).unwrap_or_else(|error| {
            unusable(format!(
                "cannot write to the temporary folder: {error}; set TMPDIR"
            ))
        })
    }

    #[inline]
    fn replayed(&self, caller: &Caller, request: &str) -> Value {
        label_origin(&format!(
            "replayed from {}, and not from the real system",
            self.path
        ));
        match self.with_answers(CallMode::Replay, false, |answers| {
            answers.next(caller, request)
        }) {
            Some(answer) => answer,
            None if caller.round.is_none() => discard("a probe that was not recorded"),
            None => unusable(format!(
                "{} has no answer to {request} from this `system(…)`\n\
                 the questions change with the relation, its `seed` and the version of metamorphic-testing\n\
                 give the relation a `seed`, and run it with METAMORPHIC_CALLS=fill to add the missing answers",
                self.path
            )),
        }
    }
}
