fn f(x: i32) -> i32 { x }

fn main() {
    metamorphic::suite! {
        f(x) == x;
        f(x) == x;
    };
}
