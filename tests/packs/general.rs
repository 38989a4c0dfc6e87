use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use proptest_derive::Arbitrary;

fn reversed(text: &str) -> String {
    text.chars().rev().collect()
}

fn strips_one_space(text: &str) -> &str {
    text.strip_prefix(' ').unwrap_or(text)
}

fn print(number: i64) -> String {
    number.to_string()
}

fn by_difference(a: i8, b: i8) -> Ordering {
    a.wrapping_sub(b).cmp(&0)
}

fn never_ties(a: i8, b: i8) -> Ordering {
    if a < b {
        Ordering::Less
    } else {
        Ordering::Greater
    }
}

/// Its `Eq`, `PartialOrd`, `Ord` and `Hash` were each written with another idea in mind.
#[derive(Arbitrary, Clone, Debug, Eq)]
struct Muddled(i8);

impl PartialEq for Muddled {
    fn eq(&self, other: &Self) -> bool {
        self.0 & other.0 == self.0
    }
}

impl Hash for Muddled {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Ord for Muddled {
    fn cmp(&self, other: &Self) -> Ordering {
        by_difference(self.0, other.0).then(Ordering::Less)
    }
}

#[expect(
    clippy::non_canonical_partial_ord_impl,
    reason = "this is the fault to find"
)]
impl PartialOrd for Muddled {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.0.partial_cmp(&other.0)
    }
}

proofs! { general:
    idempotent (str::trim), (strips_one_space);
    involution (reversed), (i8::saturating_neg);
    invariant (str::len, reversed), (|text| str::find(text, 'a'), reversed);
    round_trip (print, |text| text.parse::<i64>().unwrap()), (print, |text| text.parse::<f64>().unwrap() as i64);
    undo (u8::wrapping_add, u8::wrapping_sub), (u8::saturating_add, u8::saturating_sub);
    agree (u32::count_ones, |x| 32 - u32::count_zeros(x)), (str::len, |text| text.chars().count());
    ordering <String> (|a, b| a.len().cmp(&b.len())), (by_difference), (never_ties);
    eq_ord_hash <(bool, String)> (), <Muddled> ();
}
