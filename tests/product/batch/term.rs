//! `grade term`.

use super::*;

const TERM: &str = include_str!("samples/term.toml");
const ADJUSTMENTS: &str = include_str!("samples/adjustments.csv");

fn term() -> Folder {
    let folder = Folder::new();
    folder.write("term.toml", TERM);
    folder.write("adjust.csv", ADJUSTMENTS);
    folder.write("roster.csv", "id,name\ns1,Ann\ns2,Bo\ns3,Cy\ns4,Di\n");
    for (lab, student, time, source) in [
        ("first", "s1", "03-05-09-00-00", RIGHT),
        ("first", "s2", "03-14-09-00-00", PART),
        ("first", "s4", "03-01-09-00-00", RIGHT),
        ("second", "s1", "04-04-09-00-00", RIGHT),
        ("second", "s2", "04-03-09-00-00", RIGHT),
    ] {
        folder.write(&format!("labs/{lab}.toml"), LAB);
        folder.write(&format!("in/{lab}/{}", attempt(student, time)), source);
    }
    folder
}

/// What is printed, and the labs that were graded.
fn run(folder: &Folder) -> (String, String) {
    let ran = folder.grade(&["term"]);
    assert_eq!(ran.status, 0, "{ran:?}");
    let graded = ran.stdout.lines().filter(|line| line.ends_with("  graded"));
    let graded = Vec::from_iter(graded.flat_map(|line| line.split_whitespace().next())).join(" ");
    (ran.stdout, graded)
}

fn edit(folder: &Folder, name: &str, from: &str, to: &str) {
    let text = folder.read(name);
    assert!(text.contains(from), "no {from} in {name}");
    folder.write(name, text.replace(from, to));
}

#[test]
fn grace_days_go_by_due_time_and_totals_by_weight() {
    let folder = term();
    let book =
        "Student,ID,First (1),Essay (2),Second (3)\nPoints Possible,,6,5,3\nAnn,s1\nCy,s3,,4,\n";
    folder.write("book.csv", book);
    edit(&folder, "term.toml", "zone", "gradebook = 'book.csv'\nzone");
    assert_says(
        &run(&folder).0,
        &["4 students in 2 labs", "No total for 1 student"],
    );
    assert_eq!(
        folder.read("marks/term.csv"),
        "\u{feff}student,id,total_percent,grace_days,note,second,first\n\
         Ann,s1,80.83,2,,2.4,2.5\nBo,s2,83.33,2,,3,1\nCy,s3,108.33,0,,EX,3.25\n\
         Di,s4,,0,no score in second,,3\n"
    );
    assert_eq!(
        folder.read("marks/gradebook.csv"),
        "Student,ID,First (1),Second (3)\nPoints Possible,,6,3\nAnn,s1,5,2.4\nCy,s3,6.5,EX\n"
    );
    let words = [
        "80.83%",
        "0 of 2",
        "3 days late",
        "uses 1 grace day, and leaves 0",
        "Née",
    ];
    assert_says(&folder.read("marks/students/s1.html"), &words);

    edit(
        &folder,
        "term.toml",
        "[late]",
        "zero_missing = true\n[late]\ngrace_days_per_lab = 1",
    );
    run(&folder);
    assert_says(
        &folder.read("marks/term.csv"),
        &["Bo,s2,75.83,1,,2.7,1", "Di,s4,25,0,,0,3"],
    );
}

#[test]
fn only_what_changed_is_graded_and_nothing_is_stale() {
    let folder = term();
    folder.write("labs/extra.s", "extra: HALT\n");
    folder.write("solutions/first.s", RIGHT);
    edit(
        &folder,
        "labs/first.toml",
        "isa",
        "support = { file = 'extra.s' }\nisa",
    );
    edit(
        &folder,
        "labs/first.toml",
        "expect.return = 14",
        "same_as_solution = ['return']",
    );
    assert_eq!(run(&folder).1, "second first");
    let before = files_in(&folder, "marks");
    assert_eq!(run(&folder).1, "");
    assert!(files_in(&folder, "marks") == before);

    let sent = format!("in/second/{}", attempt("s2", "04-03-09-00-00"));
    for (name, from, to, graded) in [
        ("labs/second.toml", "points = 2", "points = 3", "second"),
        ("labs/extra.s", "HALT", "HALT\nHALT", "first"),
        ("solutions/first.s", "ADD", "MUL", "first"),
        (&sent, "ADD", "SUB", "second"),
        (
            "adjust.csv",
            "comment\n",
            "comment\ns2,second,1\n",
            "second",
        ),
        // This frees a grace day for the second lab.
        ("adjust.csv", "-0.5,,", "-0.5,,1 day", "second first"),
        ("term.toml", "04-01", "04-02", "second"),
        ("term.toml", "10%", "20%", "second first"),
        (
            "term.toml",
            "zone",
            "download_zone = 'Asia/Tokyo'\nzone",
            "second first",
        ),
        ("term.toml", "Tokyo", "Dubai", "second first"),
        ("term.toml", "weight = 3", "weight = 2", ""),
        ("roster.csv", "Ann", "Anne", "second first"),
    ] {
        edit(&folder, name, from, to);
        assert_eq!(run(&folder).1, graded, "{to}");
        std::fs::remove_dir_all(folder.path().join("fresh")).ok();
        folder.grade(&["term", "--out", "fresh"]);
        for name in [
            "term.csv",
            "first/grades.csv",
            "second/grades.csv",
            "students/s1.html",
        ] {
            let [kept, fresh] = ["marks", "fresh"].map(|out| folder.read(&format!("{out}/{name}")));
            assert_eq!(kept, fresh, "{to}");
        }
    }
    std::fs::remove_file(folder.path().join("marks/first/feedback/s1.txt")).unwrap();
    assert_eq!(run(&folder).1, "first");
    folder.grade(&["batch", "second", "in/second", "--out", "marks/second"]);
    assert_eq!(run(&folder).1, "second");
}

#[test]
fn a_term_that_was_graded_without_suspects_is_graded_again_with_them() {
    let folder = term();
    assert_eq!(folder.grade(&["term", "--no-suspects"]).status, 0);
    assert_eq!(run(&folder).1.split_whitespace().count(), 2);
}

#[test]
fn another_build_grades_again() {
    let folder = term();
    let copy = folder
        .path()
        .join(format!("copy{}", std::env::consts::EXE_SUFFIX));
    run(&folder);
    let linked = std::fs::hard_link(crate::common::GRADE, &copy);
    linked
        .or_else(|_| std::fs::copy(crate::common::GRADE, &copy).map(drop))
        .unwrap();
    let told = folder.run(copy.to_str().unwrap(), &["term"], "").stdout;
    assert_eq!(told.matches("  graded").count(), 2, "{told}");
}

#[test]
fn a_mistake_names_its_line_and_leaves_the_last_results() {
    let folder = term();
    run(&folder);
    let before = files_in(&folder, "marks");
    for (name, from, to, words) in [
        (
            "term.toml",
            "per_day",
            "perday",
            &["term.toml:7", "did you mean `per_day`"][..],
        ),
        ("term.toml", "10%", "ten", &["term.toml:7", "`10% of max`"]),
        (
            "term.toml",
            "New_York",
            "Gotham",
            &["term.toml:4", "no time zone"],
        ),
        (
            "term.toml",
            "2031-04-01",
            "4/1/2031",
            &["term.toml:14", "could be"],
        ),
        (
            "term.toml",
            "in/first",
            "in/frist",
            &["term.toml:19", "there is no"],
        ),
        ("term.toml", "weight = 1\n", "", &["no `weight`"]),
        ("term.toml", "due = 2031-03-04", "", &["no `due`"]),
        ("term.toml", "\"first\"", "\"second\"", &["is taken"]),
        ("adjust.csv", "s3,second", "s3,", &["row 4 has no `lab`"]),
        (
            "adjust.csv",
            "comment\n",
            "comment\ns3,second,,1\ns1,first,1\n",
            &["second", "disagree"],
        ),
        (
            "labs/first.toml",
            "expect.return = 14",
            "same_as_solution = ['return']",
            &["first.toml:10"],
        ),
    ] {
        let sound = folder.read(name);
        edit(&folder, name, from, to);
        let ran = folder.grade(&["term"]);
        assert_eq!(ran.status, 2, "{to}: {ran:?}");
        assert_says(&ran.stderr, words);
        assert!(files_in(&folder, "marks") == before, "{to}");
        folder.write(name, sound);
    }
    edit(&folder, "adjust.csv", "s2,first", "s2,frist");
    assert_says(
        &run(&folder).0,
        &["Row 3 of adjust.csv fits no lab", "s2: 1 → 0.2"],
    );
    edit(&folder, "marks/first/grades.csv", "graded", "edited");
    assert_says(&folder.grade(&["term"]).stderr, &["grade did not write"]);
}

#[test]
fn moodles_students_are_followed_from_lab_to_lab() {
    let folder = Folder::new();
    folder.write("roster.csv", "Email,Name\na@x,Bo Two\nb@x,Bo Two\n");
    let mut file = String::from("roster = 'roster.csv'\n");
    for (lab, right, part) in [("first", 51, 52), ("second", 72, 71)] {
        folder.write(&format!("labs/{lab}.toml"), LAB);
        folder.write(
            &format!("{lab}/Bo Two_{right}_assignsubmission_file/twice.s"),
            RIGHT,
        );
        folder.write(
            &format!("{lab}/Bo Two_{part}_assignsubmission_file/twice.s"),
            PART,
        );
        let header = "Identifier,Full name,Email address,Last modified (submission)";
        let rows = format!("Participant {right},Bo Two,a@x,-\nParticipant {part},Bo Two,b@x,-");
        folder.write(&format!("{lab}.csv"), format!("{header}\n{rows}\n"));
        file += &format!("[[lab]]\nname = '{lab}'\ndownloads = '{lab}'\nworksheet = '{lab}.csv'\n");
    }
    folder.write("term.toml", file + "[[lab]]\nname = 'lab3'\n");
    assert_says(&run(&folder).0, &["lab3 no download yet"]);
    let sheet = folder.read("marks/term.csv");
    assert!(
        sheet.ends_with("first,second\nBo Two,a@x,100,0,,3,3\nBo Two,b@x,33.33,0,,1,1\n"),
        "{sheet}"
    );
}

#[test]
fn a_course_lists_its_own_labs_alone() {
    assert_says(&term().grade(&["list"]).stdout, &["first", "0 of 2 labs"]);
    assert_says(&Folder::new().grade(&["list"]).stdout, &["lab1 ", "lab20"]);
}
