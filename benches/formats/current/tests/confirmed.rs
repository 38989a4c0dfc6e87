//! Each fault that was found in a current release, in plain code.

use std::panic::catch_unwind;

#[test]
fn abnf_refuses_a_base_in_upper_case() {
    assert!(abnf::rulelist("a = %x41\n").is_ok());
    assert!(abnf::rulelist("a = %X41\n").is_err());
}

#[test]
fn diffy_cannot_read_a_patch_that_it_printed() {
    let printed = diffy::Patch::from_str("@@ -0,0 +1 @@ f\n+a\n")
        .unwrap()
        .to_string();
    assert!(diffy::Patch::from_str(&printed).is_err());
}

#[test]
fn json_dumps_a_huge_number_as_another() {
    let number = json::parse("10E34000").unwrap();
    assert_ne!(json::parse(&number.dump()).unwrap(), number);
}

#[test]
fn lexpr_cannot_read_a_float_that_it_printed() {
    let printed = lexpr::from_str("0.1e100").unwrap().to_string();
    assert_eq!(printed, "1e99");
    assert!(lexpr::from_str(&printed).is_err());
}

#[test]
fn minifier_panics_on_an_open_regex() {
    assert!(catch_unwind(|| minifier::js::minify("/..\n ").is_ok()).is_err());
}

#[test]
fn minifier_drops_spaces_in_a_json_string_after_an_escaped_quote() {
    assert_eq!(
        minifier::json::minify(r#"["\"","a b"]"#).to_string(),
        r#"["\"","ab"]"#
    );
}

#[test]
fn semver_parser_panics_on_a_long_number() {
    assert!(
        catch_unwind(|| "0.100000000000000000000.0".parse::<semver_parser::RangeSet>()).is_err()
    );
}

#[test]
fn tinyjson_reads_a_number_that_it_cannot_write() {
    assert!(
        "1e800"
            .parse::<tinyjson::JsonValue>()
            .unwrap()
            .stringify()
            .is_err()
    );
}

#[test]
fn yaml_rust2_writes_a_float_as_an_integer() {
    use yaml_rust2::{Yaml, YamlEmitter, YamlLoader};
    let read = |text: &str| YamlLoader::load_from_str(text).unwrap().remove(0);
    let (float, mut written) = (read("!!float 0"), String::new());
    YamlEmitter::new(&mut written).dump(&float).unwrap();
    assert_eq!(
        (float.as_f64(), read(&written)),
        (Some(0.0), Yaml::Integer(0))
    );
}

fn html(text: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(text));
    html
}

#[test]
fn kdl_formats_a_name_so_that_it_does_not_parse() {
    let mut document = kdl::KdlDocument::parse(r#""\u{0}""#).unwrap();
    document.autoformat();
    assert!(kdl::KdlDocument::parse(&document.to_string()).is_err());
}

#[test]
fn markdown_ends_a_list_item_at_crlf() {
    assert!(markdown::to_html("*\n  a").contains("<li>a</li>"));
    assert!(markdown::to_html("*\r\n  a").contains("<li></li>"));
}

#[test]
fn pulldown_cmark_takes_crlf_in_code_for_two_spaces() {
    assert!(html("`\n`").contains("<code> </code>"));
    assert!(html("`\r\n`").contains("<code>  </code>"));
}

#[test]
fn pulldown_cmark_to_cmark_drops_the_start_of_a_heading() {
    let (text, mut again) = ("\u{c}a\n-", String::new());
    let events = pulldown_cmark::Parser::new(text);
    pulldown_cmark_to_cmark::cmark(events, &mut again, pulldown_cmark::Options::empty()).unwrap();
    assert_ne!(html(&again), html(text));
}

#[test]
fn sqlparser_skips_a_stray_brace_and_prints_what_it_cannot_read() {
    let parse = |sql: &str| {
        sqlparser::parser::Parser::parse_sql(&sqlparser::dialect::GenericDialect {}, sql)
    };
    let printed = parse("SHOW{full").unwrap()[0].to_string();
    assert!(parse(&printed).is_err());
}
