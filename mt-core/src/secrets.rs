//! Keeps the values of secret-looking environment variables out of the files that a run writes.

use std::sync::LazyLock;

use crate::codec::Value;

const ENDINGS: &str = "KEY TOKEN SECRET PASSWORD PASSWD PASS PASSPHRASE CREDENTIAL CREDENTIALS PAT";

/// A shorter value, such as `1` or `true`, is a setting, and is part of much harmless text.
const SHORTEST: usize = 8;

/// Each secret as it may be spelt, the longest first, and what stands in its place.
static SECRETS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let mut secrets = Vec::new();
    for (name, value) in std::env::vars_os() {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        let value = value.trim();
        if looks_secret(&name) && value.len() >= SHORTEST {
            let in_debug = format!("{value:?}");
            for spelling in [value, &in_debug[1..in_debug.len() - 1]] {
                secrets.push((spelling.to_owned(), format!("<${name}>")));
            }
        }
    }
    crate::sorting::sorted(secrets, |a, b| b.0.len().cmp(&a.0.len()))
});

fn looks_secret(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let is_listed = |word: &str| ENDINGS.split(' ').any(|ending| word.ends_with(ending));
    name.split('_').any(is_listed) || name.ends_with("AUTH") || name.ends_with("AUTHORIZATION")
}

/// The text with `<$NAME>` in place of each secret.
pub fn hide(text: &str) -> String {
    SECRETS.iter().fold(text.into(), |text, (secret, name)| {
        text.replace(secret, name)
    })
}

/// The reverse of [`hide`], for the variables that are set now.
pub fn reveal(text: &str) -> String {
    let shortest_first = SECRETS.iter().rev();
    shortest_first.fold(text.into(), |text, (secret, name)| {
        text.replace(name, secret)
    })
}

/// The value with `change` applied to each of its strings and keys.
pub fn in_json(value: Value, change: fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => Value::String(change(&text)),
        Value::Array(items) => items
            .into_iter()
            .map(|item| in_json(item, change))
            .collect(),
        Value::Object(fields) => {
            let mut object = Value::object([]);
            for (key, field) in fields {
                object.set(&change(&key), in_json(field, change));
            }
            object
        }
        other => other,
    }
}
