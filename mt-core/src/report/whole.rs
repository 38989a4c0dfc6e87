//! Writes the uncut report to a file, where the terminal's is cut.

use std::path::{Path, PathBuf};

use super::page::Style;
use super::terminal::styled;
use crate::files;
use crate::model::Outcome;

/// Beside the folder of the test binary, as in `target/debug/metamorphic`.
fn folder() -> Option<PathBuf> {
    let binary = std::env::current_exe().ok()?;
    let is_cargos = |folder: &&Path| folder.ends_with("deps") || folder.ends_with("examples");
    let folder = binary.parent()?;
    let profile = Some(folder).filter(is_cargos).and_then(Path::parent);
    Some(profile.unwrap_or(folder).join("metamorphic"))
}

pub(crate) fn keep(outcome: &mut Outcome) {
    if outcome.problem.is_none() && outcome.warnings.is_empty() {
        return;
    }
    let whole = styled(outcome, Style::Whole);
    if whole == styled(outcome, Style::Plain) {
        return;
    }
    let relation = &outcome.relation;
    let path = folder().unwrap_or_default().join(format!(
        "{}.{}.{}.txt",
        relation.package(),
        relation.target_kind(),
        files::name_for(relation.path())
    ));
    outcome.whole_note = Some(match files::write_atomically(&path, &whole) {
        Ok(()) => format!("uncut: {}", path.display()),
        Err(error) => format!(
            "cannot write the uncut report to {}: {error}",
            path.display()
        ),
    });
}
