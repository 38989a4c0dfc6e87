//! Queries that are drawn from a corpus, so that they have results.

use std::fmt::{self, Debug, Display};

use mt_core::generate::{Gen, draw, from_fn, one_of};
use mt_core::support::fit::Convertible;

use super::Document;
use crate::sequence::shuffle;

/// A boolean query over words. It prints, and converts to a `String`, in Lucene's syntax.
///
/// An adapter must translate every variant, so none will be added.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Query {
    /// Documents that have this word.
    Word(String),
    /// Documents that match both.
    And(Box<Query>, Box<Query>),
    /// Documents that match either.
    Or(Box<Query>, Box<Query>),
    /// Documents that match the first and not the second.
    AndNot(Box<Query>, Box<Query>),
}

impl Query {
    /// Matches what both match.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self::And(self.into(), other.into())
    }

    /// Matches what either matches.
    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self::Or(self.into(), other.into())
    }

    /// Matches what this does and `other` does not.
    #[inline]
    pub fn and_not(self, other: Self) -> Self {
        Self::AndNot(self.into(), other.into())
    }
}

impl Display for Query {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::And(first, second) => write!(f, "({first} AND {second})"),
            Self::Or(first, second) => write!(f, "({first} OR {second})"),
            Self::AndNot(first, second) => write!(f, "(+{first} -{second})"),
        }
    }
}

#[inline]
fn word_of(corpus: &[Document]) -> Gen<String> {
    one_of(
        corpus
            .iter()
            .flat_map(|document| document.text.split_whitespace())
            .map(String::from),
    )
}

#[inline]
fn query(words: &Gen<String>, depth: usize) -> Query {
    let words = words.clone();
    draw(from_fn(move || {
        match draw(0..if depth == 0 { 1 } else { 8u8 }) {
            5 => query(&words, depth - 1).or(query(&words, depth - 1)),
            6 => query(&words, depth - 1).and(query(&words, depth - 1)),
            7 => query(&words, depth - 1).and_not(query(&words, depth - 1)),
            _ => Query::Word(draw(&words)),
        }
    }))
}

/// Boolean queries over the words of `corpus`.
///
/// ```
/// # use metamorphic::search::*;
/// let relations = metamorphic::suite! {
///     for corpus in corpora(), q in queries(corpus) {
///         !q.to_string().is_empty();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn queries(corpus: &[Document]) -> Gen<Query> {
    let words = word_of(corpus);
    from_fn(move || query(&words, 2))
}

/// One to three words of one document of `corpus`, so that this document has them all.
///
/// ```
/// # use metamorphic::search::*;
/// let relations = metamorphic::suite! {
///     for corpus in corpora(), words in keywords(corpus) {
///         words.split(' ').count() <= 3;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn keywords(corpus: &[Document]) -> Gen<String> {
    let documents = one_of(corpus.to_vec());
    from_fn(move || {
        Vec::from_iter(draw(mt_core::generate::vec(
            word_of(&[draw(&documents)]),
            1..=3,
        )))
        .join(" ")
    })
}

/// The keywords with one more from `corpus`. Where all must match, that narrows the results.
///
/// ```
/// # use metamorphic::search::*;
/// let relations = metamorphic::suite! {
///     for corpus in corpora(), words in keywords(corpus) {
///         narrow(words, corpus).len() > words.len();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn narrow(keywords: &str, corpus: &[Document]) -> String {
    format!("{keywords} {}", draw(word_of(corpus)))
}

/// The keywords without one of them, unless it is the only one.
///
/// ```
/// # use metamorphic::search::*;
/// let relations = metamorphic::suite! {
///     for corpus in corpora(), words in keywords(corpus) {
///         widen(words).len() <= words.len();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn widen(keywords: &str) -> String {
    let mut words = Vec::from_iter(keywords.split_whitespace());
    if words.len() > 1 {
        words.remove(draw(0..words.len()));
    }
    words.join(" ")
}

/// The same keywords in a random order.
///
/// ```
/// # use metamorphic::search::*;
/// let relations = metamorphic::suite! {
///     for corpus in corpora(), words in keywords(corpus) {
///         reorder_words(words).len() == words.len();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn reorder_words(keywords: &str) -> String {
    shuffle(Vec::from_iter(keywords.split_whitespace())).join(" ")
}

/// A condition on `price`, in SQL's three-valued logic. It prints, and converts to a `String`, as SQL.
///
/// An adapter must translate every variant, so none will be added.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Predicate {
    /// True for every row.
    All,
    /// The price is less than this. Unknown if it is missing.
    Below(i64),
    /// The price is this. Unknown if it is missing.
    Equals(i64),
    /// False if either is, and else unknown if either is.
    And(Box<Predicate>, Box<Predicate>),
    /// Unknown stays unknown.
    Not(Box<Predicate>),
    /// True if the inner one is unknown, and else false.
    Unknown(Box<Predicate>),
}

impl Display for Predicate {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("(1 = 1)"),
            Self::Below(limit) => write!(f, "(price < {limit})"),
            Self::Equals(price) => write!(f, "(price = {price})"),
            Self::And(first, second) => write!(f, "({first} AND {second})"),
            Self::Not(inner) => write!(f, "(NOT {inner})"),
            Self::Unknown(inner) => write!(f, "({inner} IS NULL)"),
        }
    }
}

/// Predicates over the prices that [`corpora`](super::corpora) gives.
///
/// ```
/// # use metamorphic::search::*;
/// let relations = metamorphic::suite! {
///     for p in predicates() {
///         !p.to_string().is_empty();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn predicates() -> Gen<Predicate> {
    from_fn(|| match draw(0..7u8) {
        0..3 => Predicate::Below(draw(-5..=10i64)),
        3 | 4 => Predicate::Equals(draw(-5..=10i64)),
        5 => Predicate::Not(draw(predicates()).into()),
        _ => Predicate::And(draw(predicates()).into(), draw(predicates()).into()),
    })
}

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                Display::fmt(self, f)
            }
        }

        impl From<$type> for String {
            fn from(value: $type) -> Self {
                value.to_string()
            }
        }

        impl Convertible for $type {}
    )*};
}

as_text!(Query, Predicate);
