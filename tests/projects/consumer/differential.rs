#![cfg(test)]
#![allow(unused)]

use std::cell::RefCell;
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

fn digest(v: &[i32], w: &[i32], s: &Stack, n: i32, m: i32) -> u64 {
    let mut hasher = DefaultHasher::new();
    (v, w, s, n, m).hash(&mut hasher);
    hasher.finish()
}

#[derive(Clone, Debug, Default)]
struct Inputs {
    v: Vec<i32>,
    w: Vec<i32>,
    s: Stack,
    n: i32,
    m: i32,
}

thread_local! {
    static INPUTS: RefCell<Inputs> = RefCell::default();
}

fn given<T: Clone + std::fmt::Debug + 'static>(part: fn(Inputs) -> T) -> Gen<T> {
    from_fn(move || part(INPUTS.with_borrow(Inputs::clone)))
}

fn compare(plain: fn(Inputs) -> bool, relations: Vec<Relation>) {
    for index in 0..60 {
        let list = |step: i32| Vec::from_iter((0..index * step % 5).map(|at| (index + at * step) % 7 - 3));
        let s = Stack { items: list(3), total: index % 4 };
        let inputs = Inputs { v: list(1), w: list(2), s, n: index % 7 - 3, m: index % 11 - 5 };
        INPUTS.set(inputs.clone());
        let outcome = relations[0].runner().cases(1).run();
        let holds = plain(inputs);
        let agrees = if holds { outcome.held() > 0 } else { outcome.is_violated() };
        assert!(agrees && !outcome.to_string().contains("panicked"), "Rust says {holds}:\n{outcome}");
    }
}
