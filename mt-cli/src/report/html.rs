//! The page. Records go in as JSON, and its script shows them as text only.

use serde_json::{Value, json};

use crate::records::Records;

pub(super) fn render(records: &Records) -> String {
    let data = json!({ "summary": super::summary(records), "gaps": records.gaps, "records": Value::from_iter(records.all.iter().map(|record| record.whole.clone())) });
    // With no `<` in it, no value can end the script element.
    let data = data.to_string().replace('<', "\\u003c");
    format!(include_str!("page.html"), style = include_str!("page.css"), data = data, script = include_str!("page.js"))
}
