//! What an edit puts into a text when it takes nothing from another text.

use crate::choice::Rng;

pub(super) const PAIRS: &[(&[u8], &[u8])] = &[
    (b"(", b")"),
    (b"[", b"]"),
    (b"{", b"}"),
    (b"<", b">"),
    (b"\"", b"\""),
    (b"'", b"'"),
    (b"`", b"`"),
    (b"*", b"*"),
    (b"/*", b"*/"),
];

const MARKS: &[u8] = b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\\\"'-. \n";

/// One of each length in UTF-8, odd spaces and line ends, and chars whose case or width surprises.
const ODD_CHARS: &str = "\0\t\r\u{b}\u{c}\u{1b}\u{7f}\u{85}\u{a0}éßİ\u{301}٣²\u{200b}\u{2028}\u{212a}\u{3000}字\u{feff}\u{fffd}\u{ffff}😀\u{10ffff}";

const NUMBERS: &[&str] = &[
    "0", "00", "01", "-0", "-1", "+1", "0.0", "-0.0", "0.1", "1.", ".5", "1.0", "1e0", "1e-7",
    "1e21", "1e308", "1e999", "5e-324", "0x1f", "0b1", "0o7", "1_0", "NaN", "inf",
];

pub(super) fn char(is_utf8: bool, rng: &mut Rng) -> Vec<u8> {
    match rng.below(8) {
        0..4 if !is_utf8 => vec![match rng.one_in(2) {
            true => rng.pick(&[0, 1, 0x7f, 0x80, 0xfe, 0xff]),
            false => rng.bits() as u8,
        }],
        0 | 1 => {
            let at = ODD_CHARS.chars().count();
            String::from_iter(ODD_CHARS.chars().nth(rng.below(at))).into_bytes()
        }
        2 => vec![b' ' + rng.below(95) as u8],
        _ => vec![rng.pick(MARKS)],
    }
}

/// A delimiter or another mark, in one of the ways in which formats escape it.
pub(super) fn escaped(open: u8, close: u8, rng: &mut Rng) -> Vec<u8> {
    let other = rng.pick(MARKS);
    let mark = rng.pick(&[close, close, open, b'\\', other]);
    let mark = if mark.is_ascii() { mark } else { other };
    let code = match rng.below(4) {
        0 => rng.pick(&[0, 0xa, 0xd, 0x7f, 0x80, 0xff, 0xd800, 0xdfff, 0x11_0000]),
        _ => u32::from(mark),
    };
    match rng.below(12) {
        0..4 => vec![b'\\', mark],
        4..6 => vec![mark, mark],
        6 => vec![b'\\', rng.pick(b"0bnrtuxU\n")],
        7 => format!("\\u{code:04x}").into(),
        8 => format!("\\x{code:02x}").into(),
        9 => format!("%{code:02X}").into(),
        10 => format!("&#{code};").into(),
        _ => vec![mark],
    }
}

/// A number to stand in the place of `old`: a neighbour, an edge of a type, or an odd spelling.
pub(super) fn number(old: &[u8], rng: &mut Rng) -> Vec<u8> {
    let value = str::from_utf8(old).ok().and_then(|old| old.parse().ok());
    let value: u64 = value.unwrap_or(1);
    let step = rng.pick(&[-1, 0, 1]);
    let width = old.len().min(18);
    let number = match rng.below(10) {
        0 | 1 => return rng.pick(NUMBERS).into(),
        // As wide as before, for formats of a fixed layout.
        2 => {
            let nines = 10i128.pow(width as u32) - 1;
            let any = rng.below(nines as usize + 1) as i128;
            let near = (i128::from(value) + step).max(0);
            return format!("{:0width$}", rng.pick(&[0, nines, any, any, near])).into();
        }
        3 | 4 => i128::from(value) + rng.pick(&[-1, 1, -1, 1, 2, -2]),
        5 | 6 => (1 << rng.pick(&[5, 7, 8, 8, 15, 16, 31, 32, 53, 63, 64, 126])) + step,
        7 => 10i128.pow(rng.below(22) as u32) + step.min(0),
        _ => {
            let bound = rng.pick(&[3, 13, 70]);
            rng.below(bound) as i128
        }
    };
    number.to_string().into()
}

pub(super) fn spacing(rng: &mut Rng) -> Vec<u8> {
    let spaces = [
        " ", " ", "  ", "    ", "\t", "\n", "\n", "\n\n", "\r\n", "\r", " \n", "\n ",
    ];
    rng.pick(&spaces).into()
}
