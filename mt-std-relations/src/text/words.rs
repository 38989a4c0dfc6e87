//! Lists of words that can stand in for each other, and the swap of one for another.

use std::fmt::{self, Debug};
use std::ops::Range;
use std::sync::Arc;

use mt_core::case::{classify, discard};
use mt_core::generate::draw;

use super::context::{Context, opposite_pronoun};
use super::english::is_among;
use super::lists::{RELEASED, rows};
use super::reading::Reading;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Row {
    pub words: Vec<String>,
    pub context: Context,
    /// Whether only the first word gives way, as the others have more senses than it.
    pub is_one_way: bool,
}

/// Rows of interchangeable words or phrases. Each column may be a named group.
#[derive(Clone, PartialEq, Eq)]
pub struct WordList {
    pub(super) name: String,
    pub(super) groups: Vec<String>,
    /// Shared, as every case gets a copy of its list.
    pub(super) rows: Arc<Vec<Row>>,
    /// Words that give way to any group, and are in none.
    pub(super) others: Vec<String>,
    pub(super) is_built_in: bool,
}

/// A listed word in a text. One of the `others` has no column.
#[derive(Clone)]
struct Found {
    place: Range<usize>,
    row: usize,
    column: Option<usize>,
}

/// Where `word` stands as a whole word, in any case and with either apostrophe.
#[inline]
fn places(text: &str, lower: &str, word: &str, is_as_released: bool) -> Vec<Range<usize>> {
    let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '\'' | '’' | '-');
    let word = word.to_ascii_lowercase();
    let curly = (word.contains('\'') && !is_as_released).then(|| word.replace('\'', "’"));
    let mut places = Vec::new();
    for spelling in [word].iter().chain(&curly).filter(|word| !word.is_empty()) {
        places.extend(
            lower
                .match_indices(spelling)
                .map(|(start, word)| start..start + word.len()),
        );
    }
    places.retain(|place| {
        !text[..place.start].ends_with(is_word) && !text[place.end..].starts_with(is_word)
    });
    places
}

impl WordList {
    /// A list of your own. `name` stands for it in reports.
    pub fn new<S: Into<String>>(
        name: &str,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = S>>,
    ) -> Self {
        let row = |words: Vec<String>| Row {
            words,
            context: Context::Anywhere,
            is_one_way: false,
        };
        let rows = rows
            .into_iter()
            .map(|words| row(words.into_iter().map(S::into).collect()));
        Self {
            name: name.into(),
            groups: Vec::new(),
            rows: Arc::new(rows.collect()),
            others: Vec::new(),
            is_built_in: false,
        }
    }

    /// Names the columns. A swap then moves every listed word to one group, and labels its case.
    pub fn with_groups<S: Into<String>>(self, groups: impl IntoIterator<Item = S>) -> Self {
        Self {
            groups: groups.into_iter().map(S::into).collect(),
            ..self
        }
    }

    /// Also swaps these words, such as the names in your fixtures, for a listed word of any group.
    /// With [`Self::names`], the new name fits the text's pronouns.
    ///
    /// ```
    /// # use metamorphic::text::*;
    /// # use metamorphic::prelude::Just;
    /// let relations = metamorphic::suite! {
    ///     for s in Just("Priya paid her bill.") {
    ///         !swap(s, WordList::names().also_finding(["Priya"])).contains("Priya");
    ///     }
    /// };
    /// assert!(relations[0].runner().seed(1).run().passed());
    /// ```
    pub fn also_finding<S: Into<String>>(mut self, words: impl IntoIterator<Item = S>) -> Self {
        self.others.extend(words.into_iter().map(S::into));
        self
    }

    #[inline]
    fn as_released(&self) -> Self {
        let released = RELEASED
            .iter()
            .find(|(name, _)| self.is_built_in && *name == self.name);
        let rows = released.map_or(Arc::clone(&self.rows), |(_, words)| {
            Arc::new(rows(Context::Anywhere, words))
        });
        Self {
            rows,
            ..self.clone()
        }
    }

    /// Each listed word that may give way, from the left.
    #[inline]
    fn find(&self, reading: &Reading<'_>) -> Vec<Found> {
        let lower = reading.text.to_ascii_lowercase();
        let mut found = Vec::new();
        let mut add = |word: &str, row: usize, column: Option<usize>| {
            for place in places(reading.text, &lower, word, reading.is_as_released) {
                let first = reading
                    .words
                    .iter()
                    .position(|word| word.place.end > place.start);
                let last = reading
                    .words
                    .iter()
                    .rposition(|word| word.place.start < place.end);
                let context = self.rows[row].context;
                let fits = || {
                    first
                        .zip(last)
                        .is_some_and(|(first, last)| context.fits(reading, first, last))
                };
                let is_own = context == Context::Anywhere && !reading.is_marked(&place);
                if reading.is_as_released || is_own || (!reading.is_protected(&place) && fits()) {
                    found.push(Found { place, row, column });
                }
            }
        };
        for (position, row) in self
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| row.words.len() > 1)
        {
            let sources = if row.is_one_way {
                &row.words[..1]
            } else {
                &row.words[..]
            };
            for (column, word) in sources.iter().enumerate() {
                add(word, position, Some(column));
            }
        }
        // The built-in names have a row of women's and then one of men's.
        let is_male = self.is_built_in
            && reading
                .words
                .iter()
                .any(|word| is_among(&word.lower, "he him his mr"));
        if self
            .rows
            .get(usize::from(is_male))
            .is_some_and(|row| !row.words.is_empty())
        {
            self.others
                .iter()
                .for_each(|word| add(word, usize::from(is_male), None));
        }
        found.sort_by_key(|Found { place, .. }| (place.start, usize::MAX - place.end));
        found.dedup_by(|later, earlier| later.place.start < earlier.place.end);
        found
    }
}

/// Puts `word` at `place`, with the capital that stood there and the `a` or `an` that it needs.
#[inline]
fn replace(text: &mut String, place: Range<usize>, word: &str, minds_grammar: bool) {
    let old = &text[place.clone()];
    let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
    let mut new = match old.starts_with(char::is_uppercase) {
        true if minds_grammar && old.len() > 2 && !old.contains(char::is_lowercase) => {
            word.to_uppercase()
        }
        true => first.to_uppercase() + rest,
        false => word.into(),
    };
    if minds_grammar && text.contains('’') {
        new = new.replace('\'', "’");
    }
    text.replace_range(place.clone(), &new);
    let before = text[..place.start].strip_suffix(' ').unwrap_or_default();
    let article = before
        .rsplit(|letter: char| !letter.is_alphanumeric())
        .next()
        .unwrap_or_default();
    if minds_grammar && is_among(article, "a an A An") {
        let has_vowel = word.starts_with(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'I', 'O'])
            && !word.starts_with("us");
        let start = before.len() - article.len();
        text.replace_range(start + 1..place.start - 1, if has_vowel { "n" } else { "" });
    }
}

/// With one word of `list` replaced by another of its row or, if the list has groups, with every
/// word of one group moved to another. A text with no such word is discarded. A word of a built-in
/// list counts only where it has the sense that the list means.
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("one cat") {
///         swap(s, WordList::new("pets", [["cat", "dog"]])) == "one dog";
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn swap(text: &str, list: &WordList) -> String {
    let reading = if list.is_built_in {
        Reading::of_english(text)
    } else {
        Reading::of(text)
    };
    let released = reading.is_as_released.then(|| list.as_released());
    let list = released.as_ref().unwrap_or(list);
    let found = list.find(&reading);
    if found.is_empty() {
        let name = &list.name;
        discard(&format!(
            "a text with no word of the list `{name}` (add to it with `also_finding`, or supply your own with `WordList::new`; a pack takes `{name} in Just(list)`)"
        ));
    }
    let chosen = found[draw(0..found.len())].clone();
    let width = list.rows[chosen.row].words.len();
    let to = chosen
        .column
        .map_or_else(|| draw(0..width), |from| (from + draw(1..width)) % width);
    if let Some(group) = list.groups.get(to) {
        classify(&format!("{}: {group}", list.name), true);
    }
    let moves = |other: &Found| match chosen.column {
        _ if list.groups.is_empty() => other.place == chosen.place,
        Some(_) => other.column == chosen.column,
        None => text[other.place.clone()] == text[chosen.place.clone()],
    };
    let minds_grammar = list.is_built_in && !reading.is_as_released;
    let mut swapped = text.to_owned();
    for Found { place, row, .. } in found.iter().rev().filter(|other| moves(other)) {
        let position = reading.words.iter().position(|word| word.place == *place);
        let pronoun = position
            .filter(|_| minds_grammar)
            .and_then(|position| opposite_pronoun(&reading, position));
        if let Some(word) = pronoun.or(list.rows[*row].words.get(to).map(String::as_str)) {
            replace(&mut swapped, place.clone(), word, minds_grammar);
        }
    }
    swapped
}

impl Debug for WordList {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<the word list {:?}>", self.name)
    }
}
