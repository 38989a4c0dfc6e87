//! The results of a step of `states!`.

use proc_macro2::TokenStream;

use super::Emitter;
use crate::passes::steps::last_result;
use crate::tokens::code;
use crate::tree::Id;

impl Emitter<'_> {
    /// What takes in the `value` of the statement `id`.
    pub(super) fn step_result(&self, id: Id) -> TokenStream {
        let at = self.tree[id].span;
        let hole = code!(at => __mt::Hole::of(&value));
        let is_last = last_result(self.tree) == Some(id);
        let bare = (is_last && self.tree.ends_bare)
            .then(|| code!(at => let _: &dyn __mt::EndsAStep = &(&&#hole).step_ending();));
        let error = self.plan.reading.as_ref().filter(|_| is_last).map(|uses| {
            let changes = self.any_written(uses);
            code!(at => if !#changes && (&&#hole).is_error()(&value) { turn.dropped_an_error(); })
        });
        let last = self.at_last_result.iter().filter(|_| is_last);
        code!(at =>
            let value = (&&&&#hole).step_result().of(turn, value);
            #bare
            #error
            if turn.is_shown() { turn.result(&value, (&&#hole).text_of_result()(&value), #is_last); }
            #(#last)*
        )
    }

    /// Tells the turn of a value that may hold a lock until the step ends.
    pub(super) fn held_in_step(&self, id: Id, code: TokenStream) -> TokenStream {
        code!(self.tree[id].span => (match (#code) { value => { turn.holds(&value); value } }))
    }
}
