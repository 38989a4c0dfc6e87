//! The literals in a crate's source, which are the values that its code treats specially.
//!
//! Each line is read alone and without a parser, which would be one more crate in every test
//! build. A literal that is misread is only a less useful value.

use std::collections::BTreeSet;
use std::path::Path;

use crate::files;

/// Longer texts are mostly messages.
const LONGEST: usize = 32;
const MOST: usize = 4_096;

#[derive(Debug, Default, PartialEq)]
pub struct Literals {
    /// Strings, byte strings and characters, also from the examples in doc comments.
    pub texts: BTreeSet<String>,
    /// Without their sign, suffix and underscores, and in decimal.
    pub numbers: BTreeSet<String>,
}

/// The text up to the closing `quote`, and what follows that.
fn quoted(rest: &str, quote: char) -> Option<(String, &str)> {
    let code = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
    let mut text = String::new();
    let mut chars = rest.chars();
    loop {
        let character = match chars.next()? {
            character if character == quote => return Some((text, chars.as_str())),
            '\\' => match chars.next()? {
                '\n' => {
                    chars = chars.as_str().trim_ascii_start().chars();
                    continue;
                }
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                '0' => '\0',
                'x' => code(&String::from_iter(chars.by_ref().take(2)))?,
                'u' => {
                    let digits = chars.by_ref().skip(1).take_while(|digit| *digit != '}');
                    code(&String::from_iter(digits))?
                }
                other => other,
            },
            character => character,
        };
        text.push(character);
    }
}

/// What follows the block comment at the start of `rest`.
fn after_comment(mut rest: &str) -> &str {
    let mut depth = 0;
    while let Some(at) = rest.find(['/', '*']) {
        let step = match rest.as_bytes()[at..] {
            [b'/', b'*', ..] => 1,
            [b'*', b'/', ..] => -1,
            _ => 0,
        };
        depth += step;
        rest = &rest[at + 1 + usize::from(step != 0)..];
        if depth == 0 {
            return rest;
        }
    }
    ""
}

/// The text of the raw string whose `r` came before `rest`, and what follows it.
fn raw(rest: &str) -> Option<(String, &str)> {
    let body = rest.trim_start_matches('#');
    let end = format!("\"{}", &rest[..rest.len() - body.len()]);
    let (text, after) = body.strip_prefix('"')?.split_once(&end)?;
    Some((text.into(), after))
}

/// The string literals of a source file, whole and of any length. Comments have none.
pub(crate) fn strings_in(mut rest: &str) -> Vec<String> {
    let mut strings = Vec::new();
    while let Some(first) = rest.chars().next() {
        let mut after = &rest[first.len_utf8()..];
        let mut found = None;
        match rest.as_bytes() {
            [b'/', b'/', ..] => after = rest.split_once('\n').map_or("", |(_, after)| after),
            [b'/', b'*', ..] => after = after_comment(rest),
            [b'"', ..] => found = quoted(after, '"'),
            [b'\'', b'"', b'\'', ..] => after = &rest[3..],
            [b'\'', b'\\', b'"' | b'\'' | b'\\', ..] => after = &rest[3..],
            word @ [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                let name;
                (name, after) = rest.split_at(word_end(word));
                found = ["r", "br", "cr"]
                    .contains(&name)
                    .then(|| raw(after))
                    .flatten();
            }
            _ => {}
        }
        rest = found.as_ref().map_or(after, |(_, after)| after);
        strings.extend(found.map(|(text, _)| text));
    }
    strings
}

fn number(word: &str) -> Option<String> {
    let word = word.replace('_', "");
    let digits = word.split(['u', 'i']).next()?;
    let radix = match digits.get(..2) {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => {
            let digits = digits.split('f').next()?;
            return digits.parse::<f64>().is_ok().then(|| digits.into());
        }
    };
    Some(u128::from_str_radix(&digits[2..], radix).ok()?.to_string())
}

/// Where the name or the number at the start of `rest` ends.
fn word_end(rest: &[u8]) -> usize {
    let is_number = rest[0].is_ascii_digit();
    let mut end = 1;
    loop {
        match rest[end - 1..] {
            [_, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', ..] => {}
            [_, b'.', b'0'..=b'9', ..] | [b'e', b'-', b'0'..=b'9', ..] if is_number => {}
            _ => return end,
        }
        end += 1;
    }
}

impl Literals {
    /// Adds those of the Rust files below `folder`. A file that cannot be read has none.
    pub fn add_below(&mut self, folder: &Path) {
        for file in files::rust_sources(folder) {
            let source = files::read_text(&file).unwrap_or_default();
            for line in source.lines().map(str::trim_start) {
                if self.texts.len() + self.numbers.len() >= MOST {
                    return;
                }
                let is_comment = line.starts_with("//");
                if !line.starts_with('#') && (!is_comment || line.contains('"')) {
                    self.add_line(line, is_comment);
                }
            }
        }
    }

    fn add_line(&mut self, mut rest: &str, is_comment: bool) {
        while let Some(&first) = rest.as_bytes().first() {
            let mut end = 1;
            match first {
                b'"' | b'\'' => {
                    // The quote of a lifetime closes nothing.
                    let found = quoted(&rest[1..], first.into())
                        .filter(|(text, _)| first == b'"' || text.chars().count() == 1);
                    if let Some((text, after)) = found {
                        end = rest.len() - after.len();
                        self.texts
                            .extend((1..=LONGEST).contains(&text.len()).then_some(text));
                    }
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => {
                    end = word_end(rest.as_bytes());
                    if first.is_ascii_digit() && !is_comment {
                        self.numbers.extend(number(&rest[..end]));
                    }
                }
                0x80.. => end = rest.chars().next().map_or(1, char::len_utf8),
                _ => {}
            }
            rest = &rest[end..];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_strings_are_found_past_comments_chars_and_lifetimes() {
        let source = "// \"no\"\n/* \"no\" /* */ \" */ f<'a>('\"', '\\\"', '\\\\', \"a\\\n  b\", r#\"c\"\n\\d\"#, r#type, b\"//\")";
        assert_eq!(strings_in(source), ["ab", "c\"\n\\d", "//"]);
    }

    #[test]
    fn literals_are_read_as_the_compiler_reads_them() {
        let mut found = Literals::default();
        found.add_line(
            r#"fn f<'a>(x2: &'a str) { g("a\"\u{e9}\n", '\'', b'\x41', "é", 0xff_u8, 1_000..2.5e-3f64, "open) }"#,
            false,
        );
        assert_eq!(Vec::from_iter(&found.texts), ["'", "A", "a\"é\n", "é"]);
        assert_eq!(Vec::from_iter(&found.numbers), ["1000", "2.5e-3", "255"]);
    }
}
