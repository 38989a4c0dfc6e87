//! Tells one fault from another, so that a search reports each once.

use super::trial::{Ending, Trial};
use crate::codec::json_structs;

/// What the failures of one fault have in common.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cause {
    /// The kind of the ending, with the place of a panic or of the claim that failed.
    place: String,
    /// What the case gave to [`crate::case::cause`].
    keys: Vec<String>,
}

json_structs! {
    Cause { place, keys }
}

impl Cause {
    pub(crate) fn of(trial: &Trial) -> Self {
        let notes = trial.notes.as_deref();
        let place = match &trial.ending {
            Ending::Panicked { place, .. } => format!("panic at {place}"),
            // What it last printed may hold its input.
            Ending::Crashed { cause } => cause.split(';').next().unwrap_or_default().into(),
            Ending::TimedOut => "hang".into(),
            _ => match notes.and_then(|notes| notes.claim.as_ref()) {
                Some(claim) => format!("{} at {}", claim.text, claim.place),
                None => "violation".into(),
            },
        };
        let keys = notes.map(|notes| notes.causes.clone()).unwrap_or_default();
        Self { place, keys }
    }

    /// Whether a failure with the other cause may shrink to this one, which only drops keys.
    pub(crate) fn explains(&self, other: &Self) -> bool {
        self.place == other.place && self.keys.iter().all(|key| other.keys.contains(key))
    }
}
