//! A condition is tested where it stands, or earlier where that changes nothing.

use std::cell::Cell;
use std::sync::Mutex;

use metamorphic::prelude::*;
use metamorphic::suite;

use crate::subjects::{all_hold, all_violated};

fn divide(a: u8, b: u8) -> u8 {
    a / b
}

fn take(list: &mut Vec<u8>) -> Option<u8> {
    list.pop()
}

fn parse(text: &str) -> Result<u8, std::num::ParseIntError> {
    text.parse()
}

#[test]
fn it_sees_what_the_steps_did() {
    all_hold(suite! {
        for list: Vec<u8>, cell in (1..3u8).prop_map(Cell::new) {
            by_a_step: { list.pop(); !list.is_empty() => list.last().is_some() }
            by_a_result: { let _top = list.pop(); !list.is_empty() => list.last().is_some() }
            by_a_bare_name: { let top = take(list); !list.is_empty() => list.last().is_some() && top.is_some() }
            by_a_cell: { let old = cell.replace(cell.get() - 1); cell.get() > 0 => old == 2 }
        }
    });
}

#[test]
fn no_step_sees_a_case_that_it_rules_out_if_none_can_change_that() {
    all_hold(suite! {
        for a: u8, b: u8, list: Vec<u8> {
            by_value: { let quotient = divide(a, b); quotient <= a where b > 0 }
            by_a_method: { let most = list.iter().max().unwrap(); list[0] <= *most where !list.is_empty() }
        }
    });
}

#[test]
fn where_let_names_a_domain() {
    all_hold(suite! {
        for text in "[0-9]{1,2}|x" {
            alone: parse(&n.to_string())? == n where let Ok(n) = parse(text);
            joined: n / half >= 2 where let Ok(n) = parse(text) && let half @ 1.. = n / 2 && n < 200;
            earlier: { n < 100 where let Ok(n) = parse(text) && n > 0; !text.is_empty() }
        }
        parse(&n.to_string())? == n where let Some(n) = u8::checked_add(m, 1);
    });
    all_violated(
        suite! { for text in "[0-9]{1,2}|x" { parse(&format!("-{n}"))? == n where let Ok(n) = parse(text) } },
    );
}

#[test]
fn a_discard_poisons_no_lock() {
    static COUNT: Mutex<u32> = Mutex::new(0);
    fn even(x: u8) -> u8 {
        if x % 2 == 1 {
            metamorphic::authoring::discard("an odd number");
        }
        x
    }
    all_hold(
        suite! { for x: u8 { counted: { let mut count = COUNT.lock().unwrap(); *count += 1; even(x) == x } } },
    );
}
