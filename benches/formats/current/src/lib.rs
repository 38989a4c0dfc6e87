//! Relations on current releases, with the strings of each crate's own source and tests as examples.

#![cfg(test)]

use std::fmt::Display;
use std::str::FromStr;

use metamorphic::generate::{Gen, like, literals};
use metamorphic::prelude::*;

/// The literals that `is_valid` accepts, which leaves out messages and names.
fn own(release: &str, is_valid: fn(&str) -> bool) -> Gen<String> {
    let mut examples = literals(sources::of(release));
    examples.retain(|text| std::panic::catch_unwind(|| is_valid(text)).unwrap_or(true));
    like(examples)
}

fn parses<T: FromStr>(text: &str) -> bool {
    text.parse::<T>().is_ok()
}

fn reparsed<T: FromStr + Display>(value: &T) -> Option<T> {
    value.to_string().parse().ok()
}

fn minified_css(text: &str) -> Option<String> {
    minifier::css::minify(text).ok().map(|css| css.to_string())
}

fn minified_js(text: &str) -> Option<String> {
    minifier::js::minify(text).ok().map(|js| js.to_string())
}

fn formatted_sql(text: &str) -> String {
    sqlformat::format(text, &sqlformat::QueryParams::None, &Default::default())
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

fn yaml(text: &str) -> Option<Vec<yaml_rust2::Yaml>> {
    let documents = yaml_rust2::YamlLoader::load_from_str(text).ok()?;
    let is_bad = format!("{documents:?}").contains("BadValue");
    (documents.len() == 1 && !is_bad).then_some(documents)
}

fn emitted(document: &yaml_rust2::Yaml) -> String {
    let mut text = String::new();
    yaml_rust2::YamlEmitter::new(&mut text)
        .dump(document)
        .unwrap();
    text
}

fn printed_patch(text: &str) -> Option<String> {
    diffy::Patch::from_str(text)
        .ok()
        .map(|patch| patch.to_string())
}

fn evaluated(text: &str) -> Option<f64> {
    let is_quiet = !text.contains("print");
    is_quiet
        .then(|| fasteval::ez_eval(text, &mut fasteval::EmptyNamespace).ok())?
        .filter(|value| value.is_finite())
}

fn xml_tokens(text: &str) -> Option<usize> {
    let tokens: Result<Vec<_>, _> = xmlparser::Tokenizer::from(text).collect();
    tokens
        .ok()
        .map(|tokens| tokens.len())
        .filter(|_| text.starts_with('<'))
}

fn css_rules(text: &str) -> usize {
    simplecss::StyleSheet::parse(text).rules.len()
}

fn filled(template: &str) -> Option<String> {
    let values = [("x".to_string(), "é1".to_string())].into();
    strfmt::strfmt::<String, String>(template, &values).ok()
}

fn color(text: &str) -> Option<[u8; 4]> {
    csscolorparser::parse(text)
        .ok()
        .map(|color| color.to_rgba8())
}

fn bytes(text: &str) -> Option<u64> {
    text.parse::<bytesize::ByteSize>()
        .ok()
        .map(|size| size.as_u64())
}

fn html(text: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(text));
    html
}

fn rewritten_markdown(text: &str) -> Option<String> {
    let mut again = String::new();
    pulldown_cmark_to_cmark::cmark(
        pulldown_cmark::Parser::new(text),
        &mut again,
        pulldown_cmark::Options::empty(),
    )
    .ok()?;
    Some(again)
}

fn is_markdown(text: &str) -> bool {
    text.len() < 80 && text.ends_with('\n') && !text.starts_with('<')
}

fn statements(text: &str) -> Option<Vec<sqlparser::ast::Statement>> {
    let parsed = sqlparser::parser::Parser::parse_sql(&sqlparser::dialect::GenericDialect {}, text);
    parsed.ok().filter(|statements| statements.len() == 1)
}

fn formatted_kdl(text: &str) -> Option<String> {
    let mut document = kdl::KdlDocument::parse(text).ok()?;
    document.autoformat();
    Some(document.to_string())
}

fn printed_jsonc(text: &str) -> Option<String> {
    let tree = jsonc_parser::cst::CstRootNode::parse(text, &Default::default());
    tree.ok().map(|tree| tree.to_string())
}

metamorphic! {
    for text in own("cron-0.17.0", parses::<cron::Schedule>) {
        cron: reparsed(&value) == Some(value.clone()) where let Ok(value) = text.parse::<cron::Schedule>();
    }
    for text in own("iso8601-0.6.6", parses::<iso8601::DateTime>) {
        iso8601_time: reparsed(&value) == Some(value) where let Ok(value) = text.parse::<iso8601::DateTime>();
    }
    for text in own("iso8601-0.6.6", parses::<iso8601::Duration>) {
        iso8601_duration: reparsed(&value) == Some(value) where let Ok(value) = text.parse::<iso8601::Duration>();
    }
    for text in own("jsonc-parser-0.35.0", |text| printed_jsonc(text).is_some()) {
        jsonc: printed == text where let Some(printed) = printed_jsonc(&text);
    }
    for text in own("kdl-6.7.1", |text| text.len() < 200 && formatted_kdl(text).is_some()) {
        kdl: formatted_kdl(&once).is_some() where let Some(once) = formatted_kdl(&text);
    }
    for text in own("pulldown-cmark-0.13.6", is_markdown) {
        markdown: markdown::to_html(&text.replace('\n', "\r\n")).replace('\r', "") == markdown::to_html(&text) where !text.contains(['\r', '&']);
        pulldown_cmark: html(&text.replace('\n', "\r\n")).replace('\r', "") == html(&text) where !text.contains(['\r', '&']);
        cmark_to_cmark: html(&rewritten_markdown(&text)?).trim() == html(&text).trim();
    }
    for text in own("ron-0.12.3", |text| ron::from_str::<ron::Value>(text).is_ok()) {
        ron: ron::from_str::<ron::Value>(&ron::to_string(&value)?).is_ok() where let Ok(value) = ron::from_str::<ron::Value>(&text);
    }
    for text in own("sqlparser-0.64.0", |text| statements(text).is_some()) {
        sqlparser: statements(&parsed[0].to_string()).is_some() where let Some(parsed) = statements(&text);
    }
    for text in own("bytesize-2.9.0", |text| bytes(text).is_some()) {
        bytesize: bytes(&text.to_ascii_lowercase()) == Some(size) where let Some(size) = bytes(&text);
    }
    for text in own("csscolorparser-0.9.2", |text| text.contains(['(', '#']) && color(text).is_some()) {
        csscolorparser: color(&text.to_ascii_uppercase()) == Some(rgba) where let Some(rgba) = color(&text);
    }
    for text in own("diffy-0.5.2", |text| text.contains("@@") && printed_patch(text).is_some()) {
        diffy: printed_patch(&printed) == Some(printed.clone()) where let Some(printed) = printed_patch(&text);
    }
    for text in own("fasteval-0.2.4", |text| evaluated(text).is_some()) {
        fasteval: evaluated(&format!(" {text} ")) == Some(value) where let Some(value) = evaluated(&text);
    }
    for text in own("json-0.12.4", |text| json::parse(text).is_ok()) {
        json_dump: json::parse(&value.dump()).ok() == Some(value.clone()) where let Ok(value) = json::parse(&text);
        minifier_json: json::parse(&minifier::json::minify(&text).to_string()).ok() == Some(value.clone()) where let Ok(value) = json::parse(&text);
    }
    for text in own("lexpr-0.2.7", |text| lexpr::from_str(text).is_ok()) {
        lexpr: reparsed(&value) == Some(value.clone()) where let Ok(value) = text.parse::<lexpr::Value>();
    }
    for text in own("mime-0.3.18", parses::<mime::Mime>) {
        mime: reparsed(&value) == Some(value.clone()) where let Ok(value) = text.parse::<mime::Mime>();
    }
    for text in own("minifier-0.5.0", |text| text.contains('{') && text.contains(':') && minified_css(text).is_some()) {
        minifier_css: minified_css(&once).is_some() where let Some(once) = minified_css(&text);
    }
    for text in own("minifier-0.5.0", |text| text.contains(['=', '(']) && minified_js(text).is_some()) {
        minifier_js: minified_js(&once).is_some() where let Some(once) = minified_js(&text);
    }
    for text in own("semver-1.0.28", parses::<semver::VersionReq>) {
        semver: reparsed(&value) == Some(value.clone()) where let Ok(value) = text.parse::<semver::VersionReq>();
    }
    for text in own("shell-words-1.1.1", |text| shell_words::split(text).is_ok()) {
        shell_words: shell_words::split(&shell_words::join(&words)).ok() == Some(words.clone()) where let Ok(words) = shell_words::split(&text);
    }
    for text in own("simplecss-0.2.2", |text| css_rules(text) > 0) {
        simplecss: css_rules(&format!("\n{text}")) == css_rules(&text);
    }
    for text in own("sqlformat-0.5.1", |text| text.len() < 200 && text.contains("SELECT")) {
        sqlformat: without_spaces(&formatted_sql(&text)) == without_spaces(&text);
    }
    for text in own("strfmt-0.2.6", |text| text.contains('{') && filled(text).is_some()) {
        strfmt: filled(&format!("a{text}")) == Some(format!("a{once}")) where !text.contains("00") && text.matches(char::is_numeric).count() < 5 && let Some(once) = filled(&text);
    }
    for text in own("tinyjson-2.5.1", parses::<tinyjson::JsonValue>) {
        tinyjson: value.stringify().ok().and_then(|text| text.parse::<tinyjson::JsonValue>().ok()) == Some(value.clone()) where let Ok(value) = text.parse::<tinyjson::JsonValue>();
    }
    for text in own("xmlparser-0.13.6", |text| xml_tokens(text).is_some()) {
        xmlparser: xml_tokens(&text.replace('\n', "\r\n")) == Some(count) where let Some(count) = xml_tokens(&text);
    }
    for text in own("yaml-rust2-0.13.2", |text| text.len() < 300 && text.contains([':', '-']) && yaml(text).is_some()) {
        yaml_rust2: yaml(&emitted(&documents[0])) == Some(documents.clone()) where let Some(documents) = yaml(&text);
    }
}
