//! Where the inputs of a candidate come from: ranges, sample texts, constructors and steps.

use std::collections::BTreeSet;

use super::api::{Api, Function, Ty};

const MOST_SAMPLES: usize = 24;

/// Names that a binder must not take from the prelude or the language.
const TAKEN: &str = "self draw vec each shared any prefix rel ulps subset superset overlap reverse shuffle cover classify packs within texts accepted generate before result";

const ACCEPTED: &str = "\
/// Draws again until a constructor accepts its arguments.
fn accepted<T>(make: impl Fn() -> Option<T>) -> T {
    let value = (0..100).find_map(|_| make());
    value.unwrap_or_else(|| metamorphic::authoring::discard(\"a constructor's refusal\"))
}

";

/// One input of a relation.
#[derive(Clone, PartialEq)]
pub struct Binder {
    pub name: String,
    /// `: Type` or ` in strategy`.
    pub source: String,
}

impl Binder {
    pub fn code(&self) -> String {
        format!("{}{}", self.name, self.source)
    }

    /// Another input of the same kind.
    pub fn twin(&self, suffix: &str) -> Self {
        Self {
            name: format!("{}{suffix}", self.name),
            ..self.clone()
        }
    }

    pub fn drawn(&self) -> String {
        match self.source.strip_prefix(" in ") {
            Some(strategy) => format!("draw({strategy})"),
            None => format!("draw(generate::of::<{}>())", &self.source[2..]),
        }
    }
}

/// A piece of a generator, and the function that it calls.
#[derive(Clone)]
pub struct Part {
    pub code: String,
    pub function: Option<usize>,
}

/// How values of one of the crate's types are made.
#[derive(Clone)]
pub struct Recipe {
    pub ty: Ty,
    /// Such as `lru_cache`.
    pub noun: String,
    /// Without `Clone`, only `states!` can make it an input.
    pub is_clone: bool,
    pub makers: Vec<Part>,
    pub steps: Vec<Part>,
    /// Steps that are not among those, as they panic in some histories.
    pub panicking: Vec<Part>,
}

pub fn states(noun: &str, start: &str, steps: &[Part]) -> String {
    let mut steps = String::from_iter(steps.iter().map(|step| format!("        {}\n", step.code)));
    if steps.is_empty() {
        steps = format!("        std::hint::black_box(&mut {noun});\n");
    }
    format!("metamorphic::states! {{\n        let mut {noun} = {start};\n{steps}    }}")
}

impl Recipe {
    pub fn new_values(&self) -> String {
        if !self.is_clone {
            return format!("new_{}()", self.noun);
        }
        format!(
            "{}{}_values()",
            if self.steps.is_empty() { "" } else { "new_" },
            self.noun
        )
    }

    pub fn values(&self) -> String {
        format!("{}_values()", self.noun)
    }

    /// Its states with more steps.
    pub fn states_with(&self, more: &[Part]) -> String {
        let states = self.states(&[&self.steps[..], more].concat());
        if !self.steps.is_empty() {
            return states;
        }
        // Without steps, the new values are all that it has.
        let all = self.values();
        states.replace(&format!(" new_{all}"), &format!(" {all}"))
    }

    fn states(&self, steps: &[Part]) -> String {
        let start = if self.is_clone {
            format!("draw({})", self.new_values())
        } else {
            self.new_values()
        };
        states(&self.noun, &start, steps)
    }

    pub fn code(&self) -> String {
        let arms = self.makers.iter().enumerate().map(|(position, maker)| {
            let pattern = if position + 1 == self.makers.len() {
                "_".into()
            } else {
                position.to_string()
            };
            format!("        {pattern} => {},\n", maker.code)
        });
        let choice = match &self.makers[..] {
            [only] => format!("{{\n        {}\n    }}", only.code),
            all => format!(
                "match draw(0..{}) {{\n{}    }}",
                all.len(),
                String::from_iter(arms)
            ),
        };
        let Self { ty, .. } = self;
        let name = self.new_values();
        let mut code = match &self.makers[..] {
            _ if self.is_clone => format!(
                "fn {name} -> generate::Gen<{ty}> {{\n    generate::from_fn(|| {choice})\n}}\n"
            ),
            [only] => format!("fn {name} -> {ty} {{\n    {}\n}}\n", only.code),
            _ => format!("fn {name} -> {ty} {{\n    {choice}\n}}\n"),
        };
        if !self.steps.is_empty() || !self.is_clone {
            code += &format!(
                "\nfn {} -> generate::States<{ty}> {{\n    {}\n}}\n",
                self.values(),
                self.states(&self.steps)
            );
        }
        code
    }
}

pub struct Values<'a> {
    pub api: &'a Api,
    pub recipes: Vec<Recipe>,
    /// String literals from the crate's documentation, which its parsers are likely to accept.
    pub samples: Vec<String>,
}

pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.rsplit("::").next().unwrap_or_default().chars() {
        if letter.is_uppercase() && snake.ends_with(|last: char| last.is_alphanumeric()) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// A name that can stand for a variable.
pub fn variable(name: &str) -> String {
    let name = name.trim_start_matches('_');
    let is_word = !name.is_empty()
        && name
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_');
    let is_free =
        syn::parse_str::<syn::Ident>(name).is_ok() && !TAKEN.split(' ').any(|taken| taken == name);
    match (is_word, is_free) {
        (true, true) => name.into(),
        (true, false) => format!("the_{name}"),
        (false, _) => "input".into(),
    }
}

fn samples(docs: &str) -> Vec<String> {
    let quoted = docs.lines().flat_map(|line| {
        line.split('"').skip(1).step_by(2).chain(
            line.split('`')
                .skip(1)
                .step_by(2)
                .filter(|code| code.starts_with(|first: char| !first.is_alphabetic())),
        )
    });
    let is_telling = |text: &&str| {
        (1..=40).contains(&text.len())
            && !text.contains(['\\', '{', '"', '(', '#'])
            && !text.starts_with(['&', '['])
    };
    let mut all = Vec::from_iter(BTreeSet::from_iter(quoted.filter(is_telling)));
    all.sort_by_key(|text| !text.contains(|letter: char| letter.is_ascii_digit() || letter == '%'));
    all.truncate(2 * MOST_SAMPLES);
    all.iter()
        .step_by(all.len().div_ceil(MOST_SAMPLES).max(1))
        .map(ToString::to_string)
        .collect()
}

/// A key that is looked up is none: it would always be absent, or always small.
fn is_an_index(name: &str, function: &Function) -> bool {
    let is_named_so =
        |word| ["index", "idx", "position", "pos", "offset", "at", "i"].contains(&word);
    function.documents_a_panic || name.split('_').any(is_named_so)
}

fn ranges(end: &Ty, dots: &str, shortest: usize) -> String {
    format!(
        "generate::from_fn(|| {{ let start = draw(0..40{end}); start{dots}start + draw({shortest}..20{end}) }})"
    )
}

impl<'a> Values<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self {
            api,
            recipes: Vec::new(),
            samples: samples(&api.docs),
        }
    }

    pub fn recipe(&self, ty: &Ty) -> Option<&Recipe> {
        self.recipes.iter().find(|recipe| recipe.ty == *ty)
    }

    fn is_standard(ty: &Ty) -> bool {
        match ty {
            Ty::Primitive(_) | Ty::Text | Ty::Standard(_) => true,
            Ty::List(inner) | Ty::Option(inner) | Ty::Range(inner) => Self::is_standard(inner),
            Ty::Tuple(parts) => parts.iter().all(Self::is_standard),
            _ => false,
        }
    }

    /// Numbers stay small unless `is_wide`, since sums overflow and sizes allocate.
    pub fn source(&self, ty: &Ty, is_parsed: bool, is_wide: bool) -> Option<String> {
        let strategy = match ty {
            Ty::Text if is_parsed && !self.samples.is_empty() => "texts()".into(),
            Ty::Primitive(name) if name == "usize" => "0..70usize".into(),
            Ty::Primitive(name) if ty.is_float() && !is_wide => format!("-1e3..1e3{name}"),
            Ty::Primitive(name)
                if ty.is_integer() && !is_wide && !name.ends_with("i8") && name != "u8" =>
            {
                format!(
                    "{}..1_000{name}",
                    if ty.is_signed() { "-1_000" } else { "0" }
                )
            }
            Ty::Standard(name) if name.ends_with("NonZeroUsize") => {
                "(1..9usize).prop_map(|n| std::num::NonZeroUsize::new(n).unwrap())".into()
            }
            Ty::Standard(name) if name.ends_with("SystemTime") && !is_wide => {
                "(0..u64::MAX).prop_map(|n| std::time::UNIX_EPOCH + std::time::Duration::from_nanos(n))".into()
            }
            Ty::Range(end) if end.is_integer() => {
                // Code that takes a range of keys often refuses an empty one.
                let shortest = usize::from(!end.is("usize"));
                ranges(end, "..", shortest)
            }
            Ty::Standard(name) if name == "std::ops::RangeInclusive<u8>" => {
                ranges(&Ty::of("u8"), "..=", 0)
            }
            Ty::List(item) if item.is_float() => format!("vec(-1e3..1e3{item}, 0..20)"),
            Ty::List(item) if matches!(**item, Ty::Own(..)) => {
                format!("vec({}, 0..8)", self.recipe(item)?.values())
            }
            Ty::Closure(_, result) if matches!(**result, Ty::Result(_)) => {
                return self.source(result.answer(), false, is_wide);
            }
            Ty::Closure(_, result) if !result.is_unit() => {
                return self.source(result, false, is_wide);
            }
            Ty::Mutable(inner) => return self.source(inner, is_parsed, is_wide),
            Ty::Own(..) => self.recipe(ty)?.values(),
            _ => return Self::is_standard(ty).then(|| format!(": {ty}")),
        };
        Some(format!(" in {strategy}"))
    }

    /// A binder for each parameter, or the type that has no generator.
    pub fn binders(&self, function: &'a Function, is_wide: bool) -> Result<Vec<Binder>, &'a Ty> {
        let mut binders: Vec<Binder> = Vec::new();
        let first = function.parameters.first();
        let receiver = first
            .filter(|(name, _)| name == "self")
            .map(|(_, ty)| ty.owned());
        // A function that can refuse is also tried out of bounds.
        let is_bounded = function.documents_a_panic || function.output.is_fallible() && !is_wide;
        let needs_positive = function.needs_positive_numbers();
        for (name, ty) in &function.parameters {
            let mut name = match (name.as_str(), receiver) {
                ("self", Some(Ty::Own(path, _))) => variable(&snake_case(path)),
                ("self", _) => "x".into(),
                (name, _) => variable(name),
            };
            while binders.iter().any(|known| known.name == name) {
                name.push('_');
            }
            let length = receiver
                .and_then(|ty| self.api.length(ty, &name))
                .zip(binders.first())
                .map(|(getter, state)| getter.call(&[&state.name]));
            let source = match (ty, length) {
                (_, Some(length))
                    if is_bounded && ty.is("usize") && is_an_index(&name, function) =>
                {
                    format!(" in 0..{length}")
                }
                _ if needs_positive && !is_wide && ty.is_integer() => format!(" in 1..100{ty}"),
                (Ty::Range(end), Some(length)) if end.is("usize") => {
                    format!(" in (0..={length}).prop_map(|end| end / 3..end)")
                }
                _ => self
                    .source(
                        ty,
                        function.output.is_fallible() && function.parameters.len() == 1,
                        is_wide,
                    )
                    .ok_or(ty)?,
            };
            binders.push(Binder { name, source });
        }
        Ok(binders)
    }

    /// The helper functions that `code` needs, directly or through each other.
    pub fn helpers(&self, code: &str) -> (String, Vec<&Recipe>) {
        let mut helpers = String::new();
        let mut used = Vec::new();
        // A recipe only draws on those before it.
        for recipe in self.recipes.iter().rev() {
            let names = |code: &str| {
                [" ", "("].iter().any(|before| {
                    [recipe.values(), recipe.new_values()]
                        .iter()
                        .any(|name| code.contains(&format!("{before}{name}")))
                })
            };
            if names(code) || names(&helpers) {
                helpers = format!("{}\n{helpers}", recipe.code());
                used.push(recipe);
            }
        }
        if code.contains("accepted(") || helpers.contains("accepted(") {
            helpers.insert_str(0, ACCEPTED);
        }
        if code.contains("texts()") || helpers.contains("texts()") {
            let samples = String::from_iter(
                self.samples
                    .iter()
                    .map(|sample| format!("        {sample:?},\n")),
            );
            helpers = format!(
                "/// Texts from the documentation, at times with something added.\nfn texts() -> generate::Gen<String> {{\n    let samples = generate::one_of([\n{samples}    ]);\n    \
                 generate::from_fn(move || match draw(0..4) {{\n        0 | 1 => draw(&samples).to_owned(),\n        2 => draw(&samples).to_owned() + &draw(generate::text(0..3)),\n        \
                 _ => draw(generate::of::<String>()),\n    }})\n}}\n\n{helpers}"
            );
        }
        (helpers, used)
    }
}
