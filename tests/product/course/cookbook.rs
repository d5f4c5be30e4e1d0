//! Runs each recipe of docs/authors/cookbook.md as it is printed.

use std::path::Path;

use super::{findings, read};
use crate::common::Folder;

struct Recipe<'p> {
    title: &'p str,
    /// Each file's path and text, the spec first.
    files: Vec<(&'p str, &'p str)>,
    right: &'p str,
    wrong: &'p str,
    kind: &'p str,
}

impl<'p> Recipe<'p> {
    /// A section has a path before each code block, and ends with a sentence on the mistake.
    fn parse(section: &'p str) -> Self {
        let pieces: Vec<_> = section.split("```").collect();
        let (pairs, ending) = pieces.as_chunks();
        let files = pairs.iter().map(|[before, block]| {
            let path = quoted(before).last().unwrap();
            (path, block.split_once('\n').unwrap().1)
        });
        let [right, wrong, kind] = quoted(ending[0]).collect::<Vec<_>>()[..] else {
            panic!("this recipe does not end with a mistake:\n{section}");
        };
        Self {
            title: section.lines().next().unwrap(),
            files: files.collect(),
            right,
            wrong,
            kind,
        }
    }
}

/// The parts of `text` that stand between backticks.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

#[test]
fn each_recipe_passes_its_solution_and_fails_its_mistake() {
    let page = read("docs/authors/cookbook.md");
    let recipes: Vec<_> = page.split("\n## ").skip(1).map(Recipe::parse).collect();
    assert!(!recipes.is_empty());
    for recipe in recipes {
        let title = recipe.title;
        assert!(page.contains(&format!("[{title}](#")), "index {title}");

        let folder = Folder::new();
        for (path, text) in &recipe.files {
            folder.write(path, text);
            if path.starts_with("solutions/") {
                let name = Path::new(path).file_name().unwrap().display();
                let broken = text.replace(recipe.right, recipe.wrong);
                folder.write(&format!("broken/{name}"), broken);
            }
        }
        let checked = folder.grade(&["check"]);
        assert_eq!(checked.status, 0, "{title}: {checked:?}");
        assert!(!checked.stdout.contains("note"), "{title}: {checked:?}");

        let broken = folder.grade(&[recipe.files[0].0, "broken", "--format", "json"]);
        assert_eq!(broken.status, 1, "{title}: {broken:?}");
        let result = broken.json();
        let first = findings(&result, "problems")[0];
        assert_eq!(first["kind"], recipe.kind, "{title}");
    }
}
