fn main() {
    metamorphic::suite! {
        #[mt(cases = "many")]
        f(x) == x;
    };
}
