//! Generates any `Deserialize` type.
//!
//! Most types ask for each of their parts, and `drawing` draws what they ask for. Tagged, untagged
//! and flattened types ask for a whole value first and look at it later. `learning` finds the
//! `shape` of those from their complaints about trial `data`.

mod access;
mod complaint;
mod data;
mod debug_text;
mod drawing;
mod expected;
mod knowledge;
mod learning;
mod records;
mod refusals;
mod sequences;
mod shape;
mod sightings;
mod supplied;

use std::any::type_name;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::rc::Rc;

use serde_core::Deserialize;

use super::derived::{FILTER_TRIES, retried};
use super::{Gen, recipe};
use crate::case::{Case, discard, shown};
use crate::choice::{Choice, Role};
use crate::model::{Event, Plan};
use drawing::{Drawing, Mode};
use knowledge::Knowledge;
use sightings::Sightings;
pub use supplied::Supplier;
use supplied::{Supplied, supplied};

/// How many throwaway values are built to get to know a type.
const REHEARSALS: u64 = 200;

pub fn deserialized<T: Deserialize<'static>>() -> Gen<T> {
    generator(|supplied| rehearsed::<T>(supplied, |_| String::new()))
}

/// For a type whose `Debug` text names the optional fields that `#[serde(flatten)]` hides.
pub(crate) fn deserialized_with_debug<T: Deserialize<'static> + Debug>() -> Gen<T> {
    generator(|supplied| rehearsed::<T>(supplied, |value| shown(value)))
}

type Rehearse = fn(&[Supplied]) -> Knowledge;

fn generator<T: Deserialize<'static>>(rehearse: Rehearse) -> Gen<T> {
    let plain = rehearse(&[]);
    recipe(move |case| {
        let knowledge = with_options(case, type_name::<T>(), rehearse);
        build(case, knowledge.as_deref().unwrap_or(&plain))
    })
}

/// What is known of a type under the `generate` options of one relation.
struct UnderOptions {
    name: &'static str,
    supplied: Vec<&'static str>,
    knowledge: Rc<Knowledge>,
}

fn with_options(case: &Case, name: &'static str, rehearse: Rehearse) -> Option<Rc<Knowledge>> {
    let all = supplied(case);
    if all.is_empty() {
        return None;
    }
    let supplied = Vec::from_iter(all.iter().map(|supplied| supplied.name));
    let known = case
        .inputs
        .provided
        .borrow()
        .by_type
        .iter()
        .find_map(|entry| {
            let known = entry.downcast_ref::<UnderOptions>()?;
            (known.name == name && known.supplied == supplied).then(|| Rc::clone(&known.knowledge))
        });
    known.or_else(|| {
        case.journal.tell(Event::SettingUp);
        let knowledge = Rc::new(rehearse(&all));
        case.journal.tell(Event::SetUp);
        case.inputs
            .provided
            .borrow_mut()
            .by_type
            .push(Box::new(UnderOptions {
                name,
                supplied,
                knowledge: Rc::clone(&knowledge),
            }));
        Some(knowledge)
    })
}

fn rehearsal(index: u64) -> Plan {
    Plan::Fresh {
        round: 0,
        seed: 0,
        index: index % 32,
        attempt: index / 32,
    }
}

/// A type does not say which variants recur or which parts it refuses, so that is found by trying.
fn rehearsed<T: Deserialize<'static>>(supplied: &[Supplied], show: fn(&T) -> String) -> Knowledge {
    let mut words = BTreeSet::new();
    let mut rounds = 0;
    loop {
        let knowledge = Knowledge::new(supplied.to_vec(), &words);
        let seen = RefCell::new(Sightings::default());
        for index in 0..REHEARSALS {
            Case::run_alone(&rehearsal(index), &|case| {
                let value = Drawing::new(case, &knowledge, Mode::Rehearsal).whole::<T>();
                if let (Ok(value), true) = (value, knowledge.has_learned()) {
                    seen.borrow_mut().add(&show(&value), &knowledge);
                }
            });
        }
        let (seen, known) = (seen.into_inner(), words.len());
        words.extend(seen.field_names().filter(|_| knowledge.wants_words()));
        rounds += 1;
        // A field that has just been found may hide others.
        if words.len() == known || rounds == 4 {
            knowledge.refusals.forget_acceptances();
            seen.report(&knowledge);
            return knowledge;
        }
    }
}

fn build<T: Deserialize<'static>>(case: &Case, knowledge: &Knowledge) -> T {
    case.chooser.group(0, || {
        let mode = mode_of_record(case);
        let value = retried(case, FILTER_TRIES, || {
            Drawing::new(case, knowledge, mode).whole()
        });
        knowledge.refusals.report(case);
        value.unwrap_or_else(|_| {
            let name = type_name::<T>();
            discard(&format!(
                "the `Deserialize` of `{name}`, which refuses what is drawn"
            ))
        })
    })
}

/// The choices of a value start with a number, except in older pins and corpora.
fn mode_of_record(case: &Case) -> Mode {
    if !case.chooser.is_recording() {
        return Mode::Case;
    }
    let mut tape = case.chooser.tape();
    match tape.read() {
        Some(first @ Choice::Group { .. }) if !first.items().is_empty() => {
            tape.read_next(first);
            Mode::FirstFormat
        }
        _ => {
            tape.write(Choice::int(0, 0, 0, Role::Number));
            Mode::Case
        }
    }
}
