//! Placing values, and comparing them.

use super::{Course, assert_says};

#[test]
fn a_list_is_laid_out_as_a_c_structure() {
    let test = |offset: u32| {
        format!(
            "call = 'f'\nargs = [[{{ u8 = 1 }}, {{ i16 = -2 }}, {{ u8 = 3 }}, 4, {{ i64 = {offset} }}]]\nexpect.return = {offset}"
        )
    };
    Course::of_test("mips", &test(16)).passes("f: lw $v0, 16($a0) | jr $ra");
    Course::of_test("x86", &test(12)).passes("f: mov eax, [esp+4] | mov eax, [eax+12] | ret");
}

#[test]
fn a_placed_value_starts_on_a_line_and_is_guarded() {
    let course = Course::of_test(
        "mips",
        "call = 'f'\nargs = [[1, 2], 'abc', { zeros = 1, align = 4096 }]\nexpect.return = 0",
    );
    course.passes("f: or $v0, $a0, $a1 | andi $v0, $v0, 63 | andi $t0, $a2, 4095 | lb $t1, 15($a1) | or $v0, $v0, $t0 | jr $ra");
    for access in ["-1($a0)", "8($a0)", "16($a1)", "1($a2)"] {
        course.fails(&format!("f: lb $v0, {access} << | jr $ra"), "bad-address");
    }
    let tiny = Course::of_test("tiny", "call = 'f'\nargs = [[7, 8]]\nexpect.return = 8");
    tiny.passes("f: POP P | ADDi P 1 P | PUSH *P | JMP 7");
    tiny.fails("f: POP P | ADDi P 2 P | PUSH *P << | JMP 7", "bad-address");
    tiny.fails("f: POP P | SUBi P 1 P | PUSH *P << | JMP 7", "bad-address");
}

#[test]
fn a_number_is_32_bits_and_an_argument_is_sign_extended() {
    let course = Course::of_test(
        "x86-64",
        "call = 'f'\nargs = [0xFFFFFFFF]\nexpect.return = 0xFFFFFFFF\nexpect.registers = { rdx = -1 }",
    );
    course.passes("f: mov eax, edi | mov rdx, rdi | ret");
    course.fails("f: mov eax, edi | mov edx, edi << | ret", "wrong-register");
}

#[test]
fn wide_numbers_take_a_pair_of_registers() {
    let course = Course::of_test(
        "mips",
        "call = 'f'\nargs = [1, { u64 = 0xFFFFFFFF00000002 }]\nexpect.return = { u64 = 0xFFFFFFFF00000002 }",
    );
    course.passes("f: move $v0, $a2 | move $v1, $a3 | jr $ra");
    course.fails(
        "f: move $v0, $a2 | move $v1, $a2 << | jr $ra",
        "wrong-return",
    );
}

#[test]
fn floats_match_within_their_tolerance() {
    let course = |expected| {
        Course::of_test(
            "mips",
            &format!("call = 'f'\nargs = [{{ f32 = 0.1 }}]\nexpect.return = {expected}"),
        )
    };
    let same = "f: mov.s $f0, $f12 | jr $ra";
    course("{ f32 = 0.1 }").passes(same);
    course("{ f32 = 0.11, within = 0.02 }").passes(same);
    assert_says(
        &course("{ f32 = 0.11, within = 0.001 }").fails(same, "wrong-return"),
        "0.11 ± 0.001",
    );
    course("{ f32 = nan }").fails(same, "wrong-return");
}

#[test]
fn a_wrong_linked_list_is_told_as_a_structure() {
    let list = "{ to = [3, { to = [4, 0] }] }";
    let course = Course::of_test(
        "x86-64",
        &format!("call = 'f'\nargs = [{list}]\nexpect.args = [{list}]"),
    );
    course.passes("f: mov rdi, [rdi+8] | test rdi, rdi | jnz f | ret");
    let cut = course.fails("f: mov qword [rdi+8], 0 << | ret", "wrong-ram");
    assert_says(&cut, "holds 3 → null, but 3 → 4 → null");
    let cycle = course.fails(
        "f: mov rax, [rdi+8] | mov [rax+8], rdi << | ret",
        "wrong-ram",
    );
    assert_says(&cycle, "3 → 4 → back to node 1");
    assert_says(
        &course.fails("f: mov qword [rdi+8], 5 << | ret", "wrong-ram"),
        "3 → 0x05 (a bad address)",
    );
}

#[test]
fn a_tree_is_told_as_one() {
    let course = Course::of_test(
        "mips",
        "call = 'f'\nargs = [{ to = [5, { to = [3, 0, 0] }, 0] }]\nexpect.return = { to = [5, 0, { to = [3, 0, 0] }] }",
    );
    assert_says(
        &course.fails("f: move $v0, $a0 | jr $ra", "wrong-return"),
        "returned (5 (3) null), but (5 null (3))",
    );
}

#[test]
fn wildcards_skip_and_text_ends_at_its_zero() {
    let course = Course::of_test("mips", "expect.ram = { v = [1, '?', 3], s = 'hi' }");
    course.passes(".data | v: .word 1, 9, 3, 9 | s: .asciiz \"hi\" | .text | nop");
    assert_says(
        &course.fails(
            ".data | v: .word 1, 9, 4 | s: .asciiz \"hi\" | .text | nop",
            "wrong-ram",
        ),
        "`v[2]` holds 4",
    );
    assert_says(
        &course.fails(
            ".data | v: .word 1, 9, 3 | s: .asciiz \"high\" | .text | nop",
            "wrong-ram",
        ),
        "high",
    );
}

#[test]
fn a_result_may_point_to_text() {
    let course = Course::of_test("mips", "call = 'f'\nargs = ['abc']\nexpect.return = 'bc'");
    course.passes("f: addi $v0, $a0, 1 | jr $ra");
    assert_says(
        &course.fails("f: li $v0, 0 << | jr $ra", "wrong-return"),
        "returned null",
    );
}

#[test]
fn given_ram_says_how_much_to_reserve() {
    let course = Course::of_test(
        "mips",
        "given.ram = { v = [1, 2, 3] }\nexpect.ram = { w = 7 }",
    );
    course.passes(".data | v: | also: .space 12 | w: .word 7 | .text | nop");
    assert_says(
        &course.fails(
            ".data | v: .space 8 << | w: .word 7 | .text | nop",
            "assembly",
        ),
        "reserve 12 bytes",
    );
}

#[test]
fn a_file_beside_the_spec_gives_its_bytes() {
    let course = Course::of_test(
        "mips",
        "call = 'f'\nargs = [{ file = 'in/a.bin' }]\nexpect.return = 0x04030201",
    );
    course.0.write("labs/in/a.bin", [1, 2, 3, 4]);
    course.passes("f: lw $v0, ($a0) | jr $ra");
}

#[test]
fn a_wrong_node_that_no_one_wrote_is_blamed_on_the_pointer_to_it() {
    let course = Course::of_test(
        "mips",
        "call = 'f'\nargs = [{ to = [1, { to = [2, { to = [3, 0] }] }] }]\nexpect.return = { to = [1, { to = [2, '?'] }] }",
    );
    course.fails("f: lw $v0, 4($a0) << | jr $ra", "wrong-return");
    course.fails(
        "f: lw $t0, 4($a0) | lw $t0, 4($t0) | sw $t0, 4($a0) << | move $v0, $a0 | jr $ra",
        "wrong-return",
    );
}

#[test]
fn qtrvsim_lets_given_ram_run_past_the_last_datum_only() {
    let course = Course::new(
        "riscv",
        "dialect = 'qtrvsim'\n[[test]]\ngiven.ram.v = [1, 2, 3]\nexpect.registers.a0 = 3",
    );
    let source = "la a0, v | lw a0, 8(a0) | ebreak | .data | v: .word 0";
    assert_says(&course.passes(source), "reserve 12 bytes");
    course.fails(&format!("{source} | w: .word 0"), "assembly");
}

#[test]
fn an_answer_from_an_unset_value_names_both_the_read_and_the_write() {
    let test = Course::of_test("mips", "call = 'f'\nexpect.return = 1").fails(
        "f: addiu $t0, $t0, 1 | move $v0, $t0 | jr $ra",
        "wrong-return",
    );
    assert_eq!(
        [&test["problems"][0]["line"], &test["problems"][1]["line"]],
        [1, 2]
    );
}

#[test]
fn float_registers_are_given_and_expected() {
    for (isa, register, width, double_it) in [
        ("mips", "f2", "f64", "add.d $f2, $f2, $f2"),
        ("mips", "f2", "f32", "add.s $f2, $f2, $f2"),
        ("riscv", "ft0", "f32", "fadd.s ft0, ft0, ft0"),
        ("x86-64", "xmm3", "f32", "addss xmm3, xmm3"),
    ] {
        let value = |number| format!("registers.{register} = {{ {width} = {number} }}");
        let course = Course::of_test(
            isa,
            &format!(
                "stop_at = 'done'\ngiven.{}\nexpect.{}",
                value(0.1),
                value(0.2)
            ),
        );
        course.passes(&format!("{double_it} | done: nop"));
        course.fails(
            &format!("{double_it} | {double_it} << | done: nop"),
            "wrong-register",
        );
    }
}
