fn exchange(a: &mut u8, _: u8, b: &mut u8) {
    std::mem::swap(a, b);
}

fn main() {
    metamorphic::suite! { for a: u8, k: u8, b: u8 { exchange(&mut a, k, &mut b) == exchange(&mut a, 0, &mut b); } };
}
