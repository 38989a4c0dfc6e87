fn main() {
    metamorphic::suite! {
        use metamorphic::packs::sequence::sorting(srot = f);
    };
}
