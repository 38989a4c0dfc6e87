fn main() {
    metamorphic::suite! {
        f(x) == x where;
    };
}
