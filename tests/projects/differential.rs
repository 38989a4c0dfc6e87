//! Random blocks of ordinary Rust must give the same verdict as relations and as plain functions.

use metamorphic::proptest::prelude::Rng;
use metamorphic::proptest::test_runner::{RngAlgorithm, TestRng};

use crate::project::{Project, by_path};

// In a rule, a capital letter after `$` stands for a part: a Step, an Integer, a Bool, a Vector or
// a method's Name. `<<a@b>>` is `a` in the relation and `b` in the function, where the language adds
// something to Rust. Numbers stay small, so that only the outputs of `narrow` overflow.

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
    "if $B && $B { return <<@Some>>($B); }",
    "let Some(last) = $V.last().copied() else { return <<@Some>>($B) }; n += last;",
    // Methods, whatever their names.
    "a.$N();",
    "c.$N();",
    "b.$N(|x| x + 2);",
    "m += a.$N();",
    "while a.$N() % 3 != 0 { n += c.$N() % 2; }",
    "a = renewed(a);",
    "if $B { let count = a.finish(); a = Counter(count + 1); }",
    // Claims before the last.
    "<<@if !>>($I != 3 - $I)<<;@ { return Some(false); }>>",
    "<<@if !(>>a.$N() != c.$N() + 4<<;@) { return Some(false); }>>",
    "<<@if !(>>s.take() <= s.take() + 3<<;@) { return Some(false); }>>",
    "<<@if !(>>s.total != s.grow() - 2<<;@) { return Some(false); }>>",
    "for _ in 0..2 { <<@if !(>>v.pop() != w.pop().map(|x| x + 2)<<;@) { return Some(false); }>> }",
    "<<@if !(>>take(&mut $V) < 3<<;@) { return Some(false); }>>",
    // Patterns.
    "if let Some(ref mut x) = o { *x += 1; }",
    "match o { Some(ref mut x) if *x > 0 => *x -= 2, _ => o = Some(n) }",
    "let Stack { ref mut total, .. } = s; *total += 1;",
    "if let Some(x) = o { m += x; }",
    // Arithmetic on outputs.
    "let product = narrow($I) * 2; m += i32::from(product % 3);",
    "m += [1, 2][((narrow($I) - 20) % 2) as usize];",
    "m += 7 / (double($I) + 2);",
    // `?`
    "checked(double($I))?;",
    "n += checked(double(m)).ok()?;",
    "let result = checked(s.take()); $S m += result?;",
    "for x in w.clone() { m += checked(double(x))?; }",
    "match checked(double(n))? { 0 => { $S } _ => {} }",
    "m += (0..2).map(|x| Some(checked(x + n).ok()? + 1)).flatten().count() as i32;",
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
    "s.take()",
    "take(&mut $V)",
    "a.$N()",
    "c.$N()",
    "b.$N(|x| x + 1)",
    "d.$N(|x| x * 2 + 1)",
    "checked(double($I))?",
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
    "(c.$N() == c.$N() - 1)",
    "(<<@i32::from>>(narrow($I)) * 3 - 200 > <<@i32::from>>(narrow($I)))",
];

/// Names that by convention read, consume or lock.
const NAMES: &[&str] = &[
    "reduce",
    "map",
    "filter",
    "fold",
    "flatten",
    "collect",
    "rev",
    "sum",
    "ok",
    "unwrap",
    "to_one",
    "with_next",
    "into_next",
    "map_in_place",
    "len",
    "get",
    "iter",
    "contains",
    "is_empty",
    "trim",
    "lock",
];

const VECTORS: &[&str] = &["v", "v", "w", "s.items"];

/// Half of the claims depend on every variable, so that any lost change shows.
const CLAIMS: &[&str] = &[
    "$B",
    "$I <= $I",
    "digest((&v, &w, &s, n, m, o), [a.0, b.0, c.0.get(), d.0.get()]) % 2 == 0",
    "$B && digest((&v, &w, &s, n, m, o), [a.0, b.0, c.0.get(), d.0.get()]) % 3 > 0",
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
            "N" => NAMES,
            _ => VECTORS,
        };
        code += &expand(rules, depth + 1, rng);
        code += rest;
    }
    code
}

/// The block as a relation or as the body of a function.
fn spelt(block: &str, is_plain: bool) -> String {
    let mut pieces = block.split("<<");
    let mut code = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (both, rest) = piece.split_once(">>").unwrap();
        let (relation, plain) = both.split_once('@').unwrap();
        code += if is_plain { plain } else { relation };
        code += rest;
    }
    if is_plain {
        code.replace("?", ".option()?")
    } else {
        code
    }
}

fn agree(name: &str, seed: u8, blocks: usize) {
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let mut source = include_str!("consumer/differential.rs").to_owned();
    source += &format!("methods!({});\n", NAMES.join(" "));
    for number in 0..blocks {
        let steps =
            Vec::from_iter((0..2 + number % 4).map(|_| expand(STEPS, 0, &mut rng))).join("\n");
        let block = format!(
            "{{\n{steps}\n<<@Some(>>{}<<@)>>\n}}",
            expand(CLAIMS, 0, &mut rng)
        );
        let [relation, plain] = [false, true].map(|is_plain| spelt(&block, is_plain));
        // Half of the blocks declare no types, which spare the macro some questions.
        let binders = [
            "v: Vec<i32>",
            "w: Vec<i32>",
            "s: Stack",
            "n: i32",
            "m: i32",
            "o: Option<i32>",
            "a",
            "b",
            "c",
            "d",
        ]
        .map(|binder| {
            let name = &binder[..1];
            format!(
                "{} in given(|all| all.{name})",
                if number % 2 == 0 { binder } else { name }
            )
        });
        source += &format!(
            "#[test] fn block_{number}() {{
                fn plain(Inputs {{ mut v, mut w, mut s, mut n, mut m, mut o, mut a, mut b, c, d }}: Inputs) -> Option<bool> {plain}
                compare(plain, metamorphic::suite! {{ for {} {{ block: {relation} }} }});
            }}\n",
            binders.join(", ")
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
    agree("differential_long", 2, 500);
}
