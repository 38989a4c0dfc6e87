//! Usage: with-hegel FAULT SEED. Searches until it finds the fault.

use hegel::generators::{self, Generator};
use hegel::{HealthCheck, Hegel, Phase, Settings, TestCase, Verbosity};
use reported::known;

/// Markdown, YAML and templates take nearly any text, and have none.
fn grammar(fault: &str) -> Option<&'static str> {
    Some(match fault {
        "sqlparser" | "sql_minus" => include_str!("../grammars/sql.lark"),
        "regex" => include_str!("../grammars/regex.lark"),
        "cron" => include_str!("../grammars/cron.lark"),
        "json_integer" | "json_zeros" => include_str!("../grammars/json.lark"),
        "quick_xml" | "roxmltree" => include_str!("../grammars/xml.lark"),
        "ini" => include_str!("../grammars/ini.lark"),
        "iso8601" => include_str!("../grammars/time.lark"),
        "duration_string" => r#"start: (/[0-9]+/ ("ms" | "s" | "m" | "h" | "d" | "w" | "y"))+"#,
        "uuid" => {
            r#"start: ID | "{" ID "}" | "urn:uuid:" ID
ID: /[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}/"#
        }
        _ if fault.starts_with("toml") => include_str!("../grammars/toml.lark"),
        _ => return None,
    })
}

fn main() {
    let [_, fault, seed] = &Vec::from_iter(std::env::args())[..] else {
        panic!("give a fault and a seed")
    };
    // Its default of 8,192 chars would leave time for few cases.
    let texts = match grammar(fault) {
        Some(grammar) => generators::from_lark(grammar).max_size(200).boxed(),
        None => generators::text().boxed(),
    };
    let holds = |case: &TestCase| match fault.as_str() {
        "regex" => known::regex(
            &case.draw_silent(&texts),
            &case.draw(generators::from_regex("[ab01:]*")),
        ),
        "cron" => {
            let time = || case.draw(generators::integers());
            known::cron(&case.draw_silent(&texts), time(), time())
        }
        "ipnet" => {
            let network = || {
                let address: u32 = case.draw(generators::integers());
                (
                    address.into(),
                    case.draw(generators::integers().max_value(32)),
                )
            };
            let count = case.draw(generators::integers().min_value(1).max_value(3));
            known::ipnet(&Vec::from_iter(std::iter::repeat_with(network).take(count)))
        }
        _ => Some(reported::of_one_text(fault).1(&case.draw_silent(&texts))),
    };
    let settings = Settings::new()
        .test_cases(u32::MAX.into())
        .seed(seed.parse().ok())
        .database(None)
        .verbosity(Verbosity::Quiet)
        .phases([Phase::Generate])
        .suppress_health_check(HealthCheck::all());
    let test = |case: TestCase| {
        if holds(&case) == Some(false) {
            println!("relation violated");
            std::process::exit(1);
        }
    };
    Hegel::new(test).settings(settings).run();
}
