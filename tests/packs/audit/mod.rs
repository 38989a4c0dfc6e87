//! Each pack passes on correct implementations that differ as much as its doc comments allow.
//! `METAMORPHIC_CASES=20000 cargo test --test packs audit` looks harder for false alarms.

use metamorphic::Relation;

/// A test for each pack, over a table of arguments. A row names the relations whose doc comment
/// says to skip them. The arguments are function pointers, so that the pack compiles once.
macro_rules! audit {
    ($domain:ident: $($test:ident = $pack:ident($($name:ident: $type:ty),*) {
        $(($($argument:expr),*) $(skip($($skipped:ident),*))?;)*
    })*) => {$(
        #[test]
        fn $test() {
            #[derive(Clone, Copy)]
            struct Arguments { $($name: $type),* }
            thread_local!(static ROW: std::cell::Cell<Option<Arguments>> = const { std::cell::Cell::new(None) });
            $(fn $name() -> $type { ROW.get().unwrap().$name })*
            let relations = metamorphic::suite! {
                use metamorphic::packs::$domain::$pack($($name()),*)
            };
            let row = |$($name: $type),*| Some(Arguments { $($name),* });
            let mut alarms = String::new();
            $(
                ROW.set(row($($argument),*));
                alarms += &super::alarms(&relations, stringify!($($argument),*), &[$($(stringify!($skipped)),*)?]);
            )*
            assert!(alarms.is_empty(), "{alarms}");
        }
    )*};
}

mod numeric;
mod sequence;
mod set;

fn alarms(relations: &[Relation], row: &str, skipped: &[&str]) -> String {
    let cases = std::env::var("METAMORPHIC_CASES").map_or(256, |cases| cases.parse().unwrap());
    let outcomes = relations
        .iter()
        .filter(|relation| !skipped.contains(&relation.name()))
        .map(|relation| relation.runner().seed(1).cases(cases).run());
    outcomes
        .filter(|outcome| !outcome.passed())
        .map(|outcome| format!("\nwith ({row}):\n{outcome}\n"))
        .collect()
}
