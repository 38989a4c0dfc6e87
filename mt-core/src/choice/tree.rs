//! One choice, or a tree of them.

use std::hash::{Hash, Hasher};

/// One decision, or a group of them. Any record rebuilds some valid value: a choice of the
/// wrong kind reads as the simplest one, and one out of range is clamped.
#[derive(Clone, Debug, Hash, PartialEq)]
pub enum Choice {
    Int(Int),
    Float(Float),
    /// Elements that can be removed, down to `min` of them.
    List {
        items: Vec<Choice>,
        min: usize,
    },
    /// Parts of one value. Groups with the same label can stand in for each other.
    Group {
        items: Vec<Choice>,
        label: u64,
    },
    /// A strategy that is not ours.
    Opaque(Opaque),
    Text(super::Text),
}

#[derive(Clone, Debug, Default, Hash, PartialEq)]
pub struct Opaque {
    pub feed: super::Feed,
    /// The `simplify` (true) and `complicate` steps on the strategy's own tree.
    pub steps: Vec<bool>,
    /// Whether that tree can shrink further.
    pub open: bool,
    /// Pairs of words that replace those of the feed.
    pub patches: Vec<Patch>,
    /// How many of the feed's words may be patched.
    pub patchable: usize,
    /// The bits of the magnitude of each float in a value that may be patched.
    pub magnitudes: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub struct Patch {
    pub position: usize,
    pub words: u64,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub struct Int {
    pub value: i128,
    pub low: i128,
    pub high: i128,
    pub role: Role,
}

/// What an integer stands for, which tells the shrinker what else to change with it.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub enum Role {
    Number,
    /// A character's rank, `a` first.
    Char,
    /// How many things `Index` choices can refer to.
    Count,
    Index,
    /// An element's place in a permutation.
    Rank,
    /// A place in a tree, counted from its root.
    Site,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Float {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub single: bool,
}

impl Hash for Float {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.to_bits().hash(state);
    }
}

impl Int {
    /// The allowed value nearest to zero.
    pub(crate) fn origin(&self) -> i128 {
        0.clamp(self.low, self.high)
    }
}

pub(crate) static NOTHING: Choice = Choice::Group {
    items: Vec::new(),
    label: 0,
};

/// In a mutated record, stands for whatever the generator makes at random.
pub(crate) static REDRAW: Choice = Choice::Group {
    items: Vec::new(),
    label: 2,
};

impl Choice {
    pub fn int(value: i128, low: i128, high: i128, role: Role) -> Self {
        Self::Int(Int {
            value,
            low,
            high,
            role,
        })
    }

    pub fn group(items: Vec<Self>) -> Self {
        Self::Group { items, label: 0 }
    }

    pub fn as_int(&self, low: i128, high: i128) -> i128 {
        match self {
            Self::Int(int) => int.value,
            _ => 0,
        }
        .clamp(low, high)
    }

    pub(crate) fn as_float(&self, low: f64, high: f64) -> f64 {
        match self {
            Self::Float(float) if !float.value.is_nan() => float.value,
            _ => 0.0,
        }
        .clamp(low, high)
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::List { items, .. } | Self::Group { items, .. } => items,
            _ => &[],
        }
    }

    pub(crate) fn items_mut(&mut self) -> Option<&mut Vec<Self>> {
        match self {
            Self::List { items, .. } | Self::Group { items, .. } => Some(items),
            _ => None,
        }
    }

    pub(crate) fn push(&mut self, item: Self) {
        if let Some(items) = self.items_mut() {
            items.push(item);
        }
    }

    pub(crate) fn into_items(mut self) -> Vec<Self> {
        self.items_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn item(&self, index: usize) -> &Self {
        self.items().get(index).unwrap_or(&NOTHING)
    }

    pub(crate) fn is_opaque(&self) -> bool {
        matches!(self, Self::Opaque(_)) || self.items().iter().any(Self::is_opaque)
    }
}
