//! The stage diagram, and the stepper's figures.

use asmgrade::asm::{Role, SourceFile};
use asmgrade::grading::{Choice, Grader, Submission};
use asmgrade::lab::{Lab, Origin};
use asmgrade::report::step::{Command, Session};

use super::{graded, lab};

const TEST: &str = "call = 'f'\nargs = [[1, 2]]\nbudget.instructions = 100_000";

fn session(pipeline: &str, source: &str) -> Session {
    let spec = lab("riscv", pipeline, TEST);
    let lab = Lab::parse("t", Origin::BuiltIn, spec.as_bytes()).unwrap();
    let source = source.replace('|', "\n");
    let submission = Submission {
        files: vec![SourceFile::new("t.s", Role::Submission, source.as_bytes())],
        includes: None,
    };
    let opened = Session::of_test(&Grader::new(lab, None).unwrap(), &submission, &Choice::All);
    opened
        .unwrap()
        .unwrap_or_else(|graded| panic!("{graded:?}"))
}

fn drawn(session: &mut Session, step: u64) -> Vec<String> {
    let panel = session.obey(Command::Seek { step }).panels.remove(0);
    let rows = panel.rows.iter().map(|row| {
        let cells: Vec<_> = row.cells.iter().map(|(text, _)| text.as_str()).collect();
        let mark = if row.is_current { '>' } else { ' ' };
        let text = format!("{mark}{:20.20}{} {}", row.name, cells.join(" "), row.note);
        text.trim_end().to_owned()
    });
    rows.collect()
}

#[test]
fn a_stall_and_a_flush_are_drawn_as_a_textbook_draws_them() {
    let source = "f: lw t0, 0(a0) # first|bnez t0, g|nop|g: lw t1, 4(a0)|mv a0, t1|ret";
    let mut session = session("{ flush = 2 }", source);
    assert_eq!(
        drawn(&mut session, 2),
        [
            " 1   lw t0, 0(a0)    IF ID EX ME WB",
            " 2   bnez t0, g         IF ID -- EX ME WB                waits for t0, flushes 2",
            ">4   lw t1, 4(a0)             xx xx IF ID EX ME WB",
            " 5   mv a0, t1                         IF ID -- EX ME WB waits for t1",
        ]
    );
}

#[test]
fn a_machine_with_no_pipeline_has_no_diagram() {
    let answer = session("false", "f: ret").obey(Command::Look);
    assert_eq!(answer.panels, []);
}

#[test]
fn going_back_finds_the_same_figures_and_the_end_has_those_of_the_grade() {
    let source = "f: li t2, 900|a: lw t0, 0(a0)|and t1, t2, t0|beqz t1, b|nop\
                  |b: addi t2, t2, -1|bnez t2, a|ret";
    let pipeline = "{ predictor = '2-bit' }";
    let mut session = session(pipeline, source);
    let mut at = |step| session.obey(Command::Seek { step });
    let forwards = [5, 1025, 3000, u64::MAX].map(&mut at);
    for answer in forwards.iter().rev() {
        assert_eq!(at(answer.step), *answer);
    }
    let cost = &graded("riscv", pipeline, TEST, source)["cost"];
    for part in &forwards[3].cost.parts {
        assert_eq!(part.count.replace(',', ""), cost[part.key].to_string());
    }
}
