metamorphic::pack! {
    pub even(f: fn(i32) -> i32) {
        f(x) == f(-x);
    }
}

fn main() {}
