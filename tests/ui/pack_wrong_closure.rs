fn main() {
    metamorphic::suite! {
        use metamorphic::packs::sequence::sorting(|a, b| a);
    };
}
