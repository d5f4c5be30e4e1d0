//! Several files, the C library's names, and the global offset table.

use super::grade;
use crate::common::{Folder, grade_source};

#[test]
fn support_may_be_in_another_syntax() {
    let lab = r#"
title = "Mixed"
isa = "x86-64"
support = """
twice: leal (%rdi,%rdi), %eax
       ret
"""
[[test]]
name = "five"
call = "f"
args = [5]
expect.return = 10
"#;
    let ran = grade_source(lab, "extern twice\nf: mov edi, edi\n jmp twice", &[]);
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
fn position_independent_code_reaches_its_data() {
    let programs = [
        (
            "x86-64",
            "main: mov n@GOTPCREL(%rip), %rax\n mov (%rax), %edi\n push %rax\n call exit@PLT\n.data\nn: .long 42",
        ),
        (
            "x86-64",
            "default rel\nmain: mov edi, [n]\n push rax\n call [exit wrt ..got]\nsection .data\nn dd 42",
        ),
        (
            "x86",
            "main: call 1f\n1: pop %ebx\n addl $_GLOBAL_OFFSET_TABLE_+(.-1b), %ebx\n mov n@GOT(%ebx), %eax\n\
             mov (%eax), %eax\n add n@GOTOFF(%ebx), %eax\n ret\n.data\nn: .long 21",
        ),
        (
            "x86",
            "nop\nmain: call .here\n.here: pop ecx\n add ecx, _GLOBAL_OFFSET_TABLE_+$$-.here wrt ..gotpc\n\
             mov eax, [ecx+n wrt ..got]\n mov eax, [eax]\n add eax, [ecx+n wrt ..gotoff]\n ret\nsection .data\nn dd 21",
        ),
    ];
    for (isa, source) in programs {
        assert_eq!(grade("run", isa, source, &[]).status, 42, "{source}");
    }
}

#[test]
fn an_include_reaches_only_the_submissions_folder() {
    let folder = Folder::new();
    folder.write("secret.inc", "%define CODE 9\n");
    folder.write("work/lib/codes.inc", "%define CODE 7\n");
    let run = |path: &str| {
        folder.write(
            "work/main.asm",
            format!("%include \"{path}\"\nmain: mov eax, CODE\nret\n"),
        );
        folder.grade(&["run", "work/main.asm", "--isa", "x86"])
    };
    assert_eq!(run("lib/codes.inc").status, 7);
    assert!(run("../secret.inc").stderr.contains("outside"));
}
