//! Makes a new case from the choices of an earlier one. Any tree is some valid case.

mod dictionary;
mod edits;
mod fillings;
mod odds;
#[cfg(feature = "fuzz")]
mod operands;
mod places;
#[cfg(feature = "fuzz")]
mod sweep;
mod text;

pub(crate) use dictionary::Dictionary;
pub(crate) use edits::{EDITS, Edit, Editor};
pub(crate) use odds::Odds;
#[cfg(feature = "fuzz")]
pub(crate) use operands::{Operands, substituted};
#[cfg(feature = "fuzz")]
pub(crate) use sweep::swept;

use crate::choice::{Choice, Float, Int, REDRAW, Record, Rng, Role};

/// No list is grown beyond this many elements.
pub(crate) const LONGEST: usize = 4_200;

/// What a mutation may put in, besides random values.
pub(crate) struct Material<'a> {
    /// Another case.
    pub donor: &'a Choice,
    pub literals: &'a Dictionary,
    /// What the code was seen to compare its input with.
    pub operands: &'a [Vec<u8>],
    /// How long a list may grow.
    pub longest: usize,
}

impl Material<'_> {
    fn token(&self, rng: &mut Rng) -> Option<&[u8]> {
        if self.operands.is_empty() || rng.one_in(2) {
            return self.literals.text(rng);
        }
        Some(&self.operands[rng.below(self.operands.len())])
    }
}

/// A case as the one tree that is mutated.
pub(crate) fn joined(record: Record) -> Choice {
    Choice::group(vec![record.inputs, record.draws])
}

pub(crate) fn parted(case: Choice) -> Record {
    let mut parts = case.into_items().into_iter();
    let both = parts.next().zip(parts.next());
    both.map_or_else(Record::default, |(inputs, draws)| Record { inputs, draws })
}

pub(crate) fn size(choice: &Choice) -> usize {
    match choice {
        // A byte of a text takes far less time and memory than a choice.
        Choice::Text(text) => 1 + text.bytes.len() / 4,
        _ => 1 + choice.items().iter().map(size).sum::<usize>(),
    }
}

/// A path that ends at a list about as often as inside it, so that long lists hide nothing else.
fn random_path(root: &Choice, rng: &mut Rng) -> Vec<usize> {
    let mut path = Vec::new();
    let mut node = root;
    loop {
        let items = node.items();
        let odds = match node {
            Choice::List { .. } => 2,
            _ if path.len() < 3 || items.len() == 1 => usize::MAX,
            _ => 6,
        };
        if items.is_empty() || rng.one_in(odds) {
            return path;
        }
        let is_hollow =
            |item: &Choice| matches!(item, Choice::Group { items, .. } if items.is_empty());
        let tries = [(); 3].map(|()| rng.below(items.len()));
        let position = tries
            .into_iter()
            .find(|&position| !is_hollow(&items[position]))
            .unwrap_or(tries[0]);
        path.push(position);
        node = &items[position];
    }
}

fn is_same_kind(a: &Choice, b: &Choice) -> bool {
    match (a, b) {
        (Choice::Int(a), Choice::Int(b)) => a.role == b.role,
        (Choice::Group { label: a, .. }, Choice::Group { label: b, .. }) => a == b,
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

/// Some choice of `root` that could stand for `like`.
fn relative<'a>(root: &'a Choice, like: &Choice, rng: &mut Rng) -> Option<&'a Choice> {
    (0..6)
        .map(|_| root.at(&random_path(root, rng)))
        .find(|other| is_same_kind(other, like))
}

/// Applies one to eight edits.
#[cfg(any(test, feature = "fuzz"))]
pub(crate) fn mutate(case: &mut Choice, material: &Material<'_>, rng: &mut Rng) {
    mutate_by(&Odds::default(), case, material, rng);
}

/// Edits texts by the odds that a run has learnt.
pub(crate) fn mutate_by(odds: &Odds, case: &mut Choice, material: &Material<'_>, rng: &mut Rng) {
    let mut left = rng.pick(&[1, 1, 1, 2, 2, 3, 4, 8]);
    while left > 0 {
        left -= 1;
        let path = random_path(case, rng);
        let target = case.at(&path);
        if let Choice::Text(old) = target {
            let sources = [material.donor, material.donor, case];
            let donor = match relative(rng.pick(&sources), target, rng) {
                Some(Choice::Text(donor)) => donor,
                _ => old,
            };
            let new = text::edited(old, odds, donor, material, rng);
            case.edit(&path, |target| *target = Choice::Text(new));
            // Few texts are still valid after many edits.
            left -= usize::from(left > 0 && rng.one_in(2));
            continue;
        }
        let source = match rng.below(4) {
            0 => Some(material.donor.at(&path)).filter(|other| is_same_kind(other, target)),
            1 => relative(material.donor, target, rng),
            _ => None,
        };
        let other = source.or_else(|| relative(case, target, rng)).cloned();
        if path.len() > 1 {
            case.edit(&path, |target| edit(target, other, material, rng));
        }
    }
}

fn edit(target: &mut Choice, other: Option<Choice>, material: &Material<'_>, rng: &mut Rng) {
    match (target, other) {
        (target, Some(other))
            if rng.one_in(if matches!(other, Choice::Group { .. }) {
                2
            } else {
                8
            }) =>
        {
            *target = other
        }
        (Choice::Int(int), _)
            if int.role == Role::Number && material.literals.has_integers() && rng.one_in(4) =>
        {
            let sign = if int.low < 0 {
                rng.pick(&[1, 1, -1])
            } else {
                1
            };
            let literal = material.literals.integer(rng).map(|literal| sign * literal);
            int.value = literal.unwrap_or(0).clamp(int.low, int.high);
        }
        (Choice::Float(float), _) if material.literals.has_floats() && rng.one_in(6) => {
            float.value = material.literals.float(rng).unwrap_or(0.0);
        }
        (Choice::Int(int), other) if int.role == Role::Char || !rng.one_in(4) => {
            let near = other.map(|other| other.as_int(i128::MIN, i128::MAX));
            int.value = new_int(int, near, rng).clamp(int.low, int.high);
        }
        (Choice::Float(float), other) if !rng.one_in(4) => {
            let near = other.map(|other| other.as_float(f64::MIN, f64::MAX));
            float.value = new_float(float, near.unwrap_or(1.0), rng);
        }
        (Choice::List { items, .. }, other) if !rng.one_in(16) => {
            let longest = material.longest.max(items.len());
            edit_list(
                items,
                other.as_ref().map_or(&[], Choice::items),
                material,
                rng,
            );
            items.truncate(longest);
        }
        (target, _) => *target = REDRAW.clone(),
    }
}

fn new_int(int: &Int, near: Option<i128>, rng: &mut Rng) -> i128 {
    if int.role == Role::Char {
        return text::new_char(int.value, rng);
    }
    let span = int.high.abs_diff(int.low);
    let bit = 1i128 << rng.below((128 - span.leading_zeros()).max(1) as usize);
    let step = rng.pick(&[-1, 1, -1, 1, -2, 2, -8, 8]);
    let run = bit.wrapping_sub(1) ^ (bit >> rng.below(128)).wrapping_sub(1).max(0);
    match rng.below(13) {
        10 | 11 => int.value & !run,
        12 => int.value | run,
        0 | 1 => int.value.saturating_add(step),
        2 => int.value ^ bit,
        3 => int.value.saturating_add(bit.wrapping_mul(step.signum())),
        4 => rng.pick(&[0, 1, int.low, int.high, bit, bit.wrapping_sub(1)]),
        5 => rng.pick(&[
            int.value / 2,
            int.value.wrapping_mul(2),
            int.value.wrapping_neg(),
            int.value & bit.wrapping_neg(),
        ]),
        6 | 7 => near.unwrap_or(0).saturating_add(rng.pick(&[0, 0, 1, -1])),
        _ => int.low.wrapping_add(
            ((u128::from(rng.bits()) << 64 | u128::from(rng.bits())) % span.saturating_add(1))
                as i128,
        ),
    }
}

fn new_float(float: &Float, near: f64, rng: &mut Rng) -> f64 {
    let value = float.value;
    let lowest_bit = if float.single { 29 } else { 0 };
    let changed = match rng.below(8) {
        0 => f64::from_bits(value.to_bits() ^ 1 << (lowest_bit + rng.below(64 - lowest_bit))),
        1 => f64::from_bits(
            value
                .to_bits()
                .wrapping_add_signed(rng.pick(&[1, -1]) << lowest_bit),
        ),
        2 => value * 2f64.powi(rng.below(129) as i32 - 64),
        3 => rng.pick(&[-value, value.round(), value.round() + 0.5, 0.0, 1.0 / value]),
        4 => value + rng.pick(&[1.0, -1.0, 0.5, near, -near]),
        5 => near * rng.pick(&[1.0, -1.0, 0.5, 2.0, 1.5, 3.0]),
        6 => near * rng.below(1 << 12) as f64 / 2.0,
        _ => value * (0.5 + rng.unit()),
    };
    if changed.is_finite() { changed } else { value }
}

fn random_range(len: usize, rng: &mut Rng) -> std::ops::Range<usize> {
    let start = rng.below(len + 1);
    let reach = rng.pick(&[1, 4, len]).min(len - start);
    start..start + (1 + rng.below(reach)).min(reach)
}

fn edit_list(items: &mut Vec<Choice>, other: &[Choice], material: &Material<'_>, rng: &mut Rng) {
    let range = random_range(items.len(), rng);
    let anywhere = rng.below(items.len() + 1);
    let at = rng.pick(&[0, items.len(), anywhere, anywhere]);
    let token = text::alphabet_of(items).zip(material.token(rng));
    match (rng.below(13), token) {
        (0..3, Some((alphabet, token))) => {
            let place = rng.pick(&[
                (at, at),
                (at, at),
                (range.start, range.end),
                (0, items.len()),
            ]);
            items.splice(place.0..place.1, alphabet.encode(token, rng));
        }
        (3 | 4, _) => drop(items.drain(range)),
        (5, _) => {
            let run = items[range].to_vec();
            // Now and then far enough to cross the thresholds of buffers and counters.
            let most = if rng.one_in(32) { material.longest } else { 4 };
            let weight = run.iter().map(size).sum::<usize>().max(1);
            let times = (1 + rng.below(most)).min(material.longest.div_ceil(weight));
            items.splice(at..at, std::iter::repeat_n(run, times).flatten());
        }
        (6 | 7, _) => drop(items.splice(at..at, other[random_range(other.len(), rng)].to_vec())),
        (8, _) if !range.is_empty() => items[range.start..].rotate_left(range.len()),
        (9, _) => drop(items.splice(at.., other[rng.below(other.len() + 1)..].to_vec())),
        (10, _) if !items.is_empty() => {
            let weight = items.iter().map(size).sum::<usize>() / items.len();
            let len = threshold(material, rng).min(material.longest / weight);
            *items = items.iter().cycle().take(len).cloned().collect();
        }
        _ => {
            for _ in 0..rng.pick(&[1, 1, 2, 4]) {
                items.insert(at, new_element(items, rng));
            }
        }
    }
}

/// A length at which code may change its ways: one that it names, or that of a common buffer.
fn threshold(material: &Material<'_>, rng: &mut Rng) -> usize {
    // The longer the rarer, so that long cases take little of the time.
    let buffer = (8 << rng.bits().trailing_zeros().min(9)) + rng.below(3) - 1;
    let named = material.literals.integer(rng).filter(|_| rng.one_in(2));
    named
        .and_then(|len| usize::try_from(len).ok())
        .filter(|len| *len <= material.longest)
        .unwrap_or(buffer)
}

/// A list of numbers or chars is decoded whole, and has no generator to ask for one element.
fn new_element(items: &[Choice], rng: &mut Rng) -> Choice {
    match items.get(rng.below(items.len())) {
        Some(Choice::Int(int)) => Choice::Int(Int {
            value: new_int(int, None, rng),
            ..*int
        }),
        Some(Choice::Float(float)) => Choice::Float(Float {
            value: new_float(float, 1.0, rng),
            ..*float
        }),
        _ => REDRAW.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_keep_the_two_parts_and_lists_stay_bounded() {
        let number = |value| Choice::int(value, i128::MIN, i128::MAX, Role::Number);
        let list = Choice::List {
            items: vec![number(i128::MAX), number(i128::MIN)],
            min: 0,
        };
        let start = Choice::group(vec![
            Choice::group(vec![list, number(0)]),
            Choice::group(vec![]),
        ]);
        let material = Material {
            donor: &start,
            literals: &Dictionary::new(&Default::default()),
            operands: &[b"word".to_vec()],
            longest: LONGEST,
        };
        let mut rng = Rng::from_state(1);
        let mut changed = 0;
        for _ in 0..5_000 {
            let mut case = start.clone();
            mutate(&mut case, &material, &mut rng);
            assert!(case.items().len() == 2 && case.item(0).item(0).items().len() <= LONGEST);
            changed += usize::from(case != start);
        }
        assert!(changed > 4_000, "{changed}");
    }
}
