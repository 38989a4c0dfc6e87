#![cfg(test)]
#![allow(unused)]

use std::cell::{Cell, RefCell};
use std::hash::{DefaultHasher, Hash, Hasher};

use metamorphic::Relation;
use metamorphic::generate::{Gen, from_fn};

#[derive(Clone, Debug, Default, Hash)]
struct Stack {
    items: Vec<i32>,
    total: i32,
}

impl Stack {
    fn add(&mut self, item: i32) {
        self.items.push(item);
        self.total += item;
    }

    fn take(&mut self) -> i32 {
        take(&mut self.items)
    }

    fn grow(&mut self) -> i32 {
        self.total += self.items.len() as i32;
        self.total
    }

    fn peek(&self) -> i32 {
        self.items.last().copied().unwrap_or(0)
    }
}

fn append(items: &mut Vec<i32>, item: i32) {
    items.push(item);
}

fn rotate(items: &mut [i32]) {
    items.rotate_left(items.len() / 2);
}

fn take(items: &mut Vec<i32>) -> i32 {
    items.pop().unwrap_or(-1)
}

fn bump(number: &mut i32) {
    *number += 3;
}

fn sum(items: &[i32]) -> i32 {
    items.iter().sum()
}

fn double(number: i32) -> i32 {
    2 * number
}

fn narrow(number: i32) -> u8 {
    (number.rem_euclid(9) * 17) as u8
}

fn checked(number: i32) -> Result<i32, &'static str> {
    if number.rem_euclid(7) == 3 { Err("refused") } else { Ok(number % 5) }
}

/// Lets a function that gives an `Option` use `?` on a `Result` too.
trait Fallible<T> {
    fn option(self) -> Option<T>;
}

impl<T> Fallible<T> for Option<T> {
    fn option(self) -> Self {
        self
    }
}

impl<T, E> Fallible<T> for Result<T, E> {
    fn option(self) -> Option<T> {
        self.ok()
    }
}

// Each has a method of every name. A clone starts again at zero, so that a needless one shows.
macro_rules! counters {
    ($($name:ident($count:ty))*) => {$(
        #[derive(Debug, Default, PartialEq)]
        struct $name($count);

        impl Clone for $name {
            fn clone(&self) -> Self {
                Self::default()
            }
        }
    )*};
}

counters!(Counter(i32) Mapper(i32) CellCounter(Cell<i32>) CellMapper(Cell<i32>));

macro_rules! methods {
    ($($name:ident)*) => {
        impl Counter {
            $(fn $name(&mut self) -> i32 { self.0 = (self.0 + 1) % 7; self.0 })*
            fn finish(self) -> i32 { self.0 }
        }

        impl Mapper {
            $(fn $name(&mut self, change: impl Fn(i32) -> i32) -> i32 { self.0 = change(self.0) % 7; self.0 })*
        }

        impl CellCounter {
            $(fn $name(&self) -> i32 { self.0.replace((self.0.get() + 1) % 7) })*
        }

        impl CellMapper {
            $(fn $name(&self, change: impl Fn(i32) -> i32) -> i32 { self.0.replace(change(self.0.get()) % 7) })*
        }
    };
}

fn renewed(counter: Counter) -> Counter {
    Counter(counter.0 + 1)
}

fn digest(values: impl Hash, counts: [i32; 4]) -> u64 {
    let mut hasher = DefaultHasher::new();
    (values, counts).hash(&mut hasher);
    hasher.finish()
}

#[derive(Clone, Debug, Default)]
struct Inputs {
    v: Vec<i32>,
    w: Vec<i32>,
    s: Stack,
    n: i32,
    m: i32,
    o: Option<i32>,
    a: Counter,
    b: Mapper,
    c: CellCounter,
    d: CellMapper,
}

thread_local! {
    static INPUTS: RefCell<Inputs> = RefCell::default();
}

fn given<T: Clone + std::fmt::Debug + 'static>(part: fn(Inputs) -> T) -> Gen<T> {
    from_fn(move || part(INPUTS.with_borrow(Inputs::clone)))
}

/// An overflow and a failed `?` make the function fail, as they must the relation.
fn compare(plain: fn(Inputs) -> Option<bool>, relations: Vec<Relation>) {
    for index in 0..60 {
        let list = |step: i32| Vec::from_iter((0..index * step % 5).map(|at| (index + at * step) % 7 - 3));
        let s = Stack { items: list(3), total: index % 4 };
        let o = Some(index % 5 - 1).filter(|_| index % 3 > 0);
        let inputs = Inputs { v: list(1), w: list(2), s, n: index % 7 - 3, m: index % 11 - 5, o, ..Inputs::default() };
        INPUTS.set(inputs.clone());
        let outcome = relations[0].runner().cases(1).run();
        let verdict = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| plain(inputs))).ok().flatten();
        let agrees = if verdict == Some(true) { outcome.held() > 0 } else { outcome.is_violated() };
        assert!(agrees && !outcome.to_string().contains("panicked"), "Rust says {verdict:?}:\n{outcome}");
    }
}
