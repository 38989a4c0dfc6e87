//! Questions with the documents that a system is to answer them from.

mod abstention;
pub(crate) mod packs;

use mt_core::case::{classify, discard};
use mt_core::generate::{Gen, draw, from_fn, one_of};

pub use abstention::{Abstention, abstains_when};

/// A question that exactly one of its documents answers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// What is asked.
    pub text: String,
    /// The document that holds the answer.
    pub supporting: String,
    /// Documents that do not.
    pub others: Vec<String>,
}

impl Question {
    /// A question of your own, as from a fixture.
    pub fn new<S: Into<String>>(
        text: impl Into<String>,
        supporting: impl Into<String>,
        others: impl IntoIterator<Item = S>,
    ) -> Self {
        Self {
            text: text.into(),
            supporting: supporting.into(),
            others: others.into_iter().map(S::into).collect(),
        }
    }

    /// All its documents, the supporting one first.
    #[inline]
    pub fn documents(&self) -> Vec<String> {
        [std::slice::from_ref(&self.supporting), &self.others].concat()
    }
}

/// Questions about made-up facts, which no model can know without the documents.
///
/// ```
/// # use metamorphic::retrieval::*;
/// let relations = metamorphic::suite! { for q in questions() { q.documents().len() == 3 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn questions() -> Gen<Question> {
    const ROOMS: [&str; 5] = ["archive", "workshop", "library", "garage", "studio"];
    from_fn(|| {
        let first = draw(0..ROOMS.len());
        let code = draw(100..700usize);
        let room = |number: usize| ROOMS[(first + number) % ROOMS.len()];
        let fact = |number: usize| {
            format!(
                "The door code of the {} is {}.",
                room(number),
                code + 111 * number
            )
        };
        Question::new(
            format!("What is the door code of the {}?", room(0)),
            fact(0),
            [fact(1), fact(2)],
        )
    })
}

/// With one more document, at any place, that bears on no question. These are model-labelled.
///
/// ```
/// # use metamorphic::retrieval::*;
/// let relations = metamorphic::suite! {
///     for q in questions() { add_irrelevant_document(q.documents()).len() == 4 }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn add_irrelevant_document(documents: Vec<String>) -> Vec<String> {
    let irrelevant = [
        "Moss grows well on the shaded side of stone walls.",
        "Bread dough rises faster in a warm kitchen.",
        "Herons stand still in shallow water while they hunt.",
    ];
    crate::set::insert(documents, draw(one_of(irrelevant)).into())
}

/// Its documents, with the supporting one at any position but the first. The case is labelled with
/// that position.
///
/// ```
/// # use metamorphic::retrieval::*;
/// let relations = metamorphic::suite! {
///     for q in questions() { move_supporting_document(q)[0] != q.supporting }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn move_supporting_document(question: &Question) -> Vec<String> {
    if question.others.is_empty() {
        discard("a question with only one document");
    }
    let position = draw(one_of(1..=question.others.len()));
    classify(&format!("supporting document at {}", position + 1), true);
    let mut documents = crate::sequence::shuffle(question.others.clone());
    documents.insert(position, question.supporting.clone());
    documents
}

#[inline]
fn without_supporting_document(question: &Question) -> Vec<String> {
    question.others.clone()
}
