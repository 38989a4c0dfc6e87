fn f(x: i32) -> i32 { x }

fn main() {
    metamorphic::suite! {
        for value: i32 {
            f(valeu) == value;
        }
    };
}
