fn count<T>(xs: &[T]) -> usize { xs.len() }

fn main() {
    metamorphic::suite! {
        count(xs) < 9;
    };
}
