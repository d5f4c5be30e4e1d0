//! How a wrong value, wrong output or a failed call came about.

use serde_json::Value;

use crate::common::{assert_found, first_test, grade_source};

fn problems(isa: &str, test: &str, source: &str) -> Value {
    first_test(isa, test, &source.replace('|', "\n"))["problems"].take()
}

fn printing(isa: &str, expected: &str, source: &str) -> Value {
    problems(isa, &format!("expect.stdout = {expected:?}"), source)
}

const SUM: &str = "call = 'f'\nargs = [[5, -7, 9], 3]\nexpect.return = 7";
const SKIPS_NEGATIVES: &str = "f: li t0, 0|next: lw t1, 0(a0)|bltz t1, skip|add t0, t0, t1|skip: addi a0, a0, 4|addi a1, a1, -1|bnez a1, next|mv a0, t0|ret";

#[test]
fn a_wrong_value_has_its_history_and_its_branches() {
    let mips = "f: li $v0, 0|next: lw $t1, 0($a0)|bltz $t1, skip|add $v0, $v0, $t1|skip: addi $a0, $a0, 4|addi $a1, $a1, -1|bnez $a1, next|jr $ra";
    let x64 = "f: xor eax, eax|next: cmp dword [rdi], 0|jl skip|add eax, [rdi]|skip: add rdi, 4|dec esi|jnz next|ret";
    let tiny = "f: POP N|POP P|ADDd 0 0 sum|next: BLTi *P 0 skip|ADD sum *P sum|skip: ADDi P 1 P|SUBi N 1 N|BNEi N 0 next|PUSH sum|JMP 0x07";
    for (isa, source, line, name, branch) in [
        (
            "riscv",
            SKIPS_NEGATIVES,
            8,
            "t0",
            "line 3 jumped for `t1` = -7, but not for 5, 9",
        ),
        (
            "mips",
            mips,
            4,
            "$v0",
            "line 3 jumped for `$t1` = -7, but not for 5, 9",
        ),
        (
            "x86-64",
            x64,
            4,
            "eax",
            "line 3 jumped for memory = -7, but not for 5, 9",
        ),
        ("tiny", tiny, 9, "sum", "line 4 jumped for "),
    ] {
        let history = format!("history of `{name}`: 0, 5, 14");
        assert_found(
            &problems(isa, SUM, source),
            "wrong-return",
            line,
            &[&history, branch],
        );
    }
}

#[test]
fn a_byte_in_memory_is_followed_through_its_loads_and_stores() {
    let source = "section .data|sum: db 0|section .text|f: mov ecx, 2|next: mov al, [sum]|add al, 100|mov [sum], al|loop next|movsx eax, byte [sum]|ret";
    let found = problems("x86", "call = 'f'\nexpect.return = 200", source);
    assert_found(
        &found,
        "wrong-return",
        9,
        &["history of `sum`: 0, 100, -56"],
    );
}

#[test]
fn a_value_that_never_changed_has_the_branch_that_passed_it_over() {
    let source = SKIPS_NEGATIVES.replace("bltz", "bnez");
    let words = ["line 3 always jumped, for `t1` = 5, -7, 9"];
    assert_found(&problems("riscv", SUM, &source), "wrong-return", 8, &words);
}

#[test]
fn a_long_history_says_that_its_start_is_left_out() {
    let source = "f: li a0, 0|li t0, 5000|next: addi a0, a0, 1|blt a0, t0, next|ret";
    let found = problems("riscv", "call = 'f'\nexpect.return = 1", source);
    assert_found(
        &found,
        "wrong-return",
        3,
        &["history of `a0`: …, 400", "4999, 5000"],
    );
}

#[test]
fn a_wrong_exit_status_has_the_line_that_set_it() {
    let found = problems("riscv", "expect.exit = 0", "li a0, 3|li a7, 93|ecall");
    assert_found(&found, "wrong-return", 3, &["`a0` became 3 here"]);
}

#[test]
fn a_hidden_test_tells_no_story() {
    let lab = "title = 't'\nisa = 'riscv'\n[[test]]\nhidden = true\ncall = 'f'\nargs = [[86753, -90210], 2]\nexpect.return = 1";
    for format in [
        "text",
        "json",
        "gradescope",
        "prairielearn",
        "junit",
        "github",
    ] {
        let ran = grade_source(
            lab,
            &SKIPS_NEGATIVES.replace('|', "\n"),
            &["--format", format],
        );
        assert!(ran.stdout.contains("wrong-return"), "{ran:?}");
        for secret in ["86753", "90210", "history of", "jumped"] {
            assert!(!ran.stdout.contains(secret), "{ran:?}");
        }
    }
}

#[test]
fn wrong_output_says_what_its_bytes_show() {
    for (expected, printed, words) in [
        ("Sum: 5", "sum: 5", "only in its capitals"),
        ("a b", "a  b", "only in its spaces"),
        ("a\nb", "ab", "line break is missing"),
        ("ab", "a\nb", "line break where none"),
        ("1\n2\n3", "1\n2", "stops early"),
        ("1\n2", "1\n2\n3", "and then more"),
        ("x", "\n", "only white space"),
        ("is a", "is 97", "97 is the code of"),
        ("is 7", "is 55", "55 is the code of"),
        ("is 65", "is A", "character with code 65"),
        ("Hello", "Helo", "spelt as the task has it"),
    ] {
        let source = format!(".data|t: .asciiz {printed:?}|.text|la $a0, t|li $v0, 4|syscall");
        assert_found(
            &printing("mips", expected, &source),
            "wrong-output",
            6,
            &[words],
        );
    }
}

#[test]
fn wrong_output_is_laid_to_what_the_call_was_given() {
    let printf = "extern printf|section .data|form: db '%d and %d', 0|n: dd 4|section .text|main: ";
    let cases: [(&str, &str, String, u32, &[&str]); 8] = [
        ("mips", "a1", ".data|a: .ascii \"a\"|b: .asciiz \"b\"|.text|la $a0, a|li $v0, 4|syscall".into(), 7, &["`a` has none, so it runs on into `b`", "\"line\":2"]),
        ("riscv", "ab", ".data|a: .ascii \"a\"|b: .asciz \"b\"|.text|la a0, a|li a7, 4|ecall|la a0, b|ecall".into(), 9, &["`a` has none"]),
        ("riscv", "4", ".data|n: .word 4|.text|la a0, n|li a7, 1|ecall".into(), 6, &["the address of `n`, printed as a number", "print_int"]),
        ("mips", "7", "li $a0, 7|li $v0, 11|syscall".into(), 3, &["was '0' added", "`$a0` became 7 here"]),
        ("mips", "7", "li $t0, 3|sll $t0, $t0, 1|move $a0, $t0|li $v0, 1|syscall".into(), 5, &["`$a0` became 6 here", "history of `$t0`: 3, 6"]),
        ("x86", "4 and 4", format!("{printf}push n|push dword [n]|push form|call printf|add esp, 12|ret"), 9, &["argument 3 became", "the address of `n`"]),
        ("x86-64", "4 and 5", format!("{printf}push rbx|lea rdi, [rel form]|mov esi, 4|mov edx, 4|xor eax, eax|call printf|pop rbx|ret"), 11, &["`edx` became 4 here"]),
        ("x86-64", "a", "section .data|a: db 'a', 10|b: db 'b'|section .text|_start: mov eax, 1|mov edi, 1|mov rsi, a|mov edx, 3|syscall|mov eax, 60|syscall".into(), 9, &["`edx` became 3 here", "`b` is printed too"]),
    ];
    for (isa, expected, source, line, words) in cases {
        assert_found(
            &printing(isa, expected, &source),
            "wrong-output",
            line,
            words,
        );
    }
}

#[test]
fn a_fault_in_a_call_names_the_call_and_the_line_that_set_its_argument() {
    for (isa, source, line, words) in [
        (
            "mips",
            ".data|t: .asciiz \"text\"|.text|lw $a0, t|li $v0, 4|syscall",
            6,
            ["`print_string` reads", "\"line\":4", "the address of `t`"],
        ),
        (
            "riscv",
            "li a0, 5|li a1, 9|li a7, 8|ecall",
            4,
            ["`read_string` writes", "\"line\":1", "`a0` became 5"],
        ),
        (
            "riscv",
            ".ident \"cc\"|main: li a0, 5|call puts|ret",
            3,
            ["`puts` reads", "\"line\":2", "`a0` became 5"],
        ),
        (
            "x86",
            ".data|t: .asciz \"text\"|.text|main: pushl t|call puts|addl $4, %esp|ret",
            5,
            ["`puts` reads", "\"line\":4", "`$t`"],
        ),
        (
            "x86-64",
            "extern scanf|section .data|t: db '%d', 0|section .text|main: push rbx|lea rdi, [rel t]|mov esi, 7|call scanf|ret",
            8,
            ["`scanf` writes", "\"line\":7", "`esi` became 7"],
        ),
    ] {
        let found = problems(isa, "given.stdin = '3'\nexpect.stdout = 'x'", source);
        assert_found(&found, "bad-address", line, &words);
    }
}

#[test]
fn a_jump_for_a_call_is_named_as_that() {
    for (isa, source, line) in [
        (
            "mips",
            "f: addi $sp, $sp, -8|sw $ra, 0($sp)|j g|lw $ra, 0($sp)|addi $sp, $sp, 8|jr $ra|g: add $v0, $a0, $a0|jr $ra",
            3,
        ),
        (
            "riscv",
            "g: addi a0, a0, 6|ret|f: j g|addi a0, a0, 1|ret",
            3,
        ),
        (
            "x86-64",
            "f: push rbx|jmp g|pop rbx|ret|g: lea eax, [rdi+rdi]|ret",
            2,
        ),
    ] {
        let found = super::doubling(isa, source)["problems"].take();
        assert_found(&found, "call-or-jump", line, &["does not come back"]);
        assert_eq!(found[0]["kind"], "call-or-jump");
        assert!(!found.to_string().contains("save `"), "{found:#}");
    }
    let tail_call = "f: addi a0, a0, 1|j g|g: add a0, a0, a0|ret";
    assert_eq!(
        super::doubling("riscv", tail_call)["problems"][0]["kind"],
        "wrong-return"
    );
}

#[test]
fn a_call_for_a_jump_is_not_told_to_save_anything() {
    for (isa, source, kind, line) in [
        (
            "riscv",
            "f: li t0, 7|next: beqz t0, done|addi a0, a0, 1|addi t0, t0, -1|jal next|done: ret",
            "lost-return-address",
            5,
        ),
        (
            "x86",
            "f: push ebx|mov eax, 7|mov ebx, 7|next: dec ebx|js done|inc eax|call next|done: pop ebx|ret",
            "call-or-jump",
            7,
        ),
    ] {
        let test = super::doubling(isa, source);
        assert_found(&test["problems"], kind, line, &["`next` is part of `f`"]);
        assert!(!test.to_string().contains("save `"), "{test:#}");
    }
}

#[test]
fn an_argument_that_was_never_set_is_not_to_be_saved() {
    let source = "extern printf, puts\nsection .data\nt: db '%d %d', 0\nsection .text\nmain: push rbx\nlea rdi, [rel t]\ncall puts\nlea rdi, [rel t]\nmov esi, 1\nmov ecx, 2\nxor eax, eax\ncall printf\npop rbx\nret";
    let test = first_test("x86-64", "expect.stdout = \"%d %d\\n1 2\"", source);
    assert_found(
        &test["notes"],
        "stale-register",
        12,
        &["`rdx`, which this function has not set"],
    );
    assert!(!test.to_string().contains("save `"), "{test:#}");
}

#[test]
fn a_remainder_that_is_divided_again_is_pointed_out() {
    let source = "f: mov eax, 47|mov ecx, 10|xor edx, edx|div ecx|div ecx|ret";
    let found = problems("x86", "call = 'f'\nexpect.return = 0", source);
    assert_found(
        &found,
        "wrong-return",
        5,
        &["`edx` still holds 7, the last remainder"],
    );
}

#[test]
fn a_text_that_lacks_only_its_zero_says_so() {
    let test = "call = 'f'\nargs = ['xxx']\nexpect.args = ['a']";
    let found = problems("riscv", test, "f: li t0, 'a'|sb t0, 0(a0)|ret");
    assert_found(&found, "wrong-ram", 2, &["no zero follows"]);
}

#[test]
fn a_bad_address_is_described_truly() {
    for (isa, source, line, words, untrue) in [
        (
            "mips",
            "f: li $t0, 0xfffe0008|lw $v0, 0x4000($t0)",
            2,
            "no memory",
            "small",
        ),
        (
            "riscv",
            "f: li t0, 0xfffe8008|lw a0, 0(t0)",
            2,
            "no memory",
            "small",
        ),
        (
            "riscv",
            "f: li t0, 0|lw a0, -8(t0)",
            2,
            "8 bytes before a null pointer",
            "past",
        ),
        (
            "x86",
            ".text|f: addl 8, %esp|ret",
            2,
            "the number itself is `$8`",
            "offset",
        ),
        (
            "x86",
            "f: mov eax, [8]|ret",
            1,
            "did you mean the number itself",
            "$",
        ),
        (
            "x86-64",
            "f: mov eax, esp|mov eax, [rax]|ret",
            2,
            "lower 32 bits of an address in the stack",
            "no memory",
        ),
    ] {
        let found = super::doubling(isa, source)["problems"].take();
        assert_found(&found, "bad-address", line, &[words]);
        assert!(!found.to_string().contains(untrue), "{found:#}");
    }
    // MARS and RARS let these pass.
    for (isa, source, untrue) in [
        (
            "mips",
            "f: li $t0, 0x10040000|lw $v0, 0($t0)",
            "of the heap",
        ),
        ("riscv", "f: li t0, 0xffff8008|lw a0, 0(t0)", "small"),
    ] {
        let found = super::doubling(isa, source)["notes"].take();
        assert_found(
            &found,
            "bad-address",
            2,
            &["neither declared nor allocated"],
        );
        assert!(!found.to_string().contains(untrue), "{found:#}");
    }
    let wild = super::doubling("riscv", "f: li t1, -2|jalr t1|ret")["problems"].take();
    assert_found(&wild, "bad-jump", 2, &[]);
    assert!(!wild.to_string().contains("library"), "{wild:#}");
}
