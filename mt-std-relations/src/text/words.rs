//! Lists of words that can stand in for each other, and where a text has them.

use std::fmt::{self, Debug};
use std::ops::Range;
use std::sync::Arc;

use super::context::Context;
use super::english::is_among;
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
pub(super) struct Found {
    pub place: Range<usize>,
    pub row: usize,
    pub column: Option<usize>,
}

/// Where `word` stands as a whole word, in any case and with either apostrophe. A name
/// may have `'s` after it.
#[inline]
fn places(text: &str, lower: &str, word: &str, is_name: bool) -> Vec<Range<usize>> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '\'' | '’' | '-');
    let word = word.to_ascii_lowercase();
    let curly = word.contains('\'').then(|| word.replace('\'', "’"));
    let mut places = Vec::new();
    for spelling in [word].iter().chain(&curly).filter(|word| !word.is_empty()) {
        places.extend(
            lower
                .match_indices(spelling)
                .map(|(start, word)| start..start + word.len()),
        );
    }
    places.retain(|place| {
        let rest = &text[place.end..];
        let owned = rest
            .strip_prefix("'s")
            .or(rest.strip_prefix("’s"))
            .filter(|_| is_name);
        !text[..place.start].ends_with(is_word) && !owned.unwrap_or(rest).starts_with(is_word)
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

    /// Our lists are English, and a user's may be in any language.
    #[inline]
    pub(super) fn read<'a>(&self, text: &'a str) -> Reading<'a> {
        if self.is_built_in {
            Reading::of_english(text)
        } else {
            Reading::of(text)
        }
    }

    /// Each listed word that may give way, from the left.
    #[inline]
    pub(super) fn find(&self, reading: &Reading<'_>) -> Vec<Found> {
        let lower = reading.text.to_ascii_lowercase();
        let mut found = Vec::new();
        let mut add = |word: &str, row: usize, column: Option<usize>| {
            let context = self.rows[row].context;
            let is_name = context == Context::Name;
            let earlier = found.len();
            let mut is_whole = true;
            for place in places(reading.text, &lower, word, is_name) {
                let first = reading
                    .words
                    .iter()
                    .position(|word| word.place.end > place.start);
                let last = reading
                    .words
                    .iter()
                    .rposition(|word| word.place.start < place.end);
                let fits = || {
                    first
                        .zip(last)
                        .is_some_and(|(first, last)| context.fits(reading, first, last))
                };
                let is_own = context == Context::Anywhere && !reading.is_marked(&place);
                // A person is swapped in a record too, but a synonym could change its keys.
                let is_free = !reading.is_protected(&place)
                    && (!self.groups.is_empty() || !reading.is_data(&place));
                if is_own || (is_free && fits()) {
                    found.push(Found { place, row, column });
                } else if reading.text[place].starts_with(char::is_uppercase) {
                    is_whole = false;
                }
            }
            // A name that changed in only some places would make one person two.
            if is_name && !is_whole {
                found.truncate(earlier);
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

impl Debug for WordList {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<the word list {:?}>", self.name)
    }
}
