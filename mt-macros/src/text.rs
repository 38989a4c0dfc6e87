//! Tokens as the user wrote them, on one line.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;

pub fn text(tokens: &impl ToTokens) -> String {
    let mut writer = Writer {
        text: String::new(),
        end: None,
    };
    writer.stream(tokens.to_token_stream());
    writer.text
}

struct Writer {
    text: String,
    end: Option<Position>,
}

/// A line and a column.
type Position = (usize, usize);

/// Where a span starts and ends. Only the compiler knows, and not a unit test.
fn extent(span: Span) -> [Position; 2] {
    if !proc_macro::is_available() {
        return [(0, 0); 2];
    }
    [span.unwrap().start(), span.unwrap().end()].map(|at| (at.line(), at.column()))
}

/// The file and the line where a span starts.
pub fn location(span: Span) -> (String, u32) {
    let file = proc_macro::is_available().then(|| span.unwrap().file());
    (file.unwrap_or_default(), extent(span)[0].0 as u32)
}

impl Writer {
    fn stream(&mut self, tokens: TokenStream) {
        for token in tokens {
            let TokenTree::Group(group) = token else {
                // A path that `macro_rules!` put together has its parts in different places.
                if self.text.ends_with("::")
                    || matches!(&token, TokenTree::Punct(colon) if colon.as_char() == ':' && colon.spacing() == Spacing::Joint && self.text.ends_with(char::is_alphanumeric))
                {
                    self.end = None;
                }
                self.piece(&token.to_string(), token.span());
                continue;
            };
            let (open, close) = match group.delimiter() {
                Delimiter::Parenthesis => ("(", ")"),
                Delimiter::Bracket => ("[", "]"),
                Delimiter::Brace => ("{", "}"),
                Delimiter::None => ("", ""),
            };
            // A group that was put together again no longer knows where its own braces stand.
            let is_padded = open == "{"
                && !group.stream().is_empty()
                && extent(group.span_open()) == extent(group.span());
            self.piece(open, group.span_open());
            self.text.extend(is_padded.then_some(' '));
            self.stream(group.stream());
            self.text.extend(is_padded.then_some(' '));
            self.piece(close, group.span_close());
        }
    }

    fn piece(&mut self, piece: &str, span: Span) {
        if piece.is_empty() {
            return;
        }
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let [start, end] = extent(span);
        let last = self.end.replace(end);
        // Parts of one operator may share a span, so only a later start is a gap.
        let gap = last.is_some_and(|end| start > end || start.0 != end.0);
        let new_line = last.is_some_and(|end| start.0 != end.0);
        let tight = self.text.ends_with(['(', '[', ' '])
            || matches!(piece, ")" | "]" | "," | ";")
            || (new_line && piece == ".");
        if (gap && !tight) || (self.text.ends_with(is_word) && piece.starts_with(is_word)) {
            self.text.push(' ');
        }
        self.text.push_str(piece);
    }
}

/// Every identifier in `tokens`, and every name that a string among them could capture.
pub fn words(tokens: &impl ToTokens) -> Vec<Ident> {
    let of_token = |token| match token {
        TokenTree::Ident(word) => vec![word],
        TokenTree::Group(group) => words(&group.stream()),
        TokenTree::Literal(literal) => captures(&literal.to_string(), literal.span()),
        TokenTree::Punct(_) => Vec::new(),
    };
    tokens
        .to_token_stream()
        .into_iter()
        .flat_map(of_token)
        .collect()
}

/// The names in a format string, such as `name` and `width` in `"{name:width$}"`.
pub fn captures(format: &str, span: Span) -> Vec<Ident> {
    let format = format.replace("{{", "").replace("\\u{", "");
    let fields = format
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    let names = fields.flat_map(|field| {
        let (name, style) = field.split_once(':').unwrap_or((field, ""));
        let counts = style
            .split_inclusive('$')
            .filter_map(|part| part.strip_suffix('$'));
        counts
            .filter_map(|part| {
                part.rsplit(|c: char| !c.is_alphanumeric() && c != '_')
                    .next()
            })
            .map(|name| name.trim_start_matches('0'))
            .chain([name.trim()])
    });
    let is_name = |name: &&str| {
        name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    names
        .filter(is_name)
        .map(|name| Ident::new(name, span))
        .collect()
}

pub fn first_span(tokens: &impl ToTokens) -> Span {
    tokens
        .to_token_stream()
        .into_iter()
        .next()
        .map_or_else(Span::call_site, |token| token.span())
}
