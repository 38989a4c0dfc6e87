//! Collections, options, results, tuples, arrays and ranges of generated values.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::Hash;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;

use super::Generate;
use crate::case::choice::{Choice, NOTHING};
use crate::case::rng::Rng;
use crate::sorting::sorted;

/// A value that is sometimes the same as, or close to, the one made from the stream `earlier`.
fn related<T: Generate>(rng: &mut Rng, earlier: u64) -> T {
    let kind = rng.below(10);
    if kind > 1 {
        return T::random(rng);
    }
    let mut value = T::random(&mut Rng { state: earlier, ..*rng });
    if kind == 1 {
        value.nudge(rng);
    }
    value
}

/// Independent elements, or elements from a tiny alphabet, or near copies of each other.
pub(super) fn elements<T: Generate>(rng: &mut Rng, len: usize) -> Vec<T> {
    let size = rng.size;
    rng.size = rng.inner_size(len);
    let style = rng.below(6);
    let alphabet = if style < 2 { 1 + rng.below(4) } else { len };
    let mut values: Vec<T> = Vec::with_capacity(len);
    while values.len() < len {
        let repeats = values.len() >= alphabet || (style == 2 && !values.is_empty() && rng.one_in(2));
        let mut value = if repeats { values[rng.below(values.len().min(alphabet))].clone() } else { T::random(rng) };
        if repeats && style == 2 {
            value.nudge(rng);
        }
        values.push(value);
    }
    rng.size = size;
    values
}

/// A list of exactly `len`, at times sorted, nearly sorted, mirrored or with runs.
pub(super) fn list<T: Generate>(rng: &mut Rng, len: usize) -> Vec<T> {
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
            let (end, value) = (start + 2 + rng.below(len - start - 1), values[start].clone());
            values[start..end].fill(value);
        }
        5 => (0..len / 2).for_each(|index| values[len - 1 - index] = values[index].clone()),
        6..9 => values[rng.below(len)] = values[rng.below(len)].clone(),
        _ => {}
    }
    values
}

/// One insertion, deletion, change or swap of neighbours, or a cut.
pub(super) fn edit<T: Generate>(values: &mut Vec<T>, rng: &mut Rng) {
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

pub(super) fn encode_list<T: Generate>(values: &[T], min: usize) -> Choice {
    Choice::List { items: values.iter().map(T::encode).collect(), min }
}

pub(super) fn decode_list<T: Generate>(choice: &Choice, min: usize, max: usize) -> Vec<T> {
    (0..choice.items().len().clamp(min, max)).map(|index| T::decode(choice.item(index))).collect()
}

impl<T: Generate> Generate for Vec<T> {
    fn random(rng: &mut Rng) -> Self {
        let len = rng.length();
        list(rng, len)
    }

    fn nudge(&mut self, rng: &mut Rng) {
        edit(self, rng);
    }

    fn encode(&self) -> Choice {
        encode_list(self, 0)
    }

    fn decode(choice: &Choice) -> Self {
        decode_list(choice, 0, usize::MAX)
    }

    fn order(&self, other: &Self) -> Ordering {
        let first_difference = self.iter().zip(other).map(|(a, b)| a.order(b)).find(|order| order.is_ne());
        first_difference.unwrap_or(self.len().cmp(&other.len()))
    }
}

/// Generates a type through another that converts to it and back.
macro_rules! through {
    ($([$($generics:tt)*] $target:ty: $model:ty, $from:expr, $into:expr;)*) => {$(
        impl<$($generics)*> Generate for $target {
            fn random(rng: &mut Rng) -> Self {
                $from(<$model>::random(rng))
            }

            fn nudge(&mut self, rng: &mut Rng) {
                let mut model: $model = $into(self.clone());
                model.nudge(rng);
                *self = $from(model);
            }

            fn encode(&self) -> Choice {
                <$model>::encode(&$into(self.clone()))
            }

            fn decode(choice: &Choice) -> Self {
                $from(<$model>::decode(choice))
            }
        }
    )*};
}

/// A hash table's entries in an order that is the same in every process.
fn in_order<T: Generate>(entries: impl IntoIterator<Item = T>) -> Vec<T> {
    sorted(Vec::from_iter(entries), |a, b| crate::shrink::compare(&a.encode(), &b.encode()))
}

/// A deque whose contents wrap around the end of its buffer, as they do in use.
fn wrapped<T>(mut values: Vec<T>) -> VecDeque<T> {
    let mut deque = VecDeque::with_capacity(values.len());
    deque.extend(values.split_off(values.len() / 2));
    values.into_iter().rev().for_each(|value| deque.push_front(value));
    deque
}

fn ordered<T: PartialOrd>((a, b): (T, T)) -> (T, T) {
    if b < a { (b, a) } else { (a, b) }
}

through! {
    [T: Generate] VecDeque<T>: Vec<T>, wrapped, Vec::from;
    [T: Generate] LinkedList<T>: Vec<T>, Self::from_iter, Vec::from_iter;
    [T: Generate] Box<[T]>: Vec<T>, Self::from, Vec::from;
    [T: Generate + Ord] BinaryHeap<T>: Vec<T>, Self::from, Vec::from;
    [T: Generate + Ord] BTreeSet<T>: Vec<T>, Self::from_iter, in_order;
    [T: Generate + Hash + Eq] HashSet<T>: Vec<T>, Self::from_iter, in_order;
    [K: Generate + Ord, V: Generate] BTreeMap<K, V>: Vec<(K, V)>, Self::from_iter, in_order;
    [K: Generate + Hash + Eq, V: Generate] HashMap<K, V>: Vec<(K, V)>, Self::from_iter, in_order;
    [T: Generate] Box<T>: T, Self::new, |boxed: Self| *boxed;
    [T: Generate] Rc<T>: T, Self::new, Rc::unwrap_or_clone;
    [T: Generate] Arc<T>: T, Self::new, Arc::unwrap_or_clone;
    [] Box<str>: String, Self::from, String::from;
    [] std::path::PathBuf: String, Self::from, |path: Self| path.to_string_lossy().into_owned();
    [T: Generate + PartialOrd] Range<T>: (T, T), |ends| { let (start, end) = ordered(ends); start..end }, |range: Self| (range.start, range.end);
    [T: Generate + PartialOrd] RangeInclusive<T>: (T, T), |ends| { let (start, end) = ordered(ends); start..=end }, Self::into_inner;
}

impl<T: Generate, const N: usize> Generate for [T; N] {
    fn random(rng: &mut Rng) -> Self {
        let values = list::<T>(rng, N);
        std::array::from_fn(|index| values[index].clone())
    }

    fn nudge(&mut self, rng: &mut Rng) {
        if let Some(value) = self.get_mut(rng.below(N)) {
            value.nudge(rng);
        }
    }

    fn encode(&self) -> Choice {
        encode_list(self, N)
    }

    fn decode(choice: &Choice) -> Self {
        std::array::from_fn(|index| T::decode(choice.item(index)))
    }
}

impl<T: Generate> Generate for Option<T> {
    fn random(rng: &mut Rng) -> Self {
        (!rng.one_in(4)).then(|| T::random(rng))
    }

    fn nudge(&mut self, rng: &mut Rng) {
        match self {
            Some(value) => value.nudge(rng),
            None => *self = Some(T::random(rng)),
        }
    }

    fn encode(&self) -> Choice {
        encode_list(self.as_slice(), 0)
    }

    fn decode(choice: &Choice) -> Self {
        choice.items().first().map(T::decode)
    }
}

impl<T: Generate, E: Generate> Generate for Result<T, E> {
    fn random(rng: &mut Rng) -> Self {
        if rng.one_in(3) { Err(E::random(rng)) } else { Ok(T::random(rng)) }
    }

    fn nudge(&mut self, rng: &mut Rng) {
        match self {
            Ok(value) => value.nudge(rng),
            Err(error) => error.nudge(rng),
        }
    }

    fn encode(&self) -> Choice {
        Choice::group(vec![self.is_err().encode(), self.as_ref().map_or_else(E::encode, T::encode)])
    }

    fn decode(choice: &Choice) -> Self {
        if bool::decode(choice.item(0)) { Err(E::decode(choice.item(1))) } else { Ok(T::decode(choice.item(1))) }
    }
}

impl Generate for () {
    fn random(_: &mut Rng) {}

    fn nudge(&mut self, _: &mut Rng) {}

    fn encode(&self) -> Choice {
        Choice::group(Vec::new())
    }

    fn decode(_: &Choice) {}
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($part:ident $index:tt)*] $next:ident $next_index:tt $($rest:tt)*) => {
        impl<A: Generate, $($part: Generate,)* $next: Generate> Generate for (A, $($part,)* $next) {
            fn random(rng: &mut Rng) -> Self {
                let first = rng.state;
                (A::random(rng), $(related::<$part>(rng, first),)* related(rng, first))
            }

            fn nudge(&mut self, rng: &mut Rng) {
                match rng.below($next_index + 1) {
                    0 => self.0.nudge(rng),
                    $($index => self.$index.nudge(rng),)*
                    _ => self.$next_index.nudge(rng),
                }
            }

            fn encode(&self) -> Choice {
                Choice::group(vec![self.0.encode(), $(self.$index.encode(),)* self.$next_index.encode()])
            }

            fn decode(choice: &Choice) -> Self {
                (A::decode(choice.item(0)), $($part::decode(choice.item($index)),)* $next::decode(choice.item($next_index)))
            }

            fn order(&self, other: &Self) -> Ordering {
                self.0.order(&other.0).then_with(|| self.1.order(&other.1))
            }
        }
        tuples!([$($part $index)* $next $next_index] $($rest)*);
    };
}

tuples!([] B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9);
through!([A: Generate] (A,): A, |only| (only,), |(only,)| only;);
