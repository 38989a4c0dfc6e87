//! Runs one pin for `cargo metamorphic repro`.

use super::runner::Runner;
use super::worker::Worker;
use crate::case::{Meter, Policy, transcript};
use crate::model::protocol::Entry;
use crate::model::{Detail, Ending, Plan, Shown};
use crate::text::keep_whole;

/// Prints the entries of the pin of that number, counted from 1.
pub(crate) fn transcribe(runner: Runner, number: usize) {
    transcript::print(&run(runner, number));
}

fn run(runner: Runner, number: usize) -> Entry {
    let pin = match runner.pins {
        Ok(pins) => pins.into_iter().nth(number.wrapping_sub(1)),
        Err(cause) => return Entry::Refused(cause),
    };
    let (Some(pin), Some(body)) = (pin, runner.relation.body) else {
        return Entry::NoSuchPin;
    };
    keep_whole();
    transcript::turn_on();
    transcript::print(&Entry::Began);
    let policy = Policy::of(&runner.settings.options);
    let worker = Worker::new(
        runner.relation.description,
        body,
        policy,
        Meter::default(),
        None,
    );
    let case = Shown::of(&worker.run(&Plan::Pinned(Box::new(pin.pin)), Detail::Values));
    match case.ending {
        Ending::Unusable { message } => {
            Entry::Refused(format!("{} no longer fits: {message}", pin.name))
        }
        ending => Entry::Ended {
            has_failed: ending.is_failure(),
            claim: case.claim.map(|claim| claim.text),
            sides: case.sides.into_iter().map(|side| side.value).collect(),
        },
    }
}
