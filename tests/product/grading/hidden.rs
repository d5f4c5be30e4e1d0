//! Hidden tests, and the students' copy of a lab.

use asmgrade::grading::Grader;
use asmgrade::lab::Lab;

use super::{Course, verdicts};
use crate::common::Folder;

#[test]
fn a_hidden_failure_looks_the_same_whatever_the_input() {
    let source = "f: li $v0, 1 | syscall | move $t0, $a0 | again: addi $t0, $t0, -1 | bgtz $t0, again | beq $a0, 5, other | jr $ra | other: li $v0, 2 | jr $ra";
    let views = [5, 900].map(|input| {
        let course = Course::of_test("mips", &format!("hidden = true\ncall = 'f'\nargs = [{input}]\nexpect.return = {input}\nbudget.cycles = 1"));
        (course.grade(source), course.run(source, &[]).stdout)
    });
    assert_eq!(views[0], views[1]);
    assert_eq!(
        views[0].0["tests"][0]["problems"][0]["kind"],
        "wrong-return"
    );
}

#[test]
fn a_hidden_test_takes_no_input_of_the_students_choosing() {
    let course = Course::of_test(
        "mips",
        "name = 'h'\nhidden = true\ncall = 'f'\nargs = [{ random = [0, 9] }]\nexpect.return = 0",
    );
    assert_eq!(
        course
            .run("f: jr $ra", &["--test", "h", "--draws", "3"])
            .status,
        2
    );
}

const SPEC: &str = "support = [{ file = 'help.s' }]
[[test]]
hidden = true
call = 'f'
args = [{ to = [777001, { to = [2, 0] }] }, { file = 'secret.bin' }]
expect.return = { u64 = 0xFFFFFFFFFFFFFFFF }
# The hidden answer is 777002.
[[test]]
call = 'f'
args = [{ to = [{ random = [0, 99] }, 0] }, { zeros = 4 }]
repeat = 5
same_as_solution = ['return.i64', 'args', 'stdout']
budget.instructions = { full = '100%', zero = '300%' }
[[test]]
[[test.steps]]
call = 'f'
args = [{ to = [4, 0] }, 'abc']
same_as_solution = ['args']
";
const SOLUTION: &str =
    "f: mov rax, [rdi+8] | private_name: mov ecx, [rdi] | mov [rsi], cl | add rax, rcx | ret";

#[test]
fn the_students_copy_grades_alike_with_no_solution_and_no_secret() {
    let course = Course::new("x86-64", SPEC).solved_by(SOLUTION);
    course.0.write("labs/help.s", "help: ret");
    course.0.write("labs/secret.bin", "777003");
    let lab = Lab::open(&course.0.path().join("labs/case.toml")).unwrap();
    let files = Grader::new(lab, None).unwrap().freeze().unwrap();
    assert_eq!(
        files
            .iter()
            .map(|(name, _)| name.as_str())
            .collect::<Vec<_>>(),
        ["case.toml", "help.s"]
    );
    let copy = Course(Folder::new());
    for (name, bytes) in &files {
        let text = String::from_utf8_lossy(bytes);
        assert!(
            !["77700", "private_name", "secret"]
                .iter()
                .any(|secret| text.contains(secret)),
            "{text}"
        );
        copy.0.write(&format!("labs/{name}"), bytes);
    }
    assert_eq!(verdicts(&copy.grade(SOLUTION)), [true, true]);
    for source in [
        SOLUTION.replace("f:", "f: nop |"),
        SOLUTION.replace("cl |", "ch |"),
    ] {
        let [full, frozen] = [&course, &copy].map(|course| course.grade(&source)["tests"].take());
        for key in ["name", "score", "problems", "budgets"] {
            assert_eq!(
                (&full[1][key], &full[2][key]),
                (&frozen[0][key], &frozen[1][key]),
                "{key}"
            );
        }
        assert_eq!(frozen[0]["passed"], false);
    }
    assert_eq!(copy.run(SOLUTION, &["--seed", "1"]).status, 2);
}
