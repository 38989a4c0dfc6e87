//! A hash of a value's `Debug` text that equal values of the standard types share.

use std::any::type_name;
use std::fmt::Debug;
use std::hash::{DefaultHasher, Hasher};

/// The entries between two braces. Their hashes are added, as a hash table prints in any order.
#[derive(Default)]
struct Braces {
    sum: u64,
    entry: DefaultHasher,
}

impl Braces {
    fn end_entry(&mut self) -> u64 {
        let entry = std::mem::take(&mut self.entry);
        self.sum = self.sum.wrapping_add(entry.finish());
        self.sum
    }
}

pub fn fingerprint(value: &dyn Debug) -> u64 {
    // The two zeros are equal.
    let text = format!("{value:?}").replace("-0.0", "0.0");
    let mut bytes = text.bytes();
    let mut current = Braces::default();
    // With each enclosing pair of braces, how many brackets were open in it.
    let mut enclosing = Vec::new();
    let mut brackets = 0usize;
    while let Some(byte) = bytes.next() {
        match byte {
            b' ' => {}
            b'"' | b'\'' => {
                while let Some(quoted) = bytes.next().filter(|&quoted| quoted != byte) {
                    current.entry.write_u8(quoted);
                    if quoted == b'\\' {
                        current.entry.write_u8(bytes.next().unwrap_or_default());
                    }
                }
                current.entry.write_u8(byte);
            }
            b'{' => enclosing.push((std::mem::take(&mut current), std::mem::take(&mut brackets))),
            b',' if brackets == 0 => _ = current.end_entry(),
            b'}' => {
                let inner = current.end_entry();
                (current, brackets) = enclosing.pop().unwrap_or_default();
                current.entry.write_u64(inner);
            }
            _ => {
                brackets += usize::from(matches!(byte, b'(' | b'['));
                brackets = brackets.saturating_sub(usize::from(matches!(byte, b')' | b']')));
                current.entry.write_u8(byte);
            }
        }
    }
    current.end_entry()
}

/// Whether equal values of this type are sure to have one fingerprint. A user's type is not: its
/// `==` may ignore what its `Debug` shows.
pub fn is_faithful<T>() -> bool {
    const PRIMITIVE: &str =
        "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 bool char str";
    const STANDARD: &str = "String Vec VecDeque LinkedList BTreeSet BTreeMap HashSet HashMap RandomState \
        Option Result Box Rc Arc Duration";
    let is_among = |name, list: &str| list.split(' ').any(|known| known == name);
    type_name::<T>()
        .split(|c: char| !c.is_alphanumeric() && c != ':' && c != '_')
        .all(
            |path| match (path.split_once("::"), path.rsplit_once("::")) {
                (Some((root, _)), Some((_, name))) => {
                    is_among(root, "core alloc std") && is_among(name, STANDARD)
                }
                _ => path.bytes().all(|byte| byte.is_ascii_digit()) || is_among(path, PRIMITIVE),
            },
        )
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, HashSet};

    use super::*;

    #[test]
    fn only_standard_types_are_faithful() {
        struct Vec;
        assert!(is_faithful::<&(
            HashSet<String>,
            [f64; 2],
            BTreeMap<u8, Option<&str>>
        )>());
        assert!(!is_faithful::<Option<Vec>>());
        assert!(!is_faithful::<std::path::PathBuf>());
    }

    #[test]
    fn order_counts_outside_braces() {
        let of = |list: [u8; 4]| fingerprint(&HashSet::from([list]));
        assert_ne!(of([1, 2, 3, 4]), of([1, 3, 2, 4]));
    }
}
