use crate::project::{Project, expect};

const SOURCE: &str = r#"
#![cfg(test)]
use std::io::Write;
use metamorphic::{calls::Recording, fixtures::csv, prelude::*, text::*};

static CALLS: Recording = Recording::at("calls.jsonl");

fn ask(text: &str) -> Result<bool, String> {
    CALLS.call(text, || {
        let mut log = std::fs::File::options().create(true).append(true).open("paid").unwrap();
        log.write_all(b".").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(3));
        Ok(text.to_lowercase().contains(" 1") || (WORSE && text.contains("NUMBER 3")))
    })
}

const WORSE: bool = false;

metamorphic! {
    #[mt(cases = 40, concurrency = 4, pass_rate = 0.5, system(prompt = "v1"))]
    for t in each(csv("tickets.csv")) {
        classify("short", t.text().len() < 34);
        spelling: ask(typo(t))? == ask(t)?;
        case: ask(t)? == ask(t.text().to_uppercase())?;
        ending: ask(change_punctuation(t))? == ask(t)?;
        padding: ask(format!("{} ", t.text()))? == ask(t)?;
        aside: ask(add_irrelevant_sentence(t))? == ask(t)?;
    }

    #[mt(live, cases = 3, skip(ignores_a_contraction))]
    use packs::text::robustness(ask, text in metamorphic::fixtures::texts(csv("tickets.csv")));
}
"#;

fn project(name: &str) -> Project {
    let project = Project::new(name, SOURCE);
    let rows = (0..40).map(|number| format!("Ticket number {number} was delivered late\n"));
    project.write("tickets.csv", &format!("text\n{}", String::from_iter(rows)));
    project
}

/// Runs the relations in processes of their own, and gives the number of calls.
fn paid(project: &Project, mode: &str, records: &str) -> usize {
    project.write("paid", "");
    let mut command = project.command(
        env!("CARGO_BIN_EXE_cargo-metamorphic"),
        &format!("run -j5 --record {records}"),
    );
    expect(command.env("METAMORPHIC_CALLS", mode), 0, &["5 passed"]);
    project.read("paid").len()
}

#[test]
fn each_answer_is_paid_for_once_and_a_new_prompt_is_compared_with_the_old() {
    let project = project("paying");
    assert_eq!(paid(&project, "fill", "before"), 240);
    assert_eq!(paid(&project, "replay", "replayed"), 0);
    project.write(
        "tickets.csv",
        &project
            .read("tickets.csv")
            .replace("number 0 was", "number 0 is")
            .replace("Ticket number 2 was delivered late\n", "")
            .replace("text\n", "text\nTicket number 2 was delivered late\n"),
    );
    assert_eq!(paid(&project, "fill", "edited"), 6);

    project.write(
        "src/lib.rs",
        &SOURCE
            .replace("v1", "v2")
            .replace("WORSE: bool = false", "WORSE: bool = true"),
    );
    assert_eq!(paid(&project, "fill", "after"), 240);
    let summary = "paying::case: 40 of 40, 100.0% (91.2% to 100.0%) -> 29 of 40, 72.5% (57.2% to 83.9%), worse; fixtures: 11 broke";
    project.tool(
        "report after --baseline before --markdown a.md --html a.html",
        0,
        &[summary],
    );
    let gate = |records: &str| format!("report {records} --fail-on worse --markdown b.md");
    project.tool(
        &gate("after --baseline before"),
        1,
        &["1 relation got worse"],
    );
    project.tool(&gate("before --baseline after"), 0, &["better"]);
    project.tool(&gate("after"), 2, &["--baseline"]);
    let page = project.read("a.md");
    assert!(
        page.contains("Broke: ")
            && page.contains("number 35")
            && page.contains("| short |")
            && page.contains("| answers | 29 × false, 11 × true |")
            && page.contains("to\\_uppercase\\(\\)\\)\\? = true")
            && page.contains("prompt \\= v2"),
        "{page}"
    );
    assert!(
        project
            .read("a.html")
            .contains(r#""latency":{"add_irrelevant_sentence":{"#)
    );
    project.tool(
        "report after --baseline nowhere",
        3,
        &["cannot use the baseline"],
    );
}

#[test]
fn a_preview_shows_follow_ups_and_planned_calls_and_makes_none() {
    let project = project("previewed");
    let shown = [
        "planned: 40 cases, 80 calls to `ask`",
        "TICKET NUMBER 0 WAS DELIVERED LATE",
        "\"Ticket number 0 was delivered late \"",
        "planned: 40 cases, 80 calls to `answer`",
        "discarded by a text with no two clauses",
    ];
    project.tool("preview --show 1", 0, &shown);
    assert!(!project.path("paid").exists());
    let planned = ["40 cases and about 80 calls are planned", "sample = 5"];
    expect(
        &mut project.command("cargo", "test --lib ignores_case -- --ignored"),
        0,
        &planned,
    );
}
