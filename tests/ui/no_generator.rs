#[derive(Clone, Debug)]
struct Own;
fn f(_: &Own) -> i32 { 0 }

fn main() {
    metamorphic::suite! {
        f(x) >= 0;
    };
}
