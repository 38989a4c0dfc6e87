//! Keeps users' values short and harmless.

use std::fmt::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

const NOTE: (&str, &str) = (" … ", " bytes cut … ");

static KEEPS_WHOLE: AtomicBool = AtomicBool::new(false);

/// For a process that runs one case, and so has the memory for far longer values.
pub(crate) fn keep_whole() {
    KEEPS_WHOLE.store(true, Ordering::Relaxed);
}

pub(crate) fn keeps_whole() -> bool {
    KEEPS_WHOLE.load(Ordering::Relaxed)
}

/// Whether [`bounded`] may have cut it.
pub(crate) fn is_cut(text: &str) -> bool {
    text.contains(NOTE.1)
}

/// The last place at or before `byte` where a character starts or the text ends.
pub(crate) fn boundary_before(text: &str, byte: usize) -> usize {
    (0..=byte.min(text.len()))
        .rfind(|&at| text.is_char_boundary(at))
        .unwrap_or(0)
}

fn boundary_after(text: &str, byte: usize) -> usize {
    (byte..text.len())
        .find(|&at| text.is_char_boundary(at))
        .unwrap_or(text.len())
}

/// Formats a value of any size in bounded memory, cutting its middle.
pub(crate) fn bounded(value: fmt::Arguments<'_>) -> String {
    #[derive(Default)]
    struct Ends {
        head: String,
        tail: String,
        cut: usize,
    }

    impl Write for Ends {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            // The bytes kept at each end.
            let end: usize = if keeps_whole() { 8 << 20 } else { 32 << 10 };
            let room = if self.tail.is_empty() {
                boundary_before(text, end.saturating_sub(self.head.len()))
            } else {
                0
            };
            self.head.push_str(&text[..room]);
            self.tail.push_str(&text[room..]);
            if self.tail.len() > 2 * end {
                let excess = boundary_before(&self.tail, self.tail.len() - end);
                self.tail.drain(..excess);
                self.cut += excess;
            }
            Ok(())
        }
    }

    let mut ends = Ends::default();
    let _ = ends.write_fmt(value);
    let Ends { head, tail, cut } = ends;
    if cut == 0 {
        head + &tail
    } else {
        format!("{head}{}{cut}{}{tail}", NOTE.0, NOTE.1)
    }
}

/// Cuts the middle out of `text` if it has more than `width` bytes, and says how much went.
pub fn cut(text: &str, width: usize) -> String {
    if text.len() <= width + 24 {
        return text.into();
    }
    let start = boundary_before(text, width / 2);
    let end = boundary_after(text, text.len() - width / 2);
    let earlier = text[start..end]
        .split_once(NOTE.1)
        .and_then(|(before, _)| before.rsplit_once(NOTE.0))
        .map(|(_, count)| count);
    let more = earlier.and_then(|count| {
        count
            .parse::<usize>()
            .ok()?
            .checked_sub(count.len() + NOTE.0.len() + NOTE.1.len())
    });
    format!(
        "{}{}{}{}{}",
        &text[..start],
        NOTE.0,
        end - start + more.unwrap_or(0),
        NOTE.1,
        &text[end..]
    )
}

/// `text` on one line, with nothing that a terminal would act on.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control()
            || matches!(character, '\u{200e}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            out.extend(character.escape_default());
        } else {
            out.push(character);
        }
    }
    out
}

/// Where two long texts first differ: the byte, and a window on each around it.
pub(crate) fn first_difference(left: &str, right: &str) -> Option<(usize, [String; 2])> {
    const CONTEXT: usize = 30;
    let same = left
        .bytes()
        .zip(right.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    let window = |text: &str| {
        let start = boundary_before(text, same.saturating_sub(CONTEXT));
        let end = boundary_after(text, same + CONTEXT);
        format!(
            "{}{}{}",
            if start > 0 { "…" } else { "" },
            &text[start..end],
            if end < text.len() { "…" } else { "" }
        )
    };
    (left != right).then(|| (same, [window(left), window(right)]))
}
