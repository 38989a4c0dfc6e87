//! What the transformations know about English words.
//!
//! `common.txt` has the words that occur at least twice in the sense-tagged texts of WordNet 3.0
//! (Princeton University), without drugs and chemicals, and with function words added.

use std::collections::HashSet;
use std::sync::OnceLock;

pub(super) const SYNONYMS: &str = include_str!("synonyms.txt");

pub(super) const DETERMINERS: &str =
    "a an the this that these those my your his her its our their each every some any no another";
pub(super) const SUBJECTS: &str = "i you he she it we they";
pub(super) const COPULAS: &str = "am is are was were";
pub(super) const AUXILIARIES: &str = "am is are was were has have had do does did will would can cannot could shall should may might must";
pub(super) const DEGREES: &str = "very really quite so too rather pretty extremely not";

pub(super) const PEOPLE: &str = "woman man women men girl boy lady gentleman person people mother father sister brother daughter son \
    wife husband parent child adult applicant candidate patient customer client employee worker student teacher doctor nurse \
    engineer driver tenant user friend neighbor neighbour colleague couple family manager guest passenger lawyer";

/// Adjectives that `very` can stand before.
pub(super) const GRADABLE: &str = "accurate angry annoying attractive awful bad beautiful big bitter boring bright busy calm careful cheap \
    clean clear clever cold comfortable common complex confusing convenient dangerous dark difficult dirty disappointed \
    disappointing dull easy effective efficient enjoyable exciting expensive fast flexible fragile friendly frustrating funny \
    good great happy hard healthy heavy helpful high hot important impressive interesting kind large late long loud low \
    nice noisy old painful pleasant pleased polite poor popular powerful quick quiet rare reliable rich rude sad safe \
    satisfied serious short sick similar simple slow small smooth soft strange strong stupid tasty tired ugly \
    uncomfortable unhappy unhelpful unpleasant unreliable useful warm weak young";

/// Whether `word`, in lower case, is among those of `list`.
#[inline]
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

#[inline]
pub(super) fn is_function_word(word: &str) -> bool {
    is_among(word, include_str!("function.txt"))
}

/// Whether a word in lower case is a common one, or a regular form of one.
#[inline]
pub(super) fn is_common(word: &str) -> bool {
    static COMMON: OnceLock<HashSet<&str>> = OnceLock::new();
    const ENDINGS: [(&str, &str); 15] = [
        ("", ""),
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ed", ""),
        ("ed", "e"),
        ("ied", "y"),
        ("ing", ""),
        ("ing", "e"),
        ("ly", ""),
        ("er", ""),
        ("er", "e"),
        ("est", ""),
        ("est", "e"),
        ("n't", ""),
    ];
    let common = COMMON.get_or_init(|| {
        include_str!("common.txt")
            .split_ascii_whitespace()
            .collect()
    });
    let is_form = |(ending, stem_end): &(&str, &str)| {
        word.strip_suffix(ending).is_some_and(|stem| {
            let is_doubled =
                matches!(stem.as_bytes(), [.., a, b] if a == b && a.is_ascii() && ending.len() > 1);
            (ending.is_empty() || stem.len() > 2 || *ending == "n't")
                && (common.contains(format!("{stem}{stem_end}").as_str())
                    || is_doubled && common.contains(&stem[..stem.len() - 1]))
        })
    };
    ENDINGS.iter().any(is_form)
        || word
            .split_once('\'')
            .is_some_and(|(stem, _)| common.contains(stem))
}
