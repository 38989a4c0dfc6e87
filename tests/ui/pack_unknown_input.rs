fn main() {
    metamorphic::suite! {
        use metamorphic::packs::sequence::sorting(f, xs in 0..3);
    };
}
