//! Each mistake gives one error, on the user's own token, with the fix. The cases use `suite!`,
//! because trybuild compiles no tests and `metamorphic!` gives nothing outside them.

#[test]
fn mistakes_are_explained() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[test]
fn each_mistake_gives_one_error() {
    let files = std::fs::read_dir("tests/ui")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for path in files.filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "stderr")
    }) {
        let errors = std::fs::read_to_string(&path)
            .unwrap()
            .lines()
            .filter(|line| line.starts_with("error"))
            .count();
        assert_eq!(errors, 1, "{}", path.display());
    }
}
