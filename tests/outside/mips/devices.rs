//! Polling, interrupts and exceptions print what they do under `spim -mapped_io`.

use crate::common::{Folder, GRADE};

/// Prints `$a0` and a space.
const SHOW: &str = "li $v0, 1; syscall; li $a0, 32; li $v0, 11; syscall";
const EXIT: &str = "li $v0, 10; syscall";
const LET_IN: &str = "mfc0 $t0, $12; ori $t0, $t0, 1; mtc0 $t0, $12; lui $s0, 0xffff";

/// SPIM's own start-up code is left out, since that holds its own handler.
#[track_caller]
fn assert_as_spim(body: &str, input: &str, wanted: &str) {
    let folder = Folder::new();
    let source = format!(".globl __start; __start: {body}\n");
    folder.write("io.s", source.replace("; ", "\n"));
    let args = ["20", "spim", "-mapped_io", "-noexception", "-file", "io.s"];
    let theirs = folder.run("timeout", &args, input);
    assert!(theirs.stdout.ends_with(wanted), "{theirs:?}");
    let ours = folder.run(
        GRADE,
        &["run", "io.s", "--isa", "mips", "--dialect", "spim"],
        input,
    );
    assert_eq!(ours.stdout, wanted, "{ours:?}");
}

#[test]
fn polling() {
    let body = format!(
        "lui $s0, 0xffff; key: lw $t0, 0($s0); andi $t0, $t0, 1; beqz $t0, key; lw $t1, 4($s0); \
         xori $t1, $t1, 32; busy: lw $t0, 8($s0); andi $t0, $t0, 1; beqz $t0, busy; sw $t1, 12($s0); \
         bne $t1, 90, key; {EXIT}"
    );
    assert_as_spim(&body, "abz", "ABZ");
}

#[test]
fn the_keyboard_interrupts_until_its_key_is_read() {
    let body = format!(
        "{LET_IN}; li $t0, 2; sw $t0, 0($s0); idle: bne $s1, 122, idle; {EXIT}; .ktext 0x80000180; \
         mfc0 $a0, $13; {SHOW}; mfc0 $a0, $12; {SHOW}; lw $s1, 4($s0); move $a0, $s1; {SHOW}; \
         mfc0 $a0, $13; {SHOW}; eret"
    );
    assert_as_spim(&body, "z", "2048 805371667 122 0 ");
}

#[test]
fn the_console_and_the_timer_have_their_bits() {
    for (start, cause) in [
        ("li $t0, 2; sw $t0, 8($s0)", "1024 "),
        ("li $t0, 2; mtc0 $0, $9; mtc0 $t0, $11", "32768 "),
    ] {
        let body = format!(
            "{LET_IN}; {start}; idle: j idle; .ktext 0x80000180; mfc0 $a0, $13; {SHOW}; {EXIT}"
        );
        assert_as_spim(&body, "", cause);
    }
}

#[test]
fn exceptions_have_their_codes() {
    let body = format!(
        "li $t0, 0x7fffffff; addi $t0, $t0, 1; lw $t1, 1($gp); sh $t1, 3($gp); teq $0, $0; {EXIT}; \
         .ktext 0x80000180; mfc0 $a0, $13; {SHOW}; mfc0 $a0, $8; andi $a0, $a0, 3; {SHOW}; \
         mfc0 $k0, $14; addiu $k0, $k0, 4; mtc0 $k0, $14; eret"
    );
    assert_as_spim(&body, "", "48 0 16 1 20 3 52 3 ");
}
