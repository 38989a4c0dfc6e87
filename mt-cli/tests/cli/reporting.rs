use crate::project::{Project, SOURCE, expect};

/// It stands for what users have stored, and must never be changed.
const SAMPLE: &str = include_str!("samples/record-1.json");

const HOSTILE: &str = r#"#![cfg(test)]
use metamorphic::prelude::*;
#[derive(PartialEq)]
struct Raw(bool);
impl std::fmt::Debug for Raw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { write!(f, "</script><img src=x onerror=alert(1)>]]>\u{1}\n```{}", self.0) }
}
fn raw(x: bool) -> Raw { Raw(x) }
fn first(g: &Graph) -> Option<usize> { g.edges().next().map(|edge| edge.0.index()) }
fn light(image: &metamorphic::image::Image) -> usize { image.pixels().iter().map(|level| usize::from(*level)).sum() }
metamorphic! {
    a_picture_passes: light(metamorphic::image::flip(metamorphic::draw(metamorphic::image::scenes()))) > 0;
    text: raw(!x) == raw(x);
    graph: first(metamorphic::graph::reverse_edges(g)) == first(g);
    for image in metamorphic::image::scenes() { picture: light(metamorphic::image::brighten(image, 9)) == light(image); }
}
"#;

fn hostile(name: &str) -> Project {
    let project = Project::new(name, HOSTILE);
    project.tool("run --record records", 1, &[]);
    project.tool(
        "report records --html page.html --junit junit.xml --markdown summary.md",
        1,
        &["4 relations: 3 failed"],
    );
    project
}

#[test]
fn values_stay_text_in_every_format() {
    let project = hostile("hostile");
    assert_eq!(project.read("page.html").matches("</script>").count(), 2);
    let xml = project.read("junit.xml");
    let markdown = project.read("summary.md");
    assert!(
        xml.contains("&lt;/script&gt;")
            && !xml.contains("]]>")
            && !xml.contains('\u{1}')
            && xml.contains("timestamp=")
            && !xml.contains(" line=")
            && xml.contains("failures=\"3\"")
    );
    assert!(
        markdown
            .lines()
            .filter(|line| line.contains("<img"))
            .all(|line| line.starts_with("    "))
            && markdown.contains("<img")
    );
}

#[test]
fn format_1_still_opens_and_a_damaged_record_is_named() {
    let project = Project::new("unused", "");
    project.write(
        "one/a.json",
        &format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")),
    );
    project.tool("report one --markdown out.md", 0, &["1 relation: 0 failed"]);
    assert!(project.read("out.md").contains("| held | 300 |"));
    project.write("two/cut.json", &SAMPLE[..SAMPLE.len() / 2]);
    project.write(
        "two/other.json",
        &SAMPLE.replace("\"commit\": \"aaaa\"", "\"commit\": \"bbbb\""),
    );
    project.tool(
        "report one two three",
        1,
        &[
            "cut.json: it is truncated",
            "different commits (aaaa in one; bbbb in two)",
            "the folder three is missing",
        ],
    );
    project.tool("report three", 3, &["no records to report"]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn three_shards_merge_and_a_missing_one_is_noticed() {
    let project = Project::new("sharded", &SOURCE.replace("#[test]", "#[test] #[ignore]"));
    expect(
        &mut project.command(
            env!("CARGO"),
            "nextest archive --archive-file tests.tar.zst",
        ),
        0,
        &[],
    );
    for shard in 1..=3 {
        let mut run = project.command(
            env!("CARGO"),
            &format!("nextest run --archive-file tests.tar.zst --partition count:{shard}/3"),
        );
        expect(
            run.env(
                "METAMORPHIC_RECORD",
                project.path(&format!("shard-{shard}")),
            )
            .env("METAMORPHIC_SHARD", format!("{shard}/3")),
            0,
            &[],
        );
    }
    project.tool(
        "report shard-1 shard-2 shard-3",
        0,
        &["3 relations: 0 failed"],
    );
    project.tool("report shard-1 shard-3", 1, &["shard 2/3 is missing"]);
}

/// The page after its script has run, with what `probe` wrote into its title.
fn in_browser(project: &Project, page: &str, probe: &str, flags: &str) -> String {
    project.write(
        "probed.html",
        &format!("{}<script>{{ {probe} }}</script>", project.read(page)),
    );
    // The sandbox cannot start as the superuser, as in a container. The page is our own file.
    let is_superuser = expect(&mut project.command("id", "-u"), 0, &[]).trim() == "0";
    let mut browser = project.command("chromium", &format!("--headless --disable-gpu --disable-background-networking --disable-component-update --no-first-run --user-data-dir=profile --dump-dom{flags}"));
    expect(
        browser
            .args(is_superuser.then_some("--no-sandbox"))
            .arg(project.path("probed.html")),
        0,
        &[],
    )
}

#[test]
#[ignore = "needs chromium"]
fn the_page_works_in_a_browser() {
    let project = hostile("browsed");
    let probe = "const rows = [...document.querySelectorAll('#relations > details > summary')]; rows[3].focus();
        const focused = document.activeElement === rows[3], filter = document.getElementById('filter');
        filter.value = 'graph'; filter.dispatchEvent(new Event('input'));
        document.title = [rows.map((row) => row.firstChild.textContent), focused, rows.filter((row) => !row.parentNode.hidden).length, getComputedStyle(document.body).backgroundColor].join(' ');";
    let page = in_browser(&project, "page.html", probe, "");
    for wanted in [
        "<title>violated,violated,violated,passed true 1 rgb(255, 255, 255)",
        "<svg",
        "<canvas",
        "<mark>",
        "&lt;img src=x",
    ] {
        assert!(page.contains(wanted), "no {wanted} in {page:.300}");
    }
    assert!(!page.contains("<img"));
    assert!(
        in_browser(
            &project,
            "page.html",
            probe,
            " --blink-settings=preferredColorScheme=0"
        )
        .contains("1 rgb(21, 24, 29)")
    );
    (0..5_000).for_each(|number| {
        project.write(
            &format!("many/{number}.json"),
            &SAMPLE.replace("::odd", &format!("::odd{number}")),
        )
    });
    project.tool("report many --html many.html", 0, &[]);
    let page = in_browser(
        &project,
        "many.html",
        "document.title = `${document.querySelectorAll('details').length} rows`",
        "",
    );
    assert!(page.contains("<title>5000 rows"));
}
