fn main() {
    metamorphic::suite! {
        for x: i32 {}
    };
}
