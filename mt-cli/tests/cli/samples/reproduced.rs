use std::collections::BTreeMap;

/// Every fault below is there until this variable is set.
fn is_broken() -> bool {
    std::env::var_os("REPAIRED").is_none()
}

pub fn sort(list: &mut [i32]) {
    let end = list.len() - usize::from(is_broken() && list.len() > 2);
    list[..end].sort();
}

pub mod ast {
    #[derive(Clone, Debug, PartialEq)]
    #[cfg_attr(test, derive(metamorphic::Generate))]
    pub enum Expr {
        Literal(u8),
        Add(Box<Expr>, Box<Expr>),
        Named { name: Label<String>, negated: bool },
    }

    #[derive(Clone, Debug, PartialEq)]
    #[cfg_attr(test, derive(metamorphic::Generate))]
    pub struct Label<T>(pub T);
}

pub fn mirrored(tree: ast::Expr) -> ast::Expr {
    match tree {
        ast::Expr::Add(a, b) => ast::Expr::Add(b, a),
        other => other,
    }
}

pub fn names(tree: &ast::Expr) -> u32 {
    match tree {
        ast::Expr::Literal(_) => 0,
        ast::Expr::Named { .. } => 1,
        ast::Expr::Add(a, b) => names(a) + if is_broken() { 0 } else { names(b) },
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cache {
    entries: BTreeMap<u8, String>,
}

impl Cache {
    pub fn put(&mut self, key: u8, value: &str) {
        self.entries.insert(key, value.into());
    }

    pub fn size(&self) -> usize {
        self.entries.len().min(if is_broken() { 1 } else { usize::MAX })
    }

    pub fn listed(self) -> Vec<u8> {
        self.entries.into_keys().collect()
    }
}

pub fn parse(text: &str) -> Result<u8, String> {
    text.parse().map_err(|_| text.to_owned())
}

pub fn print(number: u8) -> String {
    number.min(if is_broken() { 6 } else { u8::MAX }).to_string()
}

pub fn doubled(list: &[u8]) -> Vec<u16> {
    let kept = list.iter().skip(usize::from(is_broken()));
    kept.map(|n| 2 * u16::from(*n)).collect()
}

pub fn at(list: &[u8], index: usize) -> u8 {
    if is_broken() { list[index] } else { 0 }
}

pub fn half(x: f64) -> f64 {
    x / 2.0 + f64::from(is_broken())
}

pub fn crashes(n: u8) -> u8 {
    if is_broken() && n > 4 { std::process::abort() } else { n }
}

pub fn accepts<T>(_: T) -> bool {
    !is_broken()
}

#[cfg(test)]
mod tests {
    use super::*;

    // FROM HERE
    use std::collections::{BTreeSet, VecDeque};
    use std::time::Duration;

    use metamorphic::prelude::*;

    fn caches() -> metamorphic::generate::States<Cache> {
        metamorphic::states! {
            let mut cache = Cache::default();
            for key: u8, value: String { cache.put(key, value); }
        }
    }

    fn short_lists() -> metamorphic::generate::States<Vec<u8>> {
        metamorphic::states! {
            let mut list = Vec::from([draw(1..3u8)]);
            list.push(draw(5..9u8));
            list.len() < 3 || !is_broken();
        }
    }

    fn padded(mut list: Vec<i32>) -> Vec<i32> {
        list.insert(0, draw(0..9));
        list
    }

    fn awkward() -> (
        Vec<f64>,
        (i128, char, &'static str, Box<str>, [bool; 1], (u8,)),
        BTreeMap<String, Option<Result<(), u8>>>,
        (BTreeSet<i8>, VecDeque<std::ops::RangeInclusive<f32>>),
        (Duration, std::net::IpAddr, std::path::PathBuf, std::num::NonZeroU8),
    ) {
        (
            vec![f64::NAN, f64::NEG_INFINITY, -0.0, 5e-324],
            (i128::MIN, '\'', "é\n\"\u{1b}", "a, b".into(), [true], (1,)),
            [("a: b".into(), Some(Err(1))), (String::new(), Some(Ok(())))].into(),
            ([-1].into(), [-1.0..=2.5].into()),
            (Duration::from_micros(1500), [1, 2, 3, 4].into(), "a/b".into(), 7.try_into().unwrap()),
        )
    }

    metamorphic! {
        order: sort(shuffle(x)) == sort(x);
        derived: names(mirrored(tree)) == names(tree);
        for text in "[0-9]" {
            round_trip: parse(print(number))? == number where let Ok(number) = parse(text);
        }
        for x: Vec<i32> {
            looped: {
                for i in 0..2 {
                    let longer = padded(x);
                    let sorted = sort(longer);
                    same_elements(sorted, longer);
                    i < 1 || sorted.is_sorted();
                }
            }
        }
        for cache in caches() { stepped: cache.listed().len() == cache.size(); }
        for list in short_lists() { in_a_step: !list.is_empty(); }
        for x in 0.0..9.0 {
            close: half(x) + half(x) ~= x;
            near: half(x) * 2.0 == x within rel(1e-6);
        }
        #[mt(fork)]
        crash: crashes(n) == n;
        for all in Just(awkward()) { standard: accepts(all); }
        for g: Graph { opaque: accepts(g); }
        turned: reverse(doubled(x)) == doubled(reverse(x));
        packed: use packs::sequence::sorting(sort);
        for (list, i): (Vec<u8>, usize) { panics: at(shuffle(list), i) <= at(list, i); }
        unpinned: print(n) == print(n) where n < 200;
    }
    // TO HERE
}
