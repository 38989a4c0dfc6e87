//! The six faults with a derive, `Deserialize` or `states!`. `Pattern`'s two attributes count too.

use std::collections::BTreeSet;
use std::ops::Range;

use faults::im_rc::OrdMap;
use faults::lfu_cache::LfuCache;
use faults::priority_queue::DoublePriorityQueue;
use faults::radix_trie::{Trie, TrieCommon};
use metamorphic::generate::States;
use metamorphic::{Relation, states, suite};

use faults::claims::*;

fn caches() -> States<LfuCache<u8, u8>> {
    states! {
        let mut cache = LfuCache::unbounded();
        for k: u8, v: u8 {
            cache.insert(k, v);
            cache.get(&k);
            cache.remove(&k);
        }
    }
}

fn maps() -> States<OrdMap<u8, ()>> {
    states! {
        let mut map = OrdMap::new();
        for k: u8 {
            map.insert(k, ());
            map.remove(&k);
        }
    }
}

fn tries() -> States<(Trie<String, ()>, BTreeSet<String>)> {
    states! {
        let (mut trie, mut model) = (Trie::new(), BTreeSet::new());
        for k: String {
            trie.insert(k, ()).is_none() == model.insert(k);
            trie.remove(&k).is_some() == model.remove(&k);
        }
    }
}

fn queues() -> States<DoublePriorityQueue<u8, u8>> {
    states! {
        let mut queue = DoublePriorityQueue::new();
        for item: u8, priority: u8 {
            queue.push(item, priority);
            queue.change_priority(&item, priority);
            queue.remove(&item);
        }
    }
}

pub fn tests() -> Vec<Relation> {
    suite! {
        for cache in caches() { drains(cache) }
        for map in maps(), range: Range<u8> { ranges_agree(map, range) }
        for (trie, model) in tries() { trie.len() == model.len() }
        patches(a, b);
        accepts_its_word(pattern);
        for queue in queues() { drains_in_order(queue) }
    }
}
