//! How the tool asks a test for something else than a run.

/// The variable that asks for the registry.
pub const LIST: &str = "__METAMORPHIC_LIST";

/// The variable that asks for a preview of so many cases. Its name also starts the answer.
pub const PREVIEW: &str = "__METAMORPHIC_PREVIEW";

/// Is set in a test that the tool runs. The tool finds the input of a crash itself, and the test ends with it.
pub const RUN: &str = "__METAMORPHIC_RUN";

/// Starts the line of a preview that says why a case is unusable.
pub const CANNOT_RUN: &str = "  cannot run: ";
