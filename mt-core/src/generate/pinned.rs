//! Holds a pinned input against what its generator gives today.

use std::fmt::Debug;

use mt_options::StableHasher;

use crate::case::Case;
use crate::choice::{Choice, Int, NOTHING};
use crate::model::{Event, Stale, Stored};

/// A longer text is kept as a hash.
const LONGEST_SHOWN: usize = 400;

/// The same for two texts that differ only in addresses, and in an order as a hash map's does.
fn fingerprint(text: &str) -> u64 {
    let words = text.split(|letter: char| letter.is_whitespace() || "()[]{},:".contains(letter));
    words
        .filter(|word| !word.is_empty() && !word.starts_with("0x"))
        .fold(0, |sum, word| sum.wrapping_add(StableHasher::of_text(word)))
}

/// What a pin keeps of the `Debug` text of an input that it holds by its choices.
pub(super) fn shortened(text: &str) -> String {
    if text.len() <= LONGEST_SHOWN {
        return text.into();
    }
    format!("{:016x}", fingerprint(text))
}

/// Notes it if the pin's choices now gave another value.
pub(super) fn check_shown(case: &Case, stored: &Stored, text: &str) {
    let is_same = |shown: &String| {
        fingerprint(shown) == fingerprint(text) || *shown == format!("{:016x}", fingerprint(text))
    };
    if !stored.shown.iter().all(is_same) {
        case.journal
            .add(Event::Stale(Stale::Choices(stored.name.clone())));
    }
}

/// The one integer among some choices, if they hold nothing else.
fn only_integer(choices: &mut Choice) -> Option<&mut Int> {
    match choices {
        Choice::Int(int) => Some(int),
        Choice::Group { items, .. } if items.len() == 1 => only_integer(&mut items[0]),
        _ => None,
    }
}

/// Whether the generator has `value` among its `count` fixtures. `choices` give any one of them.
fn is_a_fixture<T: Debug>(
    case: &Case,
    value: &T,
    (mut choices, count): (Choice, u64),
    generate: &dyn Fn() -> T,
) -> bool {
    // With `+`, a fixture from a file leaves out its line number.
    let wanted = format!("{value:+?}");
    for position in 0..count {
        let Some(int) = only_integer(&mut choices) else {
            break;
        };
        int.value = position.into();
        let tried = case.try_choices(&choices, generate);
        if tried.is_some_and(|tried| format!("{:+?}", tried.value) == wanted) {
            return true;
        }
    }
    false
}

/// Whether to go by the pin's choices and not by its `value`, as its fixture was corrected.
/// If any other generator now gives something else for them, notes that.
pub(super) fn follows_its_row<T: Debug>(
    case: &Case,
    stored: &Stored,
    value: &T,
    store: Option<fn(&T) -> Option<String>>,
    generate: &dyn Fn() -> T,
) -> bool {
    let has_choices = stored.choices != NOTHING;
    let text = |value: &T| store.and_then(|store| store(value));
    let is_stale = match case.try_choices(&stored.choices, generate) {
        Some(tried) if tried.fixtures > 0 => {
            let is_kept = (has_choices && text(&tried.value) == text(value))
                || is_a_fixture(case, value, (tried.choices, tried.fixtures), generate);
            if !is_kept && has_choices {
                return true;
            }
            !is_kept
        }
        Some(tried) => {
            let [now, then] = [&tried.value, value].map(|value| text(value).unwrap_or_default());
            has_choices && fingerprint(&now) != fingerprint(&then)
        }
        None => has_choices,
    };
    if is_stale {
        case.journal
            .add(Event::Stale(Stale::Value(stored.name.clone())));
    }
    false
}
