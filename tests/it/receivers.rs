//! A method's receiver is the variable itself, whatever the method is called.

use std::cell::Cell;
use std::collections::{BTreeSet, BinaryHeap, HashSet, VecDeque};

use metamorphic::generate::States;
use metamorphic::prelude::*;
use metamorphic::{states, suite};

use crate::subjects::{all_hold, all_violated};

#[derive(Clone, Debug, PartialEq)]
struct Counter(u32);

impl Counter {
    fn reduce(&mut self) {
        self.0 = 0;
    }

    fn with_count(&mut self, count: u32) -> &mut Self {
        self.0 = count;
        self
    }

    fn map(&mut self, change: impl Fn(u32) -> u32) -> u32 {
        std::mem::replace(&mut self.0, change(0))
    }

    fn len(&mut self) -> u32 {
        self.0 += 1;
        self.0
    }

    fn get(&mut self) -> &u32 {
        self.0 += 1;
        &self.0
    }

    fn peek(&self) -> &u32 {
        &self.0
    }

    fn add(&mut self, amount: u32) -> u32 {
        self.0 += amount;
        self.0
    }

    fn finish(self) -> u32 {
        self.0
    }

    fn larger(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    fn and_then<T>(self, function: impl FnOnce(u32) -> T) -> T {
        function(self.0)
    }
}

#[test]
fn a_method_that_takes_mut_self_changes_the_variable() {
    all_hold(suite! {
        for c in (1..99u32).prop_map(Counter) {
            in_a_step: { c.reduce(); c.0 == 0 }
            with_a_result: { let count = c.with_count(c.0 + 7).0; c.0 == count }
            with_a_closure: { let old = c.map(|zero| zero.pow(2)); old > 0 && c.0 == 0 }
            in_a_claim: c.len() + 1 == c.len();
            in_a_condition: c.add(1) > 0 => c.0 > 1;
            reading_itself: { let before = c.0; c.add(*c.peek()) == 2 * before; c.0 == 2 * before }
            beside_its_own_result: c.get() == c.peek();
            before_its_own_change: c.peek() != c.get();
        }
        for s: Vec<u8>, x: u8, set: BTreeSet<u8> {
            pop_undoes_push: { let before = s.clone(); s.push(x); s.pop() == Some(x); s == before }
            matched: { let n = s.len(); match s.pop() { Some(_) => s.len() + 1 == n, None => n == 0 } }
            drained: { while !s.is_empty() { s.pop() != None; } s.is_empty() }
            inserted: set.insert(x) => set.contains(&x);
        }
    });
}

#[test]
fn a_loop_of_claims_reaches_every_element() {
    all_violated(suite! {
        for list: Vec<u8> {
            only_the_top_is_in_place: {
                list.sort_by_key(|item| *item == 255);
                let mut model = BinaryHeap::from(list.clone());
                assume!(list.last() == model.peek());
                for _ in 0..model.len() { list.pop() == model.pop(); }
            }
        }
    });
}

#[test]
fn a_method_that_takes_self_gets_a_copy_if_the_input_is_needed_again() {
    all_hold(suite! {
        for c in (1..99u32).prop_map(Counter), d in (1..99u32).prop_map(Counter), o: Option<String>, v: Vec<u8> {
            plain: c.finish() == *c.peek();
            absorbed: c.larger(c.larger(d)) == d.larger(c);
            with_a_closure: c.and_then(|count| count.pow(1)) == c.and_then::<u32>(|count| count);
            with_a_function: c.and_then::<u64>(u64::from) == u64::from(c.0);
            standard: o.map(|text| text.len()).unwrap_or(0) == o.unwrap_or_default().len();
            iterated: v.into_iter().rev().collect::<Vec<_>>().len() == v.len();
            ordered: v.max(vec![1]) >= v;
            converted: { let boxed: Box<[u8]> = v.into(); boxed.len() == v.len() }
        }
    });
}

#[derive(Clone, Debug)]
struct Ids(Cell<u32>);

impl Ids {
    fn fresh(&self) -> u32 {
        self.0.replace(self.0.get() + 1)
    }

    fn map(&self, change: impl Fn(u32) -> u32) -> u32 {
        self.0.replace(change(self.0.get()))
    }
}

fn rings() -> States<VecDeque<u8>> {
    states! {
        let mut q = VecDeque::with_capacity(4);
        for x: u8 { q.push_back(x); q.push_front(x); }
    }
}

#[test]
fn a_method_that_takes_a_reference_sees_the_variable_and_not_a_clone() {
    all_hold(suite! {
        for ids in (0..9u32).prop_map(|first| Ids(Cell::new(first))), v: Vec<u8> {
            counted: ids.fresh() != ids.fresh();
            mapped: ids.map(|id| id + 1) < ids.fresh();
            reserved: { v.reserve(50); v.capacity() >= v.len() + 50 }
        }
    });
    all_violated(suite! { for q in rings() { q.as_slices().1.is_empty() } });
}

/// Not `Clone`, and built with another order each time.
#[derive(Debug, Default)]
struct Pool(HashSet<u8>);

impl Pool {
    fn filter(&mut self, keep: impl Fn(u8) -> bool) {
        self.0.retain(|key| keep(*key));
    }

    fn any(&mut self) -> Option<u8> {
        self.0.iter().next().copied()
    }
}

fn pools() -> States<(Pool, BTreeSet<u8>)> {
    states! {
        let (mut pool, mut model) = (Pool::default(), BTreeSet::new());
        for k: u8 {
            put: { pool.0.insert(k); model.insert(k); }
            keep: { pool.filter(|key| key < k); model.retain(|key| *key < k); }
        }
    }
}

#[test]
fn so_it_is_in_a_state() {
    all_hold(suite! {
        for (pool, model) in pools() {
            same_elements(&pool.0, &model);
            pool.any() == pool.any();
        }
    });
}

#[test]
fn both_sides_may_call_a_method_inside_a_closure_or_a_block() {
    all_hold(suite! {
        for list: Vec<u8>, keys: Vec<usize> {
            closure: Vec::from_iter(keys.iter().map(|key| list.get(*key))).len() == keys.len() + list.capacity() - list.capacity();
            block: Some(0).max({ let last = list.last(); last.map(|_| 0) }) == Some(list.capacity().min(0));
        }
    });
}
