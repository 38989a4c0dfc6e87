fn main() {
    metamorphic::suite! {
        std::cmp::max(x, y) == std::cmp::max(y, x);
    };
}
