fn main() {
    metamorphic::suite! {
        #[mt(case = 10)]
        f(x) == x;
    };
}
