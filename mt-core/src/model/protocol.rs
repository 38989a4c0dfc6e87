//! How the tool asks a test for something else than a run.

use crate::codec::{json_enums, json_structs};

/// The variable that asks for the registry.
pub const LIST: &str = "__METAMORPHIC_LIST";

/// The variable that asks for a preview of so many cases. Its name also starts the answer.
pub const PREVIEW: &str = "__METAMORPHIC_PREVIEW";

/// Is set in a test that the tool runs. The tool finds the input of a crash itself, and the test ends with it.
pub const RUN: &str = "__METAMORPHIC_RUN";

/// Starts the line of a preview that says why a case is unusable.
pub const CANNOT_RUN: &str = "  cannot run: ";

/// The variable that asks for the [`Entry`]s of the pin of that number. Its name starts each.
pub const REPRO: &str = "__METAMORPHIC_REPRO";

/// What a running pin tells as it goes, so that a crash or a hang loses nothing.
pub enum Entry {
    NoSuchPin,
    /// Why the pin cannot run.
    Refused(String),
    Began,
    /// It follows the entries of the states that are in it.
    Input {
        name: String,
        value: Typed,
    },
    /// A state of this type is built. Its first step is its `let`.
    Start(String),
    /// `names` stand in the code for the values that follow.
    Step {
        code: String,
        names: Vec<String>,
    },
    Value(Typed),
    /// The last step was not taken.
    Skipped,
    Passed(Argument),
    /// This method call takes its receiver by value.
    Consumed(String),
    Returned(Call),
    Ended {
        has_failed: bool,
        claim: Option<String>,
        sides: Vec<String>,
    },
}

/// A value's `type_name` and its `Debug` text.
pub struct Typed {
    pub ty: String,
    pub text: String,
}

pub struct Argument {
    pub call: String,
    pub position: u64,
    /// The type of what is written there.
    pub held: String,
    /// How it reaches the parameter, by the names in `support::fit`.
    pub way: String,
}

pub struct Call {
    pub text: String,
    pub value: Typed,
    pub has_drawn: bool,
    /// Whether the value is the argument that it changed.
    pub is_in_place: bool,
    /// Whether the value is the list of its result's items.
    pub is_iterator: bool,
}

json_structs! {
    Typed { ty, text }
    Argument { call, position, held, way }
    Call { text, value, has_drawn, is_in_place, is_iterator }
}

json_enums! {
    Entry {
        NoSuchPin, Refused(cause), Began, Input { name, value }, Start(state), Step { code, names },
        Value(value), Skipped, Passed(argument), Consumed(call), Returned(call),
        Ended { has_failed, claim, sides }
    }
}
