//! The lru crate, tested with plain method calls.

use std::num::NonZeroUsize;

use lru::LruCache;
use metamorphic::generate::{Gen, from_fn};
use metamorphic::prelude::*;
use metamorphic::{Relation, suite};

use crate::subjects::all_hold;

/// A cache whose `put` keeps the old value of a key.
#[derive(Clone, Debug)]
struct Stale(LruCache<u8, u8>);

impl Stale {
    fn new(capacity: NonZeroUsize) -> Self {
        Self(LruCache::new(capacity))
    }

    fn put(&mut self, key: u8, value: u8) -> Option<u8> {
        let old = self.0.peek(&key).copied();
        self.0.put(key, old.unwrap_or(value))
    }

    fn get(&mut self, key: &u8) -> Option<&u8> {
        self.0.get(key)
    }

    fn peek(&self, key: &u8) -> Option<&u8> {
        self.0.peek(key)
    }

    fn pop(&mut self, key: &u8) -> Option<u8> {
        self.0.pop(key)
    }
}

macro_rules! relations_on {
    ($name:ident, $cache:ty) => {
        fn $name() -> Vec<Relation> {
            fn caches() -> Gen<$cache> {
                from_fn(|| {
                    let mut cache =
                        <$cache>::new(NonZeroUsize::MIN.saturating_add(draw(0..8usize)));
                    for (key, value) in draw(vec((0..9u8, 0..9u8), 0..12)) {
                        cache.put(key, value);
                    }
                    cache
                })
            }
            suite! {
                #[mt(strict)]
                for c in caches(), k in 0..9u8, v in 0..9u8 {
                    put_then_get: { c.put(k, v); c.get(&k) == Some(&v) }
                    put_then_pop: { c.put(k, v); c.pop(&k) == Some(v) }
                    pop_then_get: { c.pop(&k); c.get(&k).is_none() }
                    get_is_peek: c.get(&k) == c.peek(&k);
                    put_gives_the_old_value: { let old = c.peek(&k).copied(); c.put(k, v) == old }
                }
            }
        }
    };
}

relations_on!(real, LruCache<u8, u8>);
relations_on!(planted, Stale);

#[test]
fn the_real_cache_passes() {
    all_hold(real());
}

#[test]
fn a_planted_fault_is_found() {
    let violated = planted()
        .into_iter()
        .filter(|relation| relation.runner().seed(1).run().is_violated());
    let names = Vec::from_iter(violated.map(|relation| relation.name().to_owned()));
    assert_eq!(names, ["put_then_get", "put_then_pop"]);
}
