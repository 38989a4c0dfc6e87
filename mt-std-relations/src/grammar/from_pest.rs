//! Reads pest's notation, and has pest's interpreter check what is derived.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use mt_core::generate::matching;
use pest_meta::ast::{Expr, Rule, RuleType};
use pest_meta::parser::{self, Rule as Syntax};
use pest_meta::{optimizer, validator};
use pest_vm::Vm;

use super::rules::{Check, Id, Node, Replacements, Rules, Stack, no_such_rule};

/// The rules, each with its line. pest's own messages show the line of a fault.
fn parse(source: &str) -> Result<BTreeMap<String, (Rule, usize)>, String> {
    let shown = |errors: Vec<_>| {
        let mut text = String::new();
        errors
            .iter()
            .for_each(|error| text += &format!("\n{error}"));
        text
    };
    let pairs = parser::parse(Syntax::grammar_rules, source)
        .map_err(|error| shown(vec![error.renamed_rules(parser::rename_meta_rule)]))?;
    validator::validate_pairs(pairs.clone()).map_err(shown)?;
    let names = pairs.clone().filter_map(|rule| rule.into_inner().next());
    let lines = BTreeMap::from_iter(names.map(|name| (name.as_str(), name.line_col().0)));
    let rules = parser::consume_rules(pairs).map_err(shown)?;
    let with_line = |rule: Rule| {
        let line = lines.get(rule.name.as_str()).copied().unwrap_or(0);
        (rule.name.clone(), (rule, line))
    };
    Ok(rules.into_iter().map(with_line).collect())
}

pub(super) fn read(
    source: &str,
    start: &str,
    replacements: &Replacements,
) -> Result<Rules, String> {
    let own = parse(source)?;
    let mut named = replacements
        .iter()
        .map(|(name, _)| name.as_str())
        .chain([start]);
    if let Some(name) = named.find(|name| !own.contains_key(*name)) {
        return Err(no_such_rule(name, own.keys().map(String::as_str)));
    }
    let mut reader = Reader {
        own: &own,
        replacements,
        ids: BTreeMap::new(),
        gap: None,
        rules: Rules::default(),
        interpreted: own.values().map(|(rule, _)| rule.clone()).collect(),
        interpreter: Rc::default(),
    };
    reader.rule(start, false)?;
    let [start, end] = [start, "EOI"].map(|name| Box::new(Expr::Ident(name.into())));
    reader.rules.check = Some(reader.check(Expr::Seq(start, end), false));
    let interpreted = optimizer::optimize(reader.interpreted);
    reader.interpreter.get_or_init(|| Vm::new(interpreted));
    Ok(reader.rules)
}

fn stack_action(name: &str) -> Option<Stack> {
    Some(match name {
        "PEEK" => Stack::Peek,
        "POP" => Stack::Pop,
        "DROP" => Stack::Drop,
        "PEEK_ALL" => Stack::PeekAll,
        "POP_ALL" => Stack::PopAll,
        _ => return None,
    })
}

fn built_in(name: &str) -> Node {
    let (digit, lower, upper) = (('0', '9'), ('a', 'z'), ('A', 'Z'));
    Node::Chars(match name {
        "ANY" => vec![('\0', char::MAX)],
        "ASCII" => vec![('\0', '\x7f')],
        "ASCII_DIGIT" => vec![digit],
        "ASCII_NONZERO_DIGIT" => vec![('1', '9')],
        "ASCII_BIN_DIGIT" => vec![('0', '1')],
        "ASCII_OCT_DIGIT" => vec![('0', '7')],
        "ASCII_HEX_DIGIT" => vec![digit, ('a', 'f'), ('A', 'F')],
        "ASCII_ALPHA_LOWER" => vec![lower],
        "ASCII_ALPHA_UPPER" => vec![upper],
        "ASCII_ALPHA" => vec![lower, upper],
        "ASCII_ALPHANUMERIC" => vec![digit, lower, upper],
        "SOI" | "EOI" => return Node::Literal(String::new()),
        "NEWLINE" => return Node::Supplied(matching("\n|\r\n?")),
        // pest has found the name to be defined, so it is a property of Unicode.
        _ => {
            let property = || Node::Supplied(matching(&format!("\\p{{{name}}}")));
            return stack_action(name).map_or_else(property, Node::Stack);
        }
    })
}

/// The operands of a chain of `~`, or of `|`.
fn chain<'a>(expr: &'a Expr, like: &Expr, operands: &mut Vec<&'a Expr>) {
    match (expr, like) {
        (Expr::Seq(a, b), Expr::Seq(..)) | (Expr::Choice(a, b), Expr::Choice(..)) => {
            chain(a, like, operands);
            chain(b, like, operands);
        }
        _ => operands.push(expr),
    }
}

struct Reader<'a> {
    own: &'a BTreeMap<String, (Rule, usize)>,
    replacements: &'a Replacements,
    /// A rule has one form where it is atomic, and another where it has gaps.
    ids: BTreeMap<(String, bool), Id>,
    gap: Option<Id>,
    rules: Rules,
    /// The grammar's rules, and one for each check.
    interpreted: Vec<Rule>,
    interpreter: Rc<OnceCell<Vm>>,
}

impl Reader<'_> {
    fn rule(&mut self, name: &str, is_atomic: bool) -> Result<Id, String> {
        let Some((rule, line)) = self.own.get(name) else {
            return Ok(self.rules.add(built_in(name)));
        };
        let is_atomic = match rule.ty {
            _ if ["WHITESPACE", "COMMENT"].contains(&name) => true,
            RuleType::Atomic | RuleType::CompoundAtomic => true,
            RuleType::NonAtomic => false,
            RuleType::Normal | RuleType::Silent => is_atomic,
        };
        if let Some(id) = self.ids.get(&(name.into(), is_atomic)) {
            return Ok(*id);
        }
        let id = self.rules.declare(name, *line);
        self.ids.insert((name.into(), is_atomic), id);
        let body = match self.replacements.iter().find(|(known, _)| known == name) {
            Some((_, generator)) => self.rules.add(Node::Supplied(generator.clone())),
            None => self.expr(&rule.expr, is_atomic)?,
        };
        self.rules.define(id, body);
        Ok(id)
    }

    fn gap(&mut self, is_atomic: bool) -> Result<Option<Id>, String> {
        let mut kinds = vec!["WHITESPACE", "COMMENT"];
        kinds.retain(|name| self.own.contains_key(*name));
        if is_atomic || kinds.is_empty() {
            return Ok(None);
        }
        if self.gap.is_none() {
            let gap = self.rules.add(Node::Gap(Vec::new()));
            self.gap = Some(gap);
            let mut all = vec![self.rules.add(Node::Literal(String::new()))];
            for name in kinds {
                let rule = self.rule(name, true)?;
                all.push(self.rules.add(Node::Sequence(vec![rule])));
            }
            all.push(self.rules.add(Node::repetition(2, 4, all[1], None)));
            self.rules.nodes[gap] = Node::Gap(all);
        }
        Ok(self.gap)
    }

    fn expr(&mut self, expr: &Expr, is_atomic: bool) -> Result<Id, String> {
        let first_char = |text: &str| text.chars().next().unwrap_or_default();
        let mut repeated = |inner: &Expr, min: u32, max: Option<&u32>| -> Result<Node, String> {
            let max = max.map_or(usize::MAX, |max| *max as usize);
            let element = self.expr(inner, is_atomic)?;
            Ok(Node::repetition(
                (min as usize).min(max),
                max,
                element,
                self.gap(is_atomic)?,
            ))
        };
        let mut operands = Vec::new();
        let node = match expr {
            Expr::Opt(inner) => repeated(inner, 0, Some(&1))?,
            Expr::Rep(inner) => repeated(inner, 0, None)?,
            Expr::RepOnce(inner) => repeated(inner, 1, None)?,
            Expr::RepExact(inner, times) => repeated(inner, *times, Some(times))?,
            Expr::RepMin(inner, min) => repeated(inner, *min, None)?,
            Expr::RepMax(inner, max) => repeated(inner, 0, Some(max))?,
            Expr::RepMinMax(inner, min, max) => repeated(inner, *min, Some(max))?,
            Expr::Str(text) => Node::Literal(text.clone()),
            Expr::Insens(text) => Node::AnyCase(text.clone()),
            Expr::Range(low, high) => {
                let (low, high) = (first_char(low), first_char(high));
                Node::Chars(vec![(low, high.max(low))])
            }
            // A node of its own, so that each use of a rule as an alternative is a target.
            Expr::Ident(name) => Node::Sequence(vec![self.rule(name, is_atomic)?]),
            Expr::PeekSlice(start, end) => Node::Stack(Stack::Slice(*start, *end)),
            Expr::Push(inner) => Node::Push(self.expr(inner, is_atomic)?),
            Expr::PosPred(_) | Expr::NegPred(_) => Node::Literal(String::new()),
            Expr::Seq(..) => {
                chain(expr, expr, &mut operands);
                self.sequence(&operands, is_atomic)?
            }
            Expr::Choice(..) => {
                chain(expr, expr, &mut operands);
                let all = operands.iter().map(|operand| self.expr(operand, is_atomic));
                Node::Alternatives(all.collect::<Result<_, _>>()?)
            }
            other => return Err(format!("it needs pest's `grammar-extras`, for {other:?}")),
        };
        Ok(self.rules.add(node))
    }

    fn sequence(&mut self, mut operands: &[&Expr], is_atomic: bool) -> Result<Node, String> {
        let mut parts = Vec::new();
        while let [first, rest @ ..] = operands {
            operands = rest;
            if !matches!(first, Expr::PosPred(_) | Expr::NegPred(_)) {
                if !parts.is_empty() {
                    parts.extend(self.gap(is_atomic)?);
                }
                parts.push(self.expr(first, is_atomic)?);
            } else if !rest.is_empty() && !self.uses_stack(first, &mut BTreeSet::new()) {
                if !parts.is_empty() {
                    parts.extend(self.gap(is_atomic)?);
                }
                let rest = self.sequence(std::mem::take(&mut operands), is_atomic)?;
                let checked = Node::Checked(
                    self.rules.add(rest),
                    self.check(Expr::clone(first), is_atomic),
                );
                parts.push(self.rules.add(checked));
            }
        }
        Ok(Node::Sequence(parts))
    }

    /// Such a lookahead cannot be run apart from what came before it.
    fn uses_stack(&self, expr: &Expr, seen: &mut BTreeSet<String>) -> bool {
        expr.iter_top_down().any(|part| match part {
            Expr::Ident(name) => match self.own.get(&name) {
                Some((rule, _)) => seen.insert(name) && self.uses_stack(&rule.expr, seen),
                None => stack_action(&name).is_some(),
            },
            other => matches!(other, Expr::PeekSlice(..)),
        })
    }

    /// Whether `expr` matches at the start of a text.
    fn check(&mut self, expr: Expr, is_atomic: bool) -> Check {
        let name = format!("check {}", self.interpreted.len());
        self.interpreted.push(Rule {
            name: name.clone(),
            ty: if is_atomic {
                RuleType::Atomic
            } else {
                RuleType::Normal
            },
            expr,
        });
        let interpreter = Rc::clone(&self.interpreter);
        Box::new(move |text| {
            interpreter
                .get()
                .is_some_and(|vm| vm.parse(&name, text).is_ok())
        })
    }
}
