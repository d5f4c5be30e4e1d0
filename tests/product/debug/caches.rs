//! The caches' panels.

use asmgrade::grading::Choice;
use asmgrade::report::step::{Command, Panel, Session};

use super::{grader_of, submission};

const SOURCE: &str = "\
f:      lui  $t0, 0x1001
        sw   $t0, 16($t0)
        lw   $t1, 80($t0)
        lw   $t1, 20($t0)
        lw   $t1, 24($t0)
        jr   $ra
spin:   andi $t1, $a0, 0x7c
        lui  $t0, 0x1001
        addu $t0, $t0, $t1
        sw   $t1, 0($t0)
        addi $a0, $a0, -28
        bgtz $a0, spin
        jr   $ra
        .data
A:      .space 64
B:      .space 64
";

fn session(machine: &str, test: &str) -> Session {
    let spec = format!("title = 'T'\nisa = 'mips'\n[machine]\n{machine}\n[[test]]\n{test}");
    let opened = Session::of_test(&grader_of(&spec), &submission(SOURCE), &Choice::All);
    opened.unwrap().unwrap_or_else(|it| panic!("{it:?}"))
}

fn text(panel: &Panel) -> Vec<String> {
    let rows = panel.rows.iter().map(|row| {
        let cells = row.cells.iter().map(|(text, _)| text.trim().to_owned());
        let cells: Vec<_> = cells.collect();
        format!("{}: {} {}", row.name.trim(), cells.join(","), row.note)
    });
    rows.map(|row| row.trim().to_owned()).collect()
}

#[test]
fn the_sets_fill_and_the_map_shows_the_whole_run() {
    let machine = "l1 = { size = 32, ways = 1, line = 16, write = 'back' }";
    let mut session = session(machine, "call = 'f'\nbudget.cycles = 9999");
    let mut at = |step| session.obey(Command::Seek { step }).panels;
    assert_eq!(text(&at(1)[0]), ["set 0: ·", "set 1: ·"]);
    assert_eq!(
        text(&at(2)[0]),
        ["set 0: ·", "set 1: A[4]      * cold miss"]
    );
    assert_eq!(text(&at(4)[0]), ["set 0: ·", "set 1: A[4] conflict miss"]);
    assert!(at(4)[0].hint.ends_with("A[5] evicted B[4]"));
    let map = &at(3)[1];
    assert_eq!(
        text(map),
        ["A[4]: ,+,,x,·, 2 missed", "B[4]: ,,+,,, 1 missed"]
    );
    assert_eq!(map.heads.concat(), "   ▼  ");
}

#[test]
fn many_sets_of_one_line_stand_side_by_side() {
    let machine = "l1 = { size = 160, ways = 1, line = 16 }";
    let mut session = session(machine, "call = 'f'\nbudget.cycles = 9999");
    let panels = session.obey(Command::Seek { step: 2 }).panels;
    // `A` starts at line 0x1001000, which is in set 2 of 10.
    let rows = [
        ": 0:,·,1:,·,2:,·,3:,A[4] cold miss",
        ": 4:,·,5:,·,6:,·,7:,·",
        ": 8:,·,9:,·",
    ];
    assert_eq!(text(&panels[0]), rows);
}

#[test]
fn a_lab_that_is_not_about_caches_has_no_panel() {
    let panels = |budget: &str| {
        let mut session = session("", &format!("call = 'f'\nbudget.{budget} = 9999"));
        session.obey(Command::Look).panels.len()
    };
    assert_eq!([panels("cycles"), panels("l1_misses")], [0, 2]);
}

#[test]
fn a_step_looks_the_same_from_either_side_and_across_calls() {
    let machine = "l1 = { size = 64, ways = 2, line = 16, replacement = 'random', write = 'back' }\n\
                   icache = { size = 16, ways = 1, line = 8 }\nwarm = true";
    let call = "{ call = 'spin', args = [9000] }";
    let mut session = session(
        machine,
        &format!("steps = [{call}, {call}]\nbudget.cycles = 1"),
    );
    let steps = (0..3900).step_by(193);
    let mut at = |step| session.obey(Command::Seek { step });
    let forwards: Vec<_> = steps.clone().map(&mut at).collect();
    for (step, before) in steps.collect::<Vec<_>>().into_iter().zip(&forwards).rev() {
        assert_eq!(at(step), *before);
    }
    assert_eq!(forwards[0].panels.len(), 3);
    assert_ne!(forwards[15].panels[0], forwards[16].panels[0]);
}
