//! Faults that `fuzz` and `suggest` found, as plain tests. Each fails once its fault is mended.

use convert_case::{Case, Casing};
use heck::ToSnakeCase;

#[test]
fn csv_loses_a_record_that_is_a_byte_order_mark() {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["\u{feff}"]).unwrap();
    let written = writer.into_inner().unwrap();
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(&written[..]);
    assert_eq!(reader.records().count(), 0);
}

#[test]
fn dedent_is_stopped_by_a_blank_line_with_a_tab() {
    assert_eq!(textwrap::dedent(" a\n\t"), " a\n");
    assert_eq!(textwrap::dedent(" a\n"), "a\n");
}

#[test]
fn convert_case_splits_its_own_snake_case() {
    assert_eq!("0ǅ".to_case(Case::Snake), "0ǆ");
    assert_eq!("0ǆ".to_case(Case::Snake), "0_ǆ");
}

#[test]
fn heck_drops_a_mark_from_its_own_snake_case() {
    assert_eq!("İ".to_snake_case(), "i\u{307}");
    assert_eq!("i\u{307}".to_snake_case(), "i");
}

#[test]
fn ini_cannot_read_the_quote_that_it_wrote() {
    let mut file = ini::Ini::new();
    file.with_general_section().set("key", "\"");
    let mut written = Vec::new();
    file.write_to(&mut written).unwrap();
    assert!(ini::Ini::load_from_str(&String::from_utf8(written).unwrap()).is_err());
}

#[test]
fn url_changes_when_it_is_parsed_again() {
    let url = url::Url::parse("file:a:\n.").unwrap();
    assert_eq!(url.as_str(), "file:///a:/.");
    assert_eq!(
        url::Url::parse(url.as_str()).unwrap().as_str(),
        "file:///a:/"
    );
}

#[test]
fn fixedbitset_keeps_a_bit_beyond_its_length() {
    let set = fixedbitset::FixedBitSet::with_capacity_and_blocks(1, [0b10]);
    assert!(!set.contains(1));
    assert_eq!(Vec::from_iter(set.ones()), [1]);
}

#[test]
#[should_panic = "all times should be after the epoch"]
fn humantime_cannot_print_a_timestamp_that_it_accepted() {
    let time = std::time::UNIX_EPOCH - std::time::Duration::from_nanos(1);
    let _ = humantime::Timestamp::from(time).to_string();
}
