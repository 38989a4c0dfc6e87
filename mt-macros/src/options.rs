//! Checks the attributes of an item, and sorts them into options and what passes through.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Error, Expr, Lit, Meta, Result, Token};

use crate::text::text;

const FLAGS: [&str; 4] = ["warn", "strict", "fork", "live"];
const COUNTS: [&str; 4] = ["cases", "seed", "repeat", "max_calls"];
const TIMES: [&str; 3] = ["time", "timeout", "shrink_time"];
const OTHERS: [&str; 6] = ["pass_rate", "tolerance", "allow", "catches", "skip", "system"];
const CHECKS: [&str; 6] =
    ["constant_output", "empty_sets", "wide_tolerance", "many_discards", "unchanged_input", "errors"];

#[derive(Clone, Default)]
pub struct Options {
    /// Names and values for the runtime, outermost first.
    pub values: Vec<(String, String)>,
    pub tolerance: Option<Expr>,
    /// Attributes for the test function, such as `ignore`.
    pub passed: Vec<Attribute>,
    pub cfg: Vec<Attribute>,
    pub docs: String,
    pub catches: Vec<Replacement>,
    pub skip: Vec<Ident>,
}

#[derive(Clone)]
pub struct Replacement {
    pub target: syn::Path,
    pub with: Expr,
}

impl Replacement {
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
                let best = (diagonal + usize::from(a != b)).min(row[column] + 1).min(row[column + 1] + 1);
                diagonal = std::mem::replace(&mut row[column + 1], best);
            }
        }
        row[name.len()]
    };
    let known = Vec::from_iter(known.iter().map(AsRef::as_ref));
    match known.iter().min_by_key(|name| distance(name)).filter(|name| distance(name) <= 2.min(written.len() / 2)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("expected one of: {}", known.join(", ")),
    }
}

impl Options {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.iter().rev().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// These options with an inner item's on top. Docs, `catches` and `skip` are not inherited.
    pub fn with(&self, attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self { docs: String::new(), catches: Vec::new(), skip: Vec::new(), ..self.clone() };
        options.passed.retain(|attribute| !attribute.path().is_ident("doc"));
        for attribute in attributes {
            match attribute.path().get_ident().map(Ident::to_string).as_deref() {
                Some("mt") => attribute.parse_nested_meta(|meta| options.option(&meta))?,
                Some("cfg") => options.cfg.push(attribute.clone()),
                Some("test") => {
                    return Err(Error::new_spanned(attribute, "each relation is a test already; remove `#[test]`"));
                }
                name => options.pass(name.unwrap_or_default(), attribute),
            }
        }
        options.docs = options.docs.trim().into();
        Ok(options)
    }

    fn pass(&mut self, name: &str, attribute: &Attribute) {
        if name == "ignore" {
            self.passed.retain(|earlier| !earlier.path().is_ident("ignore"));
            self.values.push((name.into(), "true".into()));
        } else if let ("doc", Meta::NameValue(doc)) = (name, &attribute.meta)
            && let Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) = &doc.value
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
            flag if FLAGS.contains(&flag) && !meta.input.peek(Token![=]) => "true".into(),
            flag if FLAGS.contains(&flag) => literal(meta, "`true` or `false`, or no value", |value| {
                matches!(value, Lit::Bool(_)).then(|| text(value))
            })?,
            count if COUNTS.contains(&count) => {
                let (least, wanted) = if count == "repeat" {
                    (1, "a whole number above zero, as in `repeat = 5`".into())
                } else {
                    (0, format!("a whole number, as in `{count} = 1000`"))
                };
                literal(meta, &wanted, |value| {
                    match value {
                        Lit::Int(number) => number.base10_parse::<u64>().ok().filter(|number| *number >= least),
                        _ => None,
                    }
                    .map(|number| if count == "seed" { format!("{number:#x}") } else { number.to_string() })
                })?
            }
            time if TIMES.contains(&time) => {
                literal(meta, &format!("a time with a unit (ms, s, m or h), as in `{time} = \"30s\"`"), |value| {
                    let Lit::Str(time) = value else { return None };
                    let time = time.value();
                    let number = ["ms", "s", "m", "h"].iter().find_map(|unit| time.strip_suffix(unit))?;
                    number.trim().parse::<f64>().is_ok_and(|number| number > 0.0 && number.is_finite()).then_some(time)
                })?
            }
            "pass_rate" => literal(meta, "a share above 0 and at most 1, as in `pass_rate = 0.95`", |value| {
                text(value)
                    .parse::<f64>()
                    .ok()
                    .filter(|share| *share > 0.0 && *share <= 1.0)
                    .map(|share| share.to_string())
            })?,
            "tolerance" => text(self.tolerance.insert(meta.value()?.parse()?)),
            "allow" => {
                list("constant_output")?;
                return meta.parse_nested_meta(|check| match text(&check.path) {
                    check if CHECKS.contains(&check.as_str()) => {
                        self.values.push((name.clone(), check));
                        Ok(())
                    }
                    unknown => Err(check.error(format!("unknown check `{unknown}`; {}", suggest(&unknown, &CHECKS)))),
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
            "skip" => {
                list("idempotent")?;
                return meta.parse_nested_meta(|relation| {
                    relation.path.require_ident().map(|relation| self.skip.push(relation.unraw()))
                });
            }
            "system" => {
                list("model = \"name\", temperature = 0.7")?;
                return meta.parse_nested_meta(|fact| {
                    let value = literal(&fact, "a literal, as in `model = \"name\"`", |value| {
                        Some(if let Lit::Str(text) = value { text.value() } else { text(value) })
                    })?;
                    self.values.push((format!("system.{}", text(&fact.path)), value));
                    Ok(())
                });
            }
            _ => {
                return Err(meta.error(format!(
                    "unknown option `{name}`; {}",
                    suggest(&name, &[&FLAGS[..], &COUNTS, &TIMES, &OTHERS].concat())
                )));
            }
        };
        self.values.push((name, value));
        Ok(())
    }
}

fn literal(meta: &ParseNestedMeta<'_>, wanted: &str, read: impl Fn(&Lit) -> Option<String>) -> Result<String> {
    let message = format!("`{}` takes {wanted}", text(&meta.path));
    let value: Expr =
        meta.value().and_then(|value| value.parse()).map_err(|_| Error::new_spanned(&meta.path, &message))?;
    syn::parse2(quote::ToTokens::to_token_stream(&value))
        .ok()
        .and_then(|value| read(&value))
        .ok_or_else(|| Error::new_spanned(&value, message))
}
