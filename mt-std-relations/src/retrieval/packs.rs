//! The pack for a system that answers from documents.

use proptest::strategy::Just;

use super::{
    Abstention, Question, add_irrelevant_document, move_supporting_document, questions,
    without_supporting_document,
};

crate::pack! {
    /// For a function from a question and its documents to an answer. Give it a short answer or a
    /// field, or a `compare` for free text. `abstains in abstains_when(…)` says which answers decline.
    pub grounding<R: PartialEq>(answer: fn(String, Vec<String>) -> R) {
        for question: Question in questions(), abstains: Abstention in Just(Abstention::default()) {
            /// Applies if the documents do not contradict each other. The supporting one takes every position, and each is a group.
            ignores_document_order: answer(question.text, move_supporting_document(question)) ~= answer(question.text, question.documents());
            /// Applies if the answer is not a summary of all the documents.
            ignores_an_irrelevant_document: answer(question.text, add_irrelevant_document(question.documents())) ~= answer(question.text, question.documents());
            /// Applies if the answer cannot be known without the supporting document.
            needs_the_supporting_document: !(answer(question.text, without_supporting_document(question)) ~= answer(question.text, question.documents()));
            /// Applies if the system is to say so when no document has the answer.
            #[mt(allow(constant_output))]
            abstains_without_the_supporting_document: abstains.only_without(answer(question.text, without_supporting_document(question)), answer(question.text, question.documents()));
        }
    }
}
