//! A doc comment as sentences and examples, and what its sentences promise.

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// With one of these words, a sentence denies its promise or limits it.
const HEDGES: &str = "not no never only if when whenever where unless except but however although \
    though almost nearly roughly approximately essentially mostly usually generally may might \
    provided assuming long while up without followed then after before instead unlike isn doesn";

const NO_PANIC: &str = "never panics|never panic|does not panic|will not panic|cannot panic|\
    doesn't panic|won't panic|can't panic|is panic-free";

#[derive(Clone, Default)]
pub struct Docs {
    /// With backticks around code and links.
    sentences: Vec<String>,
    /// The code of each Rust example, with its hidden lines.
    pub examples: Vec<String>,
}

/// A sentence that has one of the phrases that were asked for.
pub struct Promise<'a> {
    pub sentence: &'a str,
    /// What follows the phrase.
    pub rest: &'a str,
}

/// The words that are not code, in lower case.
fn words(text: &str) -> Vec<String> {
    let prose = text.split('`').step_by(2);
    let words = prose.flat_map(|part| part.split(|c: char| !c.is_alphabetic()));
    let words = words.filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// What follows an "even", as in "even if", only widens a promise and does not count.
fn has_any(text: &str, wanted: &str) -> bool {
    let mut words = words(text).into_iter().take_while(|word| word != "even");
    words.any(|word| wanted.split(' ').any(|one| one == word))
}

fn is_rust(kind: &CodeBlockKind<'_>) -> bool {
    let CodeBlockKind::Fenced(tags) = kind else {
        return true;
    };
    let is_known = |tag: &str| ["", "rust", "no_run"].contains(&tag) || tag.starts_with("edition");
    tags.split([',', ' ']).all(is_known)
}

impl<'a> Promise<'a> {
    /// The code or the link that the phrase is about, as in "the inverse of `encode`".
    pub fn object(&self) -> Option<&'a str> {
        let mut parts = self.rest.split('`');
        let is_near = words(parts.next()?).len() <= 2;
        let object = parts.next()?;
        // "`f` with a limit of 1" is another function.
        let is_whole = !has_any(parts.next()?, "with on for using and or of plus");
        (is_near && is_whole).then_some(object)
    }

    pub fn has_word(&self, wanted: &str) -> bool {
        has_any(self.sentence, wanted)
    }
}

impl Docs {
    pub fn read(markdown: &str) -> Self {
        // rustdoc resolves the links that Markdown calls broken.
        let resolve = |_: BrokenLink<'_>| Some(("".into(), "".into()));
        let events =
            Parser::new_with_broken_link_callback(markdown, Options::empty(), Some(resolve));
        let mut prose = String::new();
        let mut examples = Vec::new();
        let (mut block, mut is_in_a_link) = (None, false);
        for event in events {
            match (event, &mut block) {
                (Event::Start(Tag::CodeBlock(kind)), _) => block = Some((kind, String::new())),
                (Event::Text(text), Some((_, code))) => *code += &text,
                (Event::End(TagEnd::CodeBlock), Some((kind, code))) => {
                    let shown = |line: &str| {
                        format!("{}\n", line.trim_start().strip_prefix("# ").unwrap_or(line))
                    };
                    let lines = code.lines().filter(|line| line.trim() != "#");
                    examples.extend(is_rust(kind).then(|| lines.map(shown).collect()));
                    block = None;
                }
                (Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link), _) => {
                    is_in_a_link = !is_in_a_link;
                    prose.push('`');
                }
                (Event::Code(text) | Event::Text(text), _) if is_in_a_link => prose += &text,
                (Event::Code(text), _) => prose += &format!("`{text}`"),
                (Event::Text(text), _) => prose += &text.replace(". ", ".\n"),
                (Event::SoftBreak, _) if !prose.ends_with('.') => prose.push(' '),
                (Event::SoftBreak | Event::HardBreak, _) => prose.push('\n'),
                (Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item), _) => {
                    prose.push('\n')
                }
                _ => {}
            }
        }
        let sentences = prose.lines().map(|line| line.trim().into()).collect();
        Self {
            sentences,
            examples,
        }
    }

    /// The first sentence that says one of the phrases, which `|` separates, without a hedge.
    pub fn promise(&self, phrases: &str) -> Option<Promise<'_>> {
        let with = |sentence: &'_ String, phrase: &str| {
            let start = sentence.to_ascii_lowercase().find(phrase)?;
            let end = start + phrase.len();
            let (before, rest) = (&sentence[..start], &sentence[end..]);
            // Code before the phrase makes it a sentence about something else.
            let is_firm = !before.contains('`')
                && !rest.starts_with(char::is_alphabetic)
                && !has_any(before, HEDGES)
                && !has_any(rest, HEDGES);
            is_firm.then_some(end)
        };
        self.sentences.iter().find_map(|sentence| {
            let end = phrases
                .split('|')
                .find_map(|phrase| with(sentence, phrase))?;
            let rest = &sentence[end..];
            Some(Promise { sentence, rest })
        })
    }

    pub fn promises_no_panic(&self) -> Option<Promise<'_>> {
        self.promise(NO_PANIC).filter(|promise| {
            !has_any(promise.rest, "on for with in due") || promise.has_word("any all every")
        })
    }

    pub fn admits_a_panic(&self) -> bool {
        let mentions = |sentence: &String| sentence.to_lowercase().contains("panic");
        self.sentences.iter().any(mentions) && self.promises_no_panic().is_none()
    }

    /// Whether its first sentence has one of the words.
    pub fn is_about(&self, wanted: &str) -> bool {
        self.sentences
            .first()
            .is_some_and(|first| has_any(first, wanted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_firm_sentence_is_a_promise() {
        let object = |text| {
            let docs = Docs::read(text);
            Some(docs.promise("inverse of")?.object()?.to_owned())
        };
        for firm in [
            "Decodes. This is the\ninverse of [`encode`].",
            "The inverse of the [encode](crate::encode) function",
        ] {
            assert_eq!(object(firm).as_deref(), Some("encode"), "{firm}");
        }
        for weak in [
            "This is not the inverse of `encode`.",
            "The inverse of `encode`, except that case is lost.",
            "The inverse of `encode` for ASCII.",
            "`parse` is the inverse of `encode`.",
            "```text\nthe inverse of `encode`\n```",
        ] {
            assert_eq!(object(weak), None, "{weak}");
        }
    }

    #[test]
    fn a_denied_panic_is_not_a_documented_one() {
        assert!(!Docs::read("# Panics\n\nNever panics, even if it is empty.").admits_a_panic());
        assert!(Docs::read("Does not panic on overflow.").admits_a_panic());
        assert!(Docs::read("# Panics\n\nIf it is empty.").admits_a_panic());
    }
}
