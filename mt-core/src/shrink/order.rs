//! What "simpler" means: fewer choices, then smaller ones, from the left.

use std::cmp::Ordering;

use crate::choice::{Choice, Float, Int, rank_of};

pub(crate) fn compare(a: &Choice, b: &Choice) -> Ordering {
    size(a).cmp(&size(b)).then_with(|| from_the_left(a, b))
}

pub(super) fn size(choice: &Choice) -> usize {
    match choice {
        Choice::Text(text) => 1 + text.bytes.len(),
        _ => 1 + choice.items().iter().map(size).sum::<usize>(),
    }
}

fn from_the_left(a: &Choice, b: &Choice) -> Ordering {
    match (a, b) {
        (Choice::Int(a), Choice::Int(b)) => int_key(a).cmp(&int_key(b)),
        (Choice::Float(a), Choice::Float(b)) => float_key(a).cmp(&float_key(b)),
        (Choice::Text(a), Choice::Text(b)) => {
            let rank = |byte: u8| {
                if a.is_utf8 {
                    rank_of(byte.into())
                } else {
                    byte.into()
                }
            };
            let differing = a.bytes.iter().zip(b.bytes.iter()).find(|(a, b)| a != b);
            differing.map_or(Ordering::Equal, |(a, b)| rank(*a).cmp(&rank(*b)))
        }
        // Every step of a foreign tree that was kept made its value simpler.
        (Choice::Opaque(a), Choice::Opaque(b)) => {
            let by_steps = b.steps.len().cmp(&a.steps.len());
            let by_floats = a
                .magnitudes
                .len()
                .cmp(&b.magnitudes.len())
                .then(a.magnitudes.cmp(&b.magnitudes));
            a.feed.cmp(&b.feed).then(by_steps).then(by_floats)
        }
        _ => {
            let mut orders = a.items().iter().zip(b.items()).map(|(a, b)| compare(a, b));
            orders
                .find(|order| order.is_ne())
                .unwrap_or(a.items().len().cmp(&b.items().len()))
        }
    }
}

/// 0, 1, -1, 2, -2, …
fn int_key(int: &Int) -> (u128, bool) {
    (int.value.unsigned_abs(), int.value < 0)
}

/// Whole numbers first, then those with the fewest decimals.
fn float_key(float: &Float) -> (usize, u64, bool) {
    (
        decimals(float),
        float.value.abs().to_bits(),
        float.value.is_sign_negative(),
    )
}

pub(super) fn decimals(float: &Float) -> usize {
    let text = if float.single {
        (float.value as f32).to_string()
    } else {
        float.value.to_string()
    };
    text.split_once('.')
        .map_or(0, |(_, decimals)| decimals.len())
}
