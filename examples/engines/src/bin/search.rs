//! Runs the SQL pack on one engine, and prints a failure for each cause.
//!
//! `search ENGINE SECONDS [QUERIES]` stops at whichever of the two limits it reaches first.
//! `ENGINE:RELATION` runs one relation only.

use std::cell::Cell;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use metamorphic::sql::{Connection, Dialect, Value};
use metamorphic::{Relation, packs, suite};

const CASES: u64 = 25;

thread_local! {
    static QUERIES: Cell<u64> = const { Cell::new(0) };
    static ERRORS: Cell<u64> = const { Cell::new(0) };
    static IN_ENGINE: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

fn timed<T>(work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    IN_ENGINE.set(IN_ENGINE.get() + started.elapsed());
    result
}

/// Counts an engine's queries, and the time that it takes to open, answer and close.
struct Metered<C>(Option<C>);

impl<C: Connection> Connection for Metered<C> {
    fn run(&mut self, statement: &str) -> Result<Vec<Vec<Value>>, String> {
        let answer = timed(|| self.0.as_mut().expect("it is open").run(statement));
        QUERIES.set(QUERIES.get() + u64::from(statement.starts_with("SELECT")));
        ERRORS.set(ERRORS.get() + u64::from(answer.is_err()));
        answer
    }
}

impl<C> Drop for Metered<C> {
    fn drop(&mut self) {
        timed(|| self.0 = None);
    }
}

macro_rules! pack_on {
    ($engine:ident, $dialect:expr) => {{
        fn open() -> Metered<impl Connection> {
            Metered(Some(timed(engines::$engine::open)))
        }
        fn dialect() -> Dialect {
            $dialect
        }
        suite! { #[mt(shrink_time = "2m")] use packs::sql::engine(open, dialect()); }
    }};
}

fn relations(chosen: &str) -> Option<Vec<Relation>> {
    let (engine, name) = chosen.split_once(':').unwrap_or((chosen, ""));
    let mut all = pack(engine)?;
    all.retain(|relation| name.is_empty() || relation.name() == name);
    (!all.is_empty()).then_some(all)
}

fn pack(engine: &str) -> Option<Vec<Relation>> {
    Some(match engine {
        "sqlite" => pack_on!(sqlite, Dialect::sqlite()),
        #[cfg(feature = "postgres")]
        "postgres" => pack_on!(postgres, Dialect::postgres()),
        #[cfg(feature = "turso")]
        "turso" => pack_on!(turso, Dialect::sqlite()),
        #[cfg(feature = "gluesql")]
        "gluesql" => {
            use metamorphic::sql::{Feature::*, Type};
            let mut all = pack_on!(gluesql, {
                let lacks = [
                    Constraint,
                    Index,
                    CrossJoin,
                    RightJoin,
                    FullJoin,
                    Union,
                    Intersect,
                    Except,
                    IsTrue,
                    IsDistinctFrom,
                ];
                let dialect = lacks
                    .into_iter()
                    .fold(Dialect::standard(), Dialect::without);
                dialect
                    .type_name(Type::Integer, "INTEGER")
                    .type_name(Type::Real, "FLOAT")
            });
            all.retain(|relation| relation.name() != "ignores_indexes");
            all
        }
        _ => return None,
    })
}

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let number = |place: usize| arguments.get(place).map(|text| text.parse::<u64>().ok());
    let (Some(relations), Some(Some(seconds)), Some(most)) = (
        arguments.first().and_then(|engine| relations(engine)),
        number(1),
        number(2).unwrap_or(Some(u64::MAX)),
    ) else {
        eprintln!("usage: search ENGINE SECONDS [QUERIES], built with the engine's feature");
        return ExitCode::from(2);
    };
    #[cfg(feature = "postgres")]
    let _server = arguments[0]
        .starts_with("postgres")
        .then(|| engines::server::Server::start().unwrap());
    let (started, mut failures) = (Instant::now(), 0);
    for (seed, relation) in (1..).zip(relations.iter().cycle()) {
        if started.elapsed().as_secs() >= seconds || QUERIES.get() >= most {
            break;
        }
        for failure in relation.runner().seed(seed).cases(CASES).failures() {
            failures += 1;
            println!("seed {seed}: {failure}");
        }
    }
    let elapsed = started.elapsed();
    println!(
        "{}: {failures} failures, {} errors, {} queries in {elapsed:.0?}, {:.0}% of it outside the engine",
        arguments[0],
        ERRORS.get(),
        QUERIES.get(),
        100.0 * (1.0 - IN_ENGINE.get().div_duration_f64(elapsed)),
    );
    ExitCode::from(u8::from(failures > 0))
}
