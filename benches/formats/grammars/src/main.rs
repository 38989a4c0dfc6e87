//! `cargo run -p grammars -- cost`, or `-- parse FOLDER` with `rfc3986.abnf` and `rfc8259.abnf` in it.

mod cost;
mod parse;

fn main() {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [command] if command == "cost" => cost::run(),
        [command, folder] if command == "parse" => parse::run(folder.as_ref()),
        _ => panic!("give `cost`, or `parse FOLDER`"),
    }
}
