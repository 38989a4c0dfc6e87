//! The six faults with proptest-derive and proptest-state-machine.

use std::collections::BTreeSet;

use faults::im_rc::OrdMap;
use faults::lfu_cache::LfuCache;
use faults::priority_queue::DoublePriorityQueue;
use faults::radix_trie::Trie;
use proptest::prelude::*;
use proptest_derive::Arbitrary;
use proptest_state_machine::{ReferenceStateMachine, StateMachineTest};
use serde_json::Value;

use crate::peers::{proptest_finds, proptest_machine_finds};
use faults::claims::*;

#[derive(Clone, Debug, Arbitrary)]
enum CacheStep {
    Insert(u8, u8),
    Get(u8),
    Remove(u8),
}

struct Cache;

impl ReferenceStateMachine for Cache {
    type State = ();
    type Transition = CacheStep;

    fn init_state() -> BoxedStrategy<()> {
        Just(()).boxed()
    }

    fn transitions((): &()) -> BoxedStrategy<CacheStep> {
        any::<CacheStep>().boxed()
    }

    fn apply((): (), _: &CacheStep) {}
}

impl StateMachineTest for Cache {
    type SystemUnderTest = LfuCache<u8, u8>;
    type Reference = Self;

    fn init_test((): &()) -> Self::SystemUnderTest {
        LfuCache::unbounded()
    }

    fn apply(mut it: Self::SystemUnderTest, (): &(), step: CacheStep) -> Self::SystemUnderTest {
        match step {
            CacheStep::Insert(k, v) => _ = it.insert(k, v),
            CacheStep::Get(k) => _ = it.get(&k),
            CacheStep::Remove(k) => _ = it.remove(&k),
        }
        it
    }

    fn teardown(it: Self::SystemUnderTest, (): ()) {
        assert!(drains(it));
    }
}

#[derive(Clone, Debug, Arbitrary)]
enum MapStep {
    Insert(u8),
    Remove(u8),
    Range(u8, u8),
}

struct Map;

impl ReferenceStateMachine for Map {
    type State = ();
    type Transition = MapStep;

    fn init_state() -> BoxedStrategy<()> {
        Just(()).boxed()
    }

    fn transitions((): &()) -> BoxedStrategy<MapStep> {
        any::<MapStep>().boxed()
    }

    fn apply((): (), _: &MapStep) {}
}

impl StateMachineTest for Map {
    type SystemUnderTest = OrdMap<u8, ()>;
    type Reference = Self;

    fn init_test((): &()) -> Self::SystemUnderTest {
        OrdMap::new()
    }

    fn apply(mut it: Self::SystemUnderTest, (): &(), step: MapStep) -> Self::SystemUnderTest {
        match step {
            MapStep::Insert(k) => _ = it.insert(k, ()),
            MapStep::Remove(k) => _ = it.remove(&k),
            MapStep::Range(a, z) => assert!(ranges_agree(&it, a..z)),
        }
        it
    }
}

#[derive(Clone, Debug, Arbitrary)]
enum WordsStep {
    Insert(String),
    Remove(String),
}

struct Words;

impl ReferenceStateMachine for Words {
    type State = ();
    type Transition = WordsStep;

    fn init_state() -> BoxedStrategy<()> {
        Just(()).boxed()
    }

    fn transitions((): &()) -> BoxedStrategy<WordsStep> {
        any::<WordsStep>().boxed()
    }

    fn apply((): (), _: &WordsStep) {}
}

impl StateMachineTest for Words {
    type SystemUnderTest = (Trie<String, ()>, BTreeSet<String>);
    type Reference = Self;

    fn init_test((): &()) -> Self::SystemUnderTest {
        (Trie::new(), BTreeSet::new())
    }

    fn apply(mut it: Self::SystemUnderTest, (): &(), step: WordsStep) -> Self::SystemUnderTest {
        match step {
            WordsStep::Insert(k) => {
                assert_eq!(it.0.insert(k.clone(), ()).is_none(), it.1.insert(k))
            }
            WordsStep::Remove(k) => assert_eq!(it.0.remove(&k).is_some(), it.1.remove(&k)),
        }
        it
    }
}

#[derive(Clone, Debug, Arbitrary)]
enum QueueStep {
    Push(u8, u8),
    Change(u8, u8),
    Remove(u8),
}

struct Queue;

impl ReferenceStateMachine for Queue {
    type State = ();
    type Transition = QueueStep;

    fn init_state() -> BoxedStrategy<()> {
        Just(()).boxed()
    }

    fn transitions((): &()) -> BoxedStrategy<QueueStep> {
        any::<QueueStep>().boxed()
    }

    fn apply((): (), _: &QueueStep) {}
}

impl StateMachineTest for Queue {
    type SystemUnderTest = DoublePriorityQueue<u8, u8>;
    type Reference = Self;

    fn init_test((): &()) -> Self::SystemUnderTest {
        DoublePriorityQueue::new()
    }

    fn apply(mut it: Self::SystemUnderTest, (): &(), step: QueueStep) -> Self::SystemUnderTest {
        match step {
            QueueStep::Push(item, priority) => _ = it.push(item, priority),
            QueueStep::Change(item, priority) => _ = it.change_priority(&item, priority),
            QueueStep::Remove(item) => _ = it.remove(&item),
        }
        it
    }

    fn teardown(it: Self::SystemUnderTest, (): ()) {
        assert!(drains_in_order(it));
    }
}

fn documents() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map_into(),
        any::<i64>().prop_map_into(),
        any::<String>().prop_map_into()
    ];
    leaf.prop_recursive(4, 32, 4, |inner| {
        let object = prop::collection::vec((any::<String>(), inner.clone()), 0..4)
            .prop_map(Value::from_iter);
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map_into(), object]
    })
}

fn patterns() -> impl Strategy<Value = Pattern> {
    prop::char::range('a', 'c')
        .prop_map(Pattern::Letter)
        .prop_recursive(4, 32, 2, |inner| {
            let then =
                (inner.clone(), inner.clone()).prop_map(|(a, b)| Pattern::Then(a.into(), b.into()));
            prop_oneof![then, inner.prop_map(|a| Pattern::Repeated(a.into()))]
        })
}

pub const TESTS: [fn(u64) -> bool; 6] = [
    proptest_machine_finds::<Cache>,
    proptest_machine_finds::<Map>,
    proptest_machine_finds::<Words>,
    |seed| proptest_finds(seed, (documents(), documents()), |(a, b)| patches(a, b)),
    |seed| proptest_finds(seed, patterns(), |pattern| accepts_its_word(&pattern)),
    proptest_machine_finds::<Queue>,
];
