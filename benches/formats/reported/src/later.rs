//! Fifteen reported faults, collected after the generators were written. Only a panic with the
//! given message counts.

use std::panic::{UnwindSafe, catch_unwind};

use crate::known::SQL;

fn survives<T>(message: &str, read: impl FnOnce() -> T + UnwindSafe) -> bool {
    let Err(payload) = catch_unwind(|| drop(read())) else {
        return true;
    };
    let text = payload.downcast_ref::<String>().map(String::as_str);
    !text
        .or(payload.downcast_ref::<&str>().copied())
        .is_some_and(|text| text.contains(message))
}

pub const XML: &[&str] = &[
    "<?xml version=\"1.0\"?><note to=\"Ann\">Hello</note>",
    "<a><b/><c>text &amp; more</c></a>",
    "<list><!-- a comment --><item id='1'/></list>",
    "<p><![CDATA[1 < 2]]></p>",
    "<!DOCTYPE html><html></html>",
    "<!DOCTYPE p [<!ENTITY name '<b>Ann</b>'>]><p>&name;</p>",
];
pub const JSON: &[&str] = &[
    "{\"a\": 1, \"b\": [true, null]}",
    "[1.5, -2, 3e8]",
    "\"text\\n\"",
    "42",
];
pub const DATES: &[&str] = &[
    "2015-06-26T16:43:23+0200",
    "2015-06-26T16:43:23.5Z",
    "20150626T164323",
    "2015-W26-5T10:00",
];
pub const DURATIONS: &[&str] = &["100ms", "1h30m", "2d", "1y 2w"];
pub const YAML: &[&str] = &[
    "a: 1\nb: [x, y]\n",
    "- one\n- two: {k: v}\n",
    "key: !!str 'text'\n",
    "base: &b 1\nother: *b\n",
];
pub const TOML: &[&str] = &[
    "a = 1\nb = \"text\"\n",
    "[table]\nlist = [1, 2]\n",
    "mask = 0xFF\nbig = 1_000\n",
    "point = { x = 1.5, on = true }\n",
];
pub const INI: &[&str] = &[
    "[user]\nname = Ann\n",
    "; a comment\nkey: value\n",
    "path = \"a b\"\n",
    "text = one\\ttwo\n",
];
pub const TEMPLATES: &[&str] = &[
    "Hello, {{ name }}!",
    "{% if user %}Hi{% else %}Bye{% endif %}",
    "{% for item in list %}{{ item | upcase }}{% endfor %}",
    "plain text",
];
pub const STATEMENTS: &[&str] = &SQL;
pub const UUIDS: &[&str] = &[
    "67e55044-10b1-426f-9247-bb680e5fe0c8",
    "67e5504410b1426f9247bb680e5fe0c8",
    "{67e55044-10b1-426f-9247-bb680e5fe0c8}",
    "urn:uuid:67e55044-10b1-426f-9247-bb680e5fe0c8",
];

thread_local! {
    static PARSER: liquid::Parser = liquid::ParserBuilder::new().build().unwrap();
}

macro_rules! faults {
    ($($(#[$report:meta])* $name:ident: $examples:ident, $message:literal, |$text:ident| $read:expr;)*) => {
        $(
            $(#[$report])*
            pub fn $name($text: &str) -> bool {
                survives($message, || $read)
            }
        )*

        pub const ALL: &[crate::Fault<bool>] = &[$((stringify!($name), $examples, $name)),*];

        #[cfg(test)]
        mod find {
            use metamorphic::generate::like;

            metamorphic::metamorphic! {
                $(for text in like(super::$examples) { $name: super::$name(&text); })*
            }
        }
    };
}

faults! {
    /// RonniSkansing/duration-string, pull request 16
    duration_string: DURATIONS, "overflow", |text| duration_string::DurationString::try_from(text.to_string());
    /// badboy/iso8601, issue 12
    iso8601: DATES, "ParseIntError", |text| iso8601::datetime(text);
    /// maciejhirsz/json-rust, issue 36
    json_integer: JSON, "add with overflow", |text| json_0_7::parse(text);
    /// maciejhirsz/json-rust, issue 139
    json_zeros: JSON, "add with overflow", |text| json_0_11::parse(text);
    /// simonask/libyaml-safer, issue 7
    libyaml: YAML, "What is expected here", |text| {
        let (mut bytes, mut parser) = (text.as_bytes(), libyaml_safer::Parser::new());
        parser.set_input_string(&mut bytes);
        libyaml_safer::Document::load(&mut parser).is_ok()
    };
    /// cobalt-org/liquid-rust, issue 553
    liquid: TEMPLATES, "char boundary", |text| PARSER.with(|parser| parser.parse(text).is_ok());
    /// apache/datafusion-sqlparser-rs, pull request 2532: a printed statement parses to the same tree.
    sql_minus: STATEMENTS, "prints a comment", |text| {
        let parse = |sql: &str| sqlparser_0_40::parser::Parser::parse_sql(&sqlparser_0_40::dialect::GenericDialect {}, sql).ok();
        if let Some([statement]) = parse(text).as_deref() {
            let printed = statement.to_string();
            let is_new = printed.contains("--") && !text.contains("--");
            assert!(!is_new || parse(&printed) == parse(text), "prints a comment");
        }
    };
    /// toml-rs/toml, issue 673: printing a document keeps its comments.
    toml_comments: TOML, "repeats a comment", |text| {
        if let Ok(document) = text.parse::<toml_edit_0_21::Document>() {
            let comments = |text: &str| text.lines().filter(|line| line.trim_start().starts_with('#')).count();
            assert!(comments(&document.to_string()) <= comments(text), "repeats a comment");
        }
    };
    /// toml-rs/toml, issue 799: a printed document parses.
    toml_tables: TOML, "duplicate key", |text| {
        if let Ok(document) = text.parse::<toml_edit_0_22::DocumentMut>() {
            document.to_string().parse::<toml_edit_0_22::DocumentMut>().unwrap();
        }
    };
    /// tafia/quick-xml, issue 950. Its reader had a buffer, which is small here as the texts are.
    quick_xml: XML, "subtract with overflow", |text| {
        let mut reader = quick_xml::Reader::from_reader(std::io::BufReader::with_capacity(8, text.as_bytes()));
        while !matches!(reader.read_event_into(&mut Vec::new()), Err(_) | Ok(quick_xml::events::Event::Eof)) {}
    };
    /// RazrFalcon/roxmltree, issue 124
    roxmltree: XML, "already checked by the tokenizer", |text| {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        roxmltree::Document::parse_with_options(text, options).is_ok()
    };
    /// toml-rs/toml, issue 1096
    toml_radix: TOML, "left == right", |text| toml::de::DeTable::parse(text).is_ok();
    /// toml-rs/toml-rs, issue 152
    toml_string: TOML, "s.len() < self.input.len()", |text| text.parse::<toml_0_3::Value>();
    /// uuid-rs/uuid, pull request 886
    uuid: UUIDS, "subtract with overflow", |text| uuid::Uuid::parse_str(text);
    /// zonyitoo/rust-ini, issue 75
    ini: INI, "Option::unwrap()", |text| ini::Ini::load_from_str(text).is_ok();
}
