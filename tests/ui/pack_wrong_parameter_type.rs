fn f(x: bool) -> Vec<i32> { vec![x.into()] }

fn main() {
    metamorphic::suite! {
        use metamorphic::packs::sequence::sorting(f);
    };
}
