//! Has a test run one of its pins, and sorts what it tells.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use mt_core::codec::{self, ToJson};
use mt_core::model::protocol::{Argument, Call, Entry, REPRO, Typed};
use quote::ToTokens;
use syn::Expr;

use crate::discover::Test;

/// A pin that tells nothing for this long is taken to hang.
const SILENCE: Duration = Duration::from_secs(10);
const COSTLY_SILENCE: Duration = Duration::from_secs(300);

/// What the calls of a statement or a step did, by their [`key`].
#[derive(Default)]
pub struct Calls {
    pub results: BTreeMap<String, Vec<Call>>,
    pub arguments: BTreeMap<(String, u64), Argument>,
    /// The methods that took their receiver by value.
    pub consuming: Vec<String>,
}

/// The start of a state, or one of its steps.
#[derive(Default)]
pub struct Step {
    pub code: String,
    /// What stands for each value in the code.
    pub names: Vec<String>,
    pub values: Vec<Typed>,
    pub calls: Calls,
}

pub struct History {
    pub state_type: String,
    pub steps: Vec<Step>,
}

pub struct Input {
    pub name: String,
    /// `None` if the process ended in a step.
    pub value: Option<Typed>,
    pub histories: Vec<History>,
}

#[derive(Default)]
pub struct Transcript {
    pub inputs: Vec<Input>,
    pub calls: Calls,
    pub has_failed: bool,
    pub claim: Option<String>,
    pub sides: Vec<String>,
}

/// The same for an expression as the macro wrote it down and as syn prints it.
pub fn key(expression: &Expr) -> String {
    match expression {
        Expr::Paren(inner) => key(&inner.expr),
        other => other.to_token_stream().to_string().replace(' ', ""),
    }
}

fn key_of(text: &str) -> String {
    syn::parse_str(text).map_or_else(|_| text.into(), |expression| key(&expression))
}

/// The entries up to the end of the process, or until it hangs.
fn entries(test: &Test, pin: u64) -> Result<Vec<Entry>, String> {
    let mut command = test.command();
    command.arg("--nocapture").env(REPRO, pin.to_string());
    command.stdin(Stdio::null()).stderr(Stdio::null());
    let mut child = (command.stdout(Stdio::piped()).spawn())
        .map_err(|error| format!("cannot run {}: {error}", test.relation.path))?;
    let output = child.stdout.take();
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = BufReader::new(output?).split(b'\n').map_while(Result::ok);
        let mut entries = lines.filter_map(|line| {
            let line = String::from_utf8_lossy(&line);
            Entry::from_json(&codec::parse(line.split_once(REPRO)?.1).ok()?)
        });
        entries.try_for_each(|entry| sender.send(entry)).ok()
    });
    let silence = if test.options.is_costly() {
        COSTLY_SILENCE
    } else {
        SILENCE
    };
    // A loop of the statement that never ends is not silent.
    let entries = std::iter::from_fn(|| receiver.recv_timeout(silence).ok()).take(1_000_000);
    let entries = entries.collect();
    let _ = child.kill();
    let _ = child.wait();
    Ok(entries)
}

impl Transcript {
    /// `None` if the relation has no pin of that number.
    pub fn of(test: &Test, pin: u64) -> Result<Option<Self>, String> {
        let entries = entries(test, pin)?;
        if entries.is_empty() {
            return Err(format!(
                "{} told nothing of its pin; use the same version of this tool and of metamorphic-testing",
                test.relation.path
            ));
        }
        // One that never says how it ended has crashed or hangs.
        let mut transcript = Self {
            has_failed: true,
            ..Self::default()
        };
        let mut histories = Vec::new();
        for entry in entries {
            match entry {
                Entry::NoSuchPin => return Ok(None),
                Entry::Refused(cause) => return Err(cause),
                entry => transcript.add(entry, &mut histories),
            }
        }
        if !histories.is_empty() {
            transcript.inputs.push(Input {
                name: "_".into(),
                value: None,
                histories,
            });
        }
        Ok(Some(transcript))
    }

    /// `histories` are those of the input that is being built.
    fn add(&mut self, entry: Entry, histories: &mut Vec<History>) {
        let steps = histories.last_mut().map(|history| &mut history.steps);
        match (entry, steps) {
            (Entry::Start(state_type), _) => histories.push(History {
                state_type,
                steps: Vec::new(),
            }),
            (Entry::Step { code, names }, Some(steps)) => steps.push(Step {
                code,
                names,
                ..Step::default()
            }),
            (Entry::Skipped, Some(steps)) => drop(steps.pop()),
            (Entry::Value(value), Some(steps)) => {
                if let Some(step) = steps.last_mut() {
                    step.values.push(value);
                }
            }
            (Entry::Input { name, value }, _) => self.inputs.push(Input {
                name,
                value: Some(value),
                histories: std::mem::take(histories),
            }),
            (
                Entry::Ended {
                    has_failed,
                    claim,
                    sides,
                },
                _,
            ) => {
                (self.has_failed, self.claim, self.sides) = (has_failed, claim, sides);
            }
            (entry, steps) => {
                let step = steps.and_then(|steps| steps.last_mut());
                step.map_or(&mut self.calls, |step| &mut step.calls)
                    .add(entry);
            }
        }
    }
}

impl Calls {
    fn add(&mut self, entry: Entry) {
        match entry {
            Entry::Returned(call) => self
                .results
                .entry(key_of(&call.text))
                .or_default()
                .push(call),
            Entry::Passed(argument) => {
                let place = (key_of(&argument.call), argument.position);
                self.arguments.insert(place, argument);
            }
            Entry::Consumed(call) => self.consuming.push(key_of(&call)),
            _ => {}
        }
    }
}
