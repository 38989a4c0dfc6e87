//! `files` and `literals`.

use std::fs;

use metamorphic::generate::{files, like, literals};
use metamorphic::suite;

use crate::{assert_refused, run};

#[test]
fn a_pattern_finds_its_files_in_order() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir_all(root.path().join("deep/er.md")).unwrap();
    for (name, text) in [
        ("b.md", "\u{feff}b\r\n"),
        ("a.md", "a"),
        (".hidden.md", "hidden"),
        ("a.txt", "text"),
        ("deep/er.md/é.md", "deep"),
    ] {
        fs::write(root.path().join(name), text).unwrap();
    }
    let texts = |pattern| Vec::from_iter(files(root.path().join(pattern)));
    assert_eq!(texts("*.md"), ["a", "b\n"]);
    assert_eq!(texts("**/?.md"), ["a", "b\n", "deep"]);
    assert_eq!(texts("deep/**"), ["deep"]);
    assert_eq!(
        files(root.path().join("b.md")).bytes(),
        ["\u{feff}b\r\n".as_bytes()]
    );
}

#[test]
#[should_panic = "or write `files(…).bytes()`"]
fn a_binary_file_is_no_text() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("a.png"), b"\x89PNG").unwrap();
    like(files(root.path().join("*")));
}

#[test]
fn a_source_that_is_not_there_is_an_error() {
    let relations = suite! { for text in like(files("tests/formats/*.none")) { text.len() < 9 } };
    assert_refused(&run(&relations[0], 1, 10), "no file matches");
    let relations = suite! { for text in like(literals("tests/none")) { text.len() < 9 } };
    assert_refused(&run(&relations[0], 1, 10), "has a string literal");
}

#[test]
fn literals_are_the_strings_of_the_tests() {
    // "in a comment"
    let wanted = r#"two "lines",
and far longer than the words of a dictionary"#;
    let found = literals("tests/formats");
    assert!(found.iter().any(|text| text == wanted));
    assert!(!found.contains(&["in a", "comment"].join(" ")));
}
