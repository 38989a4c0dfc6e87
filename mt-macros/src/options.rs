//! Checks the attributes of an item, and sorts them into options and what passes through.

use mt_options::{Check, Kind, PLAIN};
use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Error, Expr, Lit, Meta, Result, Token};

use crate::text::text;

/// The options that are not one plain value.
const OTHERS: &[&str] = &[
    "known",
    "compare",
    "generate",
    "example",
    "tolerance",
    "allow",
    "catches",
    "skip",
    "system",
    "protect",
];

#[derive(Clone, Default)]
pub struct Options {
    /// Names and values for the runtime, outermost first.
    pub values: Vec<(String, String)>,
    pub tolerance: Option<Expr>,
    pub compare: Option<Expr>,
    /// Attributes for the test function, such as `ignore`.
    pub passed: Vec<Attribute>,
    pub cfg: Vec<Attribute>,
    pub docs: String,
    pub catches: Vec<Replacement>,
    pub skip: Vec<Ident>,
    /// Outermost first.
    pub generators: Vec<(syn::Type, Expr)>,
    pub examples: Vec<Vec<(Ident, Expr)>>,
    /// The name and the condition of each known fault.
    pub known: Vec<(Ident, Expr)>,
}

#[derive(Clone)]
pub struct Replacement {
    pub target: syn::Path,
    pub with: Expr,
}

impl Replacement {
    pub fn replaces(&self, path: &str) -> bool {
        let plain = |path: &str| {
            path.trim_start_matches("self::")
                .split("::<")
                .next()
                .map(String::from)
        };
        plain(path) == plain(&text(&self.target))
    }

    pub fn text(&self) -> String {
        format!("{} = {}", text(&self.target), text(&self.with))
    }
}

/// Ends a message with the nearest of `known`, or with all of them.
pub fn suggest<S: AsRef<str>>(written: &str, known: &[S]) -> String {
    let distance = |name: &str| {
        let mut row = Vec::from_iter(0..=name.len());
        for (index, a) in written.bytes().enumerate() {
            let mut diagonal = std::mem::replace(&mut row[0], index + 1);
            for (column, b) in name.bytes().enumerate() {
                let best = (diagonal + usize::from(a != b))
                    .min(row[column] + 1)
                    .min(row[column + 1] + 1);
                diagonal = std::mem::replace(&mut row[column + 1], best);
            }
        }
        row[name.len()]
    };
    let known = Vec::from_iter(known.iter().map(AsRef::as_ref));
    match known
        .iter()
        .min_by_key(|name| distance(name))
        .filter(|name| distance(name) <= 2.min(written.len() / 2))
    {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("expected one of: {}", known.join(", ")),
    }
}

impl Options {
    /// As the runtime will read them.
    pub fn typed(&self) -> mt_options::Options {
        typed(&self.values)
    }

    /// These options with an inner item's on top. Docs, `catches` and `skip` are not inherited.
    pub fn with(&self, attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self {
            docs: String::new(),
            catches: Vec::new(),
            skip: Vec::new(),
            ..self.clone()
        };
        options
            .passed
            .retain(|attribute| !attribute.path().is_ident("doc"));
        for attribute in attributes {
            match attribute
                .path()
                .get_ident()
                .map(Ident::to_string)
                .as_deref()
            {
                Some("mt") => attribute.parse_nested_meta(|meta| options.option(&meta))?,
                Some("cfg") => options.cfg.push(attribute.clone()),
                Some("test") => {
                    return Err(Error::new_spanned(
                        attribute,
                        "each relation is a test already; remove `#[test]`",
                    ));
                }
                name => options.pass(name.unwrap_or_default(), attribute),
            }
        }
        options.docs = options.docs.trim().into();
        Ok(options)
    }

    fn pass(&mut self, name: &str, attribute: &Attribute) {
        if name == "ignore" || name == "should_panic" {
            self.passed.retain(|earlier| !earlier.path().is_ident(name));
            self.values.push((name.into(), "true".into()));
        } else if let ("doc", Meta::NameValue(doc)) = (name, &attribute.meta)
            && let Expr::Lit(syn::ExprLit {
                lit: Lit::Str(line),
                ..
            }) = &doc.value
        {
            self.docs += &format!("{}\n", line.value().trim());
        }
        self.passed.push(attribute.clone());
    }

    fn option(&mut self, meta: &ParseNestedMeta<'_>) -> Result<()> {
        let name = text(&meta.path);
        let list = |example: &str| {
            if meta.input.peek(syn::token::Paren) {
                Ok(())
            } else {
                Err(meta.error(format!("`{name}` takes a list, as in `{name}({example})`")))
            }
        };
        let value = match name.as_str() {
            "tolerance" => text(self.tolerance.insert(meta.value()?.parse()?)),
            "compare" => text(self.compare.insert(meta.value()?.parse()?)),
            "allow" => {
                list("constant_output")?;
                return meta.parse_nested_meta(|check| match text(&check.path) {
                    known if Check::named(&known).is_some_and(Check::can_be_allowed) => {
                        self.values.push((name.clone(), known));
                        Ok(())
                    }
                    unknown => Err(check.error(format!(
                        "unknown check `{unknown}`; {}",
                        suggest(&unknown, &Check::allowable_names())
                    ))),
                });
            }
            "catches" => {
                list("sort = bad_sort")?;
                return meta.parse_nested_meta(|pair| {
                    let value = pair.value().map_err(|_| {
                        pair.error("expected a function and its replacement, as in `catches(sort = bad_sort)`")
                    })?;
                    self.catches.push(Replacement { target: pair.path.clone(), with: value.parse()? });
                    Ok(())
                });
            }
            "generate" => {
                list("Version = versions()")?;
                for (ty, strategy) in pairs::<syn::Type>(meta)? {
                    self.values
                        .push((name.clone(), format!("{} = {}", text(&ty), text(&strategy))));
                    self.generators.push((ty, strategy));
                }
                return Ok(());
            }
            "known" => {
                list("empty = text.is_empty()")?;
                for (fault, condition) in pairs::<Ident>(meta)? {
                    let written = format!("{fault} = {}", text(&condition));
                    self.values.push((name.clone(), written));
                    self.known.push((fault, condition));
                }
                return Ok(());
            }
            "example" => {
                list("x = 0")?;
                let example = pairs::<Ident>(meta)?;
                let parts = example
                    .iter()
                    .map(|(input, value)| format!("{input} = {}", text(value)));
                let written = Vec::from_iter(parts).join(", ");
                self.examples.push(example);
                written
            }
            "protect" => {
                list("\"amlodipine\", \"Baker Street\"")?;
                let content;
                syn::parenthesized!(content in meta.input);
                let phrases = content
                    .parse_terminated(<syn::LitStr as syn::parse::Parse>::parse, Token![,])?;
                self.values
                    .extend(phrases.iter().map(|phrase| (name.clone(), phrase.value())));
                return Ok(());
            }
            "skip" => {
                list("idempotent")?;
                return meta.parse_nested_meta(|relation| {
                    relation
                        .path
                        .require_ident()
                        .map(|relation| self.skip.push(relation.unraw()))
                });
            }
            "system" => {
                list("model = \"name\", temperature = 0.7")?;
                return meta.parse_nested_meta(|fact| {
                    let value = fact.value().map_err(|_| {
                        fact.error("expected a name and its value, as in `model = \"name\"`")
                    })?;
                    let value = fact_text(&value.parse()?);
                    self.values
                        .push((format!("system.{}", text(&fact.path)), value));
                    Ok(())
                });
            }
            _ => match PLAIN.iter().find(|(known, _)| *known == name) {
                Some((_, kind)) => plain_value(meta, &name, *kind)?,
                None => {
                    let known = Vec::from_iter(
                        PLAIN
                            .iter()
                            .map(|(known, _)| *known)
                            .chain(OTHERS.iter().copied()),
                    );
                    return Err(meta.error(format!(
                        "unknown option `{name}`; {}",
                        suggest(&name, &known)
                    )));
                }
            },
        };
        self.values.push((name, value));
        Ok(())
    }
}

/// A literal is its own text. Any other value of `system(…)` is worked out when the test runs.
fn fact_text(value: &Expr) -> String {
    let tokens = quote::ToTokens::to_token_stream(value);
    match syn::parse2(tokens) {
        Ok(Lit::Str(string)) => string.value(),
        Ok(literal) => text(&literal),
        Err(_) => format!("{}{}", mt_options::COMPUTED, text(value)),
    }
}

/// A list such as `(a = 1, b = 2)`, which must not be empty.
fn pairs<Key: syn::parse::Parse>(meta: &ParseNestedMeta<'_>) -> Result<Vec<(Key, Expr)>> {
    let content;
    syn::parenthesized!(content in meta.input);
    let mut pairs = Vec::new();
    loop {
        let key = content.parse()?;
        content.parse::<Token![=]>()?;
        pairs.push((key, content.parse()?));
        if content.parse::<Option<Token![,]>>()?.is_none() || content.is_empty() {
            return Ok(pairs);
        }
    }
}

pub fn typed(values: &[(String, String)]) -> mt_options::Options {
    mt_options::Options::from_pairs(
        values
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str())),
    )
    .unwrap_or_default()
}

/// The text of an option's value, once the runtime's own parser has accepted it.
fn plain_value(meta: &ParseNestedMeta<'_>, name: &str, kind: Kind) -> Result<String> {
    if kind == Kind::Flag && !meta.input.peek(Token![=]) {
        return Ok("true".into());
    }
    let wanted = match kind {
        Kind::Flag => "`true` or `false`, or no value".into(),
        Kind::Count | Kind::Seed => format!("a whole number, as in `{name} = 1000`"),
        Kind::CountAboveZero => format!("a whole number above zero, as in `{name} = 5`"),
        Kind::Time => format!("a time with a unit (ms, s, m or h), as in `{name} = \"30s\"`"),
        Kind::Rate => format!("a number of calls in a time, as in `{name} = \"500/min\"`"),
        Kind::Share => format!("a share above 0 and at most 1, as in `{name} = 0.95`"),
    };
    literal(meta, &wanted, |value| {
        let value = match (kind, value) {
            (Kind::Flag, Lit::Bool(flag)) => flag.value.to_string(),
            (Kind::Count | Kind::CountAboveZero, Lit::Int(number)) => number.base10_digits().into(),
            (Kind::Seed, Lit::Int(number)) => format!("{:#x}", number.base10_parse::<u64>().ok()?),
            (Kind::Time | Kind::Rate, Lit::Str(text)) => text.value(),
            (Kind::Share, Lit::Int(_) | Lit::Float(_)) => {
                text(value).parse::<f64>().ok()?.to_string()
            }
            _ => return None,
        };
        mt_options::Options::default()
            .set(name, &value)
            .is_ok()
            .then_some(value)
    })
}

fn literal(
    meta: &ParseNestedMeta<'_>,
    wanted: &str,
    read: impl Fn(&Lit) -> Option<String>,
) -> Result<String> {
    let message = format!("`{}` takes {wanted}", text(&meta.path));
    let value: Expr = meta
        .value()
        .and_then(|value| value.parse())
        .map_err(|_| Error::new_spanned(&meta.path, &message))?;
    syn::parse2(quote::ToTokens::to_token_stream(&value))
        .ok()
        .and_then(|value| read(&value))
        .ok_or_else(|| Error::new_spanned(&value, message))
}
