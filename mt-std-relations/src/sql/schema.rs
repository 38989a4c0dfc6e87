//! Tables, their rows and their indexes.
//!
//! Every table has the same columns, so that a query keeps its meaning while the schema shrinks.
//! Only the tables and columns that are used get written.

use mt_core::generate::structure::subtree;

use super::choices::{below, list, maybe, one_in, pick, weighted};
use super::dialect::Features;
use super::script::Statement;
use super::{Dialect, Feature, Type, Value};
use crate::sequence::shuffle;

pub(super) const TABLES: [&str; 3] = ["t0", "t1", "t2"];
pub(super) const COLUMNS: [(&str, Type); 5] = [
    ("i", Type::Integer),
    ("j", Type::Integer),
    ("r", Type::Real),
    ("s", Type::Text),
    ("p", Type::Boolean),
];

/// For each table that is read, a bit for each column that is.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage([Option<u8>; TABLES.len()]);

impl Usage {
    pub fn add(&mut self, table: u8, column: Option<u8>) {
        *self.0[usize::from(table)].get_or_insert(0) |= column.map_or(0, |place| 1 << place);
    }
}

struct Index {
    /// The place of each column, and whether it descends.
    keys: Vec<(usize, bool)>,
    condition: Option<(usize, String)>,
}

struct Table {
    constraints: [&'static str; COLUMNS.len()],
    rows: Vec<[Value; COLUMNS.len()]>,
    indexes: Vec<Index>,
}

fn any_column(dialect: Dialect) -> usize {
    let place = below(COLUMNS.len());
    if dialect.has_type(COLUMNS[place].1) {
        place
    } else {
        0
    }
}

fn index(dialect: Dialect) -> Index {
    let mut keys = list(&[1, 1, 2], |_| (any_column(dialect), one_in(4)));
    keys.dedup_by_key(|(place, _)| *place);
    let condition = maybe(dialect.has(Feature::PartialIndex), 4, || {
        let place = any_column(dialect);
        let test = match pick(&["IS NOT NULL", "IS NULL", "=", ">"]) {
            operator @ ("=" | ">") => format!("{operator} {}", dialect.any_value(COLUMNS[place].1)),
            test => test.into(),
        };
        (place, test)
    });
    Index { keys, condition }
}

fn table(dialect: Dialect, index_counts: &[usize]) -> Table {
    let odds = dialect.weight(Feature::Constraint, 1);
    let mut has_key = false;
    let constraints = COLUMNS.map(|(_, ty)| {
        let odds = if ty == Type::Boolean { 0 } else { odds };
        let key = if has_key { 0 } else { odds };
        let chosen = weighted(&[
            (14, ""),
            (odds, " NOT NULL"),
            (odds, " UNIQUE"),
            (key, " PRIMARY KEY"),
        ]);
        has_key |= chosen == " PRIMARY KEY";
        if dialect.has_type(ty) { chosen } else { "" }
    });
    let mut rows: Vec<[Value; COLUMNS.len()]> = Vec::new();
    for row in list(&[0, 1, 2, 3, 3, 4, 4, 5, 6], |_| {
        COLUMNS.map(|(_, ty)| dialect.any_value(ty))
    }) {
        let is_allowed = |(place, constraint): (usize, &&str)| match (*constraint, &row[place]) {
            ("", _) | (" UNIQUE", Value::Null) => true,
            (_, Value::Null) => false,
            (" NOT NULL", _) => true,
            (_, value) => rows.iter().all(|earlier| earlier[place] != *value),
        };
        if constraints.iter().enumerate().all(is_allowed) {
            rows.push(row);
        }
    }
    let indexes = list(index_counts, |_| index(dialect));
    Table {
        constraints,
        rows,
        indexes,
    }
}

fn statement(text: String, features: impl IntoIterator<Item = Feature>) -> Statement {
    let mut all = Features::default();
    features.into_iter().for_each(|feature| all.add(feature));
    Statement {
        text,
        features: all,
    }
}

impl Table {
    fn written_columns(&self, read: u8) -> Vec<usize> {
        let is_indexed = |place| {
            self.indexes.iter().any(|Index { keys, condition }| {
                keys.iter().any(|key| key.0 == place)
                    || condition.as_ref().is_some_and(|test| test.0 == place)
            })
        };
        let is_written = |&place: &usize| {
            read >> place & 1 == 1 || !self.constraints[place].is_empty() || is_indexed(place)
        };
        let places = Vec::from_iter((0..COLUMNS.len()).filter(is_written));
        if places.is_empty() { vec![0] } else { places }
    }

    fn create(&self, name: &str, places: &[usize], dialect: Dialect) -> Statement {
        let definitions = Vec::from_iter(places.iter().map(|&place| {
            let (column, ty) = COLUMNS[place];
            format!(
                "{column} {}{}",
                dialect.name_of(ty),
                self.constraints[place]
            )
        }));
        let types = places
            .iter()
            .filter_map(|&place| COLUMNS[place].1.feature());
        let constraint = (self.constraints != [""; COLUMNS.len()]).then_some(Feature::Constraint);
        let text = format!("CREATE TABLE {name} ({})", definitions.join(", "));
        statement(text, types.chain(constraint))
    }

    fn insert(&self, name: &str, places: &[usize]) -> Option<Statement> {
        use std::fmt::Write;
        let mut text = format!("INSERT INTO {name} VALUES");
        for (number, row) in self.rows.iter().enumerate() {
            let mut separator = if number == 0 { " (" } else { "), (" };
            for &place in places {
                let _ = write!(
                    text,
                    "{}{}",
                    std::mem::replace(&mut separator, ", "),
                    row[place]
                );
            }
        }
        (!self.rows.is_empty()).then(|| statement(text + ")", None))
    }

    fn create_indexes(&self, name: &str) -> impl Iterator<Item = Statement> {
        self.indexes.iter().enumerate().map(move |(number, index)| {
            let keys = Vec::from_iter(index.keys.iter().map(|&(place, descends)| {
                format!(
                    "{}{}",
                    COLUMNS[place].0,
                    if descends { " DESC" } else { "" }
                )
            }));
            let mut text = format!(
                "CREATE INDEX {name}_{number} ON {name} ({})",
                keys.join(", ")
            );
            if let Some((place, test)) = &index.condition {
                text += &format!(" WHERE {} {test}", COLUMNS[*place].0);
            }
            let partial = index.condition.as_ref().map(|_| Feature::PartialIndex);
            statement(text, partial.into_iter().chain([Feature::Index]))
        })
    }
}

/// What is done to the database between the source queries and their follow-ups.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Nothing,
    AddIndexes,
    ReorderRows,
}

pub(super) struct Schema([Table; TABLES.len()]);

impl Schema {
    pub fn any(dialect: Dialect, change: Change) -> Self {
        let index_counts: &[usize] = match change {
            _ if !dialect.has(Feature::Index) => &[0],
            Change::AddIndexes => &[0, 1, 2, 2, 3, 3],
            _ => &[0, 0, 0, 1, 2],
        };
        Self(TABLES.map(|_| subtree(0, || table(dialect, index_counts))))
    }

    /// The statements that set the database up, and those that change it.
    pub fn statements(self, dialect: Dialect, usage: Usage, change: Change) -> [Vec<Statement>; 2] {
        let (mut setup, mut later) = (Vec::new(), Vec::new());
        for ((mut table, name), read) in self.0.into_iter().zip(TABLES).zip(usage.0) {
            // A group even for a table that is not read, so that the next one's order stays.
            subtree(0, || {
                let Some(read) = read else { return };
                let places = table.written_columns(read);
                setup.push(table.create(name, &places, dialect));
                setup.extend(table.insert(name, &places));
                match change {
                    Change::AddIndexes => later.extend(table.create_indexes(name)),
                    _ => setup.extend(table.create_indexes(name)),
                }
                if change == Change::ReorderRows && table.rows.len() > 1 {
                    // Reversed first, so that the simplest shuffle is still a change.
                    table.rows.reverse();
                    table.rows = shuffle(std::mem::take(&mut table.rows));
                    later.push(statement(format!("DELETE FROM {name}"), None));
                    later.extend(table.insert(name, &places));
                }
            });
        }
        [setup, later]
    }
}
