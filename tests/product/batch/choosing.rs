//! Which of a student's files are graded.

use super::*;

/// The verdict on a student who sent these files, beside one who sent the right one.
fn verdict(files: &[(&str, impl AsRef<[u8]>)]) -> String {
    let folder = class(&[("z/twice.s", RIGHT)]);
    for (name, content) in files {
        folder.write(&format!("in/s/{name}"), content);
    }
    batch(&folder, "in", &[]);
    let verdicts = verdicts(&folder);
    let own = verdicts
        .strip_prefix("s:")
        .and_then(|it| it.strip_suffix(" z:3"));
    own.unwrap_or(&verdicts).to_owned()
}

#[test]
fn the_named_file_wins_however_it_was_renamed() {
    for name in [
        "twice.asm",
        "TWICE.S",
        "twice-1.s",
        "twice (2).s",
        "twice-1-2.asm",
        "twice.s.txt",
        "twice.asm-1.txt",
        "twice.s.s",
        "twice-0b1c2d3e-aaaa-bbbb-cccc-0123456789ab.s",
        "deep/down/twice.s",
    ] {
        assert_eq!(
            verdict(&[(name, RIGHT), ("scratch.s", PART)]),
            "3",
            "{name}"
        );
    }
}

#[test]
fn a_sole_program_is_taken_under_any_name() {
    let prose = "Dear marker,\nI could not finish the second part.\n";
    for name in ["my answer (final).s", "answer.txt", "twice.txt", "twice"] {
        let files = [(name, RIGHT), ("notes.txt", prose), ("report.pdf", PDF)];
        assert_eq!(verdict(&files), "3", "{name}");
    }
    assert_eq!(verdict(&[("twice.txt", prose), ("mine.s", RIGHT)]), "3");
    assert_eq!(verdict(&[("notes.txt", prose)]), "missing");
}

#[test]
fn two_different_candidates_are_never_guessed_between() {
    for (one, other) in [
        ("first.s", "second.s"),
        ("twice.s", "twice-1.s"),
        ("twice.s", "twice.asm"),
        ("twice.s", "old/twice.s"),
        ("twice.txt", "other.s"),
    ] {
        assert_eq!(verdict(&[(one, RIGHT), (other, PART)]), "ambiguous");
        let resaved = utf16(&RIGHT.replace('\n', "\r\n"));
        assert_eq!(verdict(&[(one, RIGHT.into()), (other, resaved)]), "3");
    }
}

#[test]
fn an_untouched_starter_is_no_silent_zero_for_work_beside_it() {
    let starter = "twice: HALT\n";
    assert_eq!(
        verdict(&[("twice.s", starter), ("work/twice.s", RIGHT)]),
        "3"
    );
    assert_eq!(
        verdict(&[("twice.s", starter), ("mine.s", RIGHT)]),
        "ambiguous"
    );
    assert_eq!(verdict(&[("twice.s", starter)]), "0");
}

#[test]
fn litter_is_no_candidate() {
    let litter = [
        "._mine.s",
        "mine.s~",
        ".git/old.s",
        "__MACOSX/x.s",
        "mine.s.bak",
    ];
    let mut files = litter.map(|name| (name, PART)).to_vec();
    files.push(("mine.s", RIGHT));
    assert_eq!(verdict(&files), "3");
}

#[test]
fn what_is_not_assembly_has_no_score() {
    assert_eq!(verdict(&[("twice.s", PDF)]), "unreadable");
    assert_eq!(
        verdict(&[("twice.s", "{\\rtf1 twice: JMP 0x07}")]),
        "unreadable"
    );
    assert_eq!(
        verdict(&[("twice.s", PDF), ("scratch.s", PART)]),
        "unreadable"
    );
    assert_eq!(verdict(&[("twice.s", " \n")]), "missing");
    assert_eq!(verdict(&[("twice.pdf", PDF)]), "missing");
    assert_eq!(verdict(&[("twice.s", "twice: PSUH n\n")]), "0");
}

#[test]
fn those_without_a_score_are_listed_last_with_the_reason() {
    let folder = class(&[("s1/a.s", RIGHT), ("s1/b.s", PART), ("s2/twice.s", RIGHT)]);
    let told = unwrapped(&batch(&folder, "in", &[]).stdout);
    assert!(
        told.ends_with("ambiguous s1: cannot choose among `a.s`, `b.s`"),
        "{told}"
    );
    assert!(folder.read("out/feedback/s1.txt").contains("cannot choose"));
}

#[test]
fn a_zero_for_what_may_be_another_lab_is_pointed_out() {
    let folder = class(&[
        ("s1/thrice.s", "thrice: HALT"),
        ("s2/twice.s", "twice: HALT"),
        ("s3.s", "HALT"),
    ]);
    assert!(
        batch(&folder, "in", &[])
            .stdout
            .contains("Graded, but look: 1 student")
    );
    assert!(column(&folder, "note")[0].contains("`thrice.s` earns nothing"));
}

const PROJECT: &str = r#"title = "Two parts"
isa = "mips"
submit = ["one.s", "two.s"]
[[test]]
name = "one"
call = "one"
expect.return = 1
[[test]]
name = "two"
points = 2
call = "two"
expect.return = 2
"#;

#[test]
fn a_lab_of_several_files_finds_each() {
    let (one, two) = ("one: li $v0, 1\njr $ra\n", "two: li $v0, 2\njr $ra\n");
    let folder = class(&[
        ("s1/src/one.s", one),
        ("s1/src/TWO-1.asm", two),
        ("s1/test/test_one.s", "main: nop"),
        ("s2/two.s", two),
        ("s3/one.s", one),
        ("s3/old/one.s", two),
        ("s4/both.s", one),
        ("s5/one.s", one),
        ("s5/two.s", "two: li $v0, 3\njr $ra\n"),
    ]);
    folder.write("labs/twice.toml", PROJECT);
    batch(&folder, "in", &[]);
    assert_eq!(verdicts(&folder), "s1:3 s2:2 s3:ambiguous s4:missing s5:1");
    assert!(column(&folder, "note")[1].contains("graded without `one.s`"));
    assert!(folder.read("out/feedback/s5.txt").contains("two.s:1"));
}

#[test]
fn includes_reach_only_the_students_own_files() {
    let lab = PROJECT.replace("submit = [\"one.s\", \"two.s\"]\n", "");
    let both = "one: li $v0, 1\njr $ra\ntwo: li $v0, 2\njr $ra\n";
    let folder = course();
    folder.write("labs/twice.toml", lab);
    folder.write("solutions/twice.s", both);
    for (name, content) in [
        ("a_1_11_main.s", ".include \"parts.s\"\n"),
        ("a_1_12_Parts-1.s", both),
        ("b_2_21_twice.s", ".include \"a_1_12_Parts-1.s\"\n"),
        ("c_3_31_twice.s", ".include \"parts.s\"\n"),
        ("d_4_41_twice.s", ".include \"../solutions/twice.s\"\n"),
    ] {
        folder.write(&format!("in/{name}"), content);
    }
    batch(&folder, "in", &[]);
    assert_eq!(verdicts(&folder), "1:3 2:0 3:0 4:0");
}
