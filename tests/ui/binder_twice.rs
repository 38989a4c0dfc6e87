fn main() {
    metamorphic::suite! {
        for x: i32, x: u8 {
            f(x) == x;
        }
    };
}
