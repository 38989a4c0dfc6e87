fn log(_: i32) {}

fn main() {
    metamorphic::suite! {
        log(x) == log(-x);
    };
}
