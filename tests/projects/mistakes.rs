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
