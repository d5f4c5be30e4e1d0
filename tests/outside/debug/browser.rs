//! Opens the page in Chromium, in a frame as wide as a phone or a laptop.

use std::path::Path;

use serde_json::{Value, json};

use super::course;
use crate::common::Folder;

/// Works the page's controls, and hands what it saw to the frame around it.
const PROBE: &str = r#"<script>
const text = (selector) => document.querySelector(selector).textContent;
const line = () => Number(text(".next th"));
const press = (key) => (document.dispatchEvent(new KeyboardEvent("keydown", { key })), line());
const seen = { lines: [line(), ...["ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"].map(press)] };
seen.stack = text('#stack .written');
document.getElementById("problem").click();
seen.problem = [line(), text('#trouble')];
slider.value = slider.max;
slider.dispatchEvent(new Event("input"));
seen.output = text('#output');
seen.comment = text('#source').includes("<script>window.owned = 1<" + "/script>");
seen.heat = [...document.querySelectorAll(".heat")].map((cell) => Number(cell.textContent)).reduce((a, b) => a + b);
seen.position = text('#position');
seen.injected = Boolean(window.owned || document.querySelector("img, h1 i, th b"));
seen.paper = getComputedStyle(document.body).backgroundColor;
const finish = () => {
  seen.overflows = document.documentElement.scrollWidth > innerWidth;
  parent.postMessage(JSON.stringify(seen), "*");
};
// A frame is given its width a moment after it starts.
innerWidth ? finish() : addEventListener("resize", finish);
</script>"#;

/// Opens a page, and gives the JSON object that it leaves as its text.
pub fn in_chromium(folder: &Folder, page: &Path, options: &[&str]) -> Value {
    let profile = format!("--user-data-dir={}/profile", folder.path().display());
    let url = format!("file://{}", page.display());
    let mut args = vec![
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--dump-dom",
        &profile,
        &url,
    ];
    args.extend([
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]);
    // Chromium does not start as root otherwise.
    if folder.run("id", &["-u"], "").stdout.trim() == "0" {
        args.push("--no-sandbox");
    }
    let ran = folder.run("chromium", &[&args, options].concat(), "");
    let json = ran.stdout.find("{\"").zip(ran.stdout.rfind('}'));
    let (start, end) = json.unwrap_or_else(|| panic!("{ran:?}"));
    let text = ran.stdout[start..=end]
        .replace("&lt;", "<")
        .replace("&gt;", ">");
    serde_json::from_str(&text).unwrap()
}

fn seen(folder: &Folder, width: u32, options: &[&str]) -> Value {
    let frame = format!(
        "<script>onmessage = (event) => (document.documentElement.textContent = event.data)</script><iframe src=page.html width={width}></iframe>"
    );
    in_chromium(
        folder,
        &folder.write("frame.html", frame),
        &[options, &["--virtual-time-budget=5000"]].concat(),
    )
}

#[test]
fn the_replay_works_by_keyboard_and_keeps_markup_as_text() {
    let folder = course();
    folder.write(
        "page.html",
        folder.grade(&["twice", "--format", "html"]).stdout + PROBE,
    );
    let cycles = &folder.grade(&["twice", "--format", "json"]).json()["tests"][1]["cost"]["cycles"];
    let wanted = |paper: &str| {
        json!({
            "lines": [4, 4, 5, 6, 15, 6],
            "stack": "$sp+0the callerreturn address",
            "problem": [11, "wrong-return: `twice` returned 7, but 10 was expected"],
            "output": "</script><img src=x onerror=window.owned=1>\\x1b[2J",
            "comment": true,
            "heat": cycles,
            "position": format!("Step 14 of 14, {cycles} cycles."),
            "injected": false,
            "overflows": false,
            "paper": paper,
        })
    };
    assert_eq!(seen(&folder, 1100, &[]), wanted("rgb(255, 255, 255)"));
    assert_eq!(
        seen(&folder, 360, &["--blink-settings=preferredColorScheme=0"]),
        wanted("rgb(20, 23, 28)")
    );
}
