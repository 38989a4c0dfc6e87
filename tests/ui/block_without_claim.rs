fn main() {
    metamorphic::suite! {
        steps: { let y = f(x); }
    };
}
