fn f(xs: Vec<i32>) -> usize { xs.len() }

fn main() {
    metamorphic::suite! {
        use metamorphic::packs::sequence::sorting(f);
    };
}
