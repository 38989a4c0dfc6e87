//! Corpora and queries as inputs, and transformations of them.

pub(crate) mod packs;
mod query;

use mt_core::generate::{Gen, draw, from_fn, vec};
use proptest::arbitrary::Arbitrary;
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

pub use query::{Predicate, Query, keywords, narrow, predicates, queries, reorder_words, widen};

use crate::sequence::shuffle;

/// Plain words that no stemmer merges and no stop list drops. Some contain others.
const WORDS: [&str; 12] = [
    "cat", "dog", "rust", "trust", "fox", "catalog", "river", "stone", "amber", "lamp", "moon",
    "quartz",
];

/// Words that are in no generated document or query, and contain no word that is.
const UNRELATED: &str = "zebra violin";

/// One row to search.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Document {
    /// Unique in its corpus, and kept when documents move.
    pub id: u64,
    /// Lower-case words with one space between them.
    pub text: String,
    /// A number to filter and sort by, which may be missing.
    pub price: Option<i64>,
}

impl Document {
    /// A document with these fields.
    pub fn new(id: u64, text: impl Into<String>, price: Option<i64>) -> Self {
        Self {
            id,
            text: text.into(),
            price,
        }
    }
}

/// Corpora of 1 to 16 documents over a small vocabulary, so that queries match.
///
/// ```
/// # use metamorphic::search::*;
/// let relations = metamorphic::suite! {
///     for corpus in corpora() {
///         (1..=16).contains(&corpus.len());
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn corpora() -> Gen<Vec<Document>> {
    let documents = vec(proptest::arbitrary::any::<Document>(), 1..=16);
    from_fn(move || {
        draw(&documents)
            .into_iter()
            .zip(0..)
            .map(|(document, id)| Document { id, ..document })
            .collect()
    })
}

impl Arbitrary for Document {
    type Parameters = ();
    type Strategy = Gen<Self>;

    /// Its id is 0. [`corpora`] numbers them.
    #[inline]
    fn arbitrary_with((): ()) -> Gen<Self> {
        let words = vec(0..WORDS.len(), 1..=6);
        from_fn(move || {
            let text = Vec::from_iter(draw(&words).into_iter().map(|word| WORDS[word])).join(" ");
            Self::new(0, text, Some(draw(-5..=12i64)).filter(|price| *price <= 9))
        })
    }
}

/// With a document of this text at a random place, under a new id.
///
/// ```
/// # use metamorphic::search::*;
/// let relations = metamorphic::suite! {
///     for corpus in corpora() {
///         add_document(corpus, "red car").len() == corpus.len() + 1;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn add_document(corpus: Vec<Document>, text: &str) -> Vec<Document> {
    let id = corpus
        .iter()
        .map(|document| document.id + 1)
        .max()
        .unwrap_or(0);
    crate::set::insert(corpus, Document::new(id, text, None))
}

/// With a document that no generated query matches.
///
/// ```
/// # use metamorphic::search::*;
/// let relations = metamorphic::suite! {
///     for corpus in corpora() {
///         metamorphic::superset(add_unrelated_document(corpus), corpus);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn add_unrelated_document(corpus: Vec<Document>) -> Vec<Document> {
    add_document(corpus, UNRELATED)
}

/// Without one random document, if it has any.
///
/// ```
/// # use metamorphic::search::*;
/// let relations = metamorphic::suite! {
///     for corpus in corpora() {
///         metamorphic::subset(remove_document(corpus), corpus);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn remove_document(mut corpus: Vec<Document>) -> Vec<Document> {
    if !corpus.is_empty() {
        corpus.remove(draw(0..corpus.len()));
    }
    corpus
}

/// The same documents, with their ids, in a random order.
///
/// ```
/// # use metamorphic::search::*;
/// let relations = metamorphic::suite! {
///     for corpus in corpora() {
///         metamorphic::same_elements(reorder_documents(corpus), corpus);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn reorder_documents(corpus: Vec<Document>) -> Vec<Document> {
    shuffle(corpus)
}

/// The id, the text and the price. This form is part of the pin format.
impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.id, &self.text, self.price).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(|(id, text, price)| Self { id, text, price })
    }
}
