//! Random blocks of ordinary Rust must give the same verdict as relations and as plain functions.

use metamorphic::proptest::prelude::Rng;
use metamorphic::proptest::test_runner::{RngAlgorithm, TestRng};

use crate::project::{Project, by_path};

// In a rule, a capital letter after `$` stands for a part: a Step, an Integer, a Bool or a Vector.
// Numbers stay small, as overflow is a discard in a relation and a panic in Rust.

const STEPS: &[&str] = &[
    "n += 1;",
    "m = $I;",
    "{ let x = $I; $V.push(x); }",
    "$V.push(n);",
    "$V.pop();",
    "$V.reverse();",
    "$V.retain(|x| *x != n);",
    "$V.iter_mut().for_each(|x| *x -= 1);",
    "append(&mut $V, m);",
    "rotate(&mut $V);",
    "bump(&mut n);",
    "bump(&mut s.total);",
    "std::mem::swap(&mut n, &mut m);",
    "std::mem::swap(&mut v, &mut w);",
    "s.add(n);",
    "s.items.clear();",
    "s.total = $I;",
    "let m2 = take(&mut $V); m += m2;",
    "let top = s.take(); n += top;",
    "let top = $V.pop(); m += top.unwrap_or(1);",
    "let old = std::mem::take(&mut $V); m += sum(&old);",
    "let loan = &mut $V; loan.push(2); loan.push(3);",
    "let mut w = v.clone();",
    "let mut n = $I;",
    "let (mut m, mut n) = (n, m);",
    "let mut add = |x: i32| $V.push(x); add(1); add(2);",
    "let shift = |x: i32| x + n; m = shift(m);",
    "if let Some(x) = $V.first_mut() { *x += 2; }",
    "if let Some(x) = $V.pop() { m += x; }",
    "if !v.is_empty() { v[0] = n; }",
    "while $V.len() > 9 { v.pop(); w.pop(); s.items.pop(); }",
    "while let Some(x) = $V.pop() { if x > 0 { break; } n -= x; }",
    "for x in w.clone() { s.add(x); }",
    "for x in &mut $V { *x += 1; }",
    "for i in 0..2 { m += i; $S }",
    "if $B { $S }",
    "if $B { $S } else { $S $S }",
    "match $I % 2 { 0 => { $S } _ => { $S } }",
    "if $B && $B { return $B; }",
    "let Some(last) = $V.last().copied() else { return $B }; n += last;",
];

const INTEGERS: &[&str] = &[
    "n",
    "m",
    "2",
    "s.total",
    "s.peek()",
    "sum(&$V)",
    "($V.len() as i32)",
    "double(n)",
    "$V.iter().map(|x| x * 2).sum::<i32>()",
    "($I + $I)",
    "($I - $I)",
    "($I % 3)",
    "double($I)",
    "(if $B { $I } else { $I })",
];

const BOOLS: &[&str] = &[
    "($I % 2 == 0)",
    "($I < $I)",
    "($I >= $I)",
    "$V.is_empty()",
    "$V.contains(&n)",
    "(v == w)",
    "($B || $B)",
    "!$B",
];

const VECTORS: &[&str] = &["v", "v", "w", "s.items"];

/// Half of the claims depend on every variable, so that any lost change shows.
const CLAIMS: &[&str] = &[
    "$B",
    "$I <= $I",
    "digest(&v, &w, &s, n, m) % 2 == 0",
    "digest(&v, &w, &s, n, m) % 3 > 0",
];

fn expand(rules: &[&str], depth: usize, rng: &mut TestRng) -> String {
    let usable =
        Vec::from_iter(rules.iter().filter(|rule| {
            depth < 3 || !["$S", "$I", "$B"].iter().any(|part| rule.contains(part))
        }));
    let mut pieces = usable[rng.next_u32() as usize % usable.len()].split('$');
    let mut code = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (part, rest) = piece.split_at(1);
        let rules = match part {
            "S" => STEPS,
            "I" => INTEGERS,
            "B" => BOOLS,
            _ => VECTORS,
        };
        code += &expand(rules, depth + 1, rng);
        code += rest;
    }
    code
}

fn agree(name: &str, seed: u8, blocks: usize) {
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let mut source = include_str!("consumer/differential.rs").to_owned();
    for number in 0..blocks {
        let steps =
            Vec::from_iter((0..2 + number % 5).map(|_| expand(STEPS, 0, &mut rng))).join("\n");
        let block = format!("{{\n{steps}\n{}\n}}", expand(CLAIMS, 0, &mut rng));
        source += &format!(
            "#[test] fn block_{number}() {{
                fn plain(Inputs {{ mut v, mut w, mut s, mut n, mut m }}: Inputs) -> bool {block}
                compare(plain, metamorphic::suite! {{
                    for v: Vec<i32> in given(|all| all.v), w: Vec<i32> in given(|all| all.w), s: Stack in given(|all| all.s),
                        n: i32 in given(|all| all.n), m: i32 in given(|all| all.m) {{ block: {block} }}
                }});
            }}\n"
        );
    }
    let project = Project::new(name, "2024", &by_path(), &source);
    project
        .cargo("test --lib")
        .expect(true, &[&format!("{blocks} passed")]);
}

#[test]
fn a_block_means_what_it_means_in_rust() {
    agree("differential", 1, 80);
}

#[test]
#[ignore = "slow"]
fn and_so_do_many_more() {
    agree("differential_long", 2, 250);
}
