//! How many texts of a published grammar a parser that we did not write accepts.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use metamorphic::grammar::{Grammar, abnf, pest};
use pest::Parser;
use pest_grammars::{json, sql, toml};
use serde::de::IgnoredAny;

const CASES: u64 = 1_000;

thread_local! {
    static GRAMMAR: RefCell<Option<Grammar>> = const { RefCell::new(None) };
    static TEXTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

fn keep(text: &str) -> bool {
    TEXTS.with_borrow_mut(|texts| texts.push(text.into()));
    true
}

fn row(name: &str, grammar: Grammar, parses: fn(&str) -> bool) {
    GRAMMAR.set(Some(grammar));
    let relations = metamorphic::suite! { for text in GRAMMAR.take().unwrap() { keep(&text) } };
    let outcome = relations[0].runner().seed(1).cases(CASES).run();
    let texts = TEXTS.take();
    assert!(!texts.is_empty(), "{outcome}");
    let refused = Vec::from_iter(texts.iter().filter(|text| !parses(text)));
    let mut lengths = Vec::from_iter(texts.iter().map(String::len));
    lengths.sort();
    println!(
        "| {name} | {} of {} | {} | {} | {:?} |",
        texts.len() - refused.len(),
        texts.len(),
        BTreeSet::from_iter(&texts).len(),
        lengths[lengths.len() / 2],
        refused.iter().min_by_key(|text| text.len()),
    );
}

pub fn run(rfcs: &Path) {
    let read = |path: &Path| {
        std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    };
    let shipped = |release: &str, file: &str| read(&sources::of(release).join(file));
    let published = |file: &str| shipped("pest_grammars-2.9.5", &format!("src/grammars/{file}"));
    println!(
        "| Grammar | Parse | Distinct | Median bytes | The shortest refused |\n|---|---|---|---|---|"
    );
    row(
        "json5",
        pest(&shipped("json5-0.4.1", "src/json5.pest"), "text"),
        |text| json5::from_str::<IgnoredAny>(text).is_ok(),
    );
    row(
        "semver-parser",
        pest(
            &shipped("semver-parser-0.10.3", "src/semver.pest"),
            "range_set",
        ),
        |text| {
            std::panic::catch_unwind(|| text.parse::<semver_parser::RangeSet>().is_ok())
                .unwrap_or(false)
        },
    );
    row(
        "pest_meta",
        pest(
            &shipped("pest_meta-2.9.7", "src/grammar.pest"),
            "grammar_rules",
        ),
        |text| pest_meta::parser::parse(pest_meta::parser::Rule::grammar_rules, text).is_ok(),
    );
    row(
        "pest_grammars, JSON",
        pest(&published("json.pest"), "json"),
        |text| json::JsonParser::parse(json::Rule::json, text).is_ok(),
    );
    row(
        "pest_grammars, TOML",
        pest(&published("toml.pest"), "toml"),
        |text| toml::TomlParser::parse(toml::Rule::toml, text).is_ok(),
    );
    row(
        "RFC 3986, by fluent-uri",
        abnf(&read(&rfcs.join("rfc3986.abnf")), "URI"),
        |text| fluent_uri::Uri::parse(text).is_ok(),
    );
    row(
        "RFC 8259, by serde_json",
        abnf(&read(&rfcs.join("rfc8259.abnf")), "JSON-text"),
        |text| serde_json::from_str::<IgnoredAny>(text).is_ok(),
    );
    let rules = shipped("abnf-0.13.0", "examples/assets/abnf.abnf");
    row("RFC 5234, by abnf", abnf(&rules, "rulelist"), |text| {
        abnf::rulelist(text).is_ok()
    });
    // That parser refuses `%X41`, which the RFC allows.
    row(
        "the same, in lower case",
        abnf(&rules, "rulelist"),
        |text| abnf::rulelist(&text.to_lowercase()).is_ok(),
    );
    row(
        "pest_grammars, SQL",
        pest(&published("sql.pest"), "Command"),
        |text| sql::SqlParser::parse(sql::Rule::Command, text).is_ok(),
    );
}
