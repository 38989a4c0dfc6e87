//! Fuzzes the fault that `FAULT` names, after it has written the examples to the folder `CORPUS`.

#![no_main]

use std::sync::OnceLock;

use libfuzzer_sys::arbitrary::{Arbitrary, Unstructured};
use reported::known;

type Target = Box<dyn Fn(&[u8]) -> Option<bool> + Send + Sync>;

static TARGET: OnceLock<Target> = OnceLock::new();

/// Each example is followed by the bytes of the other inputs.
fn corpus(examples: &[&str], rest: &[u8]) -> Vec<Vec<u8>> {
    Vec::from_iter(examples.iter().map(|text| [text.as_bytes(), rest].concat()))
}

fn target(fault: &str) -> (Vec<Vec<u8>>, Target) {
    match fault {
        "regex" => (
            corpus(&known::PATTERNS, b"\n"),
            Box::new(|bytes| {
                let (pattern, text) = str::from_utf8(bytes).ok()?.rsplit_once('\n')?;
                known::regex(pattern, text)
            }),
        ),
        "cron" => (
            corpus(&known::SCHEDULES, &[0; 8]),
            Box::new(|bytes| {
                let (text, times) = bytes.split_last_chunk::<8>()?;
                let (start, later) = Unstructured::new(times).arbitrary().ok()?;
                known::cron(str::from_utf8(text).ok()?, start, later)
            }),
        ),
        "ipnet" => (
            Vec::new(),
            Box::new(|bytes| {
                known::ipnet(&Vec::arbitrary_take_rest(Unstructured::new(bytes)).ok()?)
            }),
        ),
        _ => {
            let (examples, holds) = reported::of_one_text(fault);
            let target = move |bytes: &[u8]| str::from_utf8(bytes).ok().map(&holds);
            (corpus(examples, &[]), Box::new(target))
        }
    }
}

libfuzzer_sys::fuzz_target!(
    init: {
        // libFuzzer's own hook would abort on the panics of other faults, which the relations catch.
        std::panic::set_hook(Box::new(|_| {}));
        let variable = |name| std::env::var(name).unwrap();
        let (examples, target) = target(&variable("FAULT"));
        for (number, example) in examples.iter().enumerate() {
            std::fs::write(format!("{}/{number}", variable("CORPUS")), example).unwrap();
        }
        let _ = TARGET.set(target);
    },
    |bytes: &[u8]| {
        if TARGET.wait()(bytes) == Some(false) {
            println!("relation violated");
            std::process::abort();
        }
    }
);
