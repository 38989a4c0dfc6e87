//! Faults that were collected after the generators were frozen, from the historical fixes that the
//! `alpaylan/*-etna` repositories list. Every tool derives its generators from the same types.

use std::hash::{Hash, Hasher};

use bstr::ByteSlice;
use num_traits::{FromPrimitive, Signed};
use ropey::Rope;
use rust_decimal::Decimal;
use time::Duration;

#[macro_export]
macro_rules! with_fresh_faults {
    ($callback:ident) => {
        $callback! {
            swap_remove(steps: Vec<ListStep>); drain(steps: Vec<ListStep>); self_loop(steps: Vec<PairStep>);
            coalesced(steps: Vec<RangeStep>); map_equality(steps: Vec<RangeStep>, more: Vec<RangeStep>);
            advanced(steps: Vec<BitsStep>); rope_equality(steps: Vec<TextStep>);
            abs_sub(a: Number, b: Number); rounded_zero(a: Number, places: u8); quotient(a: Number, b: Number);
            scientific_form(a: Number); absolute_time(a: Span); divided_time(a: Span, by: i32);
            sliced_lines(text: Repeated, end: u16);
            from_wide(x: i128); from_scientific(s: String); rope_hash(s: String, times: u8); split_count(a: String, b: String, most: u8);
            debug_text(s: String); cow_equality(a: Vec<u8>, b: Vec<u8>);
        }
    };
}

macro_rules! generated {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, metamorphic::Generate)]
        #[cfg_attr(feature = "peers", derive(proptest_derive::Arbitrary, hegel::DefaultGenerator))]
        #[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
        $item
    )*};
}

generated! {
    pub enum ListStep { Push(u8), Pop, Take(u8, u8) }
    pub enum PairStep { Add(u8, u8), Remove(u8, u8) }
    pub enum RangeStep { Insert(u8, u8, bool), Remove(u8, u8) }
    pub enum BitsStep { Insert(u16, u16), Next, AdvanceTo(u16), AdvanceBackTo(u16) }
    pub enum TextStep { Insert(u16, Repeated), Remove(u16, u16) }
    pub struct Repeated { pub text: String, pub times: u8 }
    pub struct Number { pub low: u32, pub middle: u32, pub high: u32, pub is_negative: bool, pub scale: u8 }
    pub struct Span { pub seconds: i64, pub nanoseconds: i32 }
}

type List = tinyvec_0_1::ArrayishVec<[u8; 16]>;

fn agrees_with_vec(
    steps: Vec<ListStep>,
    take: fn(&mut List, &mut Vec<u8>, usize, usize) -> bool,
) -> bool {
    let mut list = List::new();
    let mut model = Vec::new();
    steps.into_iter().all(|step| match step {
        ListStep::Push(item) if model.len() < 16 => {
            list.push(item);
            model.push(item);
            true
        }
        ListStep::Take(a, z) if usize::from(a.max(z)) < model.len() => {
            take(&mut list, &mut model, a.min(z).into(), a.max(z).into())
        }
        ListStep::Pop => list.pop() == model.pop(),
        _ => true,
    })
}

pub fn swap_remove(steps: Vec<ListStep>) -> bool {
    agrees_with_vec(steps, |list, model, _, at| {
        list.swap_remove(at) == model.swap_remove(at)
    })
}

pub fn drain(steps: Vec<ListStep>) -> bool {
    agrees_with_vec(steps, |list, model, a, z| {
        list.drain(a..z).eq(model.drain(a..z))
    })
}

pub fn self_loop(steps: Vec<PairStep>) -> bool {
    let mut graph = petgraph_0_4::graphmap::DiGraphMap::new();
    for step in steps {
        match step {
            PairStep::Add(from, to) => graph.add_edge(from, to, ()),
            PairStep::Remove(from, to) => graph.remove_edge(from, to),
        };
    }
    graph.all_edges().all(|(from, to, _)| {
        graph
            .neighbors_directed(to, petgraph_0_4::Incoming)
            .any(|node| node == from)
    })
}

macro_rules! ranges {
    ($map:expr, $steps:expr) => {{
        let mut map = $map;
        for step in $steps {
            match step {
                RangeStep::Insert(a, z, value) if a < z => map.insert(a..z, value),
                RangeStep::Remove(a, z) if a < z => map.remove(a..z),
                _ => {}
            }
        }
        map
    }};
}

pub fn coalesced(steps: Vec<RangeStep>) -> bool {
    let map = ranges!(rangemap_0_1::RangeMap::new(), steps);
    map.iter()
        .zip(map.iter().skip(1))
        .all(|(a, b)| a.0.end != b.0.start || a.1 != b.1)
}

pub fn map_equality(steps: Vec<RangeStep>, more: Vec<RangeStep>) -> bool {
    let before = ranges!(rangemap::RangeMap::new(), steps);
    let after = ranges!(before.clone(), more);
    (before == after) == before.iter().eq(after.iter())
}

/// The insertions come first, and then the other steps on an iterator.
pub fn advanced(steps: Vec<BitsStep>) -> bool {
    let mut bits = roaring::RoaringBitmap::new();
    for step in &steps {
        if let &BitsStep::Insert(a, z) = step {
            bits.insert_range(u32::from(a)..u32::from(z));
        }
    }
    let mut items = bits.iter();
    let mut left = 0..1 << 16;
    for step in steps {
        match step {
            BitsStep::Insert(..) => {}
            BitsStep::Next => {
                left.start = items
                    .next()
                    .map_or(left.end, |item| item + 1)
                    .max(left.start)
            }
            BitsStep::AdvanceTo(to) => {
                items.advance_to(to.into());
                left.start = left.start.max(to.into());
            }
            BitsStep::AdvanceBackTo(to) => {
                items.advance_back_to(to.into());
                left.end = left.end.min(u32::from(to) + 1);
            }
        }
    }
    items.next().is_none_or(|item| left.contains(&item))
}

pub fn rope_equality(steps: Vec<TextStep>) -> bool {
    let mut rope = Rope::new();
    for step in steps.into_iter().take(16) {
        let place = |at: u16| usize::from(at).min(rope.len_chars());
        match step {
            TextStep::Insert(at, part) => {
                rope.insert(place(at), &part.text.repeat(part.times.into()))
            }
            TextStep::Remove(a, z) => rope.remove(place(a.min(z))..place(a.max(z))),
        }
    }
    let mirrored = String::from_iter(rope.to_string().chars().rev());
    (rope == Rope::from_str(&mirrored)) == (rope == mirrored)
}

impl Number {
    fn decimal(&self) -> Decimal {
        Decimal::from_parts(
            self.low,
            self.middle,
            self.high,
            self.is_negative,
            u32::from(self.scale % 29),
        )
    }
}

pub fn abs_sub(a: Number, b: Number) -> bool {
    let a = a.decimal();
    let b = b.decimal();
    a.checked_sub(b)
        .is_none_or(|difference| a.abs_sub(&b) == difference.max(Decimal::ZERO))
}

pub fn rounded_zero(a: Number, places: u8) -> bool {
    a.decimal().round_dp(places.into()).scale() <= a.decimal().scale()
}

pub fn quotient(a: Number, b: Number) -> bool {
    (-a.decimal()).checked_div(b.decimal()) == a.decimal().checked_div(-b.decimal())
}

pub fn scientific_form(a: Number) -> bool {
    !format!("{:e}", a.decimal())
        .trim_start_matches('-')
        .starts_with('e')
}

impl Span {
    fn duration(&self) -> Duration {
        Duration::seconds(self.seconds).saturating_add(Duration::nanoseconds(
            (self.nanoseconds % 1_000_000_000).into(),
        ))
    }
}

pub fn absolute_time(a: Span) -> bool {
    let most = Duration::MAX.whole_nanoseconds();
    a.duration().abs().whole_nanoseconds() == a.duration().whole_nanoseconds().abs().min(most)
}

pub fn divided_time(a: Span, by: i32) -> bool {
    let exact = || a.duration().whole_nanoseconds() / i128::from(by);
    a.duration()
        .checked_div(by)
        .is_none_or(|part| part.whole_nanoseconds() == exact())
}

pub fn sliced_lines(text: Repeated, end: u16) -> bool {
    let rope = Rope::from_str(&text.text.repeat(text.times.into()));
    let slice = rope.slice(..usize::from(end) % (rope.len_chars() + 1));
    slice.len_lines() == Rope::from_str(&slice.to_string()).len_lines()
}

pub fn from_wide(x: i128) -> bool {
    Decimal::from_i128(x).is_none_or(|number| number.mantissa() == x)
}

pub fn from_scientific(s: String) -> bool {
    // The parser that it calls has other faults, so the number before the exponent is fixed.
    Decimal::from_scientific(&format!("1.5e{s}")).ok()
        == Decimal::from_scientific(&format!("1.5E{s}")).ok()
}

/// Like FxHash, it tells `write(ab)` from `write(a); write(b)`, as a hasher may.
#[derive(Default)]
struct Writes(u64);

impl Hasher for Writes {
    fn write(&mut self, _: &[u8]) {
        self.0 += 1;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub fn rope_hash(s: String, times: u8) -> bool {
    let mut typed = Rope::new();
    (0..times).for_each(|_| typed.insert(0, &s));
    let [first, second] = [typed, Rope::from_str(&s.repeat(times.into()))].map(|rope| {
        let mut hasher = Writes::default();
        rope.hash(&mut hasher);
        hasher.finish()
    });
    first == second
}

pub fn split_count(a: String, b: String, most: u8) -> bool {
    b.is_empty()
        || a.as_bytes().splitn_str(most.into(), &b).count() == a.splitn(most.into(), &b).count()
}

pub fn debug_text(s: String) -> bool {
    s.contains('\\') || !format!("{:?}", s.as_bytes().as_bstr()).contains("\\xEF")
}

pub fn cow_equality(a: Vec<u8>, b: Vec<u8>) -> bool {
    let cow = std::borrow::Cow::Borrowed(&a[..]);
    (cow == b.as_bstr()) == (a == b)
}
