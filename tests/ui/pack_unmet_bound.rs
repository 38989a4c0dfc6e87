fn f(xs: Vec<f64>) -> Vec<f64> { xs }

fn main() {
    metamorphic::suite! {
        use metamorphic::packs::sequence::sorting(f);
    };
}
