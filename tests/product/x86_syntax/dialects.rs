//! Telling the syntaxes apart.

use super::{bytes, grade, listed};

#[test]
fn one_function_in_every_syntax() {
    let sources = [
        "f: mov eax, [rdi+4] ; load\n add eax, 7\n ret",
        "section .text\nglobal f\nf mov eax, dword[rdi + 4]\n ADD EAX, 7h\n ret",
        "f: mov eax, DWORD PTR[rdi+4] ; it's loaded\n add eax, 7\n ret",
        "f: mov eax, [rdi+4] # it's loaded\n add eax, 7\n ret",
        "f: movl 4(%rdi), %eax # load\n add $7, %eax\n ret",
        "f: movl 4(%rdi), %eax; addl $7, %eax; ret",
        "f: movl 4(%rdi), %eax ; load the second one\n addl $7, %eax ; add 7\n retq",
        "/* section .text\n db 1\n db 2 */\nf: mov 4(%rdi), %eax\n add $7, %eax\n ret",
        ".intel_syntax noprefix\nf: mov eax, DWORD PTR 4[rdi]; add eax, 7\n ret",
        ".intel_syntax noprefix\nf: mov eax, [rdi+4] ; eax = p[1]\n add eax, 7 ; push rax\n ret",
        ".globl f\nf: mov eax, [rdi+4] ; push rax\n add eax, 7\n ret",
        ".intel_syntax\nf: mov %eax, [%rdi+4]\n.att_syntax\n add $7, %eax\n ret",
    ];
    for source in sources {
        assert_eq!(bytes("x86-64", source), "8b 47 04 83 c0 07 c3", "{source}");
    }
}

#[test]
fn a_lone_constant_is_read_by_the_rest_of_the_file() {
    assert_eq!(bytes("x86", "push 7"), "6a 07");
    assert_eq!(bytes("x86", "push $7"), "6a 07");
    assert_eq!(bytes("x86", "push 7\npop %eax"), "ff 35 07 00 00 00 58");
}

#[test]
fn a_bare_label_is_an_address_to_nasm_and_memory_to_gnu_as() {
    let with = |dialect| {
        listed(&grade(
            "asm",
            "x86",
            "x: mov ebx, x",
            &["--dialect", dialect],
        ))
    };
    assert_eq!(with("nasm"), "bb 00 90 04 08");
    assert_eq!(with("intel"), "8b 1d 00 90 04 08");
}

#[test]
fn a_file_in_another_syntax_than_the_forced_one_is_told_so() {
    let ran = grade("asm", "x86", "movl $1, %eax", &["--dialect", "nasm"]);
    assert_eq!(ran.status, 1);
    assert!(ran.stderr.contains("looks like AT&T syntax"), "{ran:?}");
}

#[test]
fn the_width_comes_from_the_machine() {
    assert_eq!(bytes("x86", "inc eax"), "40");
    assert_eq!(bytes("x86-64", "bits 64\ninc eax"), "ff c0");
    assert!(super::refusal("x86", "bits 64\nret").contains("32-bit code"));
}

#[test]
fn labels_may_be_named_like_mnemonics_and_keywords() {
    let source =
        "loop: jmp loop\nstr db 1\nptr: mov al, byte [ptr]\noffset: push offset\n.skip jz .skip";
    assert_eq!(
        bytes("x86", source),
        "eb fe 01 a0 03 90 04 08 68 08 90 04 08 74 fe"
    );
}

#[test]
fn the_same_text_may_mean_something_else_further_down() {
    assert_eq!(
        bytes("x86", ".set n, 1\npush $n\n.set n, 2\npush $n"),
        "6a 01 6a 02"
    );
    assert_eq!(
        bytes("x86", "1: nop\n2: push $2b-1b\n2: push $2b-1b"),
        "90 6a 01 6a 03"
    );
    let switched = ".att_syntax\nmov %eax, %ebx\n.intel_syntax\nmov %eax, %ebx";
    assert_eq!(bytes("x86", switched), "89 c3 89 d8");
}
