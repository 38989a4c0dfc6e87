//! A crate with every lint turned up, and our package under another name.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]
#![forbid(unused, non_snake_case, non_camel_case_types)]

#[cfg(test)]
extern crate renamed as metamorphic;

/// Sorts.
pub fn sort(xs: &mut [i32]) {
    xs.sort_unstable();
}

/// The size of a number.
#[must_use]
pub fn abs(x: i32) -> u64 {
    x.unsigned_abs().into()
}

#[cfg(test)]
renamed::metamorphic! {
    abs(x + y) <= abs(x) + abs(y);
}

#[cfg(test)]
mod tests {
    use renamed::prelude::*;

    use super::{abs, sort};

    fn trim(text: &str) -> &str {
        text.trim()
    }

    fn degree(g: &Graph, node: Node) -> usize {
        g.neighbors(node).count()
    }

    #[derive(Clone, Debug, metamorphic::Generate, metamorphic::Approx)]
    enum Shape {
        Dot,
        Line(#[mt(strategy = 0.0..1.0)] f64),
        Pair { first: Box<Shape>, second: Option<u8> },
    }

    fn stacks() -> renamed::generate::States<Vec<i32>> {
        renamed::states! {
            let mut stack = Vec::with_capacity(draw(0..3usize));
            for top: i32 { stack.push(top); }
            stack.pop() where !stack.is_empty();
            stack.len() == stack.iter().len();
        }
    }

    fn untouched(_: &mut [i32]) {}

    renamed::pack! {
        /// A pack.
        even<R: PartialEq>(f: fn(i32) -> R) {
            for x: i32 {
                /// A relation.
                sign: f(x) == f(-x);
            }
        }
    }

    metamorphic! {
        /// Documented.
        #[mt(catches(sort = untouched))]
        sort(shuffle(x)) == sort(x);
        trim(trim(s)) == trim(s);
        degree(g, a) <= g.edge_count();
        sort(vec![2, 1]) == [1, 2];

        for x in -10.0..10.0, xs: Vec<i32>, n in 0..=xs.len(), name: String {
            x.sin() ~= -(-x).sin();
            (x * 2.0).abs() >= x.abs() within 1e-9 where x > -9.0;
            block: {
                let sorted = sort(xs);
                assume!(n < 1000);
                classify("empty", n == 0);
                prefix(&sorted[..n], sort(reverse(xs)))
            }
            trim(&format!(" {name}")) == trim(name);
            xs.iter().map(|x| abs(*x)).sum::<u64>() >= abs(xs.first().copied().unwrap_or(0));
        }

        #[mt(example(top = 1), generate(i32 = 0..9))]
        for stack in stacks(), shape: Shape, top: i32 {
            pushed: { stack.push(top); stack.pop() == Some(top) }
            derived: shape ~= shape;
        }

        use even(abs);
        use packs::sequence::sorting(sort);
        small: use packs::sequence::sorting(|v| sort(v), x in vec(0..9, 0..20));
    }
}
