fn main() {
    metamorphic::suite! {
        #[mt(skip(idempotnet))]
        use metamorphic::packs::sequence::sorting(f);
    };
}
