fn code_in(document: &str) -> Option<String> {
    Some(
        document
            .strip_prefix("The door code")?
            .rsplit(' ')
            .next()?
            .into(),
    )
}

fn reads(question: &str, documents: &[String]) -> Option<String> {
    let room = question.trim_end_matches('?').rsplit(' ').next()?;
    code_in(documents.iter().find(|document| document.contains(room))?)
}

proofs! { retrieval:
    grounding (reads), (|_, documents| code_in(&documents[0])), (|question, _| question.len());
}
