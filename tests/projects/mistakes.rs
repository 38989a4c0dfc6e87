//! Mistakes that show only in a build with tests.

use crate::project::{Project, by_path};

const INSIDE_AN_IMPL: &str = "
pub struct Counter;

impl Counter {
    metamorphic::metamorphic! {
        for x: u8 {
            halves: x / 2 <= x;
            thirds: x / 3 <= x;
        }
    }
}";

#[test]
fn the_macro_inside_an_impl_gives_one_error() {
    let project = Project::new("inside_an_impl", "2024", &by_path(), INSIDE_AN_IMPL);
    let run = project.cargo("test --lib");
    let text = &run.expect(false, &["free function"]).text;
    assert!(text.contains("due to 1 previous error"), "{text}");
}

const HALF_TYPED: &str = "
metamorphic::metamorphic! {
    for text: String {
        text.trim().;
        text.trim() == ;
        whole: text.trimm() == text;
    }
}";

#[test]
fn half_typed_statements_do_not_hide_the_others() {
    let project = Project::new("half_typed", "2024", &by_path(), HALF_TYPED);
    let places = [
        "src/lib.rs:4:20: error: expected a method or a field",
        "src/lib.rs:5:22: error: expected an expression",
        "src/lib.rs:6:21: error[E0599]: no method named `trimm`",
        "due to 3 previous errors",
    ];
    project
        .cargo("test --lib --message-format short")
        .expect(false, &places);
}
