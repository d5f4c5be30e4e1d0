//! The class page in Chromium.

use serde_json::{Value, json};

use crate::common::Folder;
use crate::debug::browser::in_chromium;

const LAB: &str = r#"title = "Twice <b>"
isa = "tiny"
[[test]]
name = "zero"
call = "twice"
args = [0]
expect.return = 0
[[test]]
name = "seven"
call = "twice"
args = [7]
expect.return = 14
"#;

/// Uses the page as a person would, and leaves what it saw as the whole document.
const PROBE: &str = r##"<script>
const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
const shown = () => all("#students tbody tr", row => row).filter(row => row.offsetHeight).length;
const seen = {
  title: document.querySelector("h1").textContent,
  bars: all(".bars i", bar => Math.round(100 * bar.offsetHeight / document.querySelector(".bars li:last-child i").offsetHeight)),
  rates: all(".rate i", bar => Math.round(100 * bar.offsetWidth / bar.parentNode.offsetWidth)),
  mistakes: all("#mistakes summary", group => group.textContent),
  ranking: all("#cycles a", link => link.textContent),
  links: all("#students a", link => decodeURIComponent(link.getAttribute("href"))),
  injected: document.images.length,
  fetched: performance.getEntriesByType("resource").length,
  rows: [shown()],
};
document.querySelector("#similar summary").click();
seen.sideBySide = all("#similar tbody tr:nth-child(2) td", cell => cell.checkVisibility() && cell.textContent);
const filter = document.getElementById("filter");
filter.value = "MISSING";
filter.dispatchEvent(new Event("input"));
seen.rows.push(shown());
seen.overflows = document.documentElement.scrollWidth > innerWidth;
document.documentElement.textContent = JSON.stringify(seen);
</script>"##;

fn seen_in_chromium(folder: &Folder, width: u32) -> Value {
    let page = folder.write("out/probed.html", folder.read("out/class.html") + PROBE);
    in_chromium(folder, &page, &[&format!("--window-size={width},900")])
}

#[test]
fn the_class_page_shows_the_class() {
    let folder = Folder::new();
    folder.write("labs/twice.toml", LAB);
    let steps: String = (1..9).map(|step| format!("ADDi m {step} m\n")).collect();
    let long = format!("twice: POP n\n{steps}ADD n n n\nPUSH n\nJMP 0x07\n");
    let hostile = "<img src=x> #1%";
    for (student, source) in [
        ("s1", long.as_str()),
        ("s2", &long.replace(" n", " value")),
        ("s3", "twice: POP n\nADD n n n\nPUSH n\nJMP 0x07\n"),
        ("s4", "twice: JMP 0x07\n"),
        ("s5", "twice: JMP 0x07 // later\n"),
        (hostile, "twice: <img src=x>\n"),
        ("s7", ""),
    ] {
        folder.write(&format!("in/{student}/twice.s"), source);
    }
    assert_eq!(
        folder
            .grade(&["batch", "twice", "in", "--out", "out"])
            .status,
        0
    );
    for width in [1280, 500] {
        let mut seen = seen_in_chromium(&folder, width);
        let links = seen.as_object_mut().unwrap().remove("links").unwrap();
        for link in links.as_array().unwrap() {
            assert!(
                folder
                    .read(&format!("out/{}", link.as_str().unwrap()))
                    .contains("twice")
            );
        }
        let wanted = json!({
            "title": "twice: Twice <b>",
            "bars": [34, 67, 100],
            "rates": [83, 50],
            "mistakes": ["2 students: wrong-return, failing seven", "1 student: assembly, failing every test"],
            "ranking": ["s3", "s1", "s2"],
            "injected": 0,
            "fetched": 0,
            "rows": [7, 1],
            "sideBySide": ["1", "twice: POP n", "1", "twice: POP value"],
            "overflows": false,
        });
        assert_eq!(seen, wanted);
    }
}
