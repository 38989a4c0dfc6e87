fn f(x: i32) -> i32 { x }

fn main() {
    metamorphic::suite! {
        steps: { x = 1; f(x) == 1 }
    };
}
