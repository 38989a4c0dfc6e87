//! The lines of a recording, and which of them answer a request.

use std::collections::BTreeMap;

use mt_core::case::calling::failed_when_recorded;
use mt_core::case::marks::Mark;
use mt_core::codec::{self, Value};

use super::request::{FILLED, FORMAT, Request};
use crate::json::canonical;

/// The mark of an answer that is the JSON of an `Err`, if it has one. `None` for any other answer.
#[inline]
pub(super) fn error_in(answer: &Value) -> Option<Option<Mark>> {
    let fields = answer.as_object().filter(|fields| fields.len() == 1)?;
    Some(Mark::of(&fields.get("Err")?.to_string()))
}

/// An unusable answer is still the system's answer, and asking again would hide it.
fn is_answer(call: &Value) -> bool {
    matches!(error_in(&call["answer"]), None | Some(Some(Mark::Invalid)))
}

fn is_filled(call: &Value) -> bool {
    call["run"].as_str() == Some(FILLED)
}

/// Gives a request's text as format 1 wrote it.
pub(super) type FirstKey<'a> = &'a dyn Fn() -> Option<String>;

#[derive(Debug, Default)]
pub(super) struct Answers {
    /// How many bytes and lines of the file have been read.
    pub offset: u64,
    lines_read: usize,
    /// The lines for each request with their numbers, in format 1 and in the current one.
    calls: [BTreeMap<String, Vec<(usize, Value)>>; 2],
    /// How many answers each relation has had to each request, from each asker's lines. One count
    /// for all would depend on the order in which tests run.
    given: BTreeMap<(&'static str, String, String), usize>,
}

/// The lines of the newest run that has the request, by their cases. A relation's own come first.
#[inline]
fn newest_run<'a>(mut calls: Vec<&'a Value>, request: &Request) -> Vec<&'a Value> {
    let is_own = |call: &&&Value| call["relation"].as_str() == Some(request.relation);
    let Some(&newest) = calls.iter().rfind(is_own).or(calls.last()) else {
        return calls;
    };
    calls.retain(|call| call["run"] == newest["run"] && call["relation"] == newest["relation"]);
    calls.sort_by_key(|call| call["case"].as_u64());
    calls
}

impl Answers {
    /// Adds further lines of the file. An error starts with the number of its line.
    #[inline]
    pub(super) fn read(&mut self, text: &str) -> Result<(), String> {
        for line in text.lines() {
            self.lines_read += 1;
            let number = self.lines_read;
            let call = codec::parse(line).unwrap_or_default();
            let (calls, key) = match call["format"].as_u64() {
                Some(newer) if newer > FORMAT => {
                    return Err(format!(
                        "{number}: format {newer} is newer than this version's; upgrade metamorphic-testing"
                    ));
                }
                Some(1) if call.get("answer").is_some() => {
                    let request = serde_json::json!(call["request"]);
                    (&mut self.calls[0], canonical(&request))
                }
                Some(FORMAT) if call.get("answer").is_some() => {
                    (&mut self.calls[1], call["request"].to_string())
                }
                _ if line.trim().is_empty() => continue,
                _ => {
                    return Err(format!(
                        "{number}: this is not a recorded call; delete the line"
                    ));
                }
            };
            calls.entry(key).or_default().push((number, call));
        }
        Ok(())
    }

    /// The lines of this request, asker and system, oldest first. A line that names no asker or no
    /// system is any's.
    #[inline]
    fn lines(&self, request: &Request, first_key: FirstKey<'_>) -> Vec<&Value> {
        let [first, current] = &self.calls;
        let first = (!first.is_empty()).then(|| first.get(&first_key()?));
        let found = [first.flatten(), current.get(&request.key)];
        let mut lines = Vec::from_iter(found.into_iter().flatten().flatten());
        lines.sort_by_key(|(number, _)| *number);
        let is_for = |call: &&Value| {
            (call["system"].is_null() || call["system"] == request.system)
                && call["asker"]
                    .as_str()
                    .is_none_or(|name| name == request.asker)
        };
        Vec::from_iter(lines.iter().map(|(_, call)| call).filter(is_for))
    }

    /// For `replay`: the line of each answer in turn, noise and all. Those of `fill` go by the repeat.
    #[inline]
    pub(super) fn next(&mut self, request: &Request, first_key: FirstKey<'_>) -> Option<Value> {
        let lines = self.lines(request, first_key);
        let run = newest_run(lines.clone(), request);
        if is_filled(run.last()?) {
            let is_at = |call: &&Value| is_at(call, request);
            return self
                .for_round(request, first_key)
                .or_else(|| lines.iter().copied().rfind(is_at).cloned())
                .or_else(|| in_round(lines, request, |call| call["nth"].is_null()).cloned());
        }
        // One answer given twice would pass for a system without noise.
        if run.len() == 1 && request.round.is_none() {
            return None;
        }
        let asker = run[0]["asker"].to_string();
        let key = (request.relation, request.key.clone(), asker);
        let given = self.given.get(&key).copied().unwrap_or(0);
        let call = run[given % run.len()].clone();
        self.given.insert(key, given + 1);
        Some(call)
    }

    /// For `fill`: each repeat of a case has an answer of its own, and an error is none.
    #[inline]
    pub(super) fn for_round(&self, request: &Request, first_key: FirstKey<'_>) -> Option<Value> {
        let mut lines = self.lines(request, first_key);
        let names_a_system = request.system != Value::object([]);
        lines.retain(|call| !(names_a_system && call["system"].is_null()));
        let is_at = |call: &&&Value| is_at(call, request);
        let Some(&filled) = lines.iter().filter(is_at).find(|call| is_answer(call)) else {
            let is_nth = |call: &Value| call["nth"].as_u64().unwrap_or(0) == request.nth;
            return in_round(lines, request, is_nth).cloned();
        };
        let mut tries = lines.iter().filter(is_at);
        if tries.any(|call| !is_answer(call) && call["filled_by"] == filled["filled_by"]) {
            failed_when_recorded();
        }
        Some(filled.clone())
    }
}

/// Whether `fill` added this line for the same place in a case.
fn is_at(call: &Value, request: &Request) -> bool {
    call["nth"].as_u64() == Some(request.nth)
        && request.round.is_some()
        && call["round"].as_u64() == request.round
}

/// Lines that name no round answer the rounds in order: the newest run's, and then those of `fill`.
fn in_round<'a>(
    mut lines: Vec<&'a Value>,
    request: &Request,
    fits: impl Fn(&Value) -> bool,
) -> Option<&'a Value> {
    lines.retain(|call| call["round"].is_null() && is_answer(call) && fits(call));
    let mut run = newest_run(lines.clone(), request);
    run.retain(|call| !is_filled(call));
    run.extend(lines.into_iter().filter(|call| is_filled(call)));
    run.get(request.round? as usize).copied()
}
