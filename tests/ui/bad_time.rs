fn main() {
    metamorphic::suite! {
        #[mt(timeout = 2)]
        f(x) == x;
    };
}
