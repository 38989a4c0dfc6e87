fn main() {
    metamorphic::suite! {
        f(x) == f(-x) == x;
    };
}
