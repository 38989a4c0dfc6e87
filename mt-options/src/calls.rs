//! What `METAMORPHIC_CALLS` asks of recordings.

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
