fn main() {
    metamorphic::suite! {
        assert_eq!(f(x), x);
    };
}
