fn main() {
    metamorphic::suite! {
        #[mt(pass_rate = 95)]
        f(x) == x;
    };
}
