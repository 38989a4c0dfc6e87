//! Tells `cargo metamorphic repro` the steps of a state.

use std::fmt::Debug;

use super::Piece;
use crate::case::Case;
use crate::case::transcript::{tell, typed};
use crate::model::protocol::Entry;

pub(super) fn start(case: &Case, state: &str, pieces: &[Piece]) {
    tell(case, &|| Entry::Start(state.into()));
    step(case, pieces);
}

#[inline(always)]
pub(super) fn step(case: &Case, pieces: &[Piece]) {
    tell(case, &|| entry(pieces));
}

/// A value keeps its binder's name. That of a pattern or of a `draw` gets one.
fn entry(pieces: &[Piece]) -> Entry {
    let (mut code, mut names) = (String::new(), Vec::new());
    for piece in pieces {
        match *piece {
            Piece::Code(text) => code += text,
            Piece::Value(position, written) => {
                names.resize(names.len().max(position + 1), String::new());
                let is_name = written.chars().all(|c| c.is_alphanumeric() || c == '_');
                names[position] = if is_name {
                    written.into()
                } else {
                    format!("value_{position}")
                };
                code += &names[position];
            }
        }
    }
    Entry::Step { code, names }
}

pub(super) fn value(case: &Case, ty: &str, value: &dyn Debug) {
    tell(case, &|| Entry::Value(typed(ty, value)));
}

#[inline(always)]
pub(super) fn skipped(case: &Case) {
    tell(case, &|| Entry::Skipped);
}
