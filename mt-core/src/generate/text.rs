//! Strings, built from the kinds of token that text code gives a meaning to.

use std::cmp::Ordering;

use super::chars::{self, INVISIBLE, PUNCTUATION, digit, lower, space};
use super::{Leaf, classes, lists};
use crate::choice::{Choice, Rng};

const WORDS: &[&str] = &[
    "a", "I", "the", "foo", "bar", "id", "http", "xml", "true", "null", "NaN", "inf", "it's", "x2",
    "café",
];
const LINE_ENDS: &[&str] = &["\n", "\n", "\n", "\n", "\n", "\n\n", "\r\n", "\r"];
/// What comes before each field of a path, a row or a dotted name. Many fields are empty.
const SEPARATORS: &[&str] = &["/", "/", "/", "/", "\\", ",", ":", "."];
const INDENTS: &[&str] = &["", "", " ", "  ", "    ", "\t", "\t", " \t"];

/// Tokens that belong together, so that one string can be nearly valid in some syntax.
const SYNTAXES: &[&[&str]] = &[
    &[
        "/", "/", "/", "//", ".", "..", "./", "../", "/.", "/..", "a",
    ],
    &[
        "/", "//", ":", "://", "?", "#", "@", "=", "&", "%", "%2F", "%00", ".", "+", "a", "1", "\\",
    ],
    &[
        "\"", "\"", "'", "'", "\\", "\\n", "\\u", ",", ";", "=", "#", " ", "\n", "a",
    ],
    &["(", ")", "[", "]", "{", "}", ",", ":", "\"", "1", "a", " "],
    &[
        "<", ">", "</", "/>", "&", "&amp;", "&#", ";", "<!--", "-->", "]]>", "a",
    ],
    &[
        "*", "*", "**", "?", ".", "+", "^", "$", "|", "[", "]", "-", "_", "`", "a", "b",
    ],
    &[
        "0", "1", "9", "00", ".", ".", "-", "+", "e", ":", ",", "_", "x",
    ],
    &[
        "e\u{301}",
        "\u{301}",
        "👩\u{200d}💻",
        "👍🏽",
        "🇩🇪",
        "🇺",
        "\u{200d}",
        "❤\u{fe0f}",
        "字",
        "ｱ",
        "א",
        "a",
        " ",
    ],
];

fn word(rng: &mut Rng, out: &mut String) {
    if rng.one_in(2) {
        return out.push_str(rng.pick(WORDS));
    }
    for _ in 0..=rng.below(7) {
        out.push(lower(rng));
    }
}

fn number(rng: &mut Rng, out: &mut String) {
    match rng.below(8) {
        0 | 1 => out.push_str(&i64::random(rng).to_string()),
        2 => out.push_str(&format!("{:?}", f64::random(rng))),
        // Longer than the integer types hold.
        3..6 => (0..rng.pick(&[5, 10, 11, 20, 21, 40])).for_each(|_| out.push(digit(rng))),
        _ => (0..=rng.below(3)).for_each(|_| out.push(digit(rng))),
    }
}

/// One word of an identifier whose separator and capitals follow `convention`.
fn identifier_part(rng: &mut Rng, convention: u64, out: &mut String) {
    if !out.is_empty() {
        out.push_str(["", "", "_", "-", " ", "."][(convention % 6) as usize]);
    }
    let start = out.len();
    match rng.below(10) {
        0 => out.push(digit(rng)),
        1 => out.push(chars::beyond_ascii(rng)),
        _ => word(rng, out),
    }
    let capitals = match if rng.one_in(6) {
        rng.bits() % 4
    } else {
        convention >> 8 & 3
    } {
        0 => 0,
        1 => out.len() - start,
        2 => usize::from(start > 0),
        _ => 1,
    };
    if let Some(part) = out.get_mut(start..start + capitals) {
        part.make_ascii_uppercase();
    }
}

/// What kind of token a text is made of.
#[derive(Clone, Copy)]
enum Style {
    TinyAlphabet,
    OddAlphabet,
    Prose,
    Identifier,
    Numbers,
    Lines,
    Whitespace,
    Syntax,
    Ascii,
    BeyondAscii,
    AnyCharacter,
    Assorted,
    Fields,
    FewClasses,
    /// Another style for each token.
    Mixed,
}

/// Each is as likely as it is frequent here. Seeded recordings depend on the order.
const STYLES: [Style; 30] = {
    use Style::*;
    [
        TinyAlphabet,
        TinyAlphabet,
        TinyAlphabet,
        OddAlphabet,
        OddAlphabet,
        Prose,
        Identifier,
        Identifier,
        Numbers,
        Numbers,
        Lines,
        Lines,
        Whitespace,
        Syntax,
        Syntax,
        Syntax,
        Syntax,
        Syntax,
        Ascii,
        BeyondAscii,
        AnyCharacter,
        Assorted,
        Fields,
        Fields,
        Fields,
        Fields,
        Lines,
        AnyCharacter,
        Mixed,
        Mixed,
    ]
};
const UNMIXED_STYLES: usize = 28;

/// Appends a token of the given style. `variety` picks the alphabet, syntax or convention.
fn token(rng: &mut Rng, style: Style, variety: u64, out: &mut String) {
    match style {
        Style::TinyAlphabet => {
            out.push((b'a' + rng.below(2 + (variety & 3 == 0) as usize) as u8) as char)
        }
        Style::OddAlphabet => {
            let member = rng.below(2 + variety as usize % 3) as u64;
            out.push(char::random(&mut rng.themed(member + 1)));
        }
        Style::Prose => {
            word(rng, out);
            out.push_str(rng.pick(&[" ", " ", " ", "  ", ", ", ". ", "-", ""]));
        }
        Style::Identifier => identifier_part(rng, variety, out),
        Style::Numbers => {
            number(rng, out);
            out.push_str(rng.pick(&["", "", ".", "-", ":", " ", ",", "a"]));
        }
        Style::Fields => {
            out.push_str(SEPARATORS[(variety >> 8) as usize % SEPARATORS.len()]);
            out.push_str(rng.pick(&["", "", "", ".", ".", "..", "a", "0"]));
        }
        Style::Lines => {
            if !out.is_empty() {
                // One kind of line end for a text, but for the odd one that mixes them.
                let kind = if variety >> 8 & 7 == 0 {
                    rng.bits()
                } else {
                    variety >> 16
                };
                out.push_str(LINE_ENDS[kind as usize % LINE_ENDS.len()]);
            }
            out.push_str(rng.pick(INDENTS));
            if rng.one_in(2) {
                word(rng, out);
            }
        }
        Style::Whitespace => out.push(if rng.one_in(3) {
            lower(rng)
        } else {
            space(rng)
        }),
        Style::Syntax => out.push_str(rng.pick(SYNTAXES[(variety % 9) as usize % SYNTAXES.len()])),
        Style::Ascii => out.push(if rng.one_in(2) {
            rng.pick(PUNCTUATION)
        } else {
            b' ' + rng.below(95) as u8
        } as char),
        Style::BeyondAscii => out.push(if rng.one_in(3) {
            lower(rng)
        } else {
            chars::beyond_ascii(rng)
        }),
        Style::AnyCharacter => out.push(chars::uniform(rng)),
        Style::FewClasses => {
            let character = classes::among_few(rng, variety);
            out.extend(std::iter::repeat_n(character, rng.pick(&[1, 1, 2, 3])));
        }
        Style::Assorted => out.push(char::random(rng)),
        Style::Mixed => {
            let style = rng.pick(&STYLES[..UNMIXED_STYLES]);
            let variety = rng.bits();
            token(rng, style, variety, out);
        }
    }
}

/// `len` characters from the `count` that start at `first`.
fn ascii(rng: &mut Rng, len: usize, first: u8, count: u8) -> String {
    let mut bytes = vec![0; len];
    let mut rest: &mut [u8] = &mut bytes;
    while let [byte, others @ ..] = rest {
        *byte = first + rng.below(count as usize) as u8;
        rest = others;
    }
    String::from_utf8(bytes).unwrap_or_default()
}

/// Where the first `count` characters end, and how many of them are missing. The standard
/// iterators cost several times as much in a debug build.
fn measure(text: &str, mut count: usize) -> (usize, usize) {
    let mut rest = text.as_bytes();
    while let [byte, others @ ..] = rest {
        if *byte & 0xc0 != 0x80 {
            if count == 0 {
                break;
            }
            count -= 1;
        }
        rest = others;
    }
    (text.len() - rest.len(), count)
}

/// Text of at least `len` bytes, or characters if `whole`. Most inputs of a case share a style.
fn compose(rng: &mut Rng, len: usize, mut whole: bool) -> String {
    let mut chooser = if rng.one_in(4) {
        Rng::from_state(rng.bits())
    } else {
        rng.themed(0)
    };
    let mut style = chooser.pick(&STYLES);
    let variety = chooser.bits();
    if chooser.one_in(8) {
        style = Style::FewClasses;
        // These take up to four bytes each, and too few of them would meet.
        whole = true;
    }
    let (mut out, mut missing) = match style {
        Style::TinyAlphabet => (ascii(rng, len, b'a', 2 + (variety & 3 == 0) as u8), 0),
        Style::Ascii => (ascii(rng, len, b' ', 95), 0),
        _ => (String::with_capacity(len + 16), len),
    };
    while missing > 0 {
        let goal = out.len() + missing;
        while out.len() < goal {
            token(rng, style, variety, &mut out);
        }
        missing = if whole { measure(&out, len).1 } else { 0 };
    }
    // The two ends of a text are where readers strip, unquote and sniff.
    let first = rng.one_in(6);
    let last = rng.one_in(6);
    if first || last {
        for at_start in [first.then_some(true), last.then_some(false)]
            .into_iter()
            .flatten()
        {
            let edge = match rng.below(7) {
                0 | 1 => space(rng),
                2 => INVISIBLE[0],
                3 => rng.pick(INVISIBLE),
                4 => rng.pick(PUNCTUATION) as char,
                5 => rng.pick(&['"', '\'', '\\', '`']),
                _ => char::random(rng),
            };
            out.insert(if at_start { 0 } else { out.len() }, edge);
        }
    }
    out
}

/// Text of `min..=max` characters.
pub(super) fn sized(rng: &mut Rng, nudge: bool, min: usize, max: usize) -> String {
    let len = rng.length_in(min, max);
    let mut text = compose(rng, len + usize::from(nudge), true);
    if nudge {
        text.nudge(rng);
    }
    text.truncate(measure(&text, len).0);
    text
}

/// `len` bytes of text, which may stop in the middle of a character.
pub(super) fn bytes(rng: &mut Rng, len: usize) -> Vec<u8> {
    let mut bytes = compose(rng, len, false).into_bytes();
    bytes.truncate(len);
    bytes
}

impl Leaf for String {
    fn random(rng: &mut Rng) -> Self {
        let len = rng.length();
        let text = compose(rng, len, false);
        if len < 8 && rng.one_in(12) {
            text.repeat(2 + rng.below(3))
        } else {
            text
        }
    }

    fn nudge(&mut self, rng: &mut Rng) {
        let mut chars: Vec<char> = self.chars().collect();
        lists::edit(&mut chars, rng);
        *self = chars.into_iter().collect();
    }

    fn encode(&self) -> Choice {
        Choice::List {
            items: self.chars().map(|character| character.encode()).collect(),
            min: 0,
        }
    }

    fn decode(choice: &Choice) -> Self {
        choice.items().iter().map(char::decode).collect()
    }

    fn order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }
}
