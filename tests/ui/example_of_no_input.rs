fn main() {
    metamorphic::suite! {
        #[mt(example(nubmer = 1))]
        for number: u8 { number / 2 <= number }
    };
}
