//! Lists, with the duplicates, runs and orders that trip code.

use std::cmp::Ordering;

use super::Leaf;
use crate::case::{Case, Stream, reuse, size};
use crate::choice::{Choice, NOTHING, Rng};
use crate::sorting::{sorted, sorted_positions};

/// The lengths that a list may have.
#[derive(Clone, Copy, Debug)]
pub enum Lengths {
    /// Mostly short, and now and then at the edge of a typical buffer.
    Any,
    /// With both ends included.
    Between(usize, usize),
}

impl Lengths {
    fn bounds(self) -> (usize, usize) {
        match self {
            Self::Any => (0, usize::MAX),
            Self::Between(min, max) => (min, max),
        }
    }

    /// A list of leaves. One of any length may be a whole edit away from what `rng` gives.
    fn random<T: Leaf>(self, rng: &mut Rng, nudge: bool) -> Vec<T> {
        let len = match self {
            Self::Any => rng.length(),
            Self::Between(min, max) => rng.length_in(min, max),
        };
        let mut values = list::<T>(rng, len);
        match self {
            Self::Any if nudge => edit(&mut values, rng),
            Self::Between(..) if nudge && len > 0 => values[rng.below(len)].nudge(rng),
            _ => {}
        }
        values
    }
}

/// A list of leaves is made whole, as one choice, which is many times faster.
pub(super) fn of_leaves<T: Leaf>(case: &Case, lengths: Lengths) -> Vec<T> {
    let (min, max) = lengths.bounds();
    case.chooser.choose(
        |rng, nudge| lengths.random(rng, nudge),
        |choice| decode_list(choice, min, max),
        |values| encode_list(values, min),
    )
}

/// Any other list is first a list of streams, so that equal streams give equal elements.
pub(crate) fn of_parts<T>(
    case: &Case,
    lengths: Lengths,
    element: &dyn Fn() -> T,
    order: fn(&T, &T) -> Ordering,
) -> Vec<T> {
    let (min, max) = lengths.bounds();
    case.chooser.list(min, max, |given| {
        let (streams, size) = streams(case, lengths, given);
        let mut values = Vec::with_capacity(streams.len());
        case.inputs.open_lists.update(|open| open + 1);
        for stream in streams {
            values.push(reuse::branch(&case.chooser, stream, Some(size), element));
        }
        case.inputs.open_lists.update(|open| open - 1);
        if values.len() < 2 || !case.chooser.random(|rng| rng.one_in(12)) || given.is_some() {
            return values;
        }
        let positions = sorted_positions(values.len(), &|a, b| order(&values[a], &values[b]));
        if case.chooser.is_recording()
            && let Some(written) = case
                .chooser
                .tape()
                .written()
                .filter(|written| written.len() == positions.len())
        {
            *written = permuted(std::mem::take(written), &positions);
        }
        permuted(values, &positions)
    })
}

/// The streams of a list's elements, and the size that each may have.
fn streams(case: &Case, lengths: Lengths, given: Option<usize>) -> (Vec<Stream>, usize) {
    let nudge = reuse::take_nudge(&case.chooser);
    let is_nested = size::depth(&case.chooser) > 1;
    case.chooser.random(|rng| {
        let streams = match (given, lengths) {
            (Some(len), _) => Vec::from_iter((0..len).map(|_| Stream::random(rng))),
            (None, Lengths::Between(min, max)) if is_nested => {
                let len = min.saturating_add(rng.length()).min(max);
                list(rng, len)
            }
            (None, _) => lengths.random(rng, nudge),
        };
        let size = rng.inner_size(streams.len());
        (streams, size)
    })
}

fn permuted<T>(values: Vec<T>, positions: &[usize]) -> Vec<T> {
    let mut values = Vec::from_iter(values.into_iter().map(Some));
    positions
        .iter()
        .filter_map(|&position| values[position].take())
        .collect()
}

impl Leaf for Stream {
    fn random(rng: &mut Rng) -> Self {
        Self {
            state: rng.bits(),
            nudge: false,
        }
    }

    fn nudge(&mut self, _: &mut Rng) {
        self.nudge = true;
    }

    /// Only the element that a stream gives is recorded.
    fn encode(&self) -> Choice {
        NOTHING.clone()
    }

    fn decode(_: &Choice) -> Self {
        Self {
            state: 0,
            nudge: false,
        }
    }
}

/// Independent elements, or elements from a tiny alphabet, or near copies of each other.
pub(super) fn elements<T: Leaf>(rng: &mut Rng, len: usize) -> Vec<T> {
    let size = rng.size;
    rng.size = rng.inner_size(len);
    let style = rng.below(6);
    let alphabet = if style < 2 { 1 + rng.below(4) } else { len };
    let mut values: Vec<T> = Vec::with_capacity(len);
    while values.len() < len {
        let repeats =
            values.len() >= alphabet || (style == 2 && !values.is_empty() && rng.one_in(2));
        let mut value = if repeats {
            values[rng.below(values.len().min(alphabet))].clone()
        } else {
            T::random(rng)
        };
        if repeats && style == 2 {
            value.nudge(rng);
        }
        values.push(value);
    }
    rng.size = size;
    values
}

/// A list of exactly `len`, at times sorted, nearly sorted, mirrored or with runs.
pub(super) fn list<T: Leaf>(rng: &mut Rng, len: usize) -> Vec<T> {
    let mut values = T::random_elements(rng, len);
    if len < 2 {
        return values;
    }
    match rng.below(32) {
        shape @ 0..3 => {
            values = sorted(values, T::order);
            match shape {
                0 => {}
                1 => values.reverse(),
                _ => values.swap(rng.below(len), rng.below(len)),
            }
        }
        3 | 4 => {
            let start = rng.below(len - 1);
            let end = start + 2 + rng.below(len - start - 1);
            let value = values[start].clone();
            values[start..end].fill(value);
        }
        5 => (0..len / 2).for_each(|index| values[len - 1 - index] = values[index].clone()),
        6..9 => values[rng.below(len)] = values[rng.below(len)].clone(),
        _ => {}
    }
    values
}

/// One insertion, deletion, change or swap of neighbours, or a cut.
pub(super) fn edit<T: Leaf>(values: &mut Vec<T>, rng: &mut Rng) {
    let len = values.len();
    let anywhere = rng.below(len);
    let at = rng.pick(&[0, len.saturating_sub(1), anywhere, anywhere]);
    match if len == 0 { 0 } else { rng.below(10) } {
        // Padding: code often uses the simplest value to mean "nothing here".
        8 | 9 => values.insert(rng.pick(&[0, len, len]), T::decode(&NOTHING)),
        0 | 1 => values.insert(at + rng.below(2).min(len), T::random(rng)),
        2 => values.insert(at, values[rng.below(len)].clone()),
        3 | 4 => drop(values.remove(at)),
        5 => values[at].nudge(rng),
        6 => values.swap(at, at.saturating_sub(1)),
        _ if rng.one_in(2) => values.truncate(anywhere),
        _ => drop(values.drain(..anywhere)),
    }
}

pub(super) fn encode_list<T: Leaf>(values: &[T], min: usize) -> Choice {
    Choice::List {
        items: values.iter().map(T::encode).collect(),
        min,
    }
}

pub(super) fn decode_list<T: Leaf>(choice: &Choice, min: usize, max: usize) -> Vec<T> {
    (0..choice.items().len().clamp(min, max))
        .map(|index| T::decode(choice.item(index)))
        .collect()
}
