//! Reads ABNF, as an RFC prints it.

use std::collections::BTreeMap;

use abnf::types::{Kind, Node as Element, TerminalValues};

use super::rules::{Id, Node, Replacements, Rules, no_such_rule};

/// Appendix B.1 of RFC 5234.
const CORE_RULES: &str = r#"
    ALPHA = %x61-7A / %x41-5A
    BIT = %x30-31
    CHAR = %x01-7F
    CR = %x0D
    CRLF = %x0D.0A
    CTL = %x00-1F / %x7F
    DIGIT = %x30-39
    DQUOTE = %x22
    HEXDIG = %x30-39 / %x61-66 / %x41-46
    HTAB = %x09
    LF = %x0A
    LWSP = *([%x0D.0A] (%x20 / %x09))
    OCTET = %x00-FF
    SP = %x20
    VCHAR = %x21-7E
    WSP = %x20 / %x09
"#;

struct Definition {
    name: String,
    line: usize,
    /// One for the rule, and one for each `=/`.
    bodies: Vec<Element>,
    has_basic: bool,
}

/// By their names in lower case.
type Definitions = BTreeMap<String, Definition>;

/// Each rule with its line. The parser wants a rule to start a line, and names no line itself.
fn rule_texts(source: &str) -> Vec<(usize, String)> {
    let mut rules: Vec<(usize, String)> = Vec::new();
    for (number, line) in (1..).zip(source.lines().map(str::trim)) {
        let after_name = line.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
        let starts_rule = after_name.len() < line.len() && after_name.trim_start().starts_with('=');
        match rules.last_mut() {
            _ if line.is_empty() || line.starts_with(';') => {}
            Some((_, rule)) if !starts_rule => *rule += &format!(" {line}\n"),
            _ => rules.push((number, format!("{line}\n"))),
        }
    }
    rules
}

fn definitions(source: &str) -> Result<Definitions, String> {
    let mut all = Definitions::new();
    for (line, text) in rule_texts(source) {
        let rule = abnf::rule(&text)
            .map_err(|_| format!("the rule on line {line} is not ABNF: {}", text.trim_end()))?;
        let name = rule.name();
        let definition = all.entry(name.to_ascii_lowercase()).or_insert(Definition {
            name: name.into(),
            line,
            bodies: Vec::new(),
            has_basic: false,
        });
        if rule.kind() == Kind::Basic && std::mem::replace(&mut definition.has_basic, true) {
            return Err(format!(
                "the rule `{name}` on line {line} is defined on line {} too; write `=/` to add to it",
                definition.line
            ));
        }
        definition.bodies.push(rule.node().clone());
    }
    Ok(all)
}

pub(super) fn read(
    source: &str,
    start: &str,
    replacements: &Replacements,
) -> Result<Rules, String> {
    let own = definitions(source)?;
    let missing = |name| no_such_rule(name, own.values().map(|rule| rule.name.as_str()));
    let mut reader = Reader {
        own: &own,
        core: &definitions(CORE_RULES)?,
        replacements,
        ids: BTreeMap::new(),
        rules: Rules::default(),
    };
    reader.rule(start)?.ok_or_else(|| missing(start))?;
    let is_known = |name: &str| own.contains_key(name) || reader.ids.contains_key(name);
    match replacements
        .iter()
        .find(|(name, _)| !is_known(&name.to_ascii_lowercase()))
    {
        Some((name, _)) => Err(missing(name)),
        None => Ok(reader.rules),
    }
}

struct Reader<'a> {
    own: &'a Definitions,
    core: &'a Definitions,
    replacements: &'a Replacements,
    ids: BTreeMap<String, Id>,
    rules: Rules,
}

impl Reader<'_> {
    /// `None` if it is not defined.
    fn rule(&mut self, name: &str) -> Result<Option<Id>, String> {
        let key = name.to_ascii_lowercase();
        if let Some(id) = self.ids.get(&key) {
            return Ok(Some(*id));
        }
        let definition = self.own.get(&key).or(self.core.get(&key));
        let id = self
            .rules
            .declare(name, definition.map_or(0, |rule| rule.line));
        self.ids.insert(key, id);
        let mut replacements = self.replacements.iter();
        let body = match (
            replacements.find(|(known, _)| known.eq_ignore_ascii_case(name)),
            definition,
        ) {
            (Some((_, generator)), _) => self.rules.add(Node::Supplied(generator.clone())),
            (None, None) => return Ok(None),
            (None, Some(rule)) => match &rule.bodies[..] {
                [only] => self.element(only, rule)?,
                all => self.element(&Element::alternatives(all), rule)?,
            },
        };
        self.rules.define(id, body);
        Ok(Some(id))
    }

    fn element(&mut self, element: &Element, rule: &Definition) -> Result<Id, String> {
        let fault = |what: String| format!("the rule `{}` on line {} {what}", rule.name, rule.line);
        let char = |code: &u32| {
            char::from_u32(*code).ok_or_else(|| fault(format!("has %x{code:X}, which is no char")))
        };
        let mut all = |elements: &[Element]| {
            Result::from_iter(elements.iter().map(|element| self.element(element, rule)))
        };
        let node = match element {
            Element::Alternatives(elements) => Node::Alternatives(all(elements)?),
            Element::Concatenation(elements) => Node::Sequence(all(elements)?),
            Element::Group(inner) => return self.element(inner, rule),
            Element::Optional(inner) => Node::repetition(0, 1, self.element(inner, rule)?, None),
            Element::Repetition { repeat, node } => {
                match (repeat.min().unwrap_or(0), repeat.max().unwrap_or(usize::MAX)) {
                    (min, max) if min > max => return Err(fault(format!("repeats {min}*{max} times"))),
                    (_, 0) => Node::Literal(String::new()),
                    (min, max) => Node::repetition(min, max, self.element(node, rule)?, None),
                }
            }
            // A node of its own, so that each use of a rule as an alternative is a target.
            Element::Rulename(name) => Node::Sequence(vec![self.rule(name)?.ok_or_else(|| {
                fault(format!(
                    "uses `{name}`, which is not defined; add it, or `.with(\"{name}\", <strategy>)`"
                ))
            })?]),
            Element::String(text) if text.is_case_sensitive() => Node::Literal(text.value().into()),
            Element::String(text) => Node::AnyCase(text.value().into()),
            Element::TerminalValues(TerminalValues::Concatenation(codes)) => {
                Node::Literal(codes.iter().map(char).collect::<Result<_, _>>()?)
            }
            Element::TerminalValues(TerminalValues::Range(low, high)) => {
                let mut chars = (*low..=(*high).min(char::MAX.into())).filter_map(char::from_u32);
                let empty = || fault(format!("has %x{low:X}-{high:X}, which holds no char"));
                let first = chars.next().ok_or_else(empty)?;
                Node::Chars(vec![(first, chars.next_back().unwrap_or(first))])
            }
            Element::Prose(prose) => {
                return Err(fault(format!(
                    "has the prose <{prose}>; spell it out, or add `.with(\"{}\", <strategy>)`",
                    rule.name
                )));
            }
        };
        Ok(self.rules.add(node))
    }
}
