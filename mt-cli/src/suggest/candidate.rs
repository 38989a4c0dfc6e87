//! A relation, or the use of a pack, that may or may not hold.

use super::values::Binder;

/// How much it would mean if a candidate failed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Standing {
    /// Nothing. It is only worth keeping if it holds.
    Guess,
    /// Something, if it fails on few inputs.
    Law,
    /// The names promise it.
    Promise,
    /// It only calls the function. It is never kept, and only an unplanned panic counts.
    Smoke,
}

#[derive(Clone)]
pub struct Candidate {
    pub name: String,
    /// The end of its name, which the same law on other functions shares.
    pub law: String,
    pub doc: String,
    pub binders: Vec<Binder>,
    /// A claim, a block, or a `use` without its `;`.
    pub code: String,
    /// A plain function that only this candidate needs, on one line.
    pub helper: String,
    /// More for `#[mt(…)]`.
    pub options: Vec<String>,
    /// The positions in the API of the functions that it is about, the main one first.
    pub functions: Vec<usize>,
    pub standing: Standing,
    /// An earlier candidate of the same family implies this one.
    pub family: Option<String>,
    /// Whether it says that its two functions are one, so that the second needs no laws.
    pub is_agreement: bool,
}

impl Candidate {
    pub fn new(name: &str, doc: &str, binders: Vec<Binder>, code: String) -> Self {
        Self {
            name: name.into(),
            law: String::new(),
            doc: doc.into(),
            binders,
            code,
            helper: String::new(),
            options: Vec::new(),
            functions: Vec::new(),
            standing: Standing::Guess,
            family: None,
            is_agreement: false,
        }
    }

    pub fn family(&mut self, family: impl Into<String>) -> &mut Self {
        self.family = Some(family.into());
        self
    }

    /// A law, which is a promise if the names say so.
    pub fn law(&mut self, is_promised: bool) -> &mut Self {
        self.standing = if is_promised {
            Standing::Promise
        } else {
            Standing::Law
        };
        self
    }

    pub fn with(&mut self, function: usize) -> &mut Self {
        self.functions.push(function);
        self
    }

    pub fn seeks_a_bug(&self) -> bool {
        self.standing != Standing::Guess
    }

    /// Whether it is a law of a type's traits, which only stands under one of its functions.
    pub fn is_about_a_type(&self) -> bool {
        self.law.is_empty()
    }

    pub fn is_pack(&self) -> bool {
        self.code.starts_with("use ")
    }

    /// Its lines, without the group around it.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        lines.extend((!self.doc.is_empty()).then(|| format!("/// {}", self.doc)));
        lines.extend(
            (!self.options.is_empty()).then(|| format!("#[mt({})]", self.options.join(", "))),
        );
        match self
            .code
            .strip_prefix("{ ")
            .and_then(|rest| rest.strip_suffix(" }"))
        {
            Some(block) => {
                lines.push(format!("{}: {{", self.name));
                lines.extend(
                    block
                        .split_inclusive("; ")
                        .map(|step| format!("    {}", step.trim_end())),
                );
                lines.push("}".into());
            }
            None if self.name.len() + self.code.len() > 88 => {
                lines.extend([format!("{}:", self.name), format!("    {};", self.code)])
            }
            None => lines.push(format!("{}: {};", self.name, self.code)),
        }
        lines
    }
}

pub fn group(binders: &[Binder], lines: Vec<String>) -> Vec<String> {
    if binders.is_empty() {
        return lines;
    }
    let head = format!(
        "for {} {{",
        Vec::from_iter(binders.iter().map(Binder::code)).join(", ")
    );
    let indented = lines.into_iter().map(|line| {
        if line.is_empty() {
            line
        } else {
            format!("    {line}")
        }
    });
    [head]
        .into_iter()
        .chain(indented)
        .chain(["}".into()])
        .collect()
}
