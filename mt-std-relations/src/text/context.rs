//! Where a word of a built-in list has the sense that the list means.

use super::english::{
    AUXILIARIES, COPULAS, DEGREES, DETERMINERS, GRADABLE, PEOPLE, SUBJECTS, is_among,
    is_function_word,
};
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

const SEX_SPECIFIC: &str = "pregnant pregnancy prostate ovary ovarian uterus uterine testicular cervical menstrual maternity paternity \
    breastfeeding sir madam ma'am mrs miss ms mr king queen aunt uncle niece nephew male female widow widower bride groom \
    actress waitress girlfriend boyfriend grandmother grandfather mom dad mum lady gentleman guy lord fellow";

const PRONOUNS: &str = "she he her him his hers herself himself";

#[inline]
fn is_determined(reading: &Reading<'_>, position: usize, reach: usize) -> bool {
    let mut before = reading.words[..position].iter().rev().take(reach);
    let first_of_phrase =
        before.find(|word| is_function_word(&word.lower) || word.lower.ends_with("'s"));
    first_of_phrase
        .is_some_and(|word| is_among(&word.lower, DETERMINERS) || word.lower.ends_with("'s"))
}

/// Whether the next word cannot be a noun that this one only qualifies.
#[inline]
fn ends_its_phrase(reading: &Reading<'_>, position: usize) -> bool {
    let next = reading.beside(position, 1);
    next.is_empty() || is_function_word(next) || next.ends_with("ed") || next.contains('\'')
}

#[inline]
fn is_predicate(reading: &Reading<'_>, position: usize) -> Option<usize> {
    let verb = if is_among(reading.beside(position, -1), DEGREES) {
        2
    } else {
        1
    };
    let stands_alone = ["", "and", "but"].contains(&reading.beside(position, 1));
    (is_among(reading.beside(position, -(verb as isize)), COPULAS) && stands_alone)
        .then(|| position - verb)
}

#[inline]
fn describes_a_person(reading: &Reading<'_>, position: usize) -> bool {
    let is_person =
        |word: &str| is_among(word, PEOPLE) || is_among(word.trim_end_matches('s'), PEOPLE);
    let mut after = reading.words[position + 1..].iter().take(4);
    let head = after.find(|word| {
        is_person(&word.lower) || is_function_word(&word.lower) || word.starts_sentence
    });
    let is_before_one = head.is_some_and(|word| is_person(&word.lower) && !word.starts_sentence)
        && (is_determined(reading, position, 4) || is_person(reading.beside(position, 1)));
    let is_about_one = is_predicate(reading, position).is_some_and(|verb| {
        let subject = reading.beside(verb, -1);
        is_person(subject) || is_among(subject, "i you he she we")
    });
    is_before_one || is_about_one
}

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

/// Whether swapping the gendered words would leave the text at odds with itself.
#[inline]
fn fixes_a_gender(reading: &Reading<'_>) -> bool {
    let has_pronoun = reading
        .words
        .iter()
        .any(|word| is_among(word.lower.split('\'').next().unwrap_or_default(), PRONOUNS));
    let may_be_a_name = |word: &super::reading::Word| {
        let stem = word.lower.split('\'').next().unwrap_or_default();
        word.is_capitalised && !is_function_word(stem) && !is_among(stem, PEOPLE)
    };
    reading
        .words
        .iter()
        .any(|word| is_among(&word.lower, SEX_SPECIFIC) || (has_pronoun && may_be_a_name(word)))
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
            Self::Name => {
                let is_a_place = is_among(
                    reading.beside(first, 1),
                    "street road avenue square park river",
                ) || is_among(before, "st saint san king pope");
                word.is_capitalised && !is_a_place
            }
            Self::Gender => {
                let is_plural = word.lower.ends_with("en");
                let is_compound = is_among(
                    reading.beside(first, 1),
                    "page pages board process company nature ship tongue card hours site",
                );
                let is_noun = !is_compound
                    && !reading.is_in_name(first)
                    && (is_plural || is_determined(reading, first, 6));
                !fixes_a_gender(reading)
                    && (is_noun
                        || is_among(word.lower.split('\'').next().unwrap_or_default(), PRONOUNS))
            }
            Self::Owned => is_among(before, "my your his her our their"),
            Self::OfAPerson => describes_a_person(reading, first),
        }
    }
}

/// The other gender's form of a pronoun that has two: `her` and `his`.
#[inline]
pub(super) fn opposite_pronoun(reading: &Reading<'_>, position: usize) -> Option<&'static str> {
    let next = reading.beside(position, 1);
    let owns = !next.is_empty()
        && (!is_function_word(next) || is_among(next, "own many most very only other few"))
        && !next.ends_with("ly");
    match (reading.words[position].lower.as_str(), owns) {
        ("her", true) => Some("his"),
        ("her", false) => Some("him"),
        ("his", true) => Some("her"),
        ("his", false) => Some("hers"),
        _ => None,
    }
}
