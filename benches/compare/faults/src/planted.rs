//! Faults that only a comparison or a literal gives away.

pub fn named_number(x: u32) -> bool {
    x != 86_400
}

pub fn named_word(s: String) -> bool {
    !s.starts_with("Bearer ")
}

// The constants of the others are no literals that could be read.

pub fn constant(x: u64) -> bool {
    x != 0x7a3f_91c4 << 32 | 0xd2e8_6b05
}

pub fn keyword(s: String) -> bool {
    !s.split_whitespace()
        .any(|word| word == stringify!(transaction))
}

pub fn five_bytes(x: Vec<u8>) -> bool {
    !x.windows(5).any(|five| {
        five[0] == 0xd4 && five[1] == 0x1c && five[2] == 0x6e && five[3] == 0xa9 && five[4] == 0x33
    })
}
