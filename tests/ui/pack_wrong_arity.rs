fn f(xs: Vec<i32>, _: bool) -> Vec<i32> { xs }

fn main() {
    metamorphic::suite! {
        use metamorphic::packs::sequence::sorting(f);
    };
}
