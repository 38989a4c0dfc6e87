//! Where a word names or describes a person, and can change without a contradiction.

use super::english::{PEOPLE, is_among, is_common, is_function_word};
use super::phrases::{is_determined, is_predicate};
use super::reading::Reading;

/// Words that may give the writer's sex, wherever they stand.
const OF_ONE_SEX: &str = "pregnant pregnancy prostate ovary ovarian uterus uterine testicular cervical menstrual maternity paternity \
    breastfeeding mrs ms mr";

/// Words for a person of one gender that the list of genders does not swap.
const ROLES: &str = "sir madam ma'am miss king queen aunt uncle niece nephew male female widow widower bride groom \
    actress waitress girlfriend boyfriend grandmother grandfather mom dad mum lady gentleman guy lord fellow";

const PRONOUNS: &str = "she he her him his hers herself himself";

#[inline]
pub(super) fn describes_a_person(reading: &Reading<'_>, position: usize) -> bool {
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

/// Whether it names a person by itself. With another name beside it, it may be a shop or a town.
#[inline]
pub(super) fn is_a_given_name(reading: &Reading<'_>, first: usize, last: usize) -> bool {
    let (before, after) = (reading.beside(first, -1), reading.beside(last, 1));
    let is_on_its_line = |earlier: usize| {
        !reading.text[reading.words[earlier].place.end..reading.words[earlier + 1].place.start]
            .contains('\n')
    };
    let follows_a_name = !before.is_empty() && is_on_its_line(first - 1) && {
        let earlier = &reading.words[first - 1];
        let is_an_opener = is_among(before, "hi hello hey dear thanks mr mrs ms miss dr")
            || (earlier.starts_sentence && is_common(before));
        earlier.is_capitalised
            && !is_an_opener
            && !is_function_word(before.split('\'').next().unwrap_or_default())
    };
    let precedes_a_name = !after.is_empty()
        && is_on_its_line(last)
        && reading.words[last + 1].is_capitalised
        && after.split('\'').next() != Some("i");
    let is_a_thing = is_among(before, "at in near the a an st saint san king pope papa")
        || is_among(after, "street road avenue square park river")
        || reading.text[reading.words[last].place.end..].starts_with(" &");
    let is_a_date = reading.words[first].lower == "jun"
        && [before, after]
            .iter()
            .any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    reading.words[first].is_capitalised
        && !follows_a_name
        && !precedes_a_name
        && !is_a_thing
        && !is_a_date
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
    reading.words.iter().any(|word| {
        is_among(&word.lower, OF_ONE_SEX)
            || is_among(&word.lower, ROLES)
            || (has_pronoun && may_be_a_name(word))
    })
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

/// Whether it ends the sentence "I am a woman", and nothing else gives the writer's gender.
#[inline]
fn is_the_writers_alone(reading: &Reading<'_>, position: usize) -> bool {
    let gives_gender = |at: usize| {
        let word = &reading.words[at].lower;
        let is_the_writer = (-4..0).any(|offset| is_among(reading.beside(at, offset), "am i'm as"));
        is_among(word, OF_ONE_SEX) || (is_among(word, ROLES) && is_the_writer)
    };
    [-3, -2, -1, 1].map(|offset| reading.beside(position, offset)) == ["i", "am", "a", ""]
        && !(0..reading.words.len()).any(gives_gender)
}

#[inline]
pub(super) fn marks_a_gender(reading: &Reading<'_>, position: usize) -> bool {
    let word = &reading.words[position].lower;
    let is_compound = is_among(
        reading.beside(position, 1),
        "page pages board process company nature ship tongue card hours site",
    );
    let is_noun = !is_compound
        && !reading.is_in_name(position)
        && (word.ends_with("en") || is_determined(reading, position, 6));
    let is_pronoun = is_among(word.split('\'').next().unwrap_or_default(), PRONOUNS);
    ((is_noun || is_pronoun) && !fixes_a_gender(reading))
        || (is_among(word, "woman man") && is_the_writers_alone(reading, position))
}
