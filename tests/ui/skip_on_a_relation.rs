fn main() {
    metamorphic::suite! {
        #[mt(skip(slow))]
        f(x) == x;
    };
}
