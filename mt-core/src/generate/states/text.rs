//! What the `Debug` text of a state or a result tells about it.

use std::fmt::Debug;

use mt_options::StableHasher;

/// The hash of the whole text, whatever order its hash tables list their entries in.
pub(super) fn imprint(value: &dyn Debug) -> u64 {
    let text = format!("{value:?}");
    StableHasher::of_text(&if text.contains('{') {
        sorted(&text)
    } else {
        text
    })
}

/// Sorts the entries between each pair of braces. Fields carry their names, so they lose nothing.
fn sorted(text: &str) -> String {
    // For each open bracket, its entries so far.
    let mut open = vec![vec![String::new()]];
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let mut piece = String::from(character);
        match character {
            '"' => {
                while let Some(quoted) = characters.next() {
                    piece.push(quoted);
                    match quoted {
                        '\\' => piece.extend(characters.next()),
                        '"' => break,
                        _ => {}
                    }
                }
            }
            '\'' if characters.clone().nth(1) == Some('\'') => {
                piece.extend(characters.by_ref().take(2));
            }
            '}' | ']' | ')' if open.len() > 1 => {
                let entries = open.pop().unwrap_or_default();
                let mut entries = Vec::from_iter(entries.iter().map(|entry| entry.trim()));
                if character == '}' {
                    entries.sort_unstable();
                }
                piece.insert_str(0, &entries.join(","));
            }
            _ => {}
        }
        let Some(entries) = open.last_mut() else {
            break;
        };
        match (character, entries.last_mut()) {
            (',', _) | (_, None) => entries.push(String::new()),
            (_, Some(entry)) => entry.push_str(&piece),
        }
        if matches!(character, '{' | '[' | '(') {
            open.push(vec![String::new()]);
        }
    }
    open.concat().join(",")
}

/// Whether it holds something that can change behind a shared pointer.
pub(super) fn shows_a_cell(text: &str) -> bool {
    let cells = ["Cell {", "Mutex {", "RwLock {"];
    cells.iter().any(|cell| text.contains(cell))
}

/// Whether it holds a map or a set, whose braces follow no name.
pub(super) fn shows_a_table(text: &str) -> bool {
    text.match_indices('{').any(|(at, _)| {
        let before = text[..at].trim_end();
        !before.ends_with(|last: char| last.is_alphanumeric() || last == '_')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_order_within_braces_is_lost() {
        assert_eq!(
            sorted(r#"[{1: (2, '}'), 0: "a,{\""}]"#),
            sorted(r#"[{0: "a,{\"", 1: (2, '}')}]"#)
        );
        for (one, other) in [
            ("[1, 2]", "[2, 1]"),
            ("{[1, 2]}", "{[2, 1]}"),
            ("P { x: 1, y: 2 }", "P { x: 2, y: 1 }"),
            (r#""{a, b}""#, r#""{b, a}""#),
            ("(1, 2", "(1, 3"),
        ] {
            assert_ne!(sorted(one), sorted(other));
        }
    }

    #[test]
    fn a_struct_is_no_table() {
        assert!(shows_a_table("Pool({})") && shows_a_table("P { seen: {1} }"));
        assert!(!shows_a_table("P { x: Q { y: [1] } }"));
    }
}
