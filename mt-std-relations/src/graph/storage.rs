//! Graphs and nodes in pins. This form is part of the pin format, and must stay readable.

use serde_core::de::Error;
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

use super::{GraphOf, Kind, Node};

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        usize::deserialize(deserializer).map(Self)
    }
}

/// The number of nodes, then the edges.
impl<K: Kind> Serialize for GraphOf<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.nodes, &self.edges).serialize(serializer)
    }
}

impl<'de, K: Kind> Deserialize<'de> for GraphOf<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (nodes, edges): (usize, Vec<_>) = Deserialize::deserialize(deserializer)?;
        Self::checked(nodes, edges).map_err(D::Error::custom)
    }
}
