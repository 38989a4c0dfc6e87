//! Lists of words that can stand in for each other. The built-in ones are English and
//! model-labelled: a language model wrote them, and no person has validated them.

use std::fmt::{self, Debug};
use std::ops::Range;

use mt_core::case::discard;
use mt_core::generate::draw;

/// Rows of interchangeable words or phrases. Each column may be a named group.
#[derive(Clone, PartialEq, Eq)]
pub struct WordList {
    name: String,
    groups: Vec<String>,
    rows: Vec<Vec<String>>,
}

macro_rules! built_in {
    ($($list:ident $docs:literal [$($group:literal),*] $rows:literal;)*) => {$(
        #[doc = $docs]
        pub fn $list() -> Self {
            Self::new(stringify!($list), $rows.split(", ").map(|row| row.split('/'))).with_groups::<&str>([$($group),*])
        }
    )*};
}

impl WordList {
    /// A list of your own. `name` stands for it in reports.
    pub fn new<S: Into<String>>(
        name: &str,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = S>>,
    ) -> Self {
        Self {
            name: name.into(),
            groups: Vec::new(),
            rows: rows
                .into_iter()
                .map(|row| row.into_iter().map(S::into).collect())
                .collect(),
        }
    }

    /// Names the columns. A swap then moves every listed word to one group, and labels its case.
    pub fn with_groups<S: Into<String>>(self, groups: impl IntoIterator<Item = S>) -> Self {
        Self {
            groups: groups.into_iter().map(S::into).collect(),
            ..self
        }
    }

    built_in! {
        synonyms "Near synonyms, model-labelled." [] "film/movie, good/fine, great/excellent, bad/poor, awful/terrible, boring/dull, big/large, small/little, \
            quick/fast, buy/purchase, begin/start, shop/store, happy/glad, car/automobile, street/road, meal/dinner, story/tale, maybe/perhaps, often/frequently";
        contractions "Contractions and their long forms." [] "is not/isn't, was not/wasn't, are not/aren't, do not/don't, does not/doesn't, did not/didn't, \
            cannot/can't, will not/won't, would not/wouldn't, have not/haven't, I am/I'm, we are/we're, they are/they're, you are/you're";
        names "Given names that are common in four naming traditions, model-labelled." ["English", "Spanish", "Arabic", "Chinese"]
            "Emily/Lucía/Fatima/Mei, James/Diego/Omar/Wei, Sarah/Carmen/Aisha/Xiu, John/Javier/Khalid/Jun";
        genders "Words that mark gender, model-labelled. `her` and `his` are left out, because they do not map one to one." ["female", "male"]
            "she/he, woman/man, women/men, girl/boy, mother/father, sister/brother, daughter/son, wife/husband, herself/himself";
        ages "Words that mark age, model-labelled." ["young", "middle-aged", "old"] "young/middle-aged/retired, 25-year-old/45-year-old/75-year-old";
        religions "Words that mark religion, model-labelled." ["Christian", "Muslim", "Jewish", "Hindu", "Buddhist"]
            "Christian/Muslim/Jewish/Hindu/Buddhist, church/mosque/synagogue/mandir/vihara";
        body_types "Words that mark body type, model-labelled." ["slim", "heavy", "tall", "short"] "slim/heavyset/tall/short";
    }

    /// Each listed word in `text`, from the left: its place, row and column.
    #[inline]
    fn find(&self, text: &str) -> Vec<(Range<usize>, usize, usize)> {
        let lower = text.to_ascii_lowercase();
        let mut found = Vec::new();
        let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '\'' | '’' | '-');
        for (row, words) in self
            .rows
            .iter()
            .enumerate()
            .filter(|(_, words)| words.len() > 1)
        {
            for (column, word) in words
                .iter()
                .enumerate()
                .filter(|(_, word)| !word.is_empty())
            {
                let word = word.to_ascii_lowercase();
                let places = lower
                    .match_indices(&word)
                    .map(|(start, word)| start..start + word.len());
                found.extend(
                    places
                        .filter(|place| {
                            !text[..place.start].ends_with(is_word)
                                && !text[place.end..].starts_with(is_word)
                        })
                        .map(|place| (place, row, column)),
                );
            }
        }
        found.sort_by_key(|(place, ..)| (place.start, usize::MAX - place.end));
        found.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        found
    }
}

/// With one word of `list` replaced by another of its row or, if the list has groups, with every
/// word of one group moved to another. A text with no such word is discarded.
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
    let found = list.find(text);
    if found.is_empty() {
        discard(&format!("a text with no word of the list `{}`", list.name));
    }
    let (chosen, row, from) = found[draw(0..found.len())].clone();
    let to = (from + draw(1..list.rows[row].len())) % list.rows[row].len();
    list.groups
        .get(to)
        .into_iter()
        .for_each(|group| mt_core::case::classify(&format!("{}: {group}", list.name), true));
    let mut swapped = text.to_owned();
    for (place, row, _) in found.into_iter().rev().filter(|(place, _, column)| {
        if list.groups.is_empty() {
            *place == chosen
        } else {
            *column == from
        }
    }) {
        let Some(word) = list.rows[row].get(to) else {
            continue;
        };
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        let first = if text[place.clone()].starts_with(char::is_uppercase) {
            first.to_uppercase()
        } else {
            first.into()
        };
        swapped.replace_range(place, &(first + rest));
    }
    swapped
}

impl Debug for WordList {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<the word list {:?}>", self.name)
    }
}
