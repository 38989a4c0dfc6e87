//! Tells one failure from another before it is shrunk.

use crate::model::Ending;

/// Violations all have the same.
pub(super) fn signature(ending: &Ending) -> String {
    match ending {
        Ending::Panicked { place, .. } => place.clone(),
        Ending::Crashed { cause } => cause.split(';').next().unwrap_or_default().into(),
        Ending::TimedOut => "hang".into(),
        _ => String::new(),
    }
}
