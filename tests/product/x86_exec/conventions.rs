//! cdecl, System V, and the stack that a process starts with.

use super::{assert_finding, assert_quiet_pass, called, graded};

#[test]
fn system_v_passes_six_integers_in_registers_and_the_rest_on_the_stack() {
    let source = "f: lea rax, [rdi + rsi]\n add rax, rdx\n add rax, rcx\n add rax, r8\n add rax, r9
                     imul rax, [rsp + 8]\n sub rax, [rsp + 16]\n ret";
    let keys = "call = 'f'\nargs = [1, 2, 3, 4, 5, 6, 100, -8]\nexpect.return = 2108";
    assert_quiet_pass(&graded("x86-64", keys, source));
}

#[test]
fn floats_come_in_vector_registers_on_64_bits_and_go_back_in_the_x87_on_32() {
    let keys =
        "call = 'f'\nargs = [{ f64 = 1.5 }, 3, { f32 = 0.25 }]\nexpect.return = { f32 = 4.75 }";
    let wide =
        "f: cvtsi2sd xmm2, edi\n mulsd xmm0, xmm2\n cvtsd2ss xmm0, xmm0\n addss xmm0, xmm1\n ret";
    assert_quiet_pass(&graded("x86-64", keys, wide));
    let narrow = "f: fld qword [esp + 4]\n fimul dword [esp + 12]\n fadd dword [esp + 16]\n ret";
    assert_quiet_pass(&graded("x86", keys, narrow));
}

#[test]
fn cdecl_returns_64_bits_in_a_pair() {
    let keys = "call = 'f'\nargs = [{ i64 = 0x1ffffffff }]\nexpect.return = { i64 = 0x200000000 }";
    let source = "f: mov eax, [esp + 4]\n mov edx, [esp + 8]\n add eax, 1\n adc edx, 0\n ret";
    assert_quiet_pass(&graded("x86", keys, source));
}

#[test]
fn the_stack_is_aligned_as_after_a_call() {
    for arguments in ["[]", "[1]", "[1, 2, 3, 4, 5, 6, 7]"] {
        for (isa, remainder) in [("x86", 12), ("x86-64", 8)] {
            let keys = format!("call = 'f'\nargs = {arguments}\nexpect.return = {remainder}");
            assert_quiet_pass(&graded(isa, &keys, "f: mov eax, esp\n and eax, 15\n ret"));
        }
    }
}

#[test]
fn a_pointer_cut_to_32_bits_faults() {
    let keys = "call = 'f'\nargs = [[7]]\nexpect.return = 7";
    let test = graded("x86-64", keys, "f: mov eax, [edi]\n ret");
    assert_finding(&test, "problems", ("bad-address", 1, ""));
}

#[test]
fn start_finds_its_arguments_on_the_stack() {
    let keys = "given.argv = ['one', 'two']\nexpect.stdout = 'two'\nexpect.exit = 3";
    let source = "_start: mov eax, 1\n mov edi, 1\n mov rsi, [rsp + 24]\n mov edx, 3\n syscall
                  mov rdi, [rsp]\n add rdi, [rsp + 32]\n add rdi, [rsp + 40]\n mov eax, 60\n syscall";
    assert_quiet_pass(&graded("x86-64", keys, source));
}

#[test]
fn main_is_given_its_arguments_and_its_own_frame_is_not_counted() {
    let keys = "given.argv = ['A']\nexpect.exit = 67\nexpect.stack = []";
    let narrow = "main: mov eax, [esp + 8]\n mov eax, [eax + 4]\n movzx eax, byte [eax]\n add eax, [esp + 4]\n ret";
    let wide = "main: mov rax, [rsi + 8]\n movzx eax, byte [rax]\n add eax, edi\n ret";
    for test in [graded("x86", keys, narrow), graded("x86-64", keys, wide)] {
        assert_quiet_pass(&test);
        assert_eq!(test["cost"]["stack"], 0);
    }
}

#[test]
fn flags_survive_a_return() {
    let body = "call g\n setc al\n movzx eax, al\n ret\ng: mov ecx, 1\n cmp ecx, 2\n inc ecx\n ret";
    assert_quiet_pass(&called("x86-64", body, 1));
}

#[test]
fn forbid_covers_families_suffixes_prefixes_and_bytes() {
    let cases = [
        ("mul", "imull %edi, %eax", true),
        ("mul", "mulsd %xmm0, %xmm1", true),
        ("mul", ".byte 0xf7, 0xe7", true),
        ("imul", "mull %edi", false),
        ("div", "idivq %rdi", true),
        ("shl", "sall $1, %eax", true),
        ("jz", "je 1f", true),
        ("rep", "rep stosb", true),
        ("movs", "movsl", true),
        ("movs", "movsd %xmm0, %xmm1", false),
        ("pushq", "push %rax", true),
    ];
    for (rule, line, forbidden) in cases {
        let keys = format!("call = 'f'\nexpect.return = 0\n[rules]\nforbid = ['{rule}']");
        let test = graded(
            "x86-64",
            &keys,
            &format!("f: xorl %eax, %eax\n {line}\n1: ret\n"),
        );
        assert_eq!(
            test["problems"].to_string().contains("forbids"),
            forbidden,
            "{rule}, {line}: {test:#}"
        );
    }
}
