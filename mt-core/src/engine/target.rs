//! Names the body that a run executes.

use crate::case::Body;
use crate::model::Description;

/// The code to run, and how a child process finds it again.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub relation: Description,
    pub control: Option<Place>,
    pub body: Body,
}

/// The position of a body among a relation's negative controls.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub control: usize,
    pub attempt: usize,
    pub is_replaced: bool,
}
