//! The checks that can warn about a run.

/// A reason to doubt a run in which no case failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    ConstantOutput,
    EmptySets,
    WideTolerance,
    ManyDiscards,
    UnchangedInput,
    Errors,
    OnlyErrors,
    DroppedResult,
    OtherThread,
    WeakGroup,
    EmptyOutputs,
    RefusedPart,
    UntakenStep,
    DroppedError,
    NothingCompared,
    UnusedRule,
    StalePin,
}

const NAMES: &[(Check, &str)] = &[
    (Check::ConstantOutput, "constant_output"),
    (Check::EmptySets, "empty_sets"),
    (Check::WideTolerance, "wide_tolerance"),
    (Check::ManyDiscards, "many_discards"),
    (Check::UnchangedInput, "unchanged_input"),
    (Check::Errors, "errors"),
    (Check::OnlyErrors, "only_errors"),
    (Check::DroppedResult, "dropped_result"),
    (Check::OtherThread, "other_thread"),
    (Check::WeakGroup, "weak_group"),
    (Check::EmptyOutputs, "empty_outputs"),
    (Check::RefusedPart, "refused_part"),
    (Check::UntakenStep, "untaken_step"),
    (Check::DroppedError, "dropped_error"),
    (Check::NothingCompared, "nothing_compared"),
    (Check::UnusedRule, "unused_rule"),
    (Check::StalePin, "stale_pin"),
];

impl Check {
    pub fn named(name: &str) -> Option<Self> {
        NAMES
            .iter()
            .find(|(_, known)| *known == name)
            .map(|(check, _)| *check)
    }

    /// The name that `allow` takes.
    pub fn name(self) -> &'static str {
        NAMES
            .iter()
            .find(|(check, _)| *check == self)
            .map_or("", |(_, name)| name)
    }

    /// A stale pin is mended in its file, so no option accepts it.
    pub fn can_be_allowed(self) -> bool {
        self != Self::StalePin
    }

    pub fn allowable_names() -> Vec<&'static str> {
        NAMES
            .iter()
            .filter(|(check, _)| check.can_be_allowed())
            .map(|(_, name)| *name)
            .collect()
    }
}
