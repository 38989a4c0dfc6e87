#![cfg(test)]

fn inner(n: u32) -> u32 {
    [0, 1, 2, 3, 4][n as usize]
}

fn outer(n: u32) -> u32 {
    Some(n).map(inner).unwrap()
}

fn chatty(n: u32) -> u32 {
    println!("out {n}");
    eprintln!("err {n}\x1b[2J");
    n.min(9)
}

fn long(n: u32) -> String {
    format!("{0}<{n}>{0}", "x".repeat(200_000))
}

metamorphic::metamorphic! {
    panics: outer(n) == n;
    prints: chatty(n) == n;
    long_value: long(n) == long(0);
    for n in 0..3u32 {
        many_rows: { for i in 0..2000 { i < 1999 + n; } }
    }
}
