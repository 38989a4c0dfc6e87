fn main() {
    metamorphic::suite! {
        1 + 1 == 2;
    };
}
