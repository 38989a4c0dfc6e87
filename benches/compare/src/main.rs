//! Benchmarks beside hand-written proptest, quickcheck and hegeltest. Each prints a Markdown table.

mod bugs;
mod compile;
mod fresh;
mod fuzzing;
mod peers;
mod plain_test;
mod services;
mod shrinking;
mod speed;
mod structured;
mod subjects;
mod witnesses;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("bugs") => bugs::run(),
        Some("plain") => plain_test::run(),
        Some("fresh") => fresh::run(),
        Some("fuzzing") => fuzzing::run(),
        Some("shrinking") => shrinking::run(),
        Some("structured") => structured::run(),
        Some("services") => services::run(),
        Some("speed") => speed::run(),
        Some("checks") => speed::checks(),
        Some("memory") => speed::memory(),
        Some("compile") => compile::run(),
        _ => {
            eprintln!(
                "name one benchmark: bugs, plain, fresh, structured, fuzzing, shrinking, services, speed, checks, memory or compile"
            );
            std::process::exit(2);
        }
    }
}
