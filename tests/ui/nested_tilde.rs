fn main() {
    metamorphic::suite! {
        f(x) ~= x && x > 0.0;
    };
}
