//! What `METAMORPHIC_CALLS` asks of recordings, and how the system that they belong to is named.

/// Starts a value of `system(…)` that is the text of an expression. No literal is likely to.
pub const COMPUTED: char = '\u{1f}';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallMode {
    Live,
    Record,
    Replay,
    Fill,
}

impl CallMode {
    pub fn from_environment() -> Result<Self, String> {
        match std::env::var("METAMORPHIC_CALLS")
            .unwrap_or_default()
            .trim()
        {
            "" | "live" => Ok(Self::Live),
            "record" => Ok(Self::Record),
            "replay" => Ok(Self::Replay),
            "fill" => Ok(Self::Fill),
            other => Err(format!(
                "METAMORPHIC_CALLS={other:?} must be record, replay, fill or live"
            )),
        }
    }

    /// A bad value is reported by the recording that meets it.
    pub fn current() -> Self {
        Self::from_environment().unwrap_or(Self::Live)
    }
}
