//! Builds programs of candidates, and leaves out those that do not compile.

use std::ops::Range;
use std::path::PathBuf;

use super::scratch_crate::{Errors, ScratchCrate};

/// The compiler's memory grows with the candidates in a program, and each program costs a link.
const LARGEST_PROGRAM: usize = 200;
const SMALLEST_PROGRAM: usize = 20;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Takes out the candidates in whose lines an error stands.
fn drop_culprits(
    kept: &mut Vec<usize>,
    places: &[Range<usize>],
    errors: &Errors,
) -> Result<(), String> {
    let before = kept.len();
    let mut places = places.iter();
    kept.retain(|_| {
        places
            .next()
            .is_some_and(|place| !errors.iter().any(|(line, _)| place.contains(line)))
    });
    if kept.len() < before {
        return Ok(());
    }
    let first = errors.first().map_or("", |(_, message)| message);
    Err(format!(
        "the candidates do not compile, and none of them is to blame; name fewer items, and report this:\n{first}"
    ))
}

/// The position of each candidate that compiles, in order, and the executable that holds it.
/// `source` gives a program, and the lines that each candidate has in it.
pub fn compile(
    scratch: &ScratchCrate,
    positions: &[usize],
    source: impl Fn(&[usize]) -> (String, Vec<Range<usize>>),
) -> Result<Vec<(usize, PathBuf)>, String> {
    let count = positions.len().div_ceil(LARGEST_PROGRAM);
    let size = positions.len().div_ceil(count.next_multiple_of(cores()));
    let parts = positions.chunks(size.max(SMALLEST_PROGRAM));
    let mut waiting = Vec::from_iter(parts.map(Vec::from).enumerate());
    let mut compiled = Vec::new();
    while !waiting.is_empty() {
        let (codes, places): (Vec<_>, Vec<_>) = waiting
            .iter()
            .map(|(number, kept)| {
                let (code, places) = source(kept);
                ((format!("candidates_{number}"), code), places)
            })
            .unzip();
        let built = scratch.build(&codes)?.into_iter().zip(places);
        for ((number, mut kept), (built, places)) in
            std::mem::take(&mut waiting).into_iter().zip(built)
        {
            match built {
                Ok(program) => compiled.extend(kept.iter().map(|&at| (at, program.clone()))),
                Err(errors) => {
                    drop_culprits(&mut kept, &places, &errors)?;
                    waiting.extend((!kept.is_empty()).then_some((number, kept)));
                }
            }
        }
    }
    compiled.sort();
    Ok(compiled)
}
