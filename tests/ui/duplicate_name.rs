fn f(x: i32) -> i32 { x }

fn main() {
    metamorphic::suite! {
        same: f(x) == x;
        same: f(-x) == -x;
    };
}
