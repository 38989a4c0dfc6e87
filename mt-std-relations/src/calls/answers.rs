//! The lines of a recording, and which of them answer a request.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use mt_core::case::running_relation;
use mt_core::codec;
use serde_json::{Value, json};

const FORMAT: u64 = 1;

/// Who makes a call.
pub(super) struct Caller {
    relation: &'static str,
    /// The facts of its `system(…)`, as an object.
    system: Value,
}

impl Caller {
    #[inline]
    pub(super) fn running() -> Self {
        let (relation, system) = running_relation().unwrap_or_default();
        Self {
            relation,
            system: Value::from_iter(system),
        }
    }

    #[inline]
    pub(super) fn line(&self, request: Value, answer: Value) -> String {
        /// Tells this recording from earlier ones in the same file.
        static RUN: LazyLock<String> =
            LazyLock::new(|| format!("{:016x}", RandomState::new().hash_one(0)));
        let call = json!({ "format": FORMAT, "request": request, "answer": answer, "relation": self.relation, "system": self.system, "run": *RUN });
        format!("{call}\n")
    }

    /// Release 0.1 did not say which system answered, so its lines serve any.
    #[inline]
    fn may_use(&self, call: &Value) -> bool {
        call["system"].is_null() || call["system"] == self.system
    }
}

#[derive(Debug, Default)]
pub(super) struct Answers {
    /// The lines for each request, oldest first.
    calls: BTreeMap<String, Vec<Value>>,
    /// How many answers each relation has had to each request. One count for all would depend on
    /// the order in which tests run.
    given: BTreeMap<(&'static str, String), usize>,
}

impl Answers {
    /// An error starts with the number of its line.
    #[inline]
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut answers = Self::default();
        for (number, line) in (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty())
        {
            let call = codec::parse(line).unwrap_or_default();
            match call["format"].as_u64() {
                Some(FORMAT) if call.get("answer").is_some() => answers
                    .calls
                    .entry(codec::canonical(&call["request"]))
                    .or_default()
                    .push(call),
                Some(newer) if newer > FORMAT => {
                    return Err(format!(
                        "{number}: format {newer} is newer than this version's; upgrade metamorphic-testing"
                    ));
                }
                _ => {
                    return Err(format!(
                        "{number}: this is not a recorded call; delete the line"
                    ));
                }
            }
        }
        Ok(answers)
    }

    /// The answers of the newest run in turn, noise and all. A relation's own come first.
    #[inline]
    pub(super) fn next(&mut self, caller: &Caller, request: &str) -> Option<&Value> {
        let usable = Vec::from_iter(
            self.calls
                .get(request)?
                .iter()
                .filter(|call| caller.may_use(call)),
        );
        let own = usable
            .iter()
            .rfind(|call| call["relation"] == caller.relation);
        let newest = *own.or(usable.last())?;
        let is_of_that_run =
            |call: &&Value| call["run"] == newest["run"] && call["relation"] == newest["relation"];
        let run = Vec::from_iter(usable.into_iter().filter(is_of_that_run));
        let given = self
            .given
            .entry((caller.relation, request.into()))
            .or_default();
        *given += 1;
        Some(&run[(*given - 1) % run.len()]["answer"])
    }
}
