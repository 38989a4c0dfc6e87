fn main() {
    metamorphic::suite! {
        for s: Vec<u8>, a: u8, b: u8 {
            s.push(a).push(b) == s;
        }
    };
}
