//! JUnit XML, which CI systems show as test results.

use crate::records::Records;

/// XML has no way at all to write most control characters, so they are spelled out.
fn escaped(text: &str) -> String {
    let plain = Vec::from_iter(text.split('\n').map(mt_core::printable))
        .join("\n")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    plain.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(super) fn render(records: &Records) -> String {
    let mut cases = String::new();
    for record in &records.all {
        let (relation, report) = (&record.relation, escaped(&record.report));
        let body = if record.passed {
            format!("<system-out>{report}</system-out>")
        } else {
            format!("<failure message=\"{}\">{report}</failure>", escaped(&record.status))
        };
        let (name, class, file) = (escaped(&relation.path), escaped(&relation.package), escaped(&relation.file));
        cases += &format!(
            "    <testcase name=\"{name}\" classname=\"{class}\" file=\"{file}\" line=\"{}\" time=\"{:.3}\">{body}</testcase>\n",
            relation.line, record.seconds
        );
    }
    for (number, gap) in (1..).zip(&records.gaps) {
        cases += &format!(
            "    <testcase name=\"incomplete records {number}\" classname=\"metamorphic\"><error message=\"{}\"/></testcase>\n",
            escaped(gap)
        );
    }
    let (failures, errors) = (records.all.iter().filter(|record| !record.passed).count(), records.gaps.len());
    let counts = format!("tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\"", records.all.len() + errors);
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"metamorphic\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}
