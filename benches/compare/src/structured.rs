//! Faults that need steps or a structured input, with only a derive, `Deserialize` or `states!`.

use std::collections::BTreeSet;

use im_rc::OrdMap;
use lfu_cache::LfuCache;
use metamorphic::generate::States;
use metamorphic::{Generate, Relation, states, suite};
use priority_queue::DoublePriorityQueue;
use radix_trie::Trie;
use regex_syntax_0_6::hir::{self, Hir};
use serde_json::Value;

const RUNS: u64 = 20;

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

fn patched(mut document: Value, target: &Value) -> Option<Value> {
    let patch = json_patch::diff(&document, target);
    json_patch::patch(&mut document, &patch).ok()?;
    Some(document)
}

#[derive(Clone, Debug, Generate)]
enum Pattern {
    Letter(#[mt(strategy = 'a'..='c')] char),
    Then(Box<Pattern>, Box<Pattern>),
    Repeated(Box<Pattern>),
}

impl Pattern {
    fn hir(&self) -> Hir {
        match self {
            Self::Letter(letter) => Hir::literal(hir::Literal::Unicode(*letter)),
            Self::Then(first, second) => Hir::concat(vec![first.hir(), second.hir()]),
            Self::Repeated(inner) => Hir::repetition(hir::Repetition {
                kind: hir::RepetitionKind::ZeroOrMore,
                greedy: true,
                hir: Box::new(inner.hir()),
            }),
        }
    }

    fn shortest_word(&self) -> String {
        match self {
            Self::Letter(letter) => letter.to_string(),
            Self::Then(first, second) => first.shortest_word() + &second.shortest_word(),
            Self::Repeated(_) => String::new(),
        }
    }
}

fn accepts(printed: String, word: String) -> bool {
    regex_lite::Regex::new(&format!("^(?:{printed})$")).is_ok_and(|regex| regex.is_match(&word))
}

/// Prints how often the fault is found. The longest report shows how well it shrinks.
fn row(name: &str, relations: Vec<Relation>) {
    let outcomes = (0..RUNS).map(|seed| relations[0].runner().seed(seed).run());
    let reports = Vec::from_iter(
        outcomes
            .filter(|outcome| outcome.is_violated())
            .map(|outcome| outcome.to_string()),
    );
    println!("| {name} | {} |", reports.len());
    if let Some(longest) = reports.iter().max_by_key(|report| report.len()) {
        eprintln!("{longest}");
    }
}

pub fn run() {
    println!("| Fault | Runs of {RUNS} |\n|---|---|");
    row(
        "lfu_cache 1.2.1",
        suite! {
            for cache in caches() { drains: { let len = cache.len(); let popped = std::iter::from_fn(|| cache.pop_lfu()).count(); popped == len } }
        },
    );
    row(
        "im-rc 15.0.0",
        suite! {
            for map in maps(), range: std::ops::Range<u8> { map.range(range).count() == map.keys().filter(|k| range.contains(k)).count() }
        },
    );
    row(
        "radix_trie 0.1.3",
        suite! { for (trie, model) in tries() { radix_trie::TrieCommon::len(&trie) == model.len() } },
    );
    row("json-patch 1.2.0", suite! { patched(a, b) == Some(b) });
    row(
        "regex-syntax 0.6.21",
        suite! { for p: Pattern { accepts(p.hir().to_string(), p.shortest_word()) } },
    );
    row(
        "priority-queue 1.3.0",
        suite! {
            for queue in queues() { queue.into_sorted_iter().map(|(_, priority)| priority).is_sorted() }
        },
    );
}
