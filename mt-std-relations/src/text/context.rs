//! Where a word of a built-in list has the sense that the list means.

use super::english::{AUXILIARIES, DETERMINERS, GRADABLE, SUBJECTS, is_among};
use super::people::{describes_a_person, is_a_given_name, marks_a_gender};
use super::phrases::{ends_its_phrase, is_determined, is_predicate};
use super::reading::Reading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context {
    /// A user's own word, wherever it stands.
    Anywhere,
    /// An adverb or an adjective with one sense.
    Modifier,
    /// A word that has that sense only directly before a noun.
    Qualifier,
    /// An adverb that opens a sentence, before a comma.
    Opener,
    /// An adverb before an adjective that has degrees.
    Degree,
    Noun,
    Verb,
    /// An adjective that has that sense only alone after `is`.
    Predicate,
    Contraction,
    Name,
    Gender,
    /// An adjective that must describe a person.
    OfAPerson,
    /// A place that says something about a person only if it is theirs.
    Owned,
}

/// Set phrases in which a listed word means something else, or cannot give way.
const IDIOMS: &str = "not nearly, very nearly, how often, more often, most often, as often, so often, every so often, too often, \
    not exactly, more exactly, more precisely, not merely, no longer, once and, to begin with, begin with, buy into, buy time, \
    in reply, by mistake, awful lot, an awful, or thereabouts, generally speaking, by and large, at large, as large, \
    ill will, good at, allow for, allows for, allowed for, choose to, chooses to, chose to, chosen to, choose between, \
    assist in, assists in, assist with, provide for, provides for, provided for, provided that, provide that, provides that, \
    provided by, provided in, began life, a tale, an opportunity cost, mistake for, more difficult, most difficult, less difficult, \
    more rapid, most rapid, more lengthy, more wealthy, most wealthy, the numerous, its numerous, their numerous, \
    more numerous, so numerous, are numerous, were numerous, discover that, too numerous, \
    because of, just because, is because, not because, upon a time, depend upon, thus far, not always, as always, not really, \
    used to, use of, as usual, every day, each day, every time, every single, each other, and every, every last, every other, \
    large intestine, large bowel, big toe, big deal, main street, whole number, whole numbers, whole milk, main function, \
    in particular, whole lot, be used, is used, are used, every bit, nearly every, almost every, not every, no particular, \
    any particular, not until, up until, the wealthy, the beautiful, to permit, in person";

#[inline]
fn is_in_idiom(reading: &Reading<'_>, position: usize) -> bool {
    let phrase = |offsets: std::ops::RangeInclusive<isize>| {
        Vec::from_iter(offsets.map(|offset| reading.beside(position, offset))).join(" ")
    };
    let phrases = [-1..=0, 0..=1, -2..=0, -1..=1].map(phrase);
    IDIOMS
        .split(", ")
        .any(|idiom| phrases.iter().any(|phrase| phrase == idiom))
}

#[inline]
fn can_contract(reading: &Reading<'_>, first: usize, last: usize) -> bool {
    let word = reading.words[first].lower.as_str();
    let next = reading.beside(last, 1);
    if is_among(word, SUBJECTS) {
        // Not in "as you are", nor in "all of you are".
        return !next.is_empty()
            && !is_among(
                reading.beside(first, -1),
                "of for to with than like about around",
            );
    }
    let is_inverted = reading.is_in_question(first) || is_among(next, SUBJECTS);
    let owns = word.starts_with("have") && is_among(next, DETERMINERS);
    !is_inverted && !owns && next != "only"
}

impl Context {
    /// Whether the words from `first` to `last` may give way.
    #[inline]
    pub(super) fn fits(self, reading: &Reading<'_>, first: usize, last: usize) -> bool {
        let word = &reading.words[first];
        let before = reading.beside(first, -1);
        let is_plain = || !reading.is_in_name(first) && !is_in_idiom(reading, first);
        match self {
            Self::Anywhere => true,
            Self::Modifier => is_plain(),
            Self::Qualifier => {
                is_plain()
                    && !ends_its_phrase(reading, first)
                    && !is_among(
                        before,
                        "how so too as very great good more most i you we they",
                    )
            }
            Self::Opener => word.starts_sentence && word.ends_phrase,
            Self::Degree => {
                is_among(reading.beside(first, 1), GRADABLE) && !is_among(before, "not the")
            }
            Self::Noun => {
                is_plain() && is_determined(reading, first, 2) && ends_its_phrase(reading, first)
            }
            Self::Verb => {
                let has_subject = is_among(before, SUBJECTS)
                    || is_among(before, AUXILIARIES)
                    || is_among(before, "to not which who please also never always")
                    || before.ends_with("ly");
                let is_inflected = word.lower.ends_with("ed") || word.lower.ends_with('s');
                is_plain()
                    && (has_subject
                        || is_inflected
                            && !is_determined(reading, first, 1)
                            && is_among(reading.beside(first, 1), DETERMINERS))
            }
            Self::Predicate => is_predicate(reading, first).is_some(),
            Self::Contraction => can_contract(reading, first, last),
            Self::Name => is_a_given_name(reading, first, last),
            Self::Gender => marks_a_gender(reading, first),
            Self::Owned => is_among(before, "my your his her our their"),
            Self::OfAPerson => describes_a_person(reading, first),
        }
    }
}
