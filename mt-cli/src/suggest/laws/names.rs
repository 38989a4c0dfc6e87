//! What the names of two functions say about them.

use super::subject::Subject;

const LAYERS: [(&str, &str); 7] = [
    ("encode", "decode"),
    ("serialize", "deserialize"),
    ("compress", "decompress"),
    ("escape", "unescape"),
    ("quote", "unquote"),
    ("encrypt", "decrypt"),
    ("pack", "unpack"),
];

const CONVERSIONS: [(&str, &str); 5] = [
    ("format", "parse"),
    ("print", "parse"),
    ("to", "from"),
    ("into", "from"),
    ("as", "from"),
];

fn is_a_pair(words: (&str, &str)) -> bool {
    LAYERS.contains(&words) || CONVERSIONS.contains(&words)
}

pub fn works_on_a_layer(f: &Subject<'_>) -> bool {
    LAYERS
        .iter()
        .any(|(on, off)| f.is_named(on) || f.is_named(off))
}

/// Whether the names differ only in a pair of opposite words.
pub fn are_opposite(forth: &Subject<'_>, back: &Subject<'_>) -> bool {
    let (forth, back) = (forth.function, back.function);
    forth.name != back.name
        && forth.words().count() == back.words().count()
        && forth
            .words()
            .zip(back.words())
            .all(|pair| pair.0 == pair.1 || is_a_pair(pair))
        && forth.path.strip_suffix(&forth.name) == back.path.strip_suffix(&back.name)
}

/// Whether the names start with a pair of opposite words.
pub fn start_opposite(forth: &Subject<'_>, back: &Subject<'_>) -> bool {
    let mut pairs = forth.function.words().zip(back.function.words());
    pairs.next().is_some_and(is_a_pair)
}

/// The larger, the more alike the names are.
pub fn likeness(f: &Subject<'_>, g: &Subject<'_>) -> (usize, usize) {
    let shared_words = f.function.words().filter(|word| g.is_named(word));
    // For names whose words run together, as `sincos` has those of `sin` and `cos`.
    let [own, theirs] = [f, g].map(|one| one.function.name.as_bytes());
    let shared_runs = theirs
        .windows(3)
        .filter(|run| own.windows(3).any(|known| known == *run));
    (
        4 * usize::from(are_opposite(f, g)) + shared_words.count(),
        100 * shared_runs.count() / theirs.len(),
    )
}
