//! What all sides check, so that only their generator code differs.

use std::ops::Range;

use im_rc::OrdMap;
use lfu_cache::LfuCache;
use priority_queue::DoublePriorityQueue;
use regex_syntax_0_6::hir::{self, Hir};
use serde_json::Value;

pub fn drains(mut cache: LfuCache<u8, u8>) -> bool {
    cache.len() == std::iter::from_fn(|| cache.pop_lfu()).count()
}

pub fn ranges_agree(map: &OrdMap<u8, ()>, range: Range<u8>) -> bool {
    range.start > range.end
        || map.keys().filter(|key| range.contains(key)).count() == map.range(range).count()
}

pub fn drains_in_order(queue: DoublePriorityQueue<u8, u8>) -> bool {
    queue
        .into_sorted_iter()
        .map(|(_, priority)| priority)
        .is_sorted()
}

pub fn patches(mut document: Value, target: Value) -> bool {
    let patch = json_patch::diff(&document, &target);
    json_patch::patch(&mut document, &patch).is_ok() && document == target
}

#[derive(Clone, Debug, metamorphic::Generate)]
pub enum Pattern {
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

pub fn accepts_its_word(pattern: &Pattern) -> bool {
    let regex = regex_lite::Regex::new(&format!("^(?:{})$", pattern.hir()));
    regex.is_ok_and(|regex| regex.is_match(&pattern.shortest_word()))
}
