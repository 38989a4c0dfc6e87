//! Each mistake gives one error, on the user's own token, with the fix. The cases use `suite!`,
//! because trybuild compiles no tests and `metamorphic!` gives nothing outside them.

#[test]
fn mistakes_are_explained() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[test]
fn each_mistake_gives_one_error_that_names_nothing_hidden() {
    let files = std::fs::read_dir("tests/ui")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for path in files.filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "stderr")
    }) {
        let text = std::fs::read_to_string(&path).unwrap();
        let errors = text
            .lines()
            .filter(|line| line.starts_with("error"))
            .count();
        let mut own = text
            .lines()
            .filter(|line| !line.contains("originates in the macro"));
        let is_hidden = |line: &str| line.contains("__support") || line.contains("mt_core::");
        assert!(!own.any(is_hidden), "{}", path.display());
        assert_eq!(errors, 1, "{}", path.display());
    }
}
