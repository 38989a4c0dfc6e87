//! Reads one record while writing the next.

use super::choice::{Choice, NOTHING};

/// The open groups of the case being built, outermost first.
#[derive(Clone, Default)]
pub(crate) struct Tape {
    frames: Vec<Frame>,
}

#[derive(Clone)]
struct Frame {
    /// `None` while choices are random.
    unread: Option<std::vec::IntoIter<Choice>>,
    written: Choice,
}

impl Tape {
    pub(crate) fn start(&mut self, record: Option<Choice>) {
        self.frames.clear();
        self.push(record, NOTHING.clone());
    }

    /// The next recorded choice, or `None` if it is to be random.
    pub(crate) fn read(&mut self) -> Option<Choice> {
        let unread = self.frames.last_mut()?.unread.as_mut()?;
        Some(unread.next().unwrap_or_else(|| NOTHING.clone()))
    }

    pub(crate) fn write(&mut self, choice: Choice) {
        if let Some(items) = self.frames.last_mut().and_then(|frame| frame.written.items_mut()) {
            items.push(choice);
        }
    }

    pub(crate) fn first_written(&mut self) -> Option<&mut Choice> {
        self.frames.last_mut()?.written.items_mut()?.first_mut()
    }

    /// Opens `shell`, whose items are read from `source`.
    pub(crate) fn push(&mut self, source: Option<Choice>, shell: Choice) {
        let unread = source.map(|source| source.into_items().into_iter());
        self.frames.push(Frame { unread, written: shell });
    }

    pub(crate) fn pop(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.write(frame.written);
        }
    }

    /// Closes whatever a panic left open, and gives the record.
    pub(crate) fn finish(&mut self) -> Choice {
        while self.frames.len() > 1 {
            self.pop();
        }
        self.frames.pop().map_or_else(|| NOTHING.clone(), |frame| frame.written)
    }
}
