//! Tells `cargo metamorphic repro` what the compiler decided about a call.

use std::any::type_name;

use super::fit::Argument;
use crate::case::Case;
use crate::case::transcript::tell;
use crate::model::protocol::{self, Entry};

/// The bare name of a way or a mode, such as `Borrowed` for `Reading<Borrowed<str>>`.
fn bare(ty: &str) -> &str {
    let names = ty.split('<').filter_map(|path| path.rsplit("::").next());
    let mut names = names.map(|name| name.trim_end_matches('>'));
    names.find(|name| *name != "Reading").unwrap_or_default()
}

pub fn passed<H, P, W>(case: &Case, call: &str, position: u64, _: Argument<H, P, W>) {
    tell_passed(case, call, position, type_name::<H>(), type_name::<W>());
}

fn tell_passed(case: &Case, call: &str, position: u64, held: &str, way: &str) {
    tell(case, &|| {
        Entry::Passed(protocol::Argument {
            call: call.into(),
            position,
            held: held.into(),
            way: bare(way).into(),
        })
    });
}

pub fn received<Mode>(case: &Case, call: &str, _: &Mode) {
    if bare(type_name::<Mode>()) == "Consumes" {
        tell(case, &|| Entry::Consumed(call.into()));
    }
}
