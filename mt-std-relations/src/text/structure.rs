//! Finds the parts of a text that a program reads: JSON, markup, settings, tables and code.

use std::ops::Range;

use super::english::is_among;

/// Where the bracket that starts `text` closes, not counting those in strings.
#[inline]
fn closing(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut is_quoted = false;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return Some(at + 1),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The length of the object, list or tag that starts `text`.
#[inline]
fn bracketed(text: &str) -> Option<usize> {
    match text.as_bytes() {
        // JSON that was cut off is still JSON.
        [b'{' | b'[', ..] if text[1..].trim_start().starts_with(['"', '{']) => {
            closing(text).or(Some(text.len()))
        }
        [b'{' | b'[', ..] => closing(text),
        [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'/' | b'?' | b'!', ..] => {
            text.find('>').map(|at| at + 1)
        }
        _ => None,
    }
}

#[inline]
fn is_setting(line: &str) -> bool {
    let is_key = |key: &str| {
        !key.is_empty()
            && key
                .chars()
                .all(|c| c.is_alphanumeric() || "_-.".contains(c))
    };
    let assigns = line
        .split_once('=')
        .is_some_and(|(key, _)| is_key(key.trim_end()));
    // "Subject: my order" is prose, and so is a whole sentence after a label.
    let maps = line.split_once(':').is_some_and(|(key, value)| {
        let is_short = value.split_whitespace().count() <= 3;
        is_key(key)
            && (is_among(value.trim(), "true false null")
                || (key.starts_with(char::is_lowercase)
                    && is_short
                    && (value.is_empty() || value.starts_with(' '))))
    });
    assigns || maps
}

#[inline]
fn is_code(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or_default();
    let is_statement = is_among(first, "SELECT INSERT UPDATE DELETE CREATE FROM WHERE")
        && line.contains(char::is_lowercase);
    is_statement
        || (line.ends_with([';', '{']) && line.contains(['=', '(', '{']))
        || (line.contains('(') && line.ends_with("):"))
        || line.starts_with("$ ")
}

#[inline]
pub(super) fn data_places(text: &str) -> Vec<Range<usize>> {
    let mut places: Vec<Range<usize>> = Vec::new();
    for (start, _) in text.match_indices(['{', '[', '<']) {
        if places.last().is_none_or(|last| last.end <= start) {
            places.extend(bracketed(&text[start..]).map(|len| start..start + len));
        }
    }
    let (mut start, mut follows_data) = (0, false);
    for whole in text.split_inclusive('\n') {
        let line = whole.trim();
        let is_nested = follows_data && whole.starts_with([' ', '\t', '-']);
        let is_table = line.contains('\t') || line.matches('|').count() > 1;
        follows_data = is_nested || is_table || is_setting(line) || is_code(line);
        places.extend(follows_data.then_some(start..start + whole.trim_end().len()));
        start += whole.len();
    }
    places
}
