//! Keeps the steps of a state in its pin, even if one never returns or they change places.

use super::Case;
use crate::model::{Event, Stale, Step};

impl Case {
    /// Runs the code of a step, as [`Self::contain`] does.
    ///
    /// A step that crashes or hangs takes the record of its case with it. So the supervisor runs
    /// the case again, and has that step end in the same way without running it.
    pub(crate) fn contain_step(&self, code: &mut dyn FnMut()) {
        if !self.journal.has_listener() || !self.chooser.is_recording() {
            return self.contain(code);
        }
        let number = self.inputs.extras().count_step();
        if let Some(fatal) = &*self.inputs.fatal_step.borrow()
            && fatal.number == number
        {
            return self.conclusion.end(fatal.ending.clone());
        }
        self.journal.tell(Event::InStep(Some(number)));
        self.contain(code);
        self.journal.tell(Event::InStep(None));
    }

    /// The step to take for the `chosen` one of `count`. A pin takes the step that had this
    /// position when it was written, wherever that stands now.
    pub(crate) fn step_for(
        &self,
        chosen: usize,
        count: usize,
        text_of: &dyn Fn(usize) -> String,
    ) -> usize {
        if !self.chooser.is_recording() {
            return chosen;
        }
        let pinned = self.inputs.pinned_steps();
        if pinned.is_empty() {
            if self.journal.wants_values() {
                self.journal.add(Event::Step(Step {
                    position: chosen,
                    text: text_of(chosen),
                }));
            }
            return chosen;
        }
        let was_chosen = |position: &usize| {
            let text = text_of(*position);
            (pinned.iter()).any(|step| step.position == chosen && step.text == text)
        };
        let found = [chosen].into_iter().chain(0..count).find(was_chosen);
        found.unwrap_or_else(|| {
            self.journal.add(Event::Stale(Stale::Step));
            chosen
        })
    }
}
