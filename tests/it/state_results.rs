//! States check something, or say that they do not.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use metamorphic::generate::States;
use metamorphic::prelude::*;
use metamorphic::{behave_alike, states, suite};

use crate::subjects::{all_hold, all_violated, assert_says, run};

fn push(list: &mut Vec<u8>, item: u8) {
    list.push(item);
}

/// Lists that one step reads.
macro_rules! lists {
    ($list:ident => $($read:tt)*) => {
        states! { let mut $list = Vec::<u8>::new(); for x: u8 { $list.push(x); } $($read)*; }
    };
}

#[derive(PartialEq)]
struct NoDebug<'a>(&'a [u8]);

/// Equal whatever its `Debug` says of the length.
#[derive(Debug)]
struct Loose(#[allow(dead_code)] usize);

impl PartialEq for Loose {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Debug)]
struct NoEquality(#[allow(dead_code)] Vec<u8>);

fn no_debug(list: &[u8]) -> NoDebug<'_> {
    NoDebug(list)
}

fn items(list: &[u8]) -> impl Iterator<Item = &u8> {
    list.iter()
}

fn long(list: &[u8]) -> NoEquality {
    NoEquality([&[200; 8_000], list, &[200; 8_000]].concat())
}

#[test]
fn every_kind_of_result_is_compared_whole() {
    use packs::stateful::idempotent;
    all_violated(suite! {
        by_equality: use idempotent(lists!(v => no_debug(&v)), push);
        by_items: use idempotent(lists!(v => items(&v)), push);
        endless: use idempotent(lists!(v => std::iter::repeat(v.len())), push);
        a_place: use idempotent(lists!(v => v[..]), push);
        a_sum: use idempotent(lists!(v => v.len() + 1), push);
        of_a_temporary: use idempotent(lists!(v => v.clone().get(1)), push);
        #[mt(shrink_time = "0s")]
        by_text: use idempotent(lists!(v => long(&v)), push);
    });
}

fn table(list: &[u8]) -> HashSet<u8> {
    list.iter().copied().collect()
}

#[test]
fn equal_results_may_look_different() {
    use packs::stateful::{copying, idempotent};
    all_hold(suite! {
        loose: use idempotent(lists!(v => Loose(v.len())), push);
        tables: use copying(lists!(v => table(&v)), Vec::clone);
        their_items: use copying(lists!(v => table(&v).into_iter()), Vec::clone);
        earlier: use copying(lists!(v => both: { table(&v); let table = 0; v.get(table); }), Vec::clone);
        not_a_number: use copying(lists!(v => (v.len(), f64::NAN)), Vec::clone);
        with_draws: use copying(lists!(v => v.len() + draw(0..9usize)), Vec::clone);
    });
}

#[test]
fn steps_that_show_nothing_make_it_empty() {
    let outcome = run(suite! { use packs::stateful::idempotent(lists!(v => v.clear()), push); });
    assert!(!outcome.passed() && !outcome.is_violated());
    assert_says(outcome, &["`behave_alike` compared nothing"]);
}

#[derive(Clone, Debug, Default)]
struct Handle(Rc<RefCell<HashMap<u8, u8>>>);

fn handles() -> States<Handle> {
    states! {
        let h = Handle::default();
        for k: u8 { h.0.borrow_mut().insert(k, 0); }
        h.0.borrow_mut().len();
    }
}

fn insert(handle: &mut Handle, key: u8) {
    handle.0.borrow_mut().insert(key, 1);
}

fn locks() -> States<Arc<Mutex<Vec<u8>>>> {
    states! {
        let lock = Arc::new(Mutex::new(vec![1]));
        lock.lock().unwrap().len();
    }
}

#[test]
fn two_histories_share_nothing() {
    all_violated(suite! { use packs::stateful::reading(handles(), insert); });
    all_hold(suite! {
        use packs::stateful::idempotent(handles(), insert);
        for lock in locks() { one_lock: behave_alike(lock.clone(), lock.clone(), locks()); }
    });
}

fn evict(set: &mut HashSet<u8>) -> Option<u8> {
    set.iter()
        .next()
        .copied()
        .inspect(|key| _ = set.remove(key))
}

#[derive(Debug, Default)]
struct Pool(HashSet<u8>);

fn sorted(pool: Pool) -> BTreeSet<u8> {
    pool.0.into_iter().collect()
}

#[test]
fn hash_order_makes_no_copy_differ() {
    fn pools() -> States<Pool> {
        states! { let mut p = Pool::default(); for x: u8 { p.0.insert(x); } evict(&mut p.0); }
    }
    fn hashed() -> States<HashSet<u8>> {
        states! { let mut s = HashSet::new(); for x: u8 { s.insert(x); } s.len(); evict(&mut s); }
    }
    all_hold(
        suite! { use packs::stateful::reading(hashed(), |s: &mut HashSet<u8>, x: u8| { s.contains(&x); }); },
    );
    assert!(run(suite! { for p in pools() { sorted(p) == sorted(p) } }).passed());
}

fn short(list: &[u8]) -> Result<(), String> {
    if list.len() < 3 {
        Ok(())
    } else {
        Err("long".into())
    }
}

fn shortened(list: &mut Vec<u8>) -> Result<u8, ()> {
    list.pop().ok_or(())
}

#[test]
fn a_dropped_error_and_a_step_never_taken_warn() {
    assert_says(
        run(suite! { for v in lists!(v => short(&v)) { v.len() < 9_999 } }),
        &["the step `short(&v)` only reads"],
    );
    assert_says(
        run(suite! { for v in lists!(v => v.pop() where v.len() > 9_999) { v.len() < 9_999 } }),
        &["`v.pop() where v.len() > 9_999` was never taken"],
    );
    all_hold(suite! { for v in lists!(v => shortened(v)) { v.len() < 9_999 } });
    all_violated(suite! { for v in lists!(v => short(&v)?) { v.len() < 9_999 } });
}

#[test]
fn a_condition_guards_its_step() {
    all_hold(suite! {
        for v in lists!(v => v.remove(0) where !v.is_empty()) { alone: v.len() < 9_999; }
        for v in lists!(v => two: { v.pop(); v.remove(0) where !v.is_empty(); }) { last: v.len() < 9_999; }
        for x: u8 { asserted: { let y = x / 2; assert!(y > 0) where y != 0 } }
    });
}

/// Holds two keys, and its `peek` wrongly refreshes one.
#[derive(Clone, Debug, Default)]
struct Cache(Vec<(u8, u8)>);

impl Cache {
    fn put(&mut self, key: u8, value: u8) {
        self.0.retain(|entry| entry.0 != key);
        self.0.push((key, value));
        if self.0.len() > 2 {
            self.0.remove(0);
        }
    }

    fn peek(&mut self, key: u8) -> Option<u8> {
        let value = self.0.iter().find(|entry| entry.0 == key)?.1;
        self.put(key, value);
        Some(value)
    }
}

fn caches() -> States<Cache> {
    states! {
        let mut c = Cache::default();
        for k: u8, v: u8 { c.put(k, v); }
        for k: u8 { c.peek(k); }
    }
}

#[test]
fn later_steps_reuse_the_keys_of_the_history() {
    let relations = suite! {
        #[mt(shrink_time = "0s")]
        for c in caches(), k: u8 {
            invisible: { let before = c.clone(); c.peek(k); behave_alike(c, before, caches()) }
        }
    };
    let is_found = |seed: &u64| relations[0].runner().seed(*seed).run().is_violated();
    let found = (0..20).filter(is_found).count();
    assert!(found >= 19, "{found}");
}
