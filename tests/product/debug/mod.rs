//! The model behind the stepper and the page.

mod caches;
mod data;
mod frames;
mod moves;
mod session;
mod time_travel;
mod trouble;

use asmgrade::asm::{Role, SourceFile};
use asmgrade::grading::{Choice, Grader, Staged, Submission};
use asmgrade::lab::{Lab, Origin};
use asmgrade::replay::{Replay, Room};

const ROOM: Room = Room {
    stack_rows: 40,
    list_rows: 8,
    output_bytes: 100,
};

const FACT: &str = "\
fact:   li   $v0, 1
        beqz $a0, done
        addi $sp, $sp, -8
        sw   $ra, 4($sp)
        sw   $s0, 0($sp)
        move $s0, $a0
        addi $a0, $a0, -1
        jal  fact
        mul  $v0, $v0, $s0
        lw   $s0, 0($sp)
        lw   $ra, 4($sp)
        addi $sp, $sp, 8
done:   jr   $ra
";

fn grader_of(spec: &str) -> Grader {
    let lab = Lab::parse("t", Origin::BuiltIn, spec.as_bytes()).unwrap();
    Grader::new(lab, None).unwrap()
}

/// `rest` is what follows `[[test]]` in a lab of one test.
fn grader(isa: &str, rest: &str) -> Grader {
    grader_of(&format!("title = 'T'\nisa = '{isa}'\n[[test]]\n{rest}"))
}

fn submission(source: &str) -> Submission {
    Submission {
        files: vec![SourceFile::new("t.s", Role::Submission, source.as_bytes())],
        includes: None,
    }
}

fn stage(isa: &str, rest: &str, source: &str) -> Staged {
    let staged = grader(isa, rest).stage(&submission(source), &Choice::All);
    staged
        .unwrap()
        .unwrap_or_else(|graded| panic!("{graded:?}"))
}

fn replay(isa: &str, rest: &str, source: &str) -> Replay {
    Replay::new(stage(isa, rest, source))
}
