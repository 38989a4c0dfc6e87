//! Chat requests, and the reading of their replies.

use mt_core::case::unusable;
use mt_core::text::cut;
use serde_core::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Client;
use crate::calls::{Error, invalid};
use crate::conversation::{Message, Tool, ToolCall};
use crate::fixtures::Fixture;
use crate::json::parse;

const QUOTED: usize = 300;

/// What a client is asked: a user's one message as text or a fixture, or a list of [`Message`]s.
pub trait Prompt {
    /// The conversation so far.
    fn messages(&self) -> Vec<Message>;
}

impl Prompt for str {
    fn messages(&self) -> Vec<Message> {
        vec![Message::user(self)]
    }
}

impl Prompt for String {
    fn messages(&self) -> Vec<Message> {
        self.as_str().messages()
    }
}

impl Prompt for Fixture {
    fn messages(&self) -> Vec<Message> {
        self.text().messages()
    }
}

impl Prompt for [Message] {
    fn messages(&self) -> Vec<Message> {
        self.to_vec()
    }
}

impl<const N: usize> Prompt for [Message; N] {
    fn messages(&self) -> Vec<Message> {
        self.to_vec()
    }
}

impl Prompt for Vec<Message> {
    fn messages(&self) -> Vec<Message> {
        self.clone()
    }
}

impl<P: Prompt + ?Sized> Prompt for &P {
    fn messages(&self) -> Vec<Message> {
        P::messages(self)
    }
}

fn as_json(position: usize, message: &Message) -> Vec<Value> {
    let role = match message {
        Message::System(_) => "system",
        Message::User(_) => "user",
        Message::Assistant(_) => "assistant",
        Message::Tool(call, result) => {
            // Some servers want exactly nine letters and digits.
            let id = format!("call{position:05}");
            let function = json!({ "name": call.name, "arguments": call.arguments });
            let calls = json!([{ "id": id, "type": "function", "function": function }]);
            return vec![
                json!({ "role": "assistant", "content": null, "tool_calls": calls }),
                json!({ "role": "tool", "tool_call_id": id, "content": result }),
            ];
        }
    };
    vec![json!({ "role": role, "content": message.text() })]
}

fn checked_schema(schema: &str) -> Value {
    match parse(schema) {
        Ok(schema) if schema.is_object() => schema,
        _ => unusable(format!(
            "a schema must be a JSON object, and this is not: {}",
            cut(schema, QUOTED)
        )),
    }
}

/// The text of a reply, which a model that only calls tools does not have.
fn content(message: &Value) -> Result<&str, Error> {
    let text = message["content"]
        .as_str()
        .filter(|text| !text.trim().is_empty());
    text.ok_or_else(|| invalid("the reply has no text"))
}

impl Client {
    /// The message of the first choice. `more` is empty, or a comma and further fields.
    fn complete(&self, prompt: &dyn Prompt, more: &str) -> Result<Value, Error> {
        let messages = self
            .instructions
            .iter()
            .map(Message::system)
            .chain(prompt.messages());
        let messages = messages
            .enumerate()
            .flat_map(|(position, message)| as_json(position, &message));
        let mut fields = self.fields.clone();
        fields.insert("model".into(), self.model_name().into());
        fields.insert("messages".into(), messages.collect());
        let mut body = Value::Object(fields).to_string();
        body.insert_str(body.len() - 1, more);
        let reply = self.post("chat/completions", &body)?;
        let choice = &reply["choices"][0];
        let message = &choice["message"];
        let refusal = message["refusal"].as_str().filter(|text| !text.is_empty());
        match (choice["finish_reason"].as_str(), refusal) {
            (_, Some(refusal)) => Err(invalid(format!("the model refused: {refusal}"))),
            (Some("content_filter"), _) => Err(invalid("a content filter withheld the reply")),
            (Some("length"), _) => {
                let start = cut(content(message).unwrap_or_default(), QUOTED);
                Err(invalid(format!("the reply ran out of tokens: {start}")))
            }
            _ if message.is_object() => Ok(message.clone()),
            _ => Err(format!(
                "this is no chat completion: {}",
                cut(&reply.to_string(), QUOTED)
            )
            .into()),
        }
    }

    /// The model's reply, as text.
    ///
    /// ```no_run
    /// let capital = metamorphic::chat::Client::from_env().ask("What is the capital of Peru?")?;
    /// # Ok::<_, metamorphic::calls::Error>(())
    /// ```
    pub fn ask(&self, prompt: &(impl Prompt + ?Sized)) -> Result<String, Error> {
        content(&self.complete(&prompt, "")?).map(String::from)
    }

    /// The model's reply, which is asked to follow a JSON Schema. A schema that has
    /// `"additionalProperties": false` is sent as `strict`.
    ///
    /// ```no_run
    /// let schema = r#"{"type": "object", "properties": {"year": {"type": "integer"}}}"#;
    /// let reply: std::collections::BTreeMap<String, u32> =
    ///     metamorphic::chat::Client::from_env().json("When did Apollo 11 land?", schema)?;
    /// # Ok::<_, metamorphic::calls::Error>(())
    /// ```
    pub fn json<T: DeserializeOwned>(
        &self,
        prompt: &(impl Prompt + ?Sized),
        schema: impl ToString,
    ) -> Result<T, Error> {
        let schema = schema.to_string();
        let is_strict = checked_schema(&schema)["additionalProperties"] == false;
        let format = format!(r#"{{"name":"answer","strict":{is_strict},"schema":{schema}}}"#);
        let more = format!(r#","response_format":{{"type":"json_schema","json_schema":{format}}}"#);
        let message = self.complete(&prompt, &more)?;
        let text = content(&message)?;
        serde_json::from_str(text)
            .map_err(|error| invalid(format!("{error}, in the reply {}", cut(text, QUOTED))))
    }

    /// The calls that the model chooses among `tools`. There are none if it answers in words.
    ///
    /// ```no_run
    /// use metamorphic::{chat::Client, conversation::shop_tools};
    ///
    /// let calls = Client::from_env().calls("Please cancel order A-1.", &shop_tools())?;
    /// # Ok::<_, metamorphic::calls::Error>(())
    /// ```
    pub fn calls(
        &self,
        prompt: &(impl Prompt + ?Sized),
        tools: &[Tool],
    ) -> Result<Vec<ToolCall>, Error> {
        let offers = Vec::from_iter(tools.iter().map(|tool| {
            checked_schema(&tool.parameters);
            let (name, description, schema) =
                (json!(tool.name), json!(tool.description), &tool.parameters);
            let function =
                format!(r#"{{"name":{name},"description":{description},"parameters":{schema}}}"#);
            format!(r#"{{"type":"function","function":{function}}}"#)
        }));
        let more = (!tools.is_empty()).then(|| format!(r#","tools":[{}]"#, offers.join(",")));
        let message = self.complete(&prompt, &more.unwrap_or_default())?;
        let read = |call: &Value| {
            let function = &call["function"];
            let name = function["name"].as_str().unwrap_or_default();
            let arguments = function["arguments"].as_str().unwrap_or_default();
            if tools.iter().all(|tool| tool.name != name) {
                return Err(invalid(format!(
                    "the model called {name:?}, which is not on offer"
                )));
            }
            match parse(arguments) {
                Ok(json) if json.is_object() => Ok(ToolCall::new(name, arguments)),
                _ => Err(invalid(format!(
                    "the arguments of `{name}` are no JSON object: {}",
                    cut(arguments, QUOTED)
                ))),
            }
        };
        message["tool_calls"]
            .as_array()
            .into_iter()
            .flatten()
            .map(read)
            .collect()
    }
}
