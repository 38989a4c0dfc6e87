//! The relations for which commit 84fc0ca wrote its files.

#![cfg(test)]

use std::collections::{BTreeMap, VecDeque};

use metamorphic::generate::States;
use metamorphic::prelude::*;
use metamorphic::proptest;

#[derive(Clone, Debug, metamorphic::Generate)]
enum Expr {
    Add(Box<Expr>, Box<Expr>),
    Literal(i16),
    Scale(#[mt(strategy = -9.0..9.0)] f64, Box<Expr>),
    Call { name: String, arguments: Vec<Expr> },
}

fn has_scaled_sum(expr: &Expr) -> bool {
    match expr {
        Expr::Scale(factor, inner) if *factor > 1.5 => matches!(&**inner, Expr::Add(_, right) if matches!(**right, Expr::Literal(100..))),
        Expr::Scale(_, inner) => has_scaled_sum(inner),
        Expr::Add(left, right) => has_scaled_sum(left) || has_scaled_sum(right),
        Expr::Call { name, arguments } => !name.is_empty() && arguments.iter().any(has_scaled_sum),
        Expr::Literal(_) => false,
    }
}

#[derive(Clone, Debug, metamorphic::Generate)]
struct Order {
    #[mt(strategy = 1..50)]
    count: u32,
    #[mt(filter = |note| note.len() != 1)]
    note: String,
    discount: Option<u8>,
    parts: BTreeMap<u8, bool>,
}

fn is_plain(order: &Order) -> bool {
    order.count < 7 || order.note.is_empty() || order.discount < Some(30) || order.parts.len() < 2
}

#[derive(Clone, Debug, metamorphic::Generate, serde::Serialize, serde::Deserialize)]
struct Reading {
    sensor: u64,
    level: f32,
}

#[derive(Clone, Debug, serde::Deserialize)]
struct Config {
    port: u16,
    hosts: Vec<String>,
    mode: Mode,
}

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
enum Mode {
    Off,
    Retry(u8),
}

#[derive(Clone, Debug, proptest_derive::Arbitrary)]
struct Point {
    x: i32,
    y: i32,
}

#[derive(Clone, Debug)]
struct Words(Vec<String>);

fn words() -> impl Strategy<Value = Words> {
    proptest::collection::vec("[a-f]{1,4}", 0..6).prop_map(Words)
}

fn queues() -> States<VecDeque<u8>> {
    metamorphic::states! {
        let mut q = VecDeque::with_capacity(draw(0..9usize));
        for x: u8 { q.push_back(x); }
        q.pop_front() where !q.is_empty();
        for i in 0..q.len() { q.rotate_left(i); }
        for x: u8 { q.push_front(x / 2); }
    }
}

fn is_tame(q: &VecDeque<u8>) -> bool {
    q.len() < 3 || q[0] < 200 || q[2] < 9 || q.as_slices().1.is_empty()
}

metamorphic! {
    #[mt(cases = 20_000)]
    for e: Expr { derived_enum: !has_scaled_sum(e); }
    for order: Order { derived_struct: is_plain(order); }
    for r: Reading { derived_by_value: r.sensor < 1 << 63 || r.level.abs() < 0.1; }
    for c: Config { deserialized: c.port < 1024 || c.hosts.len() < 2 || c.mode == Mode::Off; }
    for p: Point { arbitrary: p.x < 1000 || p.y > -77; }
    for w in words() { strategy: w.0.len() < 3 || !w.0[1].contains('e'); }
    for q in queues() { state: is_tame(q); }
}

static LENGTHS: metamorphic::calls::Recording = metamorphic::calls::Recording::at("calls/lengths.jsonl");

fn length(text: &str, scale: f64) -> Result<f64, String> {
    LENGTHS.call((text, scale, u64::MAX), || {
        assert!(std::env::var_os("OFFLINE").is_none(), "the system was called");
        Ok(text.len() as f64 * scale)
    })
}

metamorphic! {
    #[mt(system(model = "ruler"))]
    for text in each(["one", "é\"\n\u{1}\u{7f}😀"]), scale in each([1e-7, 0.21291890726713458, 1e21]) {
        measured: length(format!("{text}!"), scale)? > length(text, scale)?;
    }
}

fn sevens(bytes: &[u8], text: &str) -> usize {
    let line = format!("searched {bytes:?} {text:?}\n");
    if let Some(log) = std::env::var_os("SEARCH_LOG") {
        let mut log = std::fs::File::options().create(true).append(true).open(log).unwrap();
        std::io::Write::write_all(&mut log, line.as_bytes()).unwrap();
    }
    bytes.iter().filter(|byte| **byte == 7).count() + usize::from(text.starts_with('7'))
}

metamorphic! {
    searched: sevens(reverse(bytes), text) == sevens(bytes, text);
}
