struct Counter;

impl Counter {
    metamorphic::metamorphic! {
        for x: u8 {
            halves: x / 2 <= x;
            thirds: x / 3 <= x;
        }
    }
}

fn main() {}
