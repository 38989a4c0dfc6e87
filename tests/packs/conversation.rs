use metamorphic::conversation::{Message, Tool, ToolCall};

/// The tool whose name has a word of the text, on the order that the text names.
fn call_for(text: &str, tools: &[Tool]) -> Option<ToolCall> {
    let is_meant = |tool: &&Tool| {
        tool.name
            .split('_')
            .any(|word| word != "order" && text.contains(word))
    };
    let order = text.split_once("A-").map(|(_, rest)| &rest[..4]);
    Some(ToolCall::new(
        &tools.iter().find(is_meant)?.name,
        format!("{order:?}"),
    ))
}

fn said(messages: &[Message]) -> String {
    String::from_iter(messages.iter().map(Message::text))
}

/// Reads only the last few messages.
fn remembering(count: usize, messages: &[Message]) -> Option<ToolCall> {
    let recent = &messages[messages.len().saturating_sub(count)..];
    call_for(&said(recent), &metamorphic::conversation::shop_tools())
}

proofs! { conversation:
    tool_choice (call_for), (|request, tools| call_for(&request, &tools[..3]));
    tool_results (|_, _| Vec::new()), (|messages, tools| Vec::from_iter(call_for(messages[1].text(), &tools)));
    turns (|messages| remembering(99, &messages)), (|messages| remembering(3, &messages)), (|messages| remembering(1, &messages));
}
