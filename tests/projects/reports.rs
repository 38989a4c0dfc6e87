//! What only the report of a `#[test]` has: a backtrace, the case's output, and the uncut file.

use std::fs;
use std::sync::LazyLock;

use crate::project::{Project, Run, by_path};

fn report(test: &str, backtrace: &str) -> String {
    static PROJECT: LazyLock<Project> = LazyLock::new(|| {
        let source = include_str!("consumer/reported.rs");
        Project::new("reported", "2024", &by_path(), source)
    });
    let mut command = PROJECT.cargo_command(&format!("test --lib -- --exact {test}"));
    let command = command.env("RUST_BACKTRACE", backtrace);
    let run = Run::of(command.env("METAMORPHIC_PINS", "0")).expect(false, &["relation violated"]);
    let (_, report) = run.text.split_once("relation violated").unwrap();
    report.split_once("  replay: ").unwrap().0.to_owned()
}

fn uncut(report: &str) -> String {
    let (_, path) = report.split_once("  uncut: ").expect(report);
    fs::read_to_string(path.trim_end()).unwrap()
}

#[test]
fn a_backtrace_has_only_the_users_frames() {
    let expected = "index is 5\n\n  backtrace:\n    reported::inner\n    reported::outer\n    the statement\n\n";
    let traced = report("panics", "1");
    assert!(traced.ends_with(expected), "{traced}");
    assert!(report("panics", "0").ends_with("index is 5\n\n"));
}

#[test]
fn the_report_has_what_the_shrunk_case_printed() {
    let expected = "= 9\n\n  this case printed:\n    out 10\n    err 10\\u{1b}[2J\n\n";
    let report = report("prints", "0");
    assert!(report.ends_with(expected), "{report}");
}

#[test]
fn what_is_cut_is_whole_in_a_file() {
    let long = report("long_value", "0");
    assert!(long.len() < 2_000 && long.contains("x<1>x"), "{long}");
    assert!(uncut(&long).contains(&format!("\"{0}<1>{0}\"", "x".repeat(200_000))));

    let many = report("many_rows", "0");
    assert!(many.lines().count() < 60, "{many}");
    assert_eq!(uncut(&many).matches("\n  i  ").count(), 2_000);
}
