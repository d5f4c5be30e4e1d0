//! The lines that a failing run names.

#[path = "../../common/mistakes.rs"]
mod set;

use serde_json::Value;

use self::set::{Program, named};
use super::Course;
use crate::common::Folder;

const LESSER: &str = "
[[test]]
call = 'lesser'
args = [3, 5]
expect.return = 3
[[test]]
call = 'lesser'
args = [4, -2]
expect.return = -2
[[test]]
call = 'lesser'
args = [{ random = [-99, 99] }, { random = [-99, 99] }]
repeat = 6
same_as_solution = ['return']
";
const RIGHT: &str = "lesser: move $v0, $a0 | blt $a0, $a1, out | move $v0, $a1 | out: jr $ra";

fn lesser(more: &str) -> Course {
    Course::new("mips", &format!("{LESSER}{more}")).solved_by(RIGHT)
}

fn unsigned() -> String {
    RIGHT.replace("blt", "bltu")
}

#[track_caller]
fn assert_first(result: &Value, line: u64, certainty: &str, cause: &str) {
    let first = &result["suspects"][0];
    let found = (&first["line"], &first["certainty"], &first["cause"]);
    assert_eq!(
        found,
        (&line.into(), &certainty.into(), &cause.into()),
        "{}",
        result["suspects"]
    );
}

#[test]
fn slips_of_every_sort_are_named_first_on_every_isa() {
    for (file, slip) in [
        ("mips-atoi", "steps-by-word"),
        ("mips-celsius", "word-for-float"),
        ("mips-unwind", "label-below-service"),
        ("rv-fact", "base-returns-zero"),
        ("rv-binary", "return-address-not-kept"),
        ("rv-columns", "add-with-constant"),
        ("tiny-sort", "outer-step-missing"),
        ("x86-table", "format-without-dollar"),
        ("x86-reverse", "no-exit"),
        ("x64-climb", "unsigned-jump"),
        ("x64-best", "scale-of-four"),
        ("x64-choose", "base-value-and-sum"),
        ("x64-scanf", "format-for-int"),
        ("x86-adder", "address-for-contents"),
        ("rv-mean", "bits-moved-not-converted"),
    ] {
        let program = Program::read(&set::root().join(format!("tuning/{file}.toml")));
        let mistake = program
            .mistakes
            .iter()
            .find(|it| it.name.ends_with(slip))
            .unwrap();
        let (folder, lab) = program.course();
        folder.write("answer.s", program.with(mistake));
        let lines = named(&folder.grade(&[lab, "answer.s", "--format", "json"]).json());
        let is_first = lines
            .first()
            .is_some_and(|line| mistake.lines.contains(line));
        assert!(is_first && lines.len() <= 3, "{file}, {slip}: {lines:?}");
    }
}

#[test]
fn a_student_gets_the_question_and_only_staff_the_edit() {
    let course = lesser("");
    let result = course.grade(&unsigned());
    assert_first(&result, 2, "mends-all", "signedness");
    assert_eq!(
        result["suspects"][0]["question"],
        "are these values signed?"
    );
    for format in ["text", "json", "html", "github", "junit"] {
        let shown = course
            .run(&unsigned(), &["--format", format])
            .stdout
            .to_lowercase();
        assert!(
            shown.contains("are these values signed?"),
            "{format}: {shown}"
        );
        assert!(!shown.contains("change line 2"), "{format}: {shown}");
    }
    course.0.write("in/ada/case.s", super::lines(&unsigned()));
    course.0.grade(&["batch", "case", "in", "--out", "marks"]);
    let files = walkdir::WalkDir::new(course.0.path().join("marks"))
        .into_iter()
        .flatten();
    let telling = files.filter(|file| {
        let text = std::fs::read_to_string(file.path()).unwrap_or_default();
        text.contains("change line 2 to `blt $a0, $a1, out`")
    });
    let telling: Vec<_> = telling
        .map(|file| file.path().display().to_string())
        .collect();
    assert!(
        !telling.is_empty() && telling.iter().all(|path| !path.contains("feedback")),
        "{telling:?}"
    );
}

#[test]
fn hidden_tests_and_the_solution_have_no_say() {
    let hidden = "[[test]]\nhidden = true\ncall = 'lesser'\nargs = [777, 777]\nexpect.return = 1\n";
    let (plain, course) = (lesser(""), lesser(hidden));
    let suspects = |course: &Course, source: &str| course.grade(source)["suspects"].take();
    let wanted = suspects(&plain, &unsigned());
    assert!(wanted.is_array());
    assert_eq!(suspects(&course, &unsigned()), wanted);
    assert_eq!(suspects(&course.at_home(), &unsigned()), wanted);
    assert_eq!(suspects(&course, RIGHT), Value::Null);
}

#[test]
fn a_lab_can_turn_them_off_and_no_mark_moves() {
    let off = Course::new("mips", &format!("suspects = false\n{LESSER}")).solved_by(RIGHT);
    let mut with = lesser("").grade(&unsigned());
    assert!(with.as_object_mut().unwrap().remove("suspects").is_some());
    assert_eq!(off.grade(&unsigned()), with);

    let folder = Folder::new();
    folder.grade(&["lab20"]);
    folder.write("lab20.s", folder.read("lab20.s") + "# begun\n");
    let ran = folder.grade(&["lab20", "--format", "json"]);
    assert_eq!((ran.status, named(&ran.json())), (1, Vec::new()));
}

#[test]
fn each_certainty_is_earned() {
    let course = lesser("");
    assert_first(
        &course.grade(&RIGHT.replace("blt", "bltt")),
        2,
        "refused",
        "syntax",
    );
    let twice = RIGHT.replace("| out:", "| j out | uot:");
    assert_first(&course.grade(&twice), 5, "mends-all", "syntax");
    let missing = course.grade(&RIGHT.replace("move $v0, $a1 | ", ""));
    assert_eq!(missing["suspects"][0]["certainty"], "mends-all-by-adding");
    let dear = Course::new(
        "mips",
        &LESSER.replace("return = 3", "return = 3\nbudget.instructions = 1"),
    );
    assert_first(
        &dear.solved_by(RIGHT).grade(&unsigned()),
        2,
        "mends-answers",
        "signedness",
    );
    let hopeless = Course::of_test("mips", "call = 'f'\nexpect.return = 918273");
    let result = hopeless.grade("f: li $t0, 3 | addi $v0, $t0, 2 | jr $ra");
    let suspects = result["suspects"].as_array().unwrap();
    assert!(
        suspects
            .iter()
            .all(|it| !it["certainty"].as_str().unwrap().starts_with("mends"))
    );
}

#[test]
fn a_function_that_is_yet_to_be_written_has_none() {
    let starter = "starter = '''\nlesser: jr $ra\n'''\n";
    let course = Course::new("mips", &format!("{starter}{LESSER}")).solved_by(RIGHT);
    for source in [
        "lesser: jr $ra",
        "other: li $v0, 1 | jr $ra | lesser: jr $ra",
    ] {
        assert_eq!(course.grade(source)["suspects"], Value::Null, "{source}");
    }
}

#[test]
fn each_isa_tells_of_its_own_slips() {
    let test = "call = 'f'\nargs = [-5000, 3]\nexpect.return = -5000";
    let wide = "call = 'f'\nargs = [{ to = [{ i64 = 5000000000 }] }]\nexpect.return = { i64 = 5000000000 }";
    let index = "call = 'f'\nargs = [[5, 600, 70000], 2]\nexpect.return = 70000";
    for (isa, test, source, line, cause) in [
        ("riscv64", wide, "f: | lw a0, 0(a0) | ret", 2, "size"),
        ("arm", index, "f: | ldr r0, [r0, r1] | bx lr", 2, "size"),
        (
            "arm",
            "call = 'f'\nexpect.return = 21",
            "f: push {r4, lr} | mov r0, #20 | pop {r4, pc}",
            2,
            "boundary",
        ),
        ("aarch64", index, "f: | ldr w0, [x0, x1] | ret", 2, "size"),
        (
            "aarch64",
            test,
            "f: cmp w0, w1 | csel w0, w0, w1, lo | ret",
            2,
            "signedness",
        ),
        (
            "arm",
            test,
            "f: cmp r0, r1 | movhi r0, r1 | bx lr",
            2,
            "signedness",
        ),
    ] {
        let result = Course::of_test(isa, test).grade(source);
        assert_first(&result, line, "mends-all", cause);
    }
}

#[test]
fn a_borrowed_helper_is_the_solutions_in_the_search_too() {
    let outer = "outer: addi sp, sp, -16 | sw ra, 12(sp) | call inner | addi a0, a0, 1 \
        | lw ra, 12(sp) | addi sp, sp, 16 | ret";
    let test = |given: i32| {
        let result = 3 * given + 1;
        format!(
            "[[test]]\ncall = 'outer'\nargs = [{given}]\nexpect.return = {result}\nfrom_solution = ['inner']\n"
        )
    };
    let inner = "inner: li t0, 3 | mul a0, a0, t0 | ret";
    let course =
        Course::new("riscv", &(test(4) + &test(9))).solved_by(&format!("{outer} | {inner}"));
    let wrong = outer.replace("a0, a0, 1", "a0, a0, -1") + " | inner: j inner";
    assert_first(&course.grade(&wrong), 4, "mends-all", "constant");
}

#[test]
fn a_long_loop_that_never_ends_is_mended_on_any_machine() {
    let source = "f: li a1, 0 | li t0, 0 | again: addi a1, a1, 0 | addi t0, t0, 3 \
        | bne a1, a0, again | mv a0, t0 | ret";
    for machine in ["", "machine.pipeline = true\n"] {
        let tests = "[[test]]\ncall = 'f'\nargs = [5001]\nexpect.return = 15003";
        let result = Course::new("riscv", &format!("{machine}{tests}")).grade(source);
        assert_first(&result, 3, "mends-all", "boundary");
    }
}

#[test]
fn a_batch_can_skip_the_search_and_no_mark_moves() {
    let course = lesser("");
    course.0.write("in/ada/case.s", super::lines(&unsigned()));
    let batch = |more: &[&str]| {
        let args = [&["batch", "case", "in", "--out", "marks"], more].concat();
        assert_eq!(course.0.grade(&args).status, 0);
        let names_one = course.0.read("marks/results.json").contains("signedness");
        (names_one, course.0.read("marks/grades.csv"))
    };
    let (with, without) = (batch(&[]), batch(&["--no-suspects"]));
    assert_eq!((with.0, without.0, with.1), (true, false, without.1));
}
