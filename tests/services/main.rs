//! The verdicts on systems that are costly, noisy and limited.

mod comparing;
mod errors;
mod evidence;
mod programs;
mod recordings;

use metamorphic::{Outcome, Relation};

fn run(relations: Vec<Relation>) -> Outcome {
    relations[0].runner().seed(1).run()
}

fn named(relations: &[Relation], name: &str) -> Outcome {
    let relation = relations.iter().find(|relation| relation.name() == name);
    relation.unwrap().runner().seed(1).run()
}

#[track_caller]
fn assert_says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}

fn tickets(count: usize) -> Vec<String> {
    Vec::from_iter((0..count).map(|number| format!("My parcel {number} never arrived.")))
}
