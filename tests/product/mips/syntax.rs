//! What SPIM, MARS and mipsy accept.

use super::output;
use crate::common::Folder;

#[test]
fn registers_have_many_names() {
    let source = "li $R8, 1; li $9, 2; li $T2, 3; li $s8, 4; li $kt0, 5
        show $t0; show $t1; show $10; show $fp; show $k0";
    assert_eq!(output(source), "1 2 3 4 5");
}

#[test]
fn a_flag_may_be_named_as_gcc_names_it() {
    let source = "mtc1 $0, $f0; c.eq.s $fcc3, $f0, $f0; li $t0, 7; li $t1, 0; li $t2, 0
        movt $t1, $t0, 3; movt $t2, $t0, $fcc0; show $t1; show $t2";
    assert_eq!(output(source), "7 0");
}

#[test]
fn commas_and_letter_case_are_free() {
    assert_eq!(output("LI, $t0 -1\nAddi $t0,,$t0 -2,\nshow $t0"), "-3");
}

#[test]
fn every_address_form_reaches_its_word() {
    let source = ".data; list: .word 10, 20, 30, 40; .text
        la $s0, list; li $s1, 4; addiu $s2, $s0, 40000
        lw $t0, ($s0); show $t0
        lw $t0, 4 ($s0); show $t0
        lw $t0, list + 8; show $t0
        lw $t0, list($s1); show $t0
        lw $t0, list+8($s1); show $t0
        lw $t0, 4+list; show $t0
        lw $t0, 0x10010008; show $t0
        lw $t0, -40000($s2); show $t0
        lw $t0, (1 + 2) * 4($s0); show $t0
        lui $t1, %hi(list + 4); lw $t0, %lo(list + 4)($t1); show $t0
        la $t0, 8($s1); show $t0";
    assert_eq!(output(source), "10 20 30 20 40 20 30 10 40 20 12");
}

#[test]
fn an_address_whose_low_half_looks_negative_is_reached() {
    let source = ".data; .space 0x8000; far: .word 7; .text; lw $t0, far; show $t0";
    assert_eq!(output(source), "7");
}

#[test]
fn a_constant_may_stand_for_a_register() {
    let source = "li $t0, 12
        add $t1, $t0, 100000; show $t1
        sub $t1, 20, $t0; show $t1
        and $t1, $t0, -8; show $t1
        sll $t1, 1, $t0; show $t1
        div $t1, $t0, 5; show $t1
        mult $t0, 3; mflo $t1; show $t1
        blt 5, $t0, over; show 0
        over: addi $t0, 1; mul $t0, $t0; show $t0";
    assert_eq!(output(source), "100012 8 8 4096 2 36 169");
}

#[test]
fn comparisons_hold_at_the_ends_of_the_range() {
    let source = "li $t0, 0x7fffffff; li $t1, 0x80000000
        bgt $t0, 0x7fffffff, wrong; ble $t0, 0x7fffffff, next; j wrong
        next: ble $t1, 0, right
        wrong: show 0
        right: show 1";
    assert_eq!(output(source), "1");
}

#[test]
fn data_aligns_itself_and_goes_on_over_lines() {
    let source = ".data
        text: .asciiz \"ab\"
        list:
            .word 1, 2
                  3, 7:2
        half: .half -2
        real: .float 5
        .text
        lw $t0, list + 16; show $t0; lh $t0, half; show $t0
        la $t0, list; la $t1, text; sub $t0, $t0, $t1; show $t0
        l.s $f12, real; li $v0, 2; syscall";
    assert_eq!(output(source), "7 -2 4 5.0");
}

#[test]
fn constants_may_come_after_their_use() {
    let source = "li $t0, SMALL; li $t1, LARGE; j done; show 0
        done: show $t0; show $t1
        SMALL = 'a' + 1 << 1
        LARGE = SMALL * 1000";
    assert_eq!(output(source), "196 196000");
}

#[test]
fn macros_have_their_own_labels_and_data() {
    let source = ".eqv COUNTER $t3
        .macro say (%text)
            .data
            message: .asciiz %text
            .text
            la $a0, message; li $v0, 4; syscall
        .end_macro
        .macro repeat (%times, %text)
            li COUNTER, %times
            again: say (%text)
            subi COUNTER, COUNTER, 1
            bnez COUNTER, again
        .end_macro
        repeat (2, \"a\")
        repeat 3 \"b\"";
    assert_eq!(output(source), "aabbb");
}

#[test]
fn an_include_brings_macros_and_code() {
    let folder = Folder::new();
    folder.write(
        "macros.asm",
        ".macro leave (%status)\nli $a0, %status\nli $v0, 17\nsyscall\n.end_macro\n",
    );
    folder.write(
        "lib/seven.asm",
        "seven: li $a0, 7\nli $v0, 1\nsyscall\njr $ra\n",
    );
    folder.write(
        "main.asm",
        ".include \"macros.asm\"\nmain: jal seven\nleave (3)\n.include \"lib/seven.asm\"\n",
    );
    let ran = folder.grade(&["run", "main.asm", "--isa", "mips"]);
    assert_eq!((ran.stdout.as_str(), ran.status), ("7", 3), "{ran:?}");
}

#[test]
fn a_label_may_be_named_like_a_mnemonic() {
    let source = ".data; b: .word 5; .text; main: jal add; j end
        add: lw $t0, b; jr $ra
        end: show $t0";
    assert_eq!(output(source), "5");
}

#[test]
fn mipsy_frames_restore_what_they_saved() {
    let source = "main: li $s0, 1; move $s1, $sp; li $fp, 9
        begin; push $ra; push $s0
        li $s0, 2; dbg_print_int $s0
        pop $s0; pop $ra; push $zero; end
        sub $s1, $s1, $sp; show $s0; show $s1; show $fp; jr $ra";
    assert_eq!(output(source), "21 0 9");
}

#[test]
fn pairs_and_unaligned_halves_move_whole() {
    let source = ".data; words: .word 1, 2, 0, 0; .text
        la $t0, words; ld $t0, 0($t0); sd $t0, words + 8; lw $t2, words + 12; show $t2
        li $t0, -300; ush $t0, words + 1; show $t0; ulh $t1, words + 1; show $t1";
    assert_eq!(output(source), "2 -300 -300");
}

#[test]
fn jumps_take_a_label_or_a_register() {
    let source = "main: la $t0, one; jal $t0; jalr two; la $t0, done; j $t0
        one: show 1; jr $ra
        two: show 2; jr $ra
        done:";
    assert_eq!(output(source), "1 2");
}

#[test]
fn a_likely_branch_that_fails_skips_an_instruction() {
    assert_eq!(
        output("li $t0, 1; beql $t0, $0, on; li $t0, 2; on: show $t0"),
        "1"
    );
}

#[test]
fn a_compiler_s_directives_are_ignored() {
    let source = ".verstamp 1 31; .set noreorder; .ent main 2
        main: .frame $sp, 32, $31; .mask 0x80000000, -4; .livereg 0, 0; show 1; .end main";
    assert_eq!(output(source), "1");
}
