//! One case as plain SQL, which is also how a pin stores it.

use std::fmt;

use serde_core::de::Error;
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

use super::dialect::Features;
use super::value::Compared;

#[derive(Clone)]
pub(super) struct Statement {
    pub text: String,
    pub features: Features,
}

/// A query, and those whose rows together must be its rows.
#[derive(Clone)]
pub(super) struct Check {
    pub source: Statement,
    pub follow_ups: Vec<Statement>,
    /// The queries whose values go in place of each `?` of the follow-up.
    pub probes: Vec<Statement>,
    pub compared: Compared,
    /// The names of the rewrites that made the follow-up.
    pub rules: Vec<String>,
}

/// The input of each relation of `packs::sql::engine`: a database and the queries to compare on it.
#[derive(Clone)]
pub struct Script {
    pub(super) setup: Vec<Statement>,
    /// What runs after the source queries, and before their follow-ups.
    pub(super) change: Vec<Statement>,
    pub(super) checks: Vec<Check>,
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sources = self.checks.iter().map(|check| &check.source);
        let later = self
            .checks
            .iter()
            .flat_map(|check| check.probes.iter().chain(&check.follow_ups));
        let all = self
            .setup
            .iter()
            .chain(sources)
            .chain(&self.change)
            .chain(later);
        write!(
            f,
            "{};",
            Vec::from_iter(all.map(|statement| &*statement.text)).join("; ")
        )
    }
}

impl Serialize for Statement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Statement {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let features = Features::default();
        String::deserialize(deserializer).map(|text| Self { text, features })
    }
}

// These forms are part of the pin format, and must stay readable.
const COMPARED: [(&str, Compared); 3] = [
    ("list", Compared::List),
    ("multiset", Compared::Multiset),
    ("set", Compared::Set),
];

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let compared = COMPARED[self.compared as usize].0;
        (
            &self.source,
            &self.follow_ups,
            &self.probes,
            compared,
            &self.rules,
        )
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Check {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (source, follow_ups, probes, name, rules): (_, _, _, String, _) =
            Deserialize::deserialize(deserializer)?;
        let Some(&(_, compared)) = COMPARED.iter().find(|(known, _)| *known == name) else {
            return Err(D::Error::custom(format!(
                "{name:?} is none of \"list\", \"multiset\" and \"set\""
            )));
        };
        Ok(Self {
            source,
            follow_ups,
            probes,
            compared,
            rules,
        })
    }
}

impl Serialize for Script {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.setup, &self.change, &self.checks).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Script {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (setup, change, checks) = Deserialize::deserialize(deserializer)?;
        Ok(Self {
            setup,
            change,
            checks,
        })
    }
}
