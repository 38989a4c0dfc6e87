//! Results that borrow from an input, or from another call's result.

use std::borrow::Cow;

use metamorphic::prelude::*;

fn encode(text: &str) -> Cow<'_, str> {
    if text.contains('%') {
        text.replace('%', "%25").into()
    } else {
        text.into()
    }
}

fn decode(text: &str) -> Result<Cow<'_, str>, String> {
    Ok(if text.contains('%') {
        text.replace("%25", "%").into()
    } else {
        text.into()
    })
}

fn lines(text: &str) -> Vec<Cow<'_, str>> {
    text.split('\n').map(encode).collect()
}

metamorphic! {
    #[mt(seed = 1)]
    for text in "[a%25\n]{0,8}" {
        round_trip: decode(encode(text))? == text;
        by_lines: lines(text).join("\n") == encode(text);
    }
}

#[test]
fn a_borrowed_result_is_compared() {
    let relations = metamorphic::suite! { for text in "[a%]{0,8}" { encode(text) == text; } };
    assert!(relations[0].runner().seed(1).run().is_violated());
}
