//! Shows where the two sides of a comparison differ, if that is hard to see.

use diff::Result as Edit;

use super::layout;
use super::page::{GREEN, Page, RED, VALUE_WIDTH};
use crate::model::Line;
use crate::text::first_difference;

/// A line longer than this is hard to compare by eye.
const LONG: usize = 60;
/// The equal lines shown on each side of a change.
const CONTEXT: usize = 2;
const MAX_LINES: usize = 40;
/// Aligning two lists takes time and memory for each pair of their lines.
const MAX_PAIRS: usize = 1 << 22;

fn edits<'a>(left: &'a [String], right: &'a [String]) -> Vec<Edit<&'a String>> {
    let same = |(a, b): &(&String, &String)| a == b;
    let head = left.iter().zip(right).take_while(same).count();
    let ends = left[head..].iter().rev().zip(right[head..].iter().rev());
    let tail = ends.take_while(same).count();
    if (left.len() - head - tail).saturating_mul(right.len() - head - tail) <= MAX_PAIRS {
        return diff::slice(left, right);
    }
    // Too many to align, so they are compared place by place, and the equal ends are kept.
    let (left, ends) = left.split_at(left.len() - tail);
    let right = &right[..right.len() - tail];
    let mut edits = Vec::new();
    for place in 0..left.len().max(right.len()) {
        match (left.get(place), right.get(place)) {
            (Some(a), Some(b)) if a == b => edits.push(Edit::Both(a, b)),
            (a, b) => edits.extend(a.map(Edit::Left).into_iter().chain(b.map(Edit::Right))),
        }
    }
    edits.extend(ends.iter().map(|line| Edit::Both(line, line)));
    edits
}

/// Each change with the lines around it, under its sign. `@` tells where a later part starts.
fn hunks(edits: &[Edit<&String>]) -> Vec<(char, String)> {
    let (mut lines, mut number, mut has_skipped) = (Vec::new(), 1, false);
    for (position, edit) in edits.iter().enumerate() {
        let near = position.saturating_sub(CONTEXT)..edits.len().min(position + CONTEXT + 1);
        if edits[near]
            .iter()
            .all(|edit| matches!(edit, Edit::Both(..)))
        {
            has_skipped = true;
        } else {
            if std::mem::take(&mut has_skipped) {
                lines.push(('@', format!("line {number}")));
            }
            lines.push(match *edit {
                Edit::Left(line) => ('-', line.clone()),
                Edit::Right(line) => ('+', line.clone()),
                Edit::Both(line, _) => (' ', line.clone()),
            });
        }
        number += usize::from(!matches!(edit, Edit::Right(_)));
    }
    lines
}

impl Page {
    pub(super) fn difference(&mut self, left: &Line, right: &Line) {
        let [first, second] = [left, right].map(|side| layout::lines(&side.value));
        let mut is_hard_to_see = left.value.len().max(right.value.len()) > LONG;
        if first.len().max(second.len()) > 1 {
            let lines = hunks(&edits(&first, &second));
            let is_long = |(sign, line): &(char, String)| *sign != ' ' && line.len() > 2 * LONG;
            is_hard_to_see = lines.iter().any(is_long);
            self.line_diff([&left.name, &right.name], &lines);
        }
        if is_hard_to_see
            && let Some((byte, [left, right])) = first_difference(&left.value, &right.value)
        {
            self.say(&format!(
                "the sides first differ at byte {byte} of their text:"
            ));
            self.painted_line(RED, &format!("- {left}"));
            self.painted_line(GREEN, &format!("+ {right}"));
        }
    }

    fn line_diff(&mut self, [left, right]: [&str; 2], lines: &[(char, String)]) {
        if lines.is_empty() {
            return;
        }
        self.painted_line(RED, &format!("--- {}", self.cut(left, VALUE_WIDTH)));
        self.painted_line(GREEN, &format!("+++ {}", self.cut(right, VALUE_WIDTH)));
        let (shown, hidden) = lines.split_at(lines.len().min(self.most(MAX_LINES)));
        for (sign, line) in shown {
            let line = format!("{sign} {}", self.cut(line, VALUE_WIDTH));
            match sign {
                '-' => self.painted_line(RED, &line),
                '+' => self.painted_line(GREEN, &line),
                _ => self.line(&line),
            }
        }
        if !hidden.is_empty() {
            self.line(&format!("… {} more lines", hidden.len()));
        }
    }
}
