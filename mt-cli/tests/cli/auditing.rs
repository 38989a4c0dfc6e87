use crate::project::{Project, SOURCE};

#[test]
#[ignore = "slow, and needs cargo-mutants"]
fn audit_says_who_killed_what_and_leaves_the_tree_alone() {
    let project = Project::new("audited", SOURCE);
    let lock = project.read("Cargo.lock");
    let config = "exclude_re = ['with false']\nadditional_cargo_test_args = ['--all-features']";
    project.write(".cargo/mutants.toml", config);
    let text = project.tool(
        "audit -- --re untested|with.[01]",
        1,
        &["Relations that killed none: 1\n  audited::tests::idle"],
    );
    let (killed, survived) = text.split_once("Mutants that no relation killed").unwrap();
    assert!(
        killed.contains("replace double -> i32 with 0\n      by audited::tests::undone\n"),
        "{text}"
    );
    assert!(
        survived.contains("replace untested -> bool with true"),
        "{text}"
    );
    assert!(
        !text.contains("with false") && !text.contains("with -1"),
        "{text}"
    );
    project.tool(
        "audit -- --re double.*with.[01]",
        0,
        &["replace double -> i32 with 0"],
    );
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 4);
    assert_eq!(project.read("Cargo.lock"), lock);
}
