//! A request to a recording, with all that decides which answers are its own.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use mt_core::case::calling::{count_request, turn};
use mt_core::case::current;
use mt_core::codec::Value;
use mt_core::secrets::{hide, in_json};
use mt_options::StableHasher;

/// Format 1 wrote values as serde_json does, and had no `asker`, `nth` or `round`.
pub(super) const FORMAT: u64 = 2;

/// The `run` of every line that `fill` adds. They belong to no one relation.
pub(super) const FILLED: &str = "fill";

pub(super) struct Request {
    pub value: Value,
    /// The text of `value`.
    pub key: String,
    /// The function that would ask the system, as two may send one request to different models.
    pub asker: String,
    /// How often this case has made the request before. Live, each time has an answer of its own.
    pub nth: u64,
    pub relation: &'static str,
    /// The facts of its `system(…)`, as an object.
    pub system: Value,
    case: u64,
    /// Which repeat of the case this is. `None` in a run that only measures noise.
    pub round: Option<u64>,
}

/// The path of the function in which a closure or a future is written, without its crate.
pub(super) fn asker_of<F>(_: &F) -> String {
    let name = std::any::type_name::<F>();
    let path = name.split('{').next().unwrap_or(name);
    let words = path.split(|c: char| !c.is_alphanumeric() && c != '_');
    Vec::from_iter(words.filter(|word| !word.is_empty()).skip(1)).join("::")
}

impl Request {
    #[inline]
    pub(super) fn new(asker: String, value: Value) -> Self {
        let running = current();
        let facts = running.iter().flat_map(|case| &case.options.system);
        let facts = facts.map(|(name, fact)| (name.as_str(), fact.as_str().into()));
        let (case, round) = turn();
        let value = in_json(value, hide);
        let key = value.to_string();
        Self {
            nth: count_request(StableHasher::of_text(&key)),
            relation: running.as_ref().map_or("", |case| case.path),
            system: in_json(Value::object(facts), hide),
            value,
            key,
            asker,
            case,
            round,
        }
    }

    #[inline]
    pub(super) fn line(&self, answer: Value, is_filling: bool) -> String {
        /// Tells this process's lines from earlier ones in the same file.
        static RUN: LazyLock<String> =
            LazyLock::new(|| format!("{:016x}", RandomState::new().hash_one(0)));
        let mut call = Value::object([
            ("format", FORMAT.into()),
            ("request", self.value.clone()),
            ("answer", in_json(answer, hide)),
            ("system", self.system.clone()),
            ("asker", self.asker.as_str().into()),
            ("nth", self.nth.into()),
        ]);
        if is_filling {
            call.set("run", FILLED.into());
            call.set("filled_by", RUN.as_str().into());
            call.set("round", self.round.unwrap_or(0).into());
        } else {
            call.set("run", RUN.as_str().into());
            call.set("relation", self.relation.into());
            // Cases that overlap are recorded as they end, and replayed in order.
            call.set("case", self.round.map_or(u64::MAX, |_| self.case).into());
        }
        call.to_string()
    }
}
