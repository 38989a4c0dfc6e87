//! What the `Debug` texts of rehearsed values show of the parts that serde hides.

use std::collections::{BTreeMap, BTreeSet};

use super::debug_text::fields;
use super::knowledge::Knowledge;
use super::refusals::short;

/// A field that is drawn is not `None` this often in a row.
const ENOUGH: u32 = 24;

#[derive(Default)]
pub(super) struct Sightings {
    /// By field, how often it was `None`, until it is anything else.
    nones: BTreeMap<String, Option<u32>>,
    /// The types with a `generate` option that some value holds.
    held: BTreeSet<String>,
}

impl Sightings {
    pub(super) fn add(&mut self, text: &str, knowledge: &Knowledge) {
        for (name, is_none) in fields(text) {
            let nones = self.nones.entry(name).or_insert(Some(0));
            *nones = nones.filter(|_| is_none).map(|count| count + 1);
        }
        let names = knowledge.supplied.iter().map(|given| short(given.name));
        let is_held = |name: &String| {
            let mut words = text.split_inclusive([' ', '[', '(', '{']);
            words.any(|word| word.strip_suffix('(') == Some(name))
        };
        self.held.extend(names.filter(is_held));
    }

    pub(super) fn field_names(&self) -> impl Iterator<Item = String> {
        self.nones.keys().cloned()
    }

    /// Has every run warn of what cannot be reached.
    pub(super) fn report(&self, knowledge: &Knowledge) {
        for (name, nones) in &self.nones {
            if knowledge.wants_words() && *nones >= Some(ENOUGH) {
                let part = format!("a `Some` in the field `{name}`, which `flatten` hides,");
                knowledge.refusals.never(part);
            }
        }
        for given in knowledge
            .supplied
            .iter()
            .filter(|given| !given.is_used.get())
        {
            let name = short(given.name);
            if self.held.contains(&name) {
                let part =
                    format!("the `generate` option of `{name}`, a type that serde hides here,");
                knowledge.refusals.never(part);
            }
        }
    }
}
