//! Breaks a value's `Debug` text into lines, so that two values can be compared line by line.

/// A list or a struct that is longer than this gets a line for each of its parts.
const WIDTH: usize = 60;
const MAX_INDENT: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Open,
    Close,
    Comma,
    /// A line end in a string, or in the text itself.
    LineEnd,
}

/// Where the text may be broken: the byte after each mark, but the byte of a closing bracket.
fn marks(text: &str) -> Vec<(usize, Mark)> {
    let bytes = text.as_bytes();
    let (mut marks, mut at, mut in_string) = (Vec::new(), 0, false);
    while at < bytes.len() {
        let (length, mark) = match &bytes[at..] {
            [b'\\', b'n', ..] if in_string => (2, Some(Mark::LineEnd)),
            [b'\\', ..] => (2, None),
            [b'\n', ..] => (1, Some(Mark::LineEnd)),
            [b'"', ..] => {
                in_string = !in_string;
                (1, None)
            }
            _ if in_string => (1, None),
            [b'\'', _, b'\'', ..] => (3, None),
            [b'(' | b'[' | b'{', ..] => (1, Some(Mark::Open)),
            [b')' | b']' | b'}', ..] => (1, Some(Mark::Close)),
            [b',', ..] => (1, Some(Mark::Comma)),
            _ => (1, None),
        };
        marks.extend(mark.map(|mark| (if mark == Mark::Close { at } else { at + length }, mark)));
        at += length;
    }
    marks
}

/// For each mark, whether it opens a bracket that is broken.
fn broken(marks: &[(usize, Mark)]) -> Vec<bool> {
    let mut broken = vec![true; marks.len()];
    let mut open = Vec::new();
    for (number, &(at, mark)) in marks.iter().enumerate() {
        match mark {
            Mark::Open => open.push(number),
            Mark::Close => {
                if let Some(start) = open.pop() {
                    broken[start] = at - marks[start].0 > WIDTH;
                }
            }
            _ => {}
        }
    }
    broken
}

pub(super) fn lines(text: &str) -> Vec<String> {
    let marks = marks(text);
    let broken = broken(&marks);
    let (mut lines, mut open) = (Vec::new(), Vec::new());
    let (mut start, mut depth, mut is_text) = (0, 0, false);
    for (number, &(at, mark)) in marks.iter().enumerate() {
        let indent = depth;
        let breaks = match mark {
            Mark::Open => {
                open.push(broken[number]);
                depth += usize::from(broken[number]);
                broken[number]
            }
            Mark::Close => {
                let was_broken = open.pop() == Some(true);
                depth -= usize::from(was_broken);
                was_broken
            }
            Mark::Comma => open.last() == Some(&true),
            Mark::LineEnd => true,
        };
        if breaks {
            lines.push(line(&text[start..at], indent, is_text, mark));
            (start, is_text) = (at, mark == Mark::LineEnd);
        }
    }
    lines.push(line(&text[start..], depth, is_text, Mark::LineEnd));
    lines
}

/// A line of text keeps the spaces at its start. The last part of a list gets a comma like the
/// others, so that it differs from none of them by its place alone.
fn line(piece: &str, indent: usize, is_text: bool, end: Mark) -> String {
    let piece = piece.trim_end_matches('\n');
    let piece = if is_text { piece } else { piece.trim_start() };
    let indent = "  ".repeat(indent.min(MAX_INDENT));
    match end {
        Mark::Close if !piece.trim().is_empty() => format!("{indent}{},", piece.trim_end()),
        _ => format!("{indent}{piece}"),
    }
}
