//! The order in which characters shrink. A record holds a character as its rank in it.

/// ASCII from the simplest character on. Every other character ranks by its code.
const SIMPLEST_FIRST: &[u8; 128] = b"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n\t\r\
    \0\x01\x02\x03\x04\x05\x06\x07\x08\x0b\x0c\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f\x7f";

pub(crate) fn rank_of(character: char) -> i128 {
    let rank = SIMPLEST_FIRST
        .iter()
        .position(|&byte| byte as char == character);
    rank.unwrap_or(character as usize) as i128
}

pub(crate) fn char_at(rank: i128) -> char {
    match SIMPLEST_FIRST.get(rank as usize) {
        Some(&byte) => byte as char,
        None => char::from_u32(rank as u32).unwrap_or('\u{d7ff}'),
    }
}
