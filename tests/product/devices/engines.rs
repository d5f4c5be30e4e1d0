//! With devices, the two engines and a replay that jumps about agree at every count.

use asmgrade::asm::{Role, SourceFile};
use asmgrade::grading::{Choice, Grader, Staged, Submission};
use asmgrade::lab::{Lab, Origin};
use asmgrade::machine::State;
use asmgrade::replay::Replay;
use proptest::prelude::*;

use super::interrupts::{MIPS_KEYS, RARS_KEYS_AND_TIMER};
use super::keyboard::ECHO;

/// Interrupts and exceptions fall among pushes, calls and a walk into spare memory.
const BUSY: &str = "main: li $t0, 1; sb $t0, 0xffff0013; li $t0, 2; sw $t0, 0xffff0000; lui $s0, 0x1004
    round: jal leaf; sw $s1, ($s0); addi $s0, $s0, 68; andi $t1, $s0, 0x300; bnez $t1, round
    lw $t1, 1($s0); blt $s1, 150, round; li $v0, 10; syscall
    leaf: addi $sp, $sp, -4; sw $ra, ($sp); addi $sp, $sp, -4; sw $s0, ($sp); lw $t2, 0xffff0018
    lw $s0, ($sp); addi $sp, $sp, 4; lw $ra, ($sp); addi $sp, $sp, 4; jr $ra
    .ktext 0x80000180
    addi $s1, $s1, 1; lui $k1, 0xffff; lw $k0, 4($k1); add $s2, $s2, $k0
    mfc0 $k0, $13; andi $k0, $k0, 0x7c; beqz $k0, back; mfc0 $k0, $14; addi $k0, $k0, 4; mtc0 $k0, $14
    back: eret";

const PROGRAMS: [(&str, &str); 4] = [
    ("mips", ECHO),
    ("mips", MIPS_KEYS),
    ("mips", BUSY),
    ("riscv", RARS_KEYS_AND_TIMER),
];
const MACHINES: [&str; 3] = [
    "",
    "machine.pipeline = true",
    "machine.l1.replacement = 'fifo'",
];

fn stage(isa: &str, keys: &str, source: &str) -> Staged {
    let spec = format!(
        "title = 't'\nisa = '{isa}'\nsuspects = false\n{keys}
         [[test]]\ngiven.stdin = 'abcd.'\nexpect.exit = 0"
    );
    let lab = Lab::parse("t", Origin::BuiltIn, spec.as_bytes()).unwrap();
    let submission = Submission {
        files: vec![SourceFile::new("t.s", Role::Submission, source.as_bytes())],
        includes: None,
    };
    let staged = Grader::new(lab, None)
        .unwrap()
        .stage(&submission, &Choice::All);
    staged
        .unwrap()
        .unwrap_or_else(|graded| panic!("{graded:?}"))
}

fn same(one: &State, other: &State) -> Result<(), TestCaseError> {
    prop_assert_eq!((one.pc, one.cost()), (other.pc, other.cost()));
    prop_assert_eq!(&one.slots.0[..128], &other.slots.0[..128]);
    prop_assert_eq!(
        (&one.world, &one.output.stdout),
        (&other.world, &other.output.stdout)
    );
    prop_assert!(one.memory() == other.memory());
    Ok(())
}

proptest! {
    #![proptest_config(crate::common::seeded(24))]

    #[test]
    fn a_count_is_the_same_by_any_road(
        (isa, source) in prop::sample::select(&PROGRAMS[..]),
        machine in prop::sample::select(&MACHINES[..]),
        interval in 0..900u32,
        shares in prop::collection::vec(0.0..1.1f64, 4),
    ) {
        let keys = format!("machine.keyboard.interval = {interval}\n{machine}");
        let mut replay = Replay::new(stage(isa, &keys, source));
        let Staged { mut program, starts, result, .. } = stage(isa, &keys, source);
        prop_assert!(result.passed, "{:?}", result.problems);
        let machine = &mut program.process.machine;
        for share in shares {
            let count = (share * replay.last_step() as f64) as u64;
            replay.seek(count);
            starts.enter(0, &mut machine.state);
            machine.run_until(count.min(replay.last_step()));
            same(replay.state(), &machine.state)?;
        }
    }
}
