fn main() {
    metamorphic::suite! {
        #[mt(allow(constant_outputs))]
        f(x) == x;
    };
}
