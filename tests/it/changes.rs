//! A step of a block changes a value as it would in Rust, and a claim works on copies.

use std::collections::BTreeSet;

use metamorphic::prelude::*;
use metamorphic::suite;

use crate::subjects::{all_hold, all_violated};

fn append(stack: &mut Vec<u8>, top: u8) {
    stack.push(top);
}

fn remove_top(stack: &mut Vec<u8>) -> Option<u8> {
    stack.pop()
}

fn forgets_to_undo(_: &mut Vec<u8>) {}

fn order(stack: &mut [u8]) {
    stack.sort();
}

#[derive(Clone, Debug, PartialEq)]
struct Counter(u32);

impl Counter {
    fn next(&mut self) -> u32 {
        self.0 += 1;
        self.0
    }

    fn peek(&self) -> u32 {
        self.0 + 1
    }

    fn into_count(self) -> u32 {
        self.0
    }
}

#[test]
fn a_change_lasts_for_the_rest_of_the_block() {
    all_hold(suite! {
        for v: Vec<u8>, x: u8 {
            explicit: { append(&mut v, x); remove_top(&mut v) == Some(x) }
            implicit: { append(v, x); v.last() == Some(&x) }
            with_a_result: { let n = v.len(); append(v, x); let top = remove_top(&mut v); top == Some(x) && v.len() == n }
            method: { v.push(x); let top = v.pop(); top == Some(x) }
            local: { let w = v.clone(); append(w, x); w.len() == v.len() + 1 }
            looped: { let n = v.len(); for i in 0..3 { v.push(i); } v.len() == n + 3 }
            in_a_closure: { let n = v.len(); let mut add = |y| v.push(y); add(x); v.len() > n }
            assigned: { v = vec![x]; v.len() == 1 }
        }
        for mut s: BTreeSet<u8>, x: u8 {
            with_mut: { s.insert(x); s.contains(&x) }
        }
    });
}

#[test]
fn a_change_that_is_not_undone_is_seen() {
    all_violated(suite! {
        for v: Vec<u8>, x: u8 {
            undo: { let before = v.clone(); append(&mut v, x); forgets_to_undo(&mut v); v == before }
            local: { let w = v.clone(); append(w, x); w == v }
            method: { let n = v.len(); let _top = v.pop(); v.len() == n }
        }
    });
}

#[test]
fn a_used_unit_is_a_changed_copy() {
    all_hold(suite! {
        for v: Vec<u8> {
            untouched: { let before = v.clone(); let sorted = order(v); sorted.is_sorted() && v == before }
        }
    });
}

#[test]
fn each_receiver_in_a_claim_is_a_copy() {
    all_hold(suite! {
        for c in (0..99u32).prop_map(Counter) {
            twice: c.next() == c.next();
            beside_a_reader: c.next() == c.peek();
            consumed: c.into_count() + 1 == c.peek();
            after_a_step: { let first = c.next(); c.next() == first + 1 && c.next() == c.peek() }
        }
    });
}

#[test]
fn a_cfg_on_a_step_counts() {
    all_hold(suite! {
        for v: Vec<u8> {
            off: { let n = v.len(); #[cfg(any())] v.clear(); v.len() == n }
            on: { #[cfg(test)] v.push(1); !v.is_empty() }
        }
    });
}
