//! JUnit XML, which CI systems show as test results.

use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};
use mt_core::model::record::Record;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::records::Records;

/// XML has no way at all to write most control characters, so they are spelled out.
fn plain(text: &str) -> String {
    let lines = Vec::from_iter(text.split('\n').map(mt_core::text::printable));
    lines
        .join("\n")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn test_case(record: &Record) -> TestCase {
    let mut case = TestCase::new(plain(&record.relation.path), TestCaseStatus::success());
    case.set_classname(plain(&record.relation.package));
    case.set_time(Duration::try_from_secs_f64(record.seconds).unwrap_or_default());
    if record.passed {
        case.set_system_out(plain(&record.report));
    } else {
        case.status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        case.status
            .set_message(super::status(record))
            .set_description(plain(&record.report));
    }
    case
}

pub(super) fn render(records: &Records) -> Result<String, String> {
    let mut suite = TestSuite::new("metamorphic");
    // A stored record may have no time of its own.
    let earliest = records
        .all
        .iter()
        .filter_map(|record| record.timestamp)
        .min();
    let earliest =
        earliest.and_then(|seconds| DateTime::from_timestamp(seconds.try_into().ok()?, 0));
    suite.set_timestamp(earliest.unwrap_or_else(|| DateTime::<Utc>::from(SystemTime::now())));
    suite.add_test_cases(records.all.iter().map(test_case));
    for (number, gap) in (1..).zip(&records.gaps) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(plain(gap));
        let mut case = TestCase::new(format!("incomplete records {number}"), status);
        case.set_classname("metamorphic");
        suite.add_test_case(case);
    }
    let mut report = Report::new("metamorphic");
    report
        .add_test_suite(suite)
        .to_string()
        .map_err(|error| error.to_string())
}
