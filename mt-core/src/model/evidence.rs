//! The signs, gathered across the cases of a run, that it checked something.

/// A thing that should happen in at least one case.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sign {
    pub kind: SignKind,
    pub subject: String,
    pub seen: bool,
    /// The hash of the one output so far, for a sign that outputs vary.
    pub output: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SignKind {
    InputChanged,
    OutputVaried,
    /// The same, for a function that runs once in the statement and so may be a constant bound.
    AnyOutputVaried,
    SetHadElements,
    OutputBeyondTolerance,
    /// A call whose `bool` is dropped was able to change something.
    DroppedCallChanged,
    /// A type accepted a value for this field or variant.
    PartAccepted,
    /// This step of a `states!` was taken.
    StepTaken,
    /// Never seen: it is noted only when this step, which only reads, gives an `Err`.
    StepErrorChecked,
    /// A step gave `behave_alike` a result to compare.
    ResultCompared,
    /// This rewrite rule was applied.
    RuleApplied,
}

impl SignKind {
    /// Whether each subject needs the sign, and not just any one.
    fn is_per_subject(self) -> bool {
        !matches!(
            self,
            Self::InputChanged | Self::SetHadElements | Self::OutputBeyondTolerance
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub name: String,
    /// Cases that held and were of this kind.
    pub held: u64,
    pub violated: u64,
    /// The share of cases that `cover` demands.
    pub required: f64,
}

/// How many outputs of a function were empty, counted until there are clearly enough others.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outputs {
    pub function: String,
    pub empty: u64,
    pub others: u64,
}

/// Whether the cases can be counted off instead of sampled.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    /// The number of combinations of fixtures.
    pub fixtures: u64,
    /// How many of the first cases are the examples of a `like`.
    pub examples: u64,
    pub sampled: bool,
}

impl Extent {
    pub(crate) fn with(self, other: Self) -> Self {
        let fixtures = if other.fixtures > self.fixtures {
            other.fixtures
        } else {
            self.fixtures
        };
        let examples = if other.examples > self.examples {
            other.examples
        } else {
            self.examples
        };
        Self {
            fixtures,
            examples,
            sampled: self.sampled | other.sampled,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub signs: Vec<Sign>,
    pub labels: Vec<Label>,
    pub attempts: Vec<super::Attempts>,
    /// Where answers came from, if not from the real system.
    pub origins: Vec<String>,
    /// Outputs that were an `Ok` or a `Some`, counted until there are clearly enough.
    pub answers: u64,
    /// Outputs that were an `Err` or a `None` in that time.
    pub refusals: u64,
    pub outputs: Vec<Outputs>,
    pub extent: Extent,
}

impl Evidence {
    /// Whether the sign has now been seen.
    pub(crate) fn add_sign(&mut self, sign: Sign) -> bool {
        let has_subject = sign.kind.is_per_subject();
        let is_same = |known: &&mut Sign| {
            known.kind == sign.kind && (!has_subject || known.subject == sign.subject)
        };
        let Some(known) = self.signs.iter_mut().find(is_same) else {
            let seen = sign.seen;
            self.signs.push(sign);
            return seen;
        };
        known.seen |= sign.seen || known.output != sign.output;
        known.seen
    }

    /// The position of the label with this name, which is added if it is new.
    pub(crate) fn label(&mut self, name: &str, required: f64) -> usize {
        let position = self
            .labels
            .iter()
            .position(|known| known.name == name)
            .unwrap_or(self.labels.len());
        if position == self.labels.len() {
            self.labels.push(Label {
                name: name.into(),
                held: 0,
                violated: 0,
                required,
            });
        }
        self.labels[position].required = self.labels[position].required.max(required);
        position
    }

    /// The function's counts with these.
    pub(crate) fn add_outputs(&mut self, more: Outputs) -> &Outputs {
        let Some(position) = self
            .outputs
            .iter()
            .position(|known| known.function == more.function)
        else {
            self.outputs.push(more);
            return &self.outputs[self.outputs.len() - 1];
        };
        let known = &mut self.outputs[position];
        known.empty += more.empty;
        known.others += more.others;
        known
    }

    pub(crate) fn add_origin(&mut self, origin: &str) {
        if !self.origins.iter().any(|known| known == origin) {
            self.origins.push(origin.into());
        }
    }

    /// Adds what another thread or process saw.
    pub(crate) fn merge(&mut self, other: Self) {
        for sign in other.signs {
            self.add_sign(sign);
        }
        for label in other.labels {
            let position = self.label(&label.name, label.required);
            self.labels[position].held += label.held;
            self.labels[position].violated += label.violated;
        }
        for attempts in other.attempts {
            attempts.add_to(&mut self.attempts);
        }
        for origin in other.origins {
            self.add_origin(&origin);
        }
        for outputs in other.outputs {
            self.add_outputs(outputs);
        }
        self.answers += other.answers;
        self.refusals += other.refusals;
        self.extent = self.extent.with(other.extent);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_output(hash: u64) -> Evidence {
        let mut evidence = Evidence::default();
        evidence.add_sign(Sign {
            kind: SignKind::OutputVaried,
            subject: "f".into(),
            seen: false,
            output: Some(hash),
        });
        let position = evidence.label("small", 0.1);
        evidence.labels[position].held = 2;
        evidence
    }

    #[test]
    fn outputs_vary_across_threads_and_labels_add_up() {
        let mut evidence = with_output(1);
        evidence.merge(with_output(1));
        assert!(!evidence.signs[0].seen);
        evidence.merge(with_output(2));
        assert!(evidence.signs[0].seen);
        assert_eq!((evidence.signs.len(), evidence.labels[0].held), (1, 6));
    }
}
