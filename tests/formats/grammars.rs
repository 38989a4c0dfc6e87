//! Text from pest's notation and from ABNF.

use std::cell::RefCell;
use std::collections::BTreeSet;

use metamorphic::grammar::{abnf, pest};
use metamorphic::suite;

use crate::{assert_refused, run, shrunk};

const CALCULATOR: &str = r#"
    program = { SOI ~ sum ~ EOI }
    sum = { product ~ (("+" | "-") ~ product)* }
    product = { atom ~ ("*" ~ atom)* }
    atom = { "(" ~ sum ~ ")" | number | name | string }
    number = @{ !"0" ~ ASCII_DIGIT+ }
    name = @{ !("a" | "b") ~ 'a'..'c' ~ LETTER? }
    string = @{ "'" ~ (!"'" ~ ANY)* ~ "'" }
    WHITESPACE = _{ " " }
"#;

thread_local! {
    static SEEN: RefCell<BTreeSet<String>> = const { RefCell::new(BTreeSet::new()) };
}

fn see(text: &str) -> bool {
    SEEN.with_borrow_mut(|seen| seen.insert(text.into()));
    !text.is_empty()
}

/// Whether no token outside a string starts with what a lookahead forbids.
fn obeys_lookahead(text: &str) -> bool {
    let code = Vec::from_iter(text.split('\'').step_by(2)).join(" ");
    let mut tokens = code.split(['+', '-', '*', '(', ')', ' ']);
    text.matches('\'').count().is_multiple_of(2)
        && !tokens.any(|token| token.starts_with(['0', 'a', 'b']))
}

#[test]
fn lookahead_holds() {
    let relations =
        suite! { for text in pest(CALCULATOR, "program") { see(&text) && obeys_lookahead(&text) } };
    let outcome = run(&relations[0], 1, 300);
    assert!(
        outcome.passed() && outcome.warnings().is_empty(),
        "{outcome}"
    );
    assert!(SEEN.take().iter().filter(|text| text.len() > 20).count() > 30);
}

#[test]
fn a_failure_shrinks_as_a_tree() {
    let relations = suite! {
        for text in pest(CALCULATOR, "program") { !text.replace(' ', "").contains("*(") || text.contains('\'') }
    };
    for seed in 0..3 {
        let text = shrunk(&run(&relations[0], seed, 1_000), "text");
        assert!(text.len() == r#""1*(1)""#.len(), "{text}");
    }
}

#[test]
fn the_stack_and_ordered_choice_hold() {
    const FENCES: &str = r##"raw = { PUSH("#"+) ~ ("x" | "xy") ~ "!" ~ POP }"##;
    let relations = suite! {
        for text in pest(FENCES, "raw") { text.split_once("x!").is_some_and(|(open, close)| open == close) }
    };
    assert!(run(&relations[0], 1, 200).passed());
}

/// Each level is left with odds of three in four, so chance would not reach the last.
fn ladder() -> String {
    let level = |n| {
        format!(
            "r{n} = %s\"a{n};\" / %s\"b{n};\" / %s\"c{n};\" / \"-\" r{}\n",
            n + 1
        )
    };
    String::from_iter((0..20).map(level)) + "r20 = %s\"end\""
}

#[test]
fn every_alternative_is_reached_first() {
    let relations = suite! { for text in abnf(&ladder(), "r0") { see(&text) } };
    assert!(run(&relations[0], 1, 1).held() <= 81);
    assert_eq!(SEEN.take().len(), 61);
}

#[test]
fn recursion_is_bounded() {
    let relations = suite! {
        for text in abnf(r#"t = t t t / t t "+" t / "(" t ")" / "1""#, "t") { text.len() < 5_000 }
    };
    assert!(run(&relations[0], 1, 300).passed());
}

#[test]
fn abnf_reads_as_an_rfc_prints_it() {
    const RULES: &str = "\u{feff}   ; a comment\r\n   Pair  = key \":\"   ; another\r\n\r\n           0<prose> VALUE\r\n   key = \"k\"\r\n   key =/ %x41.42\r\n   value = 2BIT";
    let relations = suite! { for text in abnf(RULES, "pair") { see(&text) } };
    assert!(run(&relations[0], 1, 300).passed());
    let keys = ["AB", "K", "k"].into_iter();
    let all = keys.flat_map(|key| ["00", "01", "10", "11"].map(|bits| format!("{key}:{bits}")));
    assert_eq!(SEEN.take(), BTreeSet::from_iter(all));
}

#[test]
fn a_strategy_replaces_a_rule_and_shrinks() {
    let relations = suite! {
        for text in abnf(r#"host = 1*ALPHA ":" port"#, "host").with("PORT", "[7-9]{2}") { !text.contains(":9") }
    };
    assert_eq!(shrunk(&run(&relations[0], 1, 300), "text"), r#""a:97""#);
    let relations = suite! {
        for text in pest(CALCULATOR, "program").with("atom", "7|8") { !text.contains(['(', '1', '\'']) }
    };
    assert!(run(&relations[0], 1, 100).passed());
}

#[test]
fn a_faulty_grammar_is_refused_with_its_rule_and_line() {
    let relations = suite! {
        for text in abnf("a = b\nb = c", "a") { undefined: see(&text); }
        for text in abnf("a = \"x\" / b\n\nb = \"(\" b \")\"", "a") { endless: see(&text); }
        for text in abnf("a = b\nb = <see RFC 1>", "a") { prose: see(&text); }
        for text in abnf("a = b\nb = (", "a") { broken: see(&text); }
        for text in abnf("a = DIGIT", "b") { start: see(&text); }
        for text in abnf("a = DIGIT", "a").with("b", "1") { replaced: see(&text); }
        for text in pest("a = { b }\nb = { c }", "a") { undefined_in_pest: see(&text); }
        for text in pest("a = { b }\nb = { \"x\" ~ b }", "a") { endless_in_pest: see(&text); }
    };
    let messages = [
        "the rule `b` on line 2 uses `c`, which is not defined",
        "the rule `b` on line 3 cannot end",
        "the rule `b` on line 2 has the prose <see RFC 1>",
        "the rule on line 2 is not ABNF",
        "no rule `b`; its rules are: a",
        "no rule `b`",
        "2 | b = { c }",
        "the rule `b` on line 2 cannot end",
    ];
    assert_eq!(relations.len(), messages.len());
    for (relation, message) in relations.iter().zip(messages) {
        assert_refused(&run(relation, 1, 10), message);
    }
}
