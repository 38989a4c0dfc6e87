fn main() {
    metamorphic::suite! {
        for x = 0..10 {
            f(x) == x;
        }
    };
}
