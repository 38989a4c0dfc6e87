fn main() {
    metamorphic::suite! {
        use std::cmp::max;
    };
}
