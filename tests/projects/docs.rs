//! Compiles and runs every Rust example of the manual. A doc test would drop their `#[test]`s.

use std::fs;
use std::path::Path;

use crate::project::{Project, ROOT, by_path};

#[test]
fn every_example_runs() {
    let pages = fs::read_dir(Path::new(ROOT).join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut source = String::from("#![cfg(test)]\n#![deny(warnings)]\n");
    let mut failing = Vec::new();
    for page in pages
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
    {
        for (number, block) in fs::read_to_string(&page)
            .unwrap()
            .split("```rust")
            .skip(1)
            .enumerate()
        {
            let (tag, code) = block.split("```").next().unwrap().split_once('\n').unwrap();
            let module = format!(
                "{}_{number}",
                page.file_stem()
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .to_lowercase()
                    .replace('-', "_")
            );
            assert!(
                ["metamorphic!", "#[test]", "::relation]"]
                    .iter()
                    .any(|test| code.contains(test)),
                "the example {module} runs nothing"
            );
            source += &format!("mod {module} {{\n{code}}}\n");
            failing.extend((tag == ",should_panic").then_some(module));
        }
    }
    let dependencies = by_path().replace(
        "features = [\"models",
        "features = [\"geometry\", \"grammar\", \"sql\", \"models",
    );
    // The two versions of a crate that "When a relation fails" follows a bug through.
    let strsim = "strsim = \"0.11\"\nstrsim_0_10 = { package = \"strsim\", version = \"=0.10.0\" }";
    let dependencies = format!("{dependencies}\n{strsim}");
    let project = Project::new("manual", "2024", &dependencies, &source);
    let review = |number: usize| {
        format!(
            "r{number},A {} film for {number} people.\n",
            ["good", "bad"][number % 2]
        )
    };
    project.write(
        "fixtures/reviews.csv",
        &format!("id,text\n{}", String::from_iter((2..42).map(review))),
    );
    let skips = String::from_iter(failing.iter().map(|module| format!(" --skip {module}::")));
    assert!(
        !project
            .cargo(&format!("test --lib -- --include-ignored{skips}"))
            .expect(true, &[])
            .text
            .contains("warning")
    );
    for module in failing {
        project
            .cargo(&format!("test --lib {module}::"))
            .expect(false, &["relation violated"]);
    }
}
