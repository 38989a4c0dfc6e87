//! Splits a text into words, and finds those that no transformation may touch.

use std::ops::Range;

use mt_core::case::{current, discard};

use super::english::{is_among, is_common};
use super::structure::data_places;

const UNITS: &str = "g kg mg mcg l ml dl m km cm mm nm s ms h hz khz mhz ghz b kb mb gb tb v w kw kwh mol mmol iu lb lbs oz ft mph am pm";

/// Frequent words of other languages that are written like ours and are no English.
const FOREIGN: &str = "der das und nicht ist ein eine zu ich le les et est une je mais très el los las y una por que mis muy il che di é não uma het een niet";

pub(super) struct Word {
    pub place: Range<usize>,
    /// In lower case, with a plain apostrophe.
    pub lower: String,
    pub is_capitalised: bool,
    pub starts_sentence: bool,
    /// Whether punctuation or the end of the text follows it.
    pub ends_phrase: bool,
    /// A number, a unit, an address, an identifier, code, or a phrase of the `protect` option.
    pub is_protected: bool,
}

pub(super) struct Reading<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    marked: Vec<Range<usize>>,
    data: Vec<Range<usize>>,
}

/// Where the phrases of the `protect` option and any `code` stand.
#[inline]
fn marked_places(text: &str, phrases: &[String]) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let mut places = Vec::new();
    for phrase in phrases.iter().filter(|phrase| !phrase.is_empty()) {
        places.extend(
            lower
                .match_indices(&phrase.to_ascii_lowercase())
                .map(|(start, found)| start..start + found.len()),
        );
    }
    let ticks = Vec::from_iter(text.match_indices('`').map(|(at, _)| at));
    places.extend(ticks.chunks_exact(2).map(|pair| pair[0]..pair[1]));
    places
}

/// Whether its spelling alone shows that it is no plain word.
#[inline]
fn is_symbolic(word: &str, chunk: &str, is_shouted: bool) -> bool {
    let is_plain = |c: char| c.is_alphabetic() || matches!(c, '\'' | '’' | '-');
    let has_inner_capital = word
        .split('-')
        .any(|part| part.chars().skip(1).any(char::is_uppercase));
    let is_an_age = word.ends_with("-year-old");
    let is_code = chunk.starts_with(['-', '#', '@', '$', '/', '\\', '_', '.', '~', '%', '<'])
        || chunk.contains("()")
        || chunk.ends_with(['/', '_', '=']);
    (!word.chars().all(is_plain) && !is_an_age) || (has_inner_capital && !is_shouted) || is_code
}

impl<'a> Reading<'a> {
    #[inline]
    pub(super) fn of(text: &'a str) -> Self {
        let case = current();
        let marked = marked_places(
            text,
            case.as_ref().map_or(&[], |case| &case.options.protected),
        );
        let is_shouted = !text.contains(char::is_lowercase);
        let mut words: Vec<Word> = Vec::new();
        let mut starts_sentence = true;
        for chunk in text.split(|c: char| c.is_whitespace() || c == '—') {
            let word = chunk.trim_matches(|c: char| !c.is_alphanumeric());
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let place = start..start + word.len();
            if !word.is_empty() {
                let lower = word.to_lowercase().replace('’', "'");
                let follows_number = words
                    .last()
                    .is_some_and(|last| last.lower.ends_with(|c: char| c.is_ascii_digit()));
                let is_capitalised = word.starts_with(char::is_uppercase);
                // Such as the `Mg` that is not `mg`.
                let is_symbol = is_capitalised && word.len() <= 2 && !is_common(&lower);
                let is_protected = is_symbolic(word, chunk, is_shouted)
                    || is_symbol
                    || (follows_number && is_among(&lower, UNITS))
                    || marked
                        .iter()
                        .any(|mark| mark.start < place.end && place.start < mark.end);
                let rest = text[place.end..].trim_start();
                let ends_phrase = !rest.starts_with(char::is_alphanumeric);
                words.push(Word {
                    place,
                    lower,
                    is_capitalised,
                    starts_sentence,
                    ends_phrase,
                    is_protected,
                });
                starts_sentence = false;
            }
            starts_sentence |= chunk
                .trim_end_matches(['"', ')', '”'])
                .ends_with(['.', '!', '?']);
        }
        Self {
            text,
            words,
            marked,
            data: data_places(text),
        }
    }

    /// Like [`Self::of`], and discards a text in another language.
    #[inline]
    pub(super) fn of_english(text: &'a str) -> Self {
        let reading = Self::of(text);
        if reading.is_foreign() {
            discard("a text that is not in English");
        }
        reading
    }

    /// Names say nothing about the language, so only words in lower case count.
    #[inline]
    fn is_foreign(&self) -> bool {
        let plain = Vec::from_iter(self.words.iter().filter(|word| {
            !word.is_protected && !word.is_capitalised && !self.is_data(&word.place)
        }));
        let known = plain
            .iter()
            .filter(|word| word.lower.split('-').all(is_common))
            .count();
        let foreign = plain
            .iter()
            .filter(|word| is_among(&word.lower, FOREIGN))
            .count();
        let letters = Vec::from_iter(self.text.chars().filter(|c| c.is_alphabetic()));
        let other_script = letters.iter().filter(|c| **c > '\u{24f}').count();
        2 * other_script > letters.len()
            || (foreign > 0 && 3 * known < 2 * plain.len())
            || (plain.len() >= 4 && 3 * known < plain.len())
    }

    #[inline]
    pub(super) fn is_protected(&self, place: &Range<usize>) -> bool {
        let overlaps = |word: &Word| word.place.start < place.end && place.start < word.place.end;
        self.words
            .iter()
            .any(|word| word.is_protected && overlaps(word))
    }

    /// Whether this part is in JSON, markup, a setting or a line of code.
    #[inline]
    pub(super) fn is_data(&self, place: &Range<usize>) -> bool {
        self.data
            .iter()
            .any(|data| data.start < place.end && place.start < data.end)
    }

    /// Whether no change of spelling, case or spacing may touch this part.
    #[inline]
    pub(super) fn is_fixed(&self, place: &Range<usize>) -> bool {
        self.is_protected(place) || self.is_data(place)
    }

    /// Whether a sentence can follow the text without spoiling its syntax.
    #[inline]
    pub(super) fn has_prose(&self) -> bool {
        self.data.is_empty() || self.words.iter().any(|word| !self.is_data(&word.place))
    }

    /// Whether the text has this name, on its own or as an owner.
    #[inline]
    pub(super) fn mentions(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        let has = |part| {
            self.words
                .iter()
                .any(|word| word.lower.trim_end_matches("'s") == part)
        };
        name.split(' ').all(has)
    }

    /// Whether the user has asked for this part to be left alone.
    #[inline]
    pub(super) fn is_marked(&self, place: &Range<usize>) -> bool {
        self.marked
            .iter()
            .any(|mark| mark.start < place.end && place.start < mark.end)
    }

    /// The word so many places before or after another, if no punctuation stands between them.
    #[inline]
    pub(super) fn beside(&self, position: usize, offset: isize) -> &str {
        let Some(other) = position
            .checked_add_signed(offset)
            .filter(|other| *other < self.words.len())
        else {
            return "";
        };
        let is_apart = self.words[position.min(other)..position.max(other)]
            .iter()
            .any(|word| word.ends_phrase);
        if is_apart {
            ""
        } else {
            &self.words[other].lower
        }
    }

    /// Whether the sentence that a word is in asks something.
    #[inline]
    pub(super) fn is_in_question(&self, position: usize) -> bool {
        let rest = &self.text[self.words[position].place.end..];
        rest.chars().find(|mark| matches!(mark, '.' | '!' | '?')) == Some('?')
    }

    /// A capital inside a sentence marks a name or a title.
    #[inline]
    pub(super) fn is_in_name(&self, position: usize) -> bool {
        let word = &self.words[position];
        let next_is_too = !word.ends_phrase
            && self
                .words
                .get(position + 1)
                .is_some_and(|next| next.is_capitalised && next.lower != "i");
        word.is_capitalised
            && (!word.starts_sentence || next_is_too)
            && self.text.contains(char::is_lowercase)
    }
}
