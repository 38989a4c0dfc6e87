use metamorphic::generate::States;

fn lists() -> States<Vec<u8>> {
    metamorphic::states! {
        let mut list = Vec::<u8>::new();
        for x: u8 { sorted: { list.push(x); list.is_sorted() } }
    }
}

fn main() {
    lists();
}
