//! Reads a value's `Debug` text, which is all that a type without `Serialize` says of itself.

use super::data::Data;

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The names before a colon, outside strings, and whether `None` follows.
pub(super) fn fields(text: &str) -> Vec<(String, bool)> {
    let mut reader = Reader {
        rest: text,
        ..Reader::default()
    };
    let mut names = Vec::new();
    while let Some(first) = reader.rest.chars().next() {
        if first == '"' || first == '\'' {
            reader.quoted(first);
        } else if first.is_alphabetic() {
            let word = reader.word();
            let value = reader.rest.strip_prefix(": ");
            names.extend(value.map(|value| (word.to_owned(), value.starts_with("None"))));
        } else {
            reader.rest = &reader.rest[first.len_utf8()..];
        }
    }
    names
}

/// A field's name under each rule of `rename_all`.
pub(super) fn spellings(name: &str) -> [String; 6] {
    let capitalised = |word: &str| {
        let mut chars = word.chars();
        String::from_iter(
            chars
                .next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(chars),
        )
    };
    let (first, rest) = name.split_once('_').unwrap_or((name, ""));
    let rest = String::from_iter(rest.split('_').map(capitalised));
    let kebab = name.replace('_', "-");
    [
        name.into(),
        name.to_uppercase(),
        format!("{first}{rest}"),
        capitalised(first) + &rest,
        kebab.to_uppercase(),
        kebab,
    ]
}

/// The data that the text may stand for. `Name(1)` is a struct or a variant, and a field that
/// serde knows by another name still has its position.
pub(super) fn readings(text: &str) -> Vec<Data> {
    let ways = [(false, false), (true, false), (false, true), (true, true)];
    let parsed = ways.map(|(is_variant, by_position)| {
        Reader {
            rest: text,
            is_variant,
            by_position,
        }
        .value()
    });
    let inside = text
        .split_once('(')
        .and_then(|(_, rest)| rest.strip_suffix(')'));
    let plain = [Some(text), inside].map(|text| text.map(Data::text));
    parsed.into_iter().chain(plain).flatten().collect()
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    /// Whether the next name is a variant's.
    is_variant: bool,
    by_position: bool,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, start: char) -> bool {
        let rest = self.rest.trim_start().strip_prefix(start);
        self.rest = rest.unwrap_or(self.rest).trim_start();
        rest.is_some()
    }

    fn word(&mut self) -> &'a str {
        let end = self
            .rest
            .find(|next| !is_word(next) && !"-+.".contains(next));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn quoted(&mut self, quote: char) -> Option<String> {
        self.rest = &self.rest[1..];
        let mut text = String::new();
        let mut chars = self.rest.chars();
        loop {
            text.push(match chars.next()? {
                end if end == quote => break,
                '\\' => match chars.next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    '0' => '\0',
                    'u' => {
                        let digits = chars.by_ref().skip(1).take_while(|digit| *digit != '}');
                        char::from_u32(u32::from_str_radix(&String::from_iter(digits), 16).ok()?)?
                    }
                    other => other,
                },
                other => other,
            });
        }
        self.rest = chars.as_str();
        Some(text)
    }

    fn value(&mut self) -> Option<Data> {
        if let Some(quote @ ('"' | '\'')) = self.rest.chars().next() {
            return self.quoted(quote).map(Data::Text);
        }
        let name = self.word();
        let is_variant = std::mem::take(&mut self.is_variant);
        let Some((_, close)) = [('(', ')'), ('[', ']'), ('{', '}')]
            .into_iter()
            .find(|(open, _)| self.eat(*open))
        else {
            return atom(name);
        };
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        while !self.eat(close) {
            let item = self.value()?;
            if self.eat(':') {
                let is_numbered = self.by_position && !name.is_empty();
                let key = if is_numbered {
                    Data::Int(entries.len() as i128)
                } else {
                    item
                };
                entries.push((key, self.value()?));
            } else {
                items.push(item);
            }
            self.eat(',');
        }
        let content = match items.len() {
            0 if close == '}' => Data::Map(entries),
            0 if close == ')' => Data::Unit,
            1 if close == ')' && !name.is_empty() => items.remove(0),
            _ => Data::List(items),
        };
        Some(match name {
            "Some" => Data::Some(Box::new(content)),
            _ if is_variant => Data::Map(vec![(Data::text(name), content)]),
            _ => content,
        })
    }
}

fn atom(word: &str) -> Option<Data> {
    let number = word
        .parse()
        .map(Data::Int)
        .or(word.parse().map(Data::Float));
    Some(match word {
        "" => return None,
        "None" => Data::Unit,
        "true" | "false" => Data::Bool(word == "true"),
        _ => number.unwrap_or(Data::text(word)),
    })
}
