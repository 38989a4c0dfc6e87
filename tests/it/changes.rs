//! A block changes and moves a value as it would in Rust, and copies it only where Rust would refuse.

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

fn try_append(stack: &mut Vec<u8>, top: u8) -> Result<(), String> {
    stack.push(top);
    Ok(())
}

fn room(stack: Vec<u8>) -> usize {
    stack.capacity()
}

fn shout(text: String) -> String {
    text.to_ascii_uppercase()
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
fn a_claim_changes_what_is_written_with_mut() {
    all_hold(suite! {
        for v: Vec<u8>, x: u8, o: Option<u8> {
            result_then_state: { try_append(&mut v, x) == Ok(()); v.last() == Some(&x) }
            by_pattern: { if let Some(ref mut n) = o { *n = 1; } o.unwrap_or(1) == 1 }
            reborrowed: { let n = v.len(); let r = &mut v; try_append(r, x) == Ok(()); try_append(r, x) == Ok(()); v.len() == n + 2 }
            copy_for_a_bare_name: { let n = v.len(); try_append(v, x) == Ok(()); v.len() == n }
            left_is_read_first: x == { x = x.wrapping_add(1); x.wrapping_sub(1) };
        }
    });
}

#[test]
fn a_unit_that_nothing_wants_is_a_change() {
    macro_rules! push {
        ($stack:ident, $top:expr) => {
            $stack.push($top)
        };
    }
    all_hold(suite! {
        for v: Vec<u8>, x: u8 {
            in_a_mapping: { let _ = Some(x).map(|top| append(&mut v, top)); v.last() == Some(&x) }
            in_an_argument: { std::hint::black_box(append(&mut v, x)); v.last() == Some(&x) }
            in_an_unused_name: { let _done = append(&mut v, x); v.last() == Some(&x) }
            in_a_macro: { push!(v, x); v.last() == Some(&x) }
        }
    });
}

#[test]
fn a_last_use_gets_the_value_itself() {
    all_hold(suite! {
        #[mt(allow(constant_output))]
        for v: Vec<u8>, flag: bool {
            plainly: { v.reserve(500); room(v) >= 500 }
            after_a_read: { let n = v.len(); v.reserve(500); room(v) >= n + 500 }
            in_either_branch: { v.reserve(500); if flag { room(v) >= 500 } else { room(v) > 499 } }
            before_a_new_value: { v.reserve(500); let n = room(v); v = Vec::new(); n >= 500 + v.len() }
        }
        for handle in (0..9u8).prop_map(std::rc::Rc::new) {
            dropped: { let weak = std::rc::Rc::downgrade(&handle); drop(handle); weak.upgrade().is_none() }
        }
    });
}

#[test]
fn a_value_that_is_still_borrowed_is_copied() {
    all_hold(suite! {
        for s in "[A-Z]{0,5}", pair: (Option<String>, u8) {
            beside: s.trim() == shout(s);
            kept: { let parts = s.split('a'); shout(s).len() == parts.map(str::len).sum::<usize>() }
            matched: { let n = match pair.0 { Some(text) => text.len(), None => 0 }; n == pair.0.map_or(0, |text| text.len()) }
            captured: { let count = move || s.len(); count() == s.len() }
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
