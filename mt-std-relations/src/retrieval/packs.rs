//! The pack for a system that answers from documents.

use super::{Question, add_irrelevant_document, questions};
use crate::sequence::reverse;

crate::pack! {
    /// For a function from a question and its documents to an answer. Give it a short answer or a
    /// field, as free text differs in its wording.
    pub grounding<R: PartialEq>(answer: fn(String, Vec<String>) -> R) {
        for question: Question in questions() {
            /// Applies if the documents do not contradict each other.
            ignores_document_order: answer(question.text, reverse(question.documents())) ~= answer(question.text, question.documents());
            /// Applies if the answer is not a summary of all the documents.
            ignores_an_irrelevant_document: answer(question.text, add_irrelevant_document(question.documents())) ~= answer(question.text, question.documents());
            /// Applies if the answer cannot be known without the supporting document.
            needs_the_supporting_document: answer(question.text, question.others) != answer(question.text, question.documents());
        }
    }
}
