//! The page. Records go in as JSON, and its script shows them as text only.

use mt_core::codec::ToJson;
use serde_json::json;

use crate::records::Records;

pub(super) fn render(records: &Records) -> Result<String, String> {
    let data = json!({ "summary": super::summary(records), "gaps": records.gaps, "changes": records.changes, "records": Vec::from_iter(records.all.iter().map(ToJson::to_json)) });
    // With no `<` in it, no value can end the script element.
    let data = data.to_string().replace('<', "\\u003c");
    Ok(format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        data = data,
        script = include_str!("page.js")
    ))
}
