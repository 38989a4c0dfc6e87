fn main() {
    metamorphic::suite! {
        f(x) == x
        f(-x) == -x;
    };
}
