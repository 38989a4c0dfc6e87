//! Fixture files as people save them.

use std::cell::RefCell;
use std::path::PathBuf;

use metamorphic::fixtures::{Fixture, csv, folder, json_lines, texts};
use metamorphic::prelude::*;
use metamorphic::suite;

use crate::subjects::{assert_says, run};

thread_local!(static FILE: RefCell<PathBuf> = RefCell::default());

fn saved(name: &str, bytes: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    FILE.set(folder.path().join(name));
    std::fs::write(file(), bytes).unwrap();
    folder
}

fn file() -> PathBuf {
    FILE.with_borrow(Clone::clone)
}

fn contents(fixtures: Vec<Fixture>) -> Vec<(String, String)> {
    fixtures
        .iter()
        .map(|fixture| (fixture.id().into(), fixture.text().into()))
        .collect()
}

/// As a spreadsheet on another system saves it: a line break inside a cell stays.
fn with_line_ends(text: &str, end: &str) -> String {
    text.replace('\n', end)
        .replace(&format!("two{end}"), "two\n")
}

#[test]
fn quotes_are_read_as_a_spreadsheet_reads_them() {
    for (table, expected) in [
        ("id,text\r\n1,\"a\r\nb\"\r\n", &["a\r\nb"][..]),
        ("text\na\n\"\"\n\nb\n", &["a", "", "b"]),
        (
            "id, text\n1, a 5\" disk \n2, \" b, c \" \n\"3\",\"\"\"\"",
            &["a 5\" disk", " b, c ", "\""],
        ),
        ("id\ttext\n1\t\"a\n2\tb\n3\tc 5\"\n", &["\"a", "b", "c 5\""]),
        (
            "id\ttext\n1\t\"Good\" or \"bad\"\n2\t\"a \"\"b\"\"\"\n",
            &["\"Good\" or \"bad\"", "a \"b\""],
        ),
        ("id\ttext\n1\t\"a\nb\"\n2\t\n", &["a\nb", ""]),
    ] {
        let _folder = saved("rows", table);
        assert_eq!(
            Vec::from_iter(csv(file()).iter().map(Fixture::text)),
            expected
        );
    }
}

#[test]
fn every_way_of_saving_reads_the_same() {
    let expected = [("a", "Good, \"très\" good"), ("b", "two\nlines")]
        .map(|(id, text)| (id.into(), text.into()));
    let table = "id,text\na,\"Good, \"\"très\"\" good\"\nb,\"two\nlines\"\n";
    let lines = "{\"id\": \"a\", \"text\": \"Good, \\\"très\\\" good\"}\n{\"text\": \"two\\nlines\", \"id\": \"b\"}\n";
    let semicolons = "sep=;\nID;Text;\na; \"Good, \"\"très\"\" good\";\n;;\nb;\"two\nlines\";\n";
    for (clean, read) in [
        (table, csv as fn(PathBuf) -> _),
        (semicolons, csv),
        (lines, json_lines),
    ] {
        let wide = [0xff, 0xfe]
            .into_iter()
            .chain(clean.encode_utf16().flat_map(u16::to_le_bytes))
            .collect();
        let messy = [
            clean.into(),
            with_line_ends(&format!("\u{feff}\n{clean}\n \n"), "\r\n"),
            with_line_ends(clean.trim_end(), "\r"),
        ];
        for bytes in messy.map(String::into_bytes).into_iter().chain([wide]) {
            let _folder = saved("rows", bytes);
            assert_eq!(contents(read(file())), expected);
        }
    }
    let saved = saved("one.txt", "\u{feff}two\r\nlines\r\n");
    std::fs::write(saved.path().join(".DS_Store"), [0xff]).unwrap();
    assert_eq!(
        contents(folder(saved.path())),
        [("one.txt".into(), "two\nlines".into())]
    );
}

#[test]
fn a_bad_row_is_an_error_with_its_file_and_line() {
    for (contents, cause) in [
        (
            &b"id,text\n\na,one\nb,two,three\n"[..],
            "rows.csv:4: this row has 3 fields",
        ),
        (
            b"id,text\na,\"one\nb,two\n",
            "rows.csv:2: a quote opens here",
        ),
        (
            b"id,text\r\na,\"b\r\nc\"\r\nd,\"e\" f\r\n",
            "rows.csv:4: a quote opens here",
        ),
        (b"id,body\na,one\n", "rows.csv:2: no field `text`"),
        (b"id,text\na,caf\xe9\n", "line 2 is not UTF-8"),
        (b"id,text\n", "has no rows"),
        (
            b"Reviews\nid,text\na,one\n",
            "delete any title above the header",
        ),
    ] {
        let _folder = saved("rows.csv", contents);
        assert_says(
            run(suite! { for row in each(csv(file())) { row.text().len() < 99 } }),
            &["relation cannot run", cause],
        );
    }
    let _folder = saved("rows.jsonl", "{\"text\": null}\n");
    assert_says(
        run(suite! { for row in each(json_lines(file())) { row.text().len() < 99 } }),
        &["rows.jsonl:1: no field `text`"],
    );
    let _folder = saved("rows.jsonl", "\"fine\"\n{\"text\": \n");
    assert_says(
        run(suite! { for row in each(json_lines(file())) { row.text().len() < 99 } }),
        &["rows.jsonl:2: this line is not valid JSON"],
    );
}

#[test]
fn a_failure_names_its_fixture() {
    let _folder = saved("rows.csv", "id,text\nfirst,ok\nsecond,too long\n");
    assert_says(
        run(suite! { for row in each(csv(file())) { str::len(row) < 5 } }),
        &["fixture \"second\""],
    );
    assert_eq!(
        run(suite! { for text in texts(csv(file())) { text.len() < 5 } }).value("fixture"),
        Some("\"second\"")
    );
}

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
struct Ticket {
    text: String,
    amount: Option<f64>,
    #[serde(default)]
    tags: Vec<String>,
}

fn read_as_tickets(name: &str, contents: &str) -> String {
    thread_local!(static FILE: std::cell::RefCell<std::path::PathBuf> = std::cell::RefCell::default());
    fn tickets() -> Vec<Ticket> {
        use metamorphic::fixtures::{csv, json_lines, typed};
        let path = FILE.take();
        typed(if path.ends_with("a.csv") {
            csv(path)
        } else {
            json_lines(path)
        })
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), contents).unwrap();
    FILE.set(folder.path().join(name));
    run(suite! { for all in each([tickets()]) { all.is_empty() } }).to_string()
}

#[test]
fn fixtures_become_a_type_of_the_users() {
    let wanted = [
        r#"Ticket { text: "12", amount: Some(0.75), tags: ["a"] }, Ticket { text: "b", amount: None"#,
    ];
    assert_says(
        read_as_tickets("a.csv", "Text;amount;tags\n12;0.75;[\"a\"]\nb;;[]\n"),
        &wanted,
    );
    assert_says(
        read_as_tickets(
            "a.json",
            "[\n {\"text\": \"12\", \"amount\": 0.75, \"tags\": [\"a\"]},\n \"b\"\n]",
        ),
        &wanted,
    );
}

#[test]
fn a_spreadsheets_habits_are_named() {
    assert_says(
        read_as_tickets("a.csv", "text;amount\na;0,75\n"),
        &["a.csv:2", "`amount`", "decimal point"],
    );
    assert_says(
        read_as_tickets("a.csv", "text,amount\na,\"1,250.5\"\n"),
        &["thousands separator"],
    );
    assert_says(
        read_as_tickets("a.csv", "id,text,amount\n1,a,5\nTotal,,5\n"),
        &["a.csv:3", "total"],
    );
    assert_says(
        read_as_tickets("a.csv", "Tickets,,\nid,text,amount\n1,a,5\n"),
        &["delete any title"],
    );
}

#[test]
fn a_whole_number_may_have_a_decimal_point() {
    #[derive(serde::Deserialize)]
    struct Order {
        count: u32,
    }
    let _folder = saved("rows.csv", "count\n2.0\n");
    assert_eq!(csv(file())[0].parse::<u8>("count"), 2);
    assert_eq!(
        metamorphic::fixtures::typed::<Order>(csv(file()))[0].count,
        2
    );
    for count in ["2.5", "2.000"] {
        let _folder = saved("rows.csv", format!("count\n{count}\n"));
        assert_says(
            run(suite! { for row in each(csv(file())) { row.parse::<u32>("count") > 0 } }),
            &["rows.csv:2", count],
        );
    }
}
