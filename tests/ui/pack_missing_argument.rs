fn main() {
    metamorphic::suite! {
        use metamorphic::packs::general::round_trip(encode);
    };
}
