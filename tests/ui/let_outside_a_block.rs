fn main() {
    metamorphic::suite! {
        let y = f(x);
    };
}
