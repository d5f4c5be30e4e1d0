//! Where labs and their solutions are looked for.

use crate::common::Folder;

fn spec(title: &str) -> String {
    format!("title = '{title}'\nisa = 'tiny'\n[[test]]\nsame_as_solution = ['ram.C']\n")
}

#[test]
fn a_local_lab_comes_before_a_built_in_one() {
    let folder = Folder::new();
    folder.write("labs/lab1.toml", spec("mine"));
    folder.write("solutions/lab1.asm", "ADDd 1 2 C");
    folder.write("solutions/lab1.md", "notes");
    folder.write("solutions/lab10.s", "ADDd 9 9 C");
    folder.write("a.s", "ADDd 0 3 C");
    for name in ["lab1", "lab1.toml", "labs/lab1.toml", "./labs/lab1.toml"] {
        let result = folder.grade(&[name, "a.s", "--format", "json"]).json();
        assert_eq!(
            (&result["title"], &result["score"]),
            (&"mine".into(), &1.into()),
            "{name}"
        );
    }
}

#[test]
fn a_misspelt_lab_gets_the_nearest_name() {
    let folder = Folder::new();
    folder.write("labs/sorting.toml", spec("t"));
    let ran = folder.grade(&["sortnig"]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("did you mean `sorting`"), "{ran:?}");
}
