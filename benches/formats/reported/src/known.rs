//! Seven faults that the generators were developed against.

use std::net::Ipv4Addr;

use crate::{Fault, only};

pub const SQL: [&str; 6] = [
    "SELECT a, b FROM t WHERE a < 1",
    "SELECT TOP 5 [name] FROM [users] ORDER BY [name] DESC",
    "INSERT INTO t (a, b) VALUES (1, 'x')",
    "UPDATE t SET a = a + 1 WHERE b IS NULL",
    "DELETE FROM t WHERE a IN (1, 2)",
    "SELECT count(*) AS n FROM t GROUP BY a",
];

/// apache/datafusion-sqlparser-rs, issue 2409: a printed statement parses to the same tree.
pub fn sqlparser(text: &str) -> Option<bool> {
    only("]]", "", text, |text| {
        let parse = |sql: &str| {
            sqlparser::parser::Parser::parse_sql(&sqlparser::dialect::MsSqlDialect {}, sql).ok()
        };
        let statements = parse(text).filter(|statements| statements.len() == 1)?;
        Some(parse(&statements[0].to_string()) == Some(statements))
    })
}

pub const MARKDOWN: [&str; 7] = [
    "# Title\n\nSome *emphasis* and `code`.\n",
    "- one\n- two\n",
    "A [link](http://example.com) here.\n",
    "> a quote\n",
    "See [the docs][docs].\n\n[docs]: http://example.com \"Docs\"\n",
    "1. first\n2. second\n",
    "An ![image](cat.png) and **bold** text.\n",
];

/// pulldown-cmark/pulldown-cmark, issue 285: CRLF renders as LF does.
pub fn pulldown_cmark(text: &str) -> Option<bool> {
    // A definition without a destination is another fault.
    if text.lines().any(|line| line.trim_end().ends_with("]:")) {
        return None;
    }
    only("]:", "] ", text, |text| {
        let html = |text: &str| {
            let mut html = String::new();
            pulldown_cmark_0_5::html::push_html(&mut html, pulldown_cmark_0_5::Parser::new(text));
            html.replace("\r\n", "\n")
        };
        (!text.contains('\r')).then(|| html(&text.replace('\n', "\r\n")) == html(text))
    })
}

/// Byron/pulldown-cmark-to-cmark, issue 25: rewriting keeps the HTML.
pub fn cmark_to_cmark(text: &str) -> Option<bool> {
    use pulldown_cmark_0_8::{Parser, html::push_html};
    only("\\]", "x", text, |text| {
        let (mut before, mut rewritten, mut after) = Default::default();
        push_html(&mut before, Parser::new(text));
        pulldown_cmark_to_cmark::cmark(Parser::new(text), &mut rewritten, None).ok()?;
        push_html(&mut after, Parser::new(String::as_str(&rewritten)));
        Some(before == after || !before.contains("<a href") || !before.contains("]</a>"))
    })
}

pub const SCALARS: [&str; 6] = ["hello world", "12", "3.5", "true", "key: value", "0xFF"];

/// Ethiraric/yaml-rust2, issue 81: a written string reads back as a string.
pub fn yaml(text: &str) -> Option<bool> {
    use yaml_rust2::{Yaml, YamlEmitter, YamlLoader};
    only("0o", "o", text, |text| {
        let (value, mut written) = (Yaml::String(text.into()), String::new());
        YamlEmitter::new(&mut written).dump(&value).ok()?;
        Some(YamlLoader::load_from_str(&written).ok() == Some(vec![value]))
    })
}

pub const PATTERNS: [&str; 6] = [
    "[a-z]+@[a-z]+",
    "(?:foo|bar)?baz",
    "[0-9]{2}:[0-9]{2}",
    "^a*b$",
    "(?:[0-9]+,)*[0-9]+",
    "colou?r",
];

/// rust-lang/regex, issue 1060: the meta engine agrees with the PikeVM.
pub fn regex(pattern: &str, text: &str) -> Option<bool> {
    use regex_automata::{meta, nfa::thompson};
    let limit = Some(1 << 14);
    let config = meta::Config::new().nfa_size_limit(limit);
    let fast = meta::Builder::new().configure(config).build(pattern).ok()?;
    let plain = thompson::pikevm::PikeVM::new(pattern).ok()?;
    Some(fast.find(text) == plain.find(&mut plain.create_cache(), text))
}

pub const SCHEDULES: [&str; 5] = [
    "0 30 9 * * Mon-Fri *",
    "0 0 12 1,15 * * *",
    "0 */5 * * * * *",
    "0 0 * * * *",
    "* * * * * * 2020-2030",
];

/// zslayton/cron, issue 97: the next time never falls as the start rises.
pub fn cron(text: &str, start: u32, later: u32) -> Option<bool> {
    // A step of zero panics, which is another fault.
    let schedule: cron::Schedule = std::panic::catch_unwind(|| text.parse().ok()).ok()??;
    let next = |seconds: u32| {
        let time = chrono::DateTime::from_timestamp(seconds.into(), 0)?;
        std::panic::catch_unwind(|| schedule.after(&time).next()).ok()?
    };
    Some(next(start.min(later))? <= next(start.max(later))?)
}

/// krisprice/ipnet, issue 71: aggregating covers the same addresses.
pub fn ipnet(networks: &[(Ipv4Addr, u8)]) -> Option<bool> {
    let network = |&(address, prefix): &(Ipv4Addr, u8)| ipnet::Ipv4Net::new(address, prefix).ok();
    let networks: Vec<_> = networks.iter().map(network).collect::<Option<_>>()?;
    let merged = ipnet::Ipv4Net::aggregate(&networks);
    let agrees = |address: Ipv4Addr| {
        let covers = |all: &[ipnet::Ipv4Net]| all.iter().any(|network| network.contains(&address));
        covers(&merged) == covers(&networks)
    };
    Some(
        merged
            .iter()
            .chain(&networks)
            .all(|network| agrees(network.network()) && agrees(network.broadcast())),
    )
}

/// The faults that one text shows.
pub const OF_ONE_TEXT: &[Fault<Option<bool>>] = &[
    ("sqlparser", &SQL, sqlparser),
    ("pulldown_cmark", &MARKDOWN, pulldown_cmark),
    ("cmark_to_cmark", &MARKDOWN, cmark_to_cmark),
    ("yaml", &SCALARS, yaml),
];

#[cfg(test)]
mod find {
    use metamorphic::generate::{like, matching, of};
    use metamorphic::prelude::*;

    use super::{Ipv4Addr, MARKDOWN, PATTERNS, SCALARS, SCHEDULES, SQL};

    metamorphic! {
        for text in like(SQL) { sqlparser: holds where let Some(holds) = super::sqlparser(&text); }
        for text in like(MARKDOWN) {
            pulldown_cmark: holds where let Some(holds) = super::pulldown_cmark(&text);
            cmark_to_cmark: holds where let Some(holds) = super::cmark_to_cmark(&text);
        }
        for text in like(SCALARS) { yaml: holds where let Some(holds) = super::yaml(&text); }
        for text in like(PATTERNS), haystack in matching(&text) {
            regex: holds where let Some(holds) = super::regex(&text, &haystack);
        }
        for text in like(SCHEDULES), start: u32, later: u32 {
            cron: holds where let Some(holds) = super::cron(&text, start, later);
        }
        for networks in vec((of::<Ipv4Addr>(), 0..=32u8), 1..4) {
            ipnet: holds where let Some(holds) = super::ipnet(&networks);
        }
    }
}
