fn main() {
    let _: metamorphic::generate::States<Vec<u8>> = metamorphic::states! {
        for x: u8 { list.push(x); }
    };
}
