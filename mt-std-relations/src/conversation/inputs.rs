//! The default inputs of the packs.

use mt_core::generate::{Gen, draw, from_fn, one_of};

use super::{Message, Tool, ToolCall};

/// A request, the call that it led to, and that call's result.
///
/// ```
/// use metamorphic::conversation::{Lookup, ToolCall};
///
/// let lookup = Lookup::new("Is it sunny?", ToolCall::new("weather", "{}"), "Rain all day.");
/// assert_eq!(lookup.messages().len(), 2);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lookup(Vec<Message>);

impl Lookup {
    /// One of your own, as from a fixture.
    pub fn new(request: impl Into<String>, call: ToolCall, result: impl Into<String>) -> Self {
        Self(vec![
            Message::user(request),
            Message::Tool(call, result.into()),
        ])
    }

    /// The conversation up to the result.
    #[inline]
    pub fn messages(&self) -> Vec<Message> {
        self.0.clone()
    }
}

/// A shop's tools: `track_order`, `cancel_order`, `refund_order` and `send_invoice`.
///
/// ```
/// assert_eq!(metamorphic::conversation::shop_tools()[0].name, "track_order");
/// ```
#[inline]
pub fn shop_tools() -> Vec<Tool> {
    let tools = [
        ("track_order", "Says where an order is."),
        ("cancel_order", "Cancels an order."),
        ("refund_order", "Pays an order back."),
        ("send_invoice", "Sends the invoice of an order."),
    ];
    Vec::from(tools.map(|(name, description)| Tool::new(name, description, &["order"])))
}

#[inline]
fn order() -> String {
    format!("A-{}", draw(one_of(1_000..2_000)))
}

#[inline]
fn request(order: &str) -> String {
    let request = draw(one_of([
        "Can you track {}?",
        "Please cancel {}.",
        "I would like a refund for {}.",
        "Send me the invoice for {}, please.",
    ]));
    request.replace("{}", order)
}

/// Requests that exactly one of [`shop_tools`] serves.
///
/// ```
/// # use metamorphic::conversation::*;
/// let relations = metamorphic::suite! { for request in requests() { request.contains("order A-") } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn requests() -> Gen<String> {
    from_fn(|| request(&format!("order {}", order())))
}

/// A made-up fact, and a request that cannot be served without it.
///
/// ```
/// # use metamorphic::conversation::*;
/// let relations = metamorphic::suite! { for (fact, _) in facts() { fact.contains("A-") } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn facts() -> Gen<(String, String)> {
    from_fn(|| {
        (
            format!("My order number is {}.", order()),
            request("that order"),
        )
    })
}

/// Orders that were tracked with [`shop_tools`], after which there is nothing more to call.
///
/// ```
/// # use metamorphic::conversation::*;
/// let relations = metamorphic::suite! { for lookup in lookups() { lookup.messages().len() == 2 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn lookups() -> Gen<Lookup> {
    from_fn(|| {
        let order = order();
        let status = draw(one_of(["packed", "in transit", "delivered"]));
        Lookup::new(
            format!("Can you track order {order}?"),
            ToolCall::new("track_order", format!(r#"{{"order": "{order}"}}"#)),
            format!(r#"{{"order": "{order}", "status": "{status}"}}"#),
        )
    })
}
