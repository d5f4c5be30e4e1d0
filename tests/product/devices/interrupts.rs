//! Interrupts and exceptions that go to a program's own handler.

use super::{assert_prints, graded};
use crate::common::assert_found;

/// Prints the cause and the key of each interrupt, until a full stop.
pub(super) const MIPS_KEYS: &str = "main: mfc0 $t0, $12; ori $t0, 1; mtc0 $t0, $12
    li $t0, 2; sw $t0, 0xffff0000
    idle: j idle
    .ktext 0x80000180
    mfc0 $a0, $13; li $v0, 1; syscall; lw $a0, 0xffff0004; li $v0, 11; syscall
    bne $a0, '.', back; li $v0, 10; syscall; back: eret";

/// Prints the cause's code and the value of each of four interrupts.
pub(super) const RARS_KEYS_AND_TIMER: &str = "main: la t0, handler; csrw t0, utvec
    li t0, 0x110; csrw t0, uie; li s0, 0xffff0000; li t0, 2; sw t0, (s0); li t0, 15; sw t0, 32(s0)
    csrsi ustatus, 1; li s1, 4
    idle: addi s2, s2, 1; bnez s1, idle; li a7, 10; ecall
    handler: csrr a0, ucause; bgez a0, idle; andi a0, a0, 15; li a7, 1; ecall; csrr a0, utval; ecall
    li a0, ' '; li a7, 11; ecall; li t1, 0x40; csrr t2, utval; bne t1, t2, back; lw t1, 4(s0)
    back: addi s1, s1, -1; uret";

#[test]
fn each_mips_dialect_gives_the_keyboard_its_own_bit() {
    assert_prints("mips", MIPS_KEYS, "a.", "256a256.");
    let lab = "dialect = 'spim'\n[[test]]\ngiven.stdin = 'a.'\nexpect.stdout = '2048a2048.'";
    assert_eq!(graded("mips", lab, MIPS_KEYS)["passed"], true);
}

#[test]
fn rars_takes_keys_and_the_timer_in_the_order_of_their_times() {
    assert_prints("riscv", RARS_KEYS_AND_TIMER, "abc", "864 416 864 864");
}

#[test]
fn the_console_interrupts_once_it_is_ready_again() {
    let source = ".data; text: .asciiz \"hello\"; .text
        main: la $s0, text; lui $s1, 0xffff; li $t0, 2; sw $t0, 8($s1); li $t0, '>'; sw $t0, 12($s1)
        idle: lb $t0, ($s0); bnez $t0, idle; li $v0, 10; syscall
        .ktext 0x80000180
        lb $k0, ($s0); beqz $k0, done; sw $k0, 12($s1); addi $s0, $s0, 1; done: eret";
    assert_prints("mips", source, "", ">hello");
}

#[test]
fn the_timers_of_mips_go_off_after_their_counts() {
    let rounds = |start: &str| {
        format!(
            "main: li $a0, 0; {start}; count: addi $a0, $a0, 1; j count
             .ktext 0x80000180; li $v0, 1; syscall; li $a0, ' '; li $v0, 11; syscall
             mfc0 $a0, $13; li $v0, 34; syscall; li $v0, 10; syscall"
        )
    };
    // Thirty instructions from the store; and three ticks of 1,000 from the start.
    let counter = rounds("li $t0, 1; sb $t0, 0xffff0013");
    assert_prints("mips", &counter, "", "15 0x00000400");
    let compare = rounds("li $t0, 3; mtc0 $0, $9; mtc0 $t0, $11");
    assert_prints("mips", &compare, "", "1498 0x00008000");
}

#[test]
fn sleep_and_wfi_skip_ahead_to_the_timer() {
    for wait in ["wfi", "li a0, 60000; li a7, 32; ecall; nop; nop"] {
        let source = format!(
            "main: la t0, handler; csrw t0, utvec; csrsi uie, 16; csrsi ustatus, 1
             li s0, 0xffff0000; li t0, 60000; sw t0, 32(s0); {wait}; li a7, 10; ecall
             handler: lw a0, 24(s0); li a7, 1; ecall; uret"
        );
        assert_prints("riscv", &source, "", "60000");
    }
}

#[test]
fn polling_the_clock_is_no_endless_loop() {
    let source =
        "li s0, 0xffff0000; li t1, 200; wait: lw t0, 24(s0); sltu t0, t0, t1; bnez t0, wait
        lw a0, 24(s0); li a7, 1; ecall";
    assert_prints("riscv", source, "", "200");
}

#[test]
fn exceptions_come_with_their_cause_and_address() {
    let mips = "main: li $t0, 0x20000000; lw $t1, ($t0); sw $t1, 4($t0); li $v0, 99; syscall
        li $v0, 10; syscall
        .ktext 0x80000180; mfc0 $a0, $13; srl $a0, $a0, 2; li $v0, 1; syscall
        mfc0 $a0, $8; li $v0, 34; syscall; mfc0 $k0, $14; addi $k0, $k0, 4; mtc0 $k0, $14; eret";
    assert_prints("mips", mips, "", "40x2000000050x2000000480x20000004");
    let rars = "main: la t0, handler; csrw t0, utvec; csrsi ustatus, 1
        lw t1, 8(zero); sw t1, 12(zero); lw t1, 1(gp); sh t1, 1(gp); li a7, 999; ecall; li a7, 10; ecall
        handler: csrr a0, ucause; li a7, 1; ecall; csrr a0, utval; andi a0, a0, 15; ecall
        csrr t0, uepc; addi t0, t0, 4; csrw t0, uepc; uret";
    assert_prints("riscv", rars, "", "58712416180");
}

#[test]
fn a_fault_that_no_handler_may_take_ends_the_run() {
    let test = "[[test]]\nexpect.exit = 0";
    let in_handler = "main: break\n.ktext 0x80000180\nlw $k0, ($0)";
    assert_found(
        &graded("mips", test, in_handler)["problems"],
        "bad-address",
        3,
        &[],
    );
    let not_let_in = "main: la t0, main; csrw t0, utvec\nlw t0, (zero)";
    assert_found(
        &graded("riscv", test, not_let_in)["problems"],
        "bad-address",
        2,
        &[],
    );
}

#[test]
fn what_keeps_an_interrupt_away_is_named() {
    let test = "[[test]]\ngiven.stdin = 'ab'\nexpect.stdout = 'x'";
    let problems = |isa, source: &str| graded(isa, test, source)["problems"].take();
    let no_handler = "li $t0, 2; sw $t0, 0xffff0000\nidle: j idle";
    assert_found(
        &problems("mips", no_handler),
        "bad-call",
        2,
        &["no handler", ".ktext"],
    );
    let shut_out = "li t0, 0xffff0000; li t1, 2; sw t1, (t0)\nidle: j idle";
    assert_found(
        &problems("riscv", shut_out),
        "endless-loop",
        2,
        &["does not let it", "uie"],
    );
    assert_found(
        &problems("mips", MIPS_KEYS),
        "endless-loop",
        3,
        &["no more keys"],
    );
}
