//! A public function, and how a call to it is written.

use super::Ty;

#[derive(Clone, PartialEq)]
pub enum Syntax {
    /// What stands before the arguments.
    Path(String),
    Method,
    /// Its sign, and what stands before each operand.
    Operator(&'static str, &'static str),
}

#[derive(Clone)]
pub struct Function {
    /// As the user names it, such as `my_crate::Cache::get`.
    pub path: String,
    pub name: String,
    pub syntax: Syntax,
    /// With a receiver first.
    pub parameters: Vec<(String, Ty)>,
    /// Which of them are shared references.
    pub is_lent: Vec<bool>,
    pub output: Ty,
    pub owner: Option<Ty>,
    /// The trait that has to be in scope.
    pub import: Option<String>,
    /// Whether it is one of a standard trait, and no item of the crate's own.
    pub is_standard: bool,
    pub is_unsafe: bool,
    pub is_async: bool,
    pub documents_a_panic: bool,
    /// The first paragraph of its documentation, in lower case.
    pub summary: String,
    /// For a method of a type that holds a loan, what makes its receiver from the first argument.
    pub view: Option<Box<Function>>,
}

impl Function {
    pub fn call(&self, arguments: &[impl AsRef<str>]) -> String {
        let passed = |(code, (_, ty)): (&str, &(String, Ty))| match ty {
            Ty::Closure(count, result) => {
                let ignored = vec!["_"; *count].join(", ");
                match **result {
                    Ty::Result(_) => format!("|{ignored}| Ok::<_, ()>({code})"),
                    _ => format!("|{ignored}| {code}"),
                }
            }
            _ => code.into(),
        };
        let mut arguments = Vec::<String>::from_iter(
            arguments
                .iter()
                .map(AsRef::as_ref)
                .zip(&self.parameters)
                .map(passed),
        );
        if let Some(maker) = &self.view {
            let source = maker.argument(0, &arguments[0]);
            let mark = if maker.output.is_fallible() { "?" } else { "" };
            arguments[0] = maker.call(&[source]) + mark;
        }
        let tight = |code: &str| {
            let is_loose = code.starts_with('-') || code.contains(" + ") || code.contains(" * ");
            if is_loose && !code.starts_with('(') {
                format!("({code})")
            } else {
                code.into()
            }
        };
        let call = match &self.syntax {
            Syntax::Path(path) if self.is_unsafe => {
                format!("(unsafe {{ {path}({}) }})", arguments.join(", "))
            }
            Syntax::Method if self.is_unsafe => format!(
                "(unsafe {{ {}.{}({}) }})",
                arguments[0],
                self.name,
                arguments[1..].join(", ")
            ),
            Syntax::Path(path) => format!("{path}({})", arguments.join(", ")),
            Syntax::Method => format!(
                "{}.{}({})",
                tight(&arguments[0]),
                self.name,
                arguments[1..].join(", ")
            ),
            Syntax::Operator(sign, loan) => {
                let [left, right] = [tight(&arguments[0]), tight(&arguments[1])];
                format!("({loan}{left} {sign} {loan}{right})")
            }
        };
        if self.is_async { call + ".await" } else { call }
    }

    /// A value as its parameter takes it in plain Rust, where nothing lends it unasked.
    pub fn argument(&self, position: usize, value: &str) -> String {
        let is_receiver = position == 0 && self.syntax == Syntax::Method;
        let is_operand = matches!(self.syntax, Syntax::Operator(..));
        if !self.is_lent[position] || is_receiver || is_operand {
            value.into()
        } else if self.is_standard && self.parameters[position].1.is_sequence() {
            // `From<&str>` does not take a `&String`.
            format!("&{value}[..]")
        } else {
            format!("&{value}")
        }
    }

    pub fn changes_its_receiver(&self) -> bool {
        self.syntax == Syntax::Method && matches!(self.parameters[0].1, Ty::Mutable(_))
    }

    /// Whether its name is that of an operation that is not defined on zero, or below it.
    pub fn needs_positive_numbers(&self) -> bool {
        let partial = [
            "div", "mod", "rem", "multiple", "root", "sqrt", "log", "ilog",
        ];
        self.name.split('_').any(|word| partial.contains(&word))
    }

    pub fn types(&self) -> Vec<&Ty> {
        self.parameters.iter().map(|(_, ty)| ty).collect()
    }
}
