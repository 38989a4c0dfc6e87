//! The text of a report as it grows: indented, safe for a terminal, and cut to a readable length.

use crate::text::{cut, printable};

pub(super) const VALUE_WIDTH: usize = 160;
/// Of one message.
const MAX_LINES: usize = 10;

pub(super) const RED: &str = "1;31";
pub(super) const GREEN: &str = "32";
pub(super) const YELLOW: &str = "1;33";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Plain,
    Coloured,
    /// Plain, with nothing cut.
    Whole,
}

pub(super) struct Page {
    pub text: String,
    style: Style,
}

impl Page {
    pub(super) fn new(style: Style) -> Self {
        Self {
            text: String::new(),
            style,
        }
    }

    pub(super) fn paint(&self, colour: &str, text: &str) -> String {
        if self.style == Style::Coloured {
            format!("\x1b[{colour}m{text}\x1b[0m")
        } else {
            text.into()
        }
    }

    /// `limit`, unless nothing is to be cut.
    pub(super) fn most(&self, limit: usize) -> usize {
        if self.style == Style::Whole {
            usize::MAX / 2
        } else {
            limit
        }
    }

    pub(super) fn cut(&self, text: &str, width: usize) -> String {
        cut(text, self.most(width))
    }

    /// Every piece of a user's text passes through here or through `painted_line`.
    pub(super) fn line(&mut self, text: &str) {
        self.text += &format!("  {}\n", printable(text));
    }

    pub(super) fn painted_line(&mut self, colour: &str, text: &str) {
        self.text += &format!("  {}\n", self.paint(colour, &printable(text)));
    }

    pub(super) fn say(&mut self, text: &str) {
        let text = self.cut(text, 5 * VALUE_WIDTH);
        for line in text.split('\n').take(self.most(MAX_LINES)) {
            self.line(line);
        }
    }

    /// The first and the last of many lines. `omitted` more are missing between them already.
    pub(super) fn ends(&mut self, lines: &[String], most: usize, omitted: usize, noun: &str) {
        let kept = lines.len().min(self.most(most));
        let hidden = kept / 2..kept / 2 + lines.len() - kept;
        lines[..hidden.start]
            .iter()
            .for_each(|line| self.line(line));
        if hidden.len() + omitted > 0 {
            self.line(&format!("… {} more {noun}", hidden.len() + omitted));
        }
        lines[hidden.end..].iter().for_each(|line| self.line(line));
    }

    pub(super) fn gap(&mut self) {
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }
}
