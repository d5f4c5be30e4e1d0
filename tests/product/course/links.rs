//! Every link of the manual leads somewhere, and every page has a link to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

fn pages() -> BTreeSet<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .canonicalize()
        .unwrap();
    let entries = walkdir::WalkDir::new(root.join("docs")).into_iter();
    let files = entries.map(|entry| entry.unwrap().into_path());
    let pages = files.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let tops = ["README.md", "CHANGELOG.md"].map(|name| root.join(name));
    pages.chain(tops).collect()
}

/// As GitHub makes them from the headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        let kept = words.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        kept.replace(' ', "-")
    };
    headings.map(anchor).collect()
}

#[test]
fn links_and_pages_fit() {
    let link = Regex::new(r"\]\(([\w./-]*\.(?:md|png|svg))?(?:#([^)]+))?\)").unwrap();
    let (mut unlinked, mut broken) = (pages(), Vec::new());
    for page in pages() {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let named = found.get(1).map(|name| page.with_file_name(name.as_str()));
            let target = named.unwrap_or(page.clone()).canonicalize();
            let has_anchor = |target: &PathBuf| {
                let wanted = found.get(2).map(|anchor| anchor.as_str().to_owned());
                wanted.is_none_or(|wanted| anchors(target).contains(&wanted))
            };
            match target.ok().filter(has_anchor) {
                Some(target) => _ = unlinked.remove(&target),
                None => broken.push(format!("{}: {}", page.display(), &found[0])),
            }
        }
    }
    unlinked.retain(|page| !page.ends_with("README.md"));
    assert!(broken.is_empty(), "{broken:#?}");
    assert!(unlinked.is_empty(), "{unlinked:#?}");
}
