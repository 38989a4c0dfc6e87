fn main() {
    metamorphic::suite! {
        f(x) == x where x > 0.0 within 0.1;
    };
}
