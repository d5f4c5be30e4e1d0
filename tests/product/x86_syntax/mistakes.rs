//! Each message names the cure.

use super::{grade, refusal};

/// Each row is a line, and what its message must hold.
fn assert_messages(isa: &str, head: &str, rows: &[(&str, &str)]) {
    for (line, wanted) in rows {
        let said = refusal(isa, format!("{head}\nx: {line}\n"));
        assert!(
            said.contains(wanted) && said.contains("answer.s:2"),
            "{line}: {said}"
        );
    }
}

#[test]
fn in_nasm() {
    let rows = [
        ("push edi", "use `push rdi`"),
        ("mov [rsp], 1", "`dword [...]`"),
        ("movzx eax, [rsi]", "`byte` (1 byte) or `word` (2 bytes)"),
        ("mov [rax], [rbx]", "two memory operands"),
        ("mov eax, bx", "`movzx`"),
        ("mov al, ebx", "use `bl`"),
        ("mov byte [rdi], eax", "use `al`"),
        ("add dword [rdi], bl", "differ in size"),
        ("imul dword [rdi], eax", "must be a register"),
        ("sete eax", "use `al`"),
        ("mov x, eax", "put it in brackets"),
        ("mov al, x", "put the label in brackets"),
        ("cmp 5, eax", "swap the operands"),
        ("div 10", "into a register first"),
        ("div eax, ebx", "edx:eax"),
        ("shl eax, ebx", "`cl`"),
        ("movzx rax, eax", "already clears"),
        ("mov xmm0, rax", "`movq`"),
        ("mov eax, [rax+ebx]", "use `rax` and `rbx`"),
        ("mov eax, [rax+cl]", "extend it to `rcx`"),
        ("mov eax, [rax-rbx]", "cannot be subtracted"),
        ("mov eax, [rax+rbx*3]", "1, 2, 4 or 8"),
        ("mov eax, rbx+4", "`lea`"),
        ("mov ah, sil", "`ah` cannot be used"),
        ("mov eax ebx", "expected a comma"),
        ("mov eax, FFh", "`0FFh`"),
        ("mov rax, rbxx", "did you mean `rbx`?"),
        ("mvo eax, 1", "did you mean `mov`?"),
        ("movl eax, 1", "write `mov`"),
        ("pusha", "one by one"),
        ("call prinft", "did you mean `printf`?"),
        ("call _printf", "no underscore"),
        ("db \"open", "no closing quote"),
    ];
    assert_messages("x86-64", "section .text", &rows);
}

#[test]
fn in_att() {
    let rows = [
        ("pushl %eax", "use `push %rax`"),
        ("movl %rax, %rbx", "write `movq`"),
        ("movzbl %ax, %ebx", "write `movzwl`"),
        ("movl 5, x", "no `$` before it"),
        ("movl %eax, $5", "destination comes last"),
        ("movl eax, %ebx", "`%eax`"),
        ("movl %eaxx, %ebx", "did you mean `%eax`?"),
        ("movl (%rax,4), %ebx", "`4(...)`"),
        ("movl x(%rip,%rax), %eax", "`lea`"),
        ("addq $0x100000000, %rax", "at most 32 bits"),
        ("call $x", "without `$`"),
    ];
    assert_messages("x86-64", ".att_syntax", &rows);
}

#[test]
fn in_32_bit_code() {
    assert_messages(
        "x86",
        "",
        &[
            ("mov rax, 1", "use `eax`"),
            ("cqo", "`cdq`"),
            ("pushq $1", "`pushl`"),
        ],
    );
}

#[test]
fn a_loop_that_is_out_of_reach_is_not_rewritten() {
    let said = refusal("x86", "top: times 200 nop\nloop top");
    assert!(
        said.contains("200 bytes away") && said.contains("`jnz`"),
        "{said}"
    );
}

#[test]
fn what_assemblers_let_pass_gets_a_warning() {
    let rows = [
        ("mov al, 300", "becomes 44"),
        ("mov al, LATER\nLATER equ 300", "becomes 44"),
        ("mov eax, 1\nrett", "did you mean `ret`?"),
        ("push [ebp-8]", "`push dword [...]`"),
        ("mov $1, (%eax)", "taken as `movl`"),
        ("section .bss\nx db 5", "only zeros"),
    ];
    for (source, wanted) in rows {
        let ran = grade("asm", "x86", source, &[]);
        assert!(ran.status == 0 && ran.stderr.contains(wanted), "{ran:?}");
    }
}

#[test]
fn every_error_is_reported_and_a_macro_is_blamed_where_it_is_used() {
    let source = "%macro keep 1\npush %1\n%endmacro\nkeep eax\nmov [rax], 1\njmp nowhere\nkeep 1, 2\n%endif\n%if 1";
    let said = refusal("x86-64", source);
    for line in 4..=9 {
        assert!(said.contains(&format!("answer.s:{line}")), "{line}: {said}");
    }
}
