fn main() {
    metamorphic::suite! {
        f(x) within 0.1;
    };
}
