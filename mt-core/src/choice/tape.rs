//! Reads one record while writing the next.

use super::tree::{Choice, NOTHING, REDRAW};

/// What follows the last recorded choice of a group.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum WhenSpent {
    /// The simplest choices, so that a shrunk record stays small.
    #[default]
    Simplest,
    /// Random ones, so that a mutated record grows into a whole case.
    Random,
}

/// The open groups of the case being built, outermost first.
#[derive(Clone, Default)]
pub(crate) struct Tape {
    frames: Vec<Frame>,
    when_spent: WhenSpent,
}

#[derive(Clone)]
struct Frame {
    /// `None` while choices are random.
    unread: Option<std::vec::IntoIter<Choice>>,
    written: Choice,
}

impl Tape {
    pub(crate) fn new(record: Option<Choice>, when_spent: WhenSpent) -> Self {
        let mut tape = Self {
            frames: Vec::new(),
            when_spent,
        };
        tape.push(record, NOTHING.clone());
        tape
    }

    /// The next recorded choice, or `None` if it is to be random.
    pub(crate) fn read(&mut self) -> Option<Choice> {
        let next = self.frames.last_mut()?.unread.as_mut()?.next();
        match self.when_spent {
            WhenSpent::Simplest => Some(next.unwrap_or_else(|| NOTHING.clone())),
            WhenSpent::Random => next.filter(|next| *next != REDRAW),
        }
    }

    /// Makes `choice` the next one read, in place of what was left.
    pub(crate) fn read_next(&mut self, choice: Choice) {
        if let Some(frame) = self.frames.last_mut() {
            frame.unread = Some(vec![choice].into_iter());
        }
    }

    /// What has been written in the innermost open group.
    pub(crate) fn written(&mut self) -> Option<&mut Vec<Choice>> {
        self.frames.last_mut()?.written.items_mut()
    }

    pub(crate) fn write(&mut self, choice: Choice) {
        if let Some(items) = self.written() {
            items.push(choice);
        }
    }

    /// Opens `shell`, whose items are read from `source`.
    pub(crate) fn push(&mut self, source: Option<Choice>, shell: Choice) {
        let unread = source.map(|source| source.into_items().into_iter());
        self.frames.push(Frame {
            unread,
            written: shell,
        });
    }

    pub(crate) fn pop(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.write(frame.written);
        }
    }

    pub(crate) fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Closes the groups that an unwind left open, down to `depth`.
    pub(crate) fn close_to(&mut self, depth: usize) {
        while self.frames.len() > depth {
            self.pop();
        }
    }

    pub(crate) fn finish(mut self) -> Choice {
        self.close_to(1);
        self.frames
            .pop()
            .map_or_else(|| NOTHING.clone(), |frame| frame.written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::choice::Role;

    fn int(value: i128) -> Choice {
        Choice::int(value, 0, 9, Role::Number)
    }

    #[test]
    fn a_spent_record_goes_on_as_asked() {
        let record = Choice::group(vec![int(1)]);
        let mut shrunk = Tape::new(Some(record.clone()), WhenSpent::Simplest);
        assert_eq!(
            [shrunk.read(), shrunk.read()],
            [Some(int(1)), Some(NOTHING.clone())]
        );
        let mut mutated = Tape::new(Some(record), WhenSpent::Random);
        assert_eq!([mutated.read(), mutated.read()], [Some(int(1)), None]);
    }

    #[test]
    fn a_group_that_reads_too_little_does_not_shift_its_neighbour() {
        let record = Choice::group(vec![Choice::group(vec![int(1), int(2)]), int(3)]);
        let mut tape = Tape::new(Some(record), WhenSpent::Simplest);
        let group = tape.read();
        tape.push(group, NOTHING.clone());
        assert_eq!(tape.read(), Some(int(1)));
        tape.pop();
        assert_eq!(tape.read(), Some(int(3)));
    }

    #[test]
    fn finishing_closes_open_groups() {
        let mut tape = Tape::new(None, WhenSpent::Simplest);
        tape.push(None, NOTHING.clone());
        tape.write(int(4));
        assert_eq!(
            tape.finish(),
            Choice::group(vec![Choice::group(vec![int(4)])])
        );
    }
}
