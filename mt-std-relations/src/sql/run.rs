//! Runs a script on an engine, and writes a failure as SQL.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use mt_core::case::{cause, cover, current, errored};
use mt_core::compare::Verdict;
use mt_core::model::Attempts;
use mt_core::text::{cut, printable};

use super::script::{Check, Script, Statement};
use super::value::Rows;
use super::{Connection, Feature, Value};

/// Why a statement gave no rows.
enum Stop {
    Error(String),
    Panic(String),
}

#[derive(Clone, Default)]
struct Count {
    tried: u64,
    failed: u64,
    first_error: Option<String>,
}

struct Session<'a> {
    connection: &'a mut dyn Connection,
    script: &'a Script,
    has_changed: bool,
    /// For each feature, and last for all statements.
    counts: Vec<Count>,
}

type Answer = Result<Rows, Stop>;

/// A failure, with the queries that show it.
struct Failure {
    headline: String,
    before: Vec<String>,
    after: Vec<String>,
}

fn listed(rows: &Rows) -> String {
    let row = |row: &Vec<Value>| {
        format!(
            "({})",
            Vec::from_iter(row.iter().map(Value::to_string)).join(", ")
        )
    };
    match rows.len() {
        0 => "no rows".into(),
        _ => printable(&cut(&Vec::from_iter(rows.iter().map(row)).join(" "), 200)),
    }
}

fn answered(query: &str, rows: &Rows) -> String {
    format!("{query}; -- {}", listed(rows))
}

/// Failures that shrink to the same keywords and operators most likely have one cause. A search
/// adds no name while it shrinks, so values are none.
fn name_causes<'a>(texts: impl IntoIterator<Item = &'a String>) {
    let words = texts
        .into_iter()
        .flat_map(|text| text.split([' ', '(', ')', ',']));
    let is_syntax = |word: &&str| {
        !["", "NULL", "TRUE", "FALSE"].contains(word)
            && word
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || b"+-*/%|<>=".contains(&byte))
    };
    BTreeSet::from_iter(words.filter(is_syntax))
        .into_iter()
        .for_each(cause);
}

/// The literal for the one value of a probe.
fn literal(rows: &Rows) -> Option<String> {
    match &rows[..] {
        [row] => match &row[..] {
            [Value::Real(real)] if !real.is_finite() => None,
            [value] => Some(value.to_string()).map(|text| {
                if text.starts_with('-') {
                    format!("({text})")
                } else {
                    text
                }
            }),
            _ => None,
        },
        _ => None,
    }
}

impl Session<'_> {
    fn answer(&mut self, statement: &Statement) -> Answer {
        let answer = match catch_unwind(AssertUnwindSafe(|| self.connection.run(&statement.text))) {
            Ok(answer) => answer,
            Err(payload) => match (
                payload.downcast_ref::<&str>(),
                payload.downcast_ref::<String>(),
            ) {
                (Some(message), _) => return Err(Stop::Panic((*message).into())),
                (_, Some(message)) => return Err(Stop::Panic(message.clone())),
                _ => resume_unwind(payload),
            },
        };
        let features = statement.features.iter().map(|feature| feature as usize);
        for place in features.chain([Feature::ALL.len()]) {
            let count = &mut self.counts[place];
            count.tried += 1;
            if let Err(error) = &answer {
                count.failed += 1;
                count.first_error.get_or_insert_with(|| error.clone());
            }
        }
        answer.map_err(Stop::Error)
    }

    /// The rows, or the engine's error. Its panic is a failure.
    fn run(&mut self, statement: &Statement) -> Result<Result<Rows, String>, Failure> {
        match self.answer(statement) {
            Ok(rows) => Ok(Ok(rows)),
            Err(Stop::Error(error)) => Ok(Err(error)),
            Err(Stop::Panic(message)) => {
                cause(&message.replace(|c: char| c.is_ascii_digit(), ""));
                let Script { setup, change, .. } = self.script;
                let is_listed = setup
                    .iter()
                    .chain(change)
                    .any(|listed| std::ptr::eq(listed, statement));
                Err(Failure {
                    headline: format!("the engine panicked: {}", printable(&message)),
                    before: Vec::new(),
                    after: Vec::from_iter((!is_listed).then(|| format!("{};", statement.text))),
                })
            }
        }
    }

    /// An index may be refused. Without its tables and rows, a case can compare nothing.
    fn prepare(&mut self, statements: &[Statement]) -> Result<(), Failure> {
        for statement in statements {
            if let Err(error) = self.run(statement)?
                && !statement.text.starts_with("CREATE INDEX")
            {
                errored(format!("`{}` gave: {error}", statement.text));
            }
        }
        Ok(())
    }

    /// Whether the check got all its answers, and a row among them.
    fn follow_up(&mut self, check: &Check, source: &Rows) -> Result<bool, Failure> {
        let mut asked = Vec::new();
        let mut filled = None;
        if let ([template], [_, ..]) = (&check.follow_ups[..], &check.probes[..]) {
            let mut pieces = template.text.split('?');
            let mut text = pieces.next().unwrap_or_default().to_owned();
            for (probe, piece) in check.probes.iter().zip(pieces) {
                let rows = self.run(probe)?.unwrap_or_default();
                let Some(value) = literal(&rows) else {
                    return Ok(false);
                };
                text.extend([&value, piece]);
                asked.push((probe, rows));
            }
            filled = Some([Statement { text, ..*template }]);
        }
        let probes = asked.len();
        for query in filled
            .as_ref()
            .map_or(&check.follow_ups[..], |filled| filled)
        {
            let Ok(rows) = self.run(query)? else {
                return Ok(false);
            };
            asked.push((query, rows));
        }
        if check
            .compared
            .agree(source, asked[probes..].iter().map(|(_, rows)| rows))
        {
            return Ok(!source.is_empty());
        }
        name_causes(
            asked
                .iter()
                .map(|(query, _)| &query.text)
                .chain([&check.source.text]),
        );
        check.rules.iter().for_each(|rule| cause(rule));
        let headline = match (check.follow_ups.len(), &check.rules[..]) {
            (2.., _) => "the rows of the first query are not those of the others together".into(),
            (_, []) => "the first query and the last must give the same rows".into(),
            (_, rules) => format!(
                "the two queries must give the same rows, by the rewrites {}",
                rules.join(", ")
            ),
        };
        Err(Failure {
            headline,
            before: vec![answered(&check.source.text, source)],
            after: asked
                .iter()
                .map(|(query, rows)| answered(&query.text, rows))
                .collect(),
        })
    }

    fn run_script(&mut self) -> Result<(), Failure> {
        let Script {
            setup,
            change,
            checks,
        } = self.script;
        self.prepare(setup)?;
        let mut sources = Vec::with_capacity(checks.len());
        for check in checks {
            sources.push(self.run(&check.source)?);
        }
        self.has_changed = true;
        self.prepare(change)?;
        let mut compared_rows = false;
        for (check, source) in checks.iter().zip(&sources) {
            if let Ok(source) = source {
                compared_rows |= self.follow_up(check, source)?;
            }
        }
        // An engine that answers nothing agrees with itself.
        cover(0.1, "a query and its follow-up gave rows", compared_rows);
        Ok(())
    }

    fn explain(
        &self,
        Failure {
            headline,
            before,
            after,
        }: Failure,
    ) -> String {
        let lines = |statements: &[Statement]| {
            Vec::from_iter(statements.iter().map(|each| format!("{};", each.text)))
        };
        let change = if self.has_changed {
            lines(&self.script.change)
        } else {
            Vec::new()
        };
        let script = [lines(&self.script.setup), before, change, after].concat();
        format!("{headline}\n```sql\n{}\n```", script.join("\n"))
    }
}

/// On drop, so that the errors of a case that ends early count too.
impl Drop for Session<'_> {
    fn drop(&mut self) {
        let Some(case) = current() else { return };
        let counts = self.counts.drain(..).enumerate();
        for (
            place,
            Count {
                tried,
                failed,
                first_error,
            },
        ) in counts.filter(|(_, count)| count.tried > 0)
        {
            let (subject, advice) = match Feature::ALL.get(place).map(|feature| feature.name()) {
                Some(name) => (
                    ["statements with `Feature::", name, "`"].concat(),
                    [
                        "if the engine lacks it, add `.without(Feature::",
                        name,
                        ")` to the dialect",
                    ]
                    .concat(),
                ),
                None => (
                    "statements".into(),
                    "check the adapter and the dialect".into(),
                ),
            };
            case.watch.attempted(Attempts {
                subject,
                tried,
                failed,
                first_error,
                advice,
            });
        }
    }
}

/// A method, as a pack asks for `Debug` of any type that it passes to a function.
pub(super) trait RunScript: Connection + Sized {
    fn results_agree(mut self, script: &Script) -> Verdict {
        let verdict = verdict(&mut self, script);
        if !verdict.holds() {
            // An engine that has panicked may do so again, which would hide the script.
            let _ = catch_unwind(AssertUnwindSafe(|| drop(self)));
        }
        verdict
    }
}

impl<C: Connection> RunScript for C {}

fn verdict(connection: &mut dyn Connection, script: &Script) -> Verdict {
    let counts = vec![Count::default(); Feature::ALL.len() + 1];
    let mut session = Session {
        connection,
        script,
        has_changed: false,
        counts,
    };
    match session.run_script() {
        Ok(()) => Verdict::held(),
        Err(failure) => Verdict::violated(session.explain(failure)),
    }
}
