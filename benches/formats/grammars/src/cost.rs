//! What a `like` case costs beside one of proptest's regex, and how that grows with the examples.

use std::cell::RefCell;
use std::hint::black_box;

use metamorphic::generate::like;
use metamorphic::proptest::test_runner::{Config, TestRunner};

thread_local! {
    static EXAMPLES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// The time for which this thread has run, which other work on the machine does not add to.
fn seconds() -> f64 {
    let times = std::fs::read_to_string("/proc/thread-self/schedstat").expect("this needs Linux");
    times.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9
}

/// The peak resident size since this was last called.
fn megabytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    std::fs::write("/proc/self/clear_refs", "5").unwrap();
    let mut words = status
        .split_whitespace()
        .skip_while(|word| *word != "VmHWM:");
    words.nth(1).unwrap().parse::<f64>().unwrap() / 1e3
}

fn timed(work: impl FnOnce()) -> f64 {
    let started = seconds();
    work();
    seconds() - started
}

fn ours(count: usize, bytes: usize, cases: u64) -> f64 {
    let example = |number: usize| {
        let line = format!("SELECT f(a, [{number}]) FROM t WHERE b < 'x';\n");
        line.repeat(bytes.div_ceil(line.len()))[..bytes].to_string()
    };
    EXAMPLES.set((0..count).map(example).collect());
    let relations = metamorphic::suite! { for text in like(EXAMPLES.take()) { black_box(text.len()) < usize::MAX } };
    timed(|| assert!(relations[0].runner().seed(1).cases(cases).run().passed()))
}

pub fn run() {
    const CASES: u32 = 5_000;
    let mut runner = TestRunner::new(Config {
        cases: CASES,
        failure_persistence: None,
        ..Config::default()
    });
    let pattern = metamorphic::proptest::string::string_regex("[ -~]{100}").unwrap();
    let theirs = timed(|| {
        runner
            .run(&pattern, |text| {
                black_box(text);
                Ok(())
            })
            .unwrap()
    });
    for (name, seconds) in [("like", ours(8, 100, CASES.into())), ("proptest", theirs)] {
        println!(
            "{name}: {:.1} µs for a case of 100 bytes",
            seconds * 1e6 / f64::from(CASES)
        );
    }
    for bytes in [250_000, 1_000_000, 4_000_000] {
        let (time, size) = (ours(1, bytes, 257), megabytes());
        println!("one of {bytes} bytes and 256 edits: {time:.3} s, {size:.0} MB");
    }
    for count in [1_000, 10_000, 100_000] {
        let (time, size) = (ours(count, 100, count as u64 + 1_000), megabytes());
        println!("{count} examples and 1,000 edits: {time:.3} s, {size:.0} MB");
    }
}
