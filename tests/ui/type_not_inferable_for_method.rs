fn main() {
    metamorphic::suite! {
        text.trim().len() <= text.len();
    };
}
