//! A text that is recorded whole, and its parts: chars, tokens, lines and brackets.
//!
//! Nothing here knows a format. Parts are found from a place outwards, so that an edit of a long
//! text costs no more than its copy.

use std::ops::Range;
use std::sync::Arc;

use super::{Choice, Role, char_at, rank_of};
use crate::codec::{ToJson, Value};

/// How far the other end of a bracket or a line is looked for.
const REACH: usize = 2_000;

/// Text or bytes, which are mutated and shrunk as a value and not choice by choice.
#[derive(Clone, Debug, Hash, PartialEq)]
pub struct Text {
    pub(crate) bytes: Arc<Vec<u8>>,
    pub(crate) is_utf8: bool,
}

impl Text {
    pub(crate) fn new(bytes: Vec<u8>, is_utf8: bool) -> Self {
        let bytes = match is_utf8 && str::from_utf8(&bytes).is_err() {
            true => String::from_utf8_lossy(&bytes).into_owned().into_bytes(),
            false => bytes,
        };
        Self {
            bytes: Arc::new(bytes),
            is_utf8,
        }
    }

    /// Also reads the list that a `String` or a `Vec<u8>` records, which is how a text is stored.
    pub(crate) fn read(choice: &Choice, is_utf8: bool) -> Self {
        let items = choice.items().iter();
        let bytes = match choice {
            Choice::Text(text) if text.is_utf8 == is_utf8 => return text.clone(),
            Choice::Text(text) => text.bytes.to_vec(),
            _ if is_utf8 => {
                let chars = items.map(|item| char_at(item.as_int(0, char::MAX as i128)));
                String::from_iter(chars).into_bytes()
            }
            _ => items.map(|item| item.as_int(0, 255) as u8).collect(),
        };
        Self::new(bytes, is_utf8)
    }

    pub(crate) fn to_list(&self) -> Choice {
        let items = if self.is_utf8 {
            let rank = |char| Choice::int(rank_of(char), 0, char::MAX as i128, Role::Char);
            self.to_text().chars().map(rank).collect()
        } else {
            let number = |&byte: &u8| Choice::int(byte.into(), 0, 255, Role::Number);
            self.bytes.iter().map(number).collect()
        };
        Choice::List { items, min: 0 }
    }

    pub(crate) fn to_text(&self) -> String {
        let text = String::from_utf8(self.bytes.to_vec());
        text.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    pub(crate) fn push_hex(&self, out: &mut String) {
        for byte in self.bytes.iter() {
            out.push(b"0123456789abcdef"[usize::from(byte >> 4)].into());
            out.push(b"0123456789abcdef"[usize::from(byte & 15)].into());
        }
    }
}

/// The form between processes. Pins and corpora hold [`Text::to_list`].
impl ToJson for Text {
    fn to_json(&self) -> Value {
        let mut hex = String::new();
        self.push_hex(&mut hex);
        Value::object([("hex", hex.into()), ("is_utf8", self.is_utf8.into())])
    }

    fn from_json(value: &Value) -> Option<Self> {
        let hex = value["hex"].as_str()?;
        let byte = |at| u8::from_str_radix(hex.get(2 * at..2 * at + 2)?, 16).ok();
        let bytes = (0..hex.len() / 2).map(byte).collect::<Option<_>>()?;
        Some(Self::new(bytes, value["is_utf8"].as_bool()?))
    }
}

/// What a byte belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Class {
    Word,
    Number,
    Space,
    /// Punctuation and control bytes, each of which is a token.
    Mark,
}

pub(crate) fn class_of(byte: u8) -> Class {
    match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.. => Class::Word,
        b'0'..=b'9' => Class::Number,
        b' ' | b'\t' => Class::Space,
        _ => Class::Mark,
    }
}

/// The token that holds the byte `at`. Past the end, it is empty.
pub(crate) fn token_at(text: &[u8], at: usize) -> Range<usize> {
    if at >= text.len() {
        return text.len()..text.len();
    }
    let class = class_of(text[at]);
    let (mut start, mut end) = (at, at + 1);
    while class != Class::Mark && start > 0 && class_of(text[start - 1]) == class {
        start -= 1;
    }
    while class != Class::Mark && end < text.len() && class_of(text[end]) == class {
        end += 1;
    }
    start..end
}

pub(crate) fn char_around(text: &[u8], at: usize, is_utf8: bool) -> Range<usize> {
    if at >= text.len() {
        return text.len()..text.len();
    }
    let (mut start, mut end) = (at, at + 1);
    while is_utf8 && start > 0 && text[start] & 0xc0 == 0x80 {
        start -= 1;
    }
    while is_utf8 && end < text.len() && text[end] & 0xc0 == 0x80 {
        end += 1;
    }
    start..end
}

/// With its line end.
pub(crate) fn line_at(text: &[u8], at: usize) -> Range<usize> {
    let (mut start, mut end) = (at, at);
    while start > 0 && text[start - 1] != b'\n' {
        start -= 1;
    }
    while end < text.len() {
        end += 1;
        if text[end - 1] == b'\n' {
            break;
        }
    }
    start..end
}

/// The brackets or quotes that open at `start`, with what they hold.
pub(crate) fn bracket_from(text: &[u8], start: usize) -> Option<Range<usize>> {
    let open = text[start];
    let close = match open {
        b'(' => b')',
        b'[' | b'{' | b'<' => open + 2,
        b'"' | b'\'' | b'`' => open,
        _ => return None,
    };
    let (mut depth, mut at) = (1, start + 1);
    let end = text.len().min(start + REACH);
    while at < end {
        if text[at] == close {
            depth -= 1;
            if depth == 0 {
                return Some(start..at + 1);
            }
        } else if text[at] == open {
            depth += 1;
        }
        at += 1 + usize::from(text[at] == b'\\');
    }
    None
}

/// The first brackets or quotes that open at or after `at`, going round at the end.
pub(crate) fn bracket_near(text: &[u8], at: usize) -> Option<Range<usize>> {
    let mut step = 0;
    while step < text.len() && step < REACH / 8 {
        let start = (at + step) % text.len();
        if let Some(bracket) = bracket_from(text, start)
            && !closes_a_quote(text, start)
        {
            return Some(bracket);
        }
        step += 1;
    }
    None
}

fn closes_a_quote(text: &[u8], at: usize) -> bool {
    let line = text[..at].iter().rev().take(REACH / 8);
    let line = line.take_while(|byte| **byte != b'\n');
    matches!(text[at], b'"' | b'\'' | b'`')
        && line.filter(|byte| **byte == text[at]).count() % 2 == 1
}
