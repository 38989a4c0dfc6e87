fn main() {
    metamorphic::suite! {
        #[mt(catches(g = h))]
        f(x) == x;
    };
}
