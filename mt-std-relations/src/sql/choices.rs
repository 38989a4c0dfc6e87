//! The draws that schemas and queries are made of. The first alternative is the simplest.

use mt_core::generate::structure::{alternative, several};

use super::{Dialect, Feature, Type, Value};

pub(super) fn below(count: usize) -> usize {
    alternative(count, |rng| rng.below(count))
}

pub(super) fn pick<T: Copy>(options: &[T]) -> T {
    options[below(options.len())]
}

pub(super) fn one_in(odds: usize) -> bool {
    alternative(2, |rng| usize::from(rng.one_in(odds))) == 1
}

/// One of `options` by its weight. One of no weight keeps its number, and stands for the first.
pub(super) fn weighted<T: Copy>(options: &[(usize, T)]) -> T {
    let chosen = alternative(options.len(), |rng| {
        let mut ticket = rng.below(options.iter().map(|(weight, _)| weight).sum());
        let mut position = 0;
        while position + 1 < options.len() && ticket >= options[position].0 {
            ticket -= options[position].0;
            position += 1;
        }
        position
    });
    options[if options[chosen].0 > 0 { chosen } else { 0 }].1
}

/// A list whose length is one of `lengths`, which are sorted.
pub(super) fn list<T>(lengths: &[usize], element: impl FnMut(usize) -> T) -> Vec<T> {
    let bounds = lengths[0]..=lengths[lengths.len() - 1];
    several(bounds, |rng| rng.pick(lengths), element)
}

/// A part that is there once in `odds` times, if it is allowed at all.
pub(super) fn maybe<T>(is_allowed: bool, odds: usize, mut part: impl FnMut() -> T) -> Option<T> {
    let most = usize::from(is_allowed);
    several(0..=most, |rng| usize::from(rng.one_in(odds)), |_| part()).pop()
}

impl Dialect {
    pub(super) fn weight(&self, feature: Feature, weight: usize) -> usize {
        if self.has(feature) { weight } else { 0 }
    }

    pub(super) fn any_type(&self) -> Type {
        weighted(&[
            (5, Type::Integer),
            (self.weight(Feature::Real, 2), Type::Real),
            (self.weight(Feature::Text, 2), Type::Text),
            (self.weight(Feature::Boolean, 1), Type::Boolean),
        ])
    }

    /// Few and small, so that values meet. Sums and products of these reals are exact, and so do
    /// not depend on the order of rows.
    pub(super) fn any_value(&self, ty: Type) -> Value {
        const INTEGERS: [i64; 14] = [
            0,
            1,
            2,
            -1,
            3,
            -2,
            10,
            100,
            1 << 31,
            1 << 53,
            (1 << 53) + 1,
            i64::MAX - 1,
            i64::MAX,
            i64::MIN,
        ];
        const REALS: [f64; 8] = [0.0, 1.0, 0.5, 2.0, -1.0, 1.5, -0.5, 10.0];
        const TEXTS: [&str; 14] = [
            "", "a", "1", "A", "b", "ab", "%", "a%", "_", "a ", "1.0", "-1", "é", "'",
        ];
        let count = match ty {
            Type::Integer if self.has(Feature::LargeInteger) => INTEGERS.len(),
            Type::Integer | Type::Real => REALS.len(),
            Type::Text => TEXTS.len(),
            Type::Boolean => 2,
        };
        let chosen = alternative(count + 1, |rng| match rng.below(6) {
            0 => count,
            1 | 2 => rng.below(count.min(3)),
            _ => rng.below(count),
        });
        match ty {
            _ if chosen == count => Value::Null,
            Type::Integer => Value::Integer(INTEGERS[chosen]),
            Type::Real => Value::Real(REALS[chosen]),
            Type::Text => Value::Text(TEXTS[chosen].into()),
            Type::Boolean => Value::Boolean(chosen == 0),
        }
    }
}
