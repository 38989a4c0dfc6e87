#[derive(Debug, PartialEq)]
struct Own(f64);
fn f(x: f64) -> Own { Own(x) }

fn main() {
    metamorphic::suite! {
        f(x) ~= f(-x);
    };
}
