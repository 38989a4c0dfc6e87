//! The six faults with hegeltest.

use std::collections::BTreeSet;

use faults::im_rc::OrdMap;
use faults::lfu_cache::LfuCache;
use faults::priority_queue::DoublePriorityQueue;
use faults::radix_trie::Trie;
use hegel::TestCase;
use hegel::extras::serde_json::values;
use hegel::generators::{self as gs, Generator};
use hegel::stateful::machine;

use faults::claims::*;

struct Cache(LfuCache<u8, u8>);

#[hegel::state_machine]
impl Cache {
    #[rule]
    fn insert(&mut self, tc: TestCase) {
        self.0
            .insert(tc.draw(gs::integers::<u8>()), tc.draw(gs::integers::<u8>()));
    }

    #[rule]
    fn get(&mut self, tc: TestCase) {
        self.0.get(&tc.draw(gs::integers::<u8>()));
    }

    #[rule]
    fn remove(&mut self, tc: TestCase) {
        self.0.remove(&tc.draw(gs::integers::<u8>()));
    }

    #[rule]
    fn drain(&mut self, _: TestCase) {
        assert!(drains(std::mem::replace(
            &mut self.0,
            LfuCache::unbounded()
        )));
    }
}

struct Map(OrdMap<u8, ()>);

#[hegel::state_machine]
impl Map {
    #[rule]
    fn insert(&mut self, tc: TestCase) {
        self.0.insert(tc.draw(gs::integers::<u8>()), ());
    }

    #[rule]
    fn remove(&mut self, tc: TestCase) {
        self.0.remove(&tc.draw(gs::integers::<u8>()));
    }

    #[rule]
    fn range(&mut self, tc: TestCase) {
        assert!(ranges_agree(
            &self.0,
            tc.draw(gs::integers::<u8>())..tc.draw(gs::integers::<u8>())
        ));
    }
}

struct Words(Trie<String, ()>, BTreeSet<String>);

#[hegel::state_machine]
impl Words {
    #[rule]
    fn insert(&mut self, tc: TestCase) {
        let k = tc.draw(gs::text());
        assert_eq!(self.0.insert(k.clone(), ()).is_none(), self.1.insert(k));
    }

    #[rule]
    fn remove(&mut self, tc: TestCase) {
        let k = tc.draw(gs::text());
        assert_eq!(self.0.remove(&k).is_some(), self.1.remove(&k));
    }
}

struct Queue(DoublePriorityQueue<u8, u8>);

#[hegel::state_machine]
impl Queue {
    #[rule]
    fn push(&mut self, tc: TestCase) {
        self.0
            .push(tc.draw(gs::integers::<u8>()), tc.draw(gs::integers::<u8>()));
    }

    #[rule]
    fn change(&mut self, tc: TestCase) {
        self.0.change_priority(
            &tc.draw(gs::integers::<u8>()),
            tc.draw(gs::integers::<u8>()),
        );
    }

    #[rule]
    fn remove(&mut self, tc: TestCase) {
        self.0.remove(&tc.draw(gs::integers::<u8>()));
    }

    #[invariant]
    fn is_ordered(&self, _: TestCase) {
        assert!(drains_in_order(self.0.clone()));
    }
}

fn patterns() -> impl Generator<Pattern> {
    gs::recursive(
        gs::sampled_from(vec!['a', 'b', 'c']).map(Pattern::Letter),
        |inner| {
            let then = hegel::tuples!(inner.clone(), inner.clone())
                .map(|(a, b)| Pattern::Then(a.into(), b.into()));
            hegel::one_of!(then, inner.map(|a| Pattern::Repeated(a.into())))
        },
    )
}

pub const TESTS: [fn(TestCase); 6] = [
    |tc| machine(Cache(LfuCache::unbounded())).run(tc),
    |tc| machine(Map(OrdMap::new())).run(tc),
    |tc| machine(Words(Trie::new(), BTreeSet::new())).run(tc),
    |tc| assert!(patches(tc.draw_silent(values()), tc.draw_silent(values()))),
    |tc| assert!(accepts_its_word(&tc.draw_silent(patterns()))),
    |tc| machine(Queue(DoublePriorityQueue::new())).run(tc),
];
