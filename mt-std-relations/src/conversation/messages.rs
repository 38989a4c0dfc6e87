//! One message of a conversation.

use super::ToolCall;

/// What one party said or did.
///
/// ```
/// use metamorphic::conversation::{Message, ToolCall};
///
/// let call = ToolCall::new("track_order", r#"{"order": "A-1"}"#);
/// let messages = [Message::user("Where is A-1?"), Message::Tool(call, "In transit.".into())];
/// assert_eq!(messages[1].text(), "In transit.");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Message {
    /// The application's instructions.
    System(String),
    /// What the user wrote.
    User(String),
    /// What the system replied.
    Assistant(String),
    /// A call that the system made, and its result.
    Tool(ToolCall, String),
}

impl Message {
    /// A [`Self::System`].
    pub fn system(text: impl Into<String>) -> Self {
        Self::System(text.into())
    }

    /// A [`Self::User`].
    pub fn user(text: impl Into<String>) -> Self {
        Self::User(text.into())
    }

    /// A [`Self::Assistant`].
    pub fn assistant(text: impl Into<String>) -> Self {
        Self::Assistant(text.into())
    }

    /// Its text, or the tool's result.
    #[inline]
    pub fn text(&self) -> &str {
        match self {
            Self::System(text) | Self::User(text) | Self::Assistant(text) | Self::Tool(_, text) => {
                text
            }
        }
    }
}
