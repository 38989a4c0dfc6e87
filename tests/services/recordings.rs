//! Recordings, records and rates, which depend on the environment and span processes.
//!
//! Each test runs ignored tests of this binary in a folder of its own.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::io::Write;
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use metamorphic::calls::{Error, Recording, invalid};
use metamorphic::prelude::*;
use tempfile::TempDir;

use crate::{assert_says, tickets};

const KEY: &str = "sk-made-up-for-this-test-0123456789";

static CALLS: Recording = Recording::at("calls.jsonl");

fn paid<T>(answer: T) -> T {
    let log = fs::File::options().create(true).append(true).open("paid");
    log.unwrap().write_all(b".").unwrap();
    answer
}

fn first_model(text: &str) -> usize {
    CALLS.call(text, || paid(text.len()))
}

fn second_model(text: &str) -> usize {
    CALLS.call(text, || paid(text.len() + 1))
}

fn model(extra: usize, text: &str) -> usize {
    CALLS.call(text, || paid(text.len() + extra))
}

fn awkward(size: u8) -> String {
    let request = (
        HashSet::<u8>::from_iter(0..size),
        HashMap::<_, _>::from_iter((0..size).map(|n| ((n, n), n))),
    );
    format!(
        "{:?}",
        CALLS.call(request, || paid((
            f64::NEG_INFINITY,
            Some(f32::NAN),
            Some(None::<u8>)
        )))
    )
}

/// The first reply to every second text in capitals is broken.
fn flaky(mark: fn(&str) -> Error, text: &str) -> Result<usize, Error> {
    static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let is_hard = ["0 N", "2 N", "4 N", "6 N", "8 N"]
        .iter()
        .any(|end| text.contains(end));
    CALLS.call(text, || {
        if is_hard && SEEN.lock().unwrap().insert(text.into()) {
            return Err(mark("no JSON"));
        }
        Ok(text.len())
    })
}

#[derive(Debug)]
struct Client {
    key: String,
}

impl Client {
    fn with(key: &str) -> Self {
        Self { key: key.into() }
    }

    fn ask(&self, text: &str) -> String {
        let key = std::env::var("SHOP_API_KEY").unwrap();
        CALLS.call((&key, text), || {
            format!("{} {} {key}", text.len(), self.key.len())
        })
    }
}

fn unmarked(cause: &str) -> Error {
    cause.into()
}

fn marked(cause: &str) -> Error {
    invalid(cause)
}

metamorphic! {
    #[mt(live)]
    for text in each(["a", "bb", "ccc"]) {
        two_functions: self::first_model(text) == second_model(text);
        one_function: model(0, text) == model(1, text);
        exact: awkward(text.len() as u8 * 9) == "(-inf, Some(NaN), Some(None))";
        secret: {
            let client = Client::with("written-in-the-test");
            let loud = text.to_uppercase();
            client.ask(&loud) == client.ask(text)
        }
        #[mt(rate = "10/s")]
        paced: paid(text) == text;
    }
    #[mt(live, pass_rate = 0.8, retry = 1, concurrency = 32)]
    for text in each(tickets(40)) {
        broken_unmarked: flaky(self::unmarked, text.to_uppercase())? == flaky(self::unmarked, text)?;
        broken_marked: flaky(self::marked, text.to_uppercase())? == flaky(self::marked, text)?;
    }
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, relation: &str, mode: &str) -> Command {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args([&format!("recordings::{relation}"), "--exact", "--ignored"])
            .current_dir(&self.0)
            .env("CARGO_MANIFEST_DIR", self.0.path())
            .env("METAMORPHIC_RECORD", "records")
            .env("METAMORPHIC_PINS", "0")
            .env("METAMORPHIC_CALLS", mode)
            .env("SHOP_API_KEY", KEY);
        command
    }

    fn run(&self, relation: &str, mode: &str) -> String {
        let output = self.command(relation, mode).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn record(&self) -> String {
        let mut records = fs::read_dir(self.0.path().join("records")).unwrap();
        fs::read_to_string(records.next().unwrap().unwrap().path()).unwrap()
    }
}

#[test]
fn the_verdict_is_the_same_live_recorded_filled_and_replayed() {
    let verdicts = [
        ("two_functions", "relation violated:"),
        ("one_function", "relation violated:"),
        ("exact", "1 passed"),
        (
            "broken_unmarked",
            "follow-ups gave an error at their first try",
        ),
        ("broken_marked", "pass rate: 20 of 40"),
    ];
    std::thread::scope(|scope| {
        for (relation, verdict) in verdicts {
            for modes in [&["live", "record", "replay"], &["fill", "fill", "replay"]] {
                scope.spawn(move || {
                    let folder = Folder::new();
                    for mode in modes {
                        assert_says(
                            format!("{modes:?} {mode}: {}", folder.run(relation, mode)),
                            &[verdict],
                        );
                    }
                });
            }
        }
    });
}

#[test]
fn hash_tables_are_paid_for_once_and_a_torn_line_again() {
    let folder = Folder::new();
    folder.run("exact", "fill");
    folder.run("exact", "fill");
    assert_eq!(folder.read("paid").len(), 3);
    let whole = folder.read("calls.jsonl");
    fs::write(
        folder.0.path().join("calls.jsonl"),
        &whole[..whole.len() - 9],
    )
    .unwrap();
    assert_says(folder.run("exact", "fill"), &["1 passed"]);
    assert_says(folder.run("exact", "replay"), &["1 passed"]);
    assert_eq!(folder.read("paid").len(), 4);
    assert_eq!(folder.read("calls.jsonl").lines().count(), 3);
}

/// The sample stands for what users have stored, and must never be changed.
#[test]
fn format_2_opens() {
    let folder = Folder::new();
    fs::write(
        folder.0.path().join("calls.jsonl"),
        include_str!("calls-2.jsonl"),
    )
    .unwrap();
    assert_says(folder.run("exact", "replay"), &["1 passed"]);
    assert_says(folder.run("secret", "replay"), &["1 passed"]);
}

#[test]
fn no_secret_is_stored() {
    let folder = Folder::new();
    assert_says(folder.run("secret", "fill"), &["1 passed"]);
    assert_says(folder.run("secret", "replay"), &["1 passed"]);
    for stored in [folder.record(), folder.read("calls.jsonl")] {
        assert!(
            !stored.contains(&KEY[..12]) && !stored.contains("\\\"written-in-the-test\\\" }"),
            "{stored}"
        );
        assert_says(stored, &["<$SHOP_API_KEY>", "BB"]);
    }
}

#[test]
fn a_rate_holds_across_processes() {
    let (folder, started) = (Folder::new(), Instant::now());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_says(folder.run("paced", "live"), &["1 passed"]));
        }
    });
    assert_eq!(folder.read("paid").len(), 12);
    assert!(started.elapsed() >= Duration::from_millis(1_100));
}
