//! The lines of a recording, and which of them answer a request.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use mt_core::case::calling::turn;
use mt_core::case::current;
use serde_json::{Value, json};

use crate::json::{canonical, parse};

const FORMAT: u64 = 1;

/// The `run` of every line that `fill` adds. They belong to no one relation.
const FILLED: &str = "fill";

/// Who makes a call.
pub(super) struct Caller {
    relation: &'static str,
    /// The facts of its `system(…)`, as an object.
    pub system: Value,
    case: u64,
    /// Which repeat of the case this is. `None` in a run that only measures noise.
    pub round: Option<u64>,
}

impl Caller {
    #[inline]
    pub(super) fn running() -> Self {
        let running = current();
        let (case, round) = turn();
        Self {
            relation: running.as_ref().map_or("", |case| case.path),
            system: Value::from_iter(running.iter().flat_map(|case| case.options.system.clone())),
            case,
            round,
        }
    }

    #[inline]
    pub(super) fn line(&self, request: &Value, answer: Value, is_filling: bool) -> String {
        /// Tells this recording from earlier ones in the same file.
        static RUN: LazyLock<String> =
            LazyLock::new(|| format!("{:016x}", RandomState::new().hash_one(0)));
        let mut call = json!({ "format": FORMAT, "request": request, "answer": answer, "system": self.system, "run": FILLED });
        if !is_filling {
            call["run"] = RUN.as_str().into();
            call["relation"] = self.relation.into();
            // Cases that overlap are recorded as they end, and replayed in order.
            call["case"] = self.round.map_or(u64::MAX, |_| self.case).into();
        }
        format!("{call}\n")
    }
}

/// Whether an answer is the JSON of an `Err`.
#[inline]
pub(super) fn is_error(answer: &Value) -> bool {
    answer
        .as_object()
        .is_some_and(|fields| fields.len() == 1 && fields.contains_key("Err"))
}

#[derive(Debug, Default)]
pub(super) struct Answers {
    /// The lines for each request, oldest first.
    calls: BTreeMap<String, Vec<Value>>,
    lines_read: usize,
    /// How many answers each relation has had to each request. One count for all would depend on
    /// the order in which tests run.
    given: BTreeMap<(&'static str, String), usize>,
}

impl Answers {
    /// Adds the lines that have not been read yet. An error starts with the number of its line.
    #[inline]
    pub(super) fn read(&mut self, text: &str, is_growing: bool) -> Result<(), String> {
        for line in text.split_inclusive('\n').skip(self.lines_read) {
            let number = self.lines_read + 1;
            let call = parse(line).unwrap_or_default();
            match call["format"].as_u64() {
                Some(FORMAT) if call.get("answer").is_some() => self.add(call),
                Some(newer) if newer > FORMAT => {
                    return Err(format!(
                        "{number}: format {newer} is newer than this version's; upgrade metamorphic-testing"
                    ));
                }
                // Another process is writing it.
                _ if is_growing && !line.ends_with('\n') && line.starts_with('{') => return Ok(()),
                _ if line.trim().is_empty() => {}
                _ => {
                    return Err(format!(
                        "{number}: this is not a recorded call; delete the line"
                    ));
                }
            }
            self.lines_read = number;
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, call: Value) {
        self.calls
            .entry(canonical(&call["request"]))
            .or_default()
            .push(call);
    }

    /// The lines of the newest run that has the request. A relation's own come first.
    #[inline]
    fn newest<'a>(
        &'a self,
        caller: &Caller,
        request: &str,
        may_use: &dyn Fn(&Value) -> bool,
    ) -> Vec<&'a Value> {
        let mut usable = Vec::from_iter(
            self.calls
                .get(request)
                .into_iter()
                .flatten()
                .filter(|call| may_use(call)),
        );
        let own = usable
            .iter()
            .rfind(|call| call["relation"] == caller.relation);
        let Some(&newest) = own.or(usable.last()) else {
            return usable;
        };
        let filled = Vec::from_iter(usable.iter().copied().filter(|call| call["run"] == FILLED));
        usable.retain(|call| {
            call["run"] == newest["run"]
                && call["relation"] == newest["relation"]
                && call["run"] != FILLED
        });
        usable.sort_by_key(|call| call["case"].as_u64());
        [usable, filled].concat()
    }

    /// For `replay`: the answers in turn, noise and all. Those of `fill` go by the repeat.
    #[inline]
    pub(super) fn next(&mut self, caller: &Caller, request: &str) -> Option<Value> {
        // A line that does not say which system answered serves any.
        let run = self.newest(caller, request, &|call| {
            call["system"].is_null() || call["system"] == caller.system
        });
        if run.last()?["run"] == FILLED {
            return self.for_round(caller, request);
        }
        // One answer given twice would pass for a system without noise.
        if run.len() == 1 && caller.round.is_none() {
            return None;
        }
        let key = (caller.relation, request.to_owned());
        let given = self.given.get(&key).copied().unwrap_or(0);
        let answer = run[given % run.len()]["answer"].clone();
        self.given.insert(key, given + 1);
        Some(answer)
    }

    /// For `fill`: each repeat of a case has an answer of its own, and an error is none.
    #[inline]
    pub(super) fn for_round(&self, caller: &Caller, request: &str) -> Option<Value> {
        let states_no_system = caller.system == json!({});
        let may_use = |call: &Value| {
            !is_error(&call["answer"])
                && (call["system"] == caller.system || call["system"].is_null() && states_no_system)
        };
        let run = self.newest(caller, request, &may_use);
        Some(run.get(caller.round? as usize)?["answer"].clone())
    }
}
