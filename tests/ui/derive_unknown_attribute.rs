#[derive(metamorphic::Generate)]
struct Order {
    #[mt(skip)]
    count: u8,
}

fn main() {
}
