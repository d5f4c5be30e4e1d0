//! System calls.

use super::{assert_finding, assert_quiet_pass, called, graded, run};

const SYSTEM: &str = "%macro system 1-7 0, 0, 0, 0, 0, 0
    mov r9, %7\n mov r8, %6\n mov r10, %5\n mov rdx, %4\n mov rsi, %3\n mov rdi, %2\n mov eax, %1\n syscall
%endmacro
section .data\ninput: db 'in.txt', 0\noutput: db 'out.txt', 0\nbuffer: times 64 db 0\nsection .text\n";

#[test]
fn a_read_gives_one_line_from_any_standard_descriptor() {
    let body = "_start: system 0, 1, buffer, 64\n system 1, 0, buffer, rax
                system 0, 0, buffer, 2\n system 1, 1, buffer, rax\n system 231, 258";
    let ran = run("x86-64", &format!("{SYSTEM}{body}"), "first\nsecond\n");
    assert_eq!(
        (ran.stdout.as_str(), ran.status),
        ("first\nse", 2),
        "{ran:?}"
    );
}

#[test]
fn files_are_the_given_ones() {
    let body =
        "_start: system 2, input\n mov rbx, rax\n system 8, rbx, 2\n system 0, rbx, buffer, 64
                mov rbp, rax\n system 85, output\n system 1, rax, buffer, rbp
                system 87, input\n system 2, input\n system 60, rax";
    let keys = "given.files = { 'in.txt' = 'a bc' }\nexpect.files = { 'out.txt' = 'bc' }\nexpect.exit = 254";
    assert_quiet_pass(&graded("x86-64", keys, &format!("{SYSTEM}{body}")));
}

#[test]
fn a_file_can_be_measured_and_mapped() {
    let body = "section .bss\nstatus: resb 144\nsection .text
                _start: system 2, input\n mov rbx, rax\n system 5, rbx, status
                system 9, 0, [status + 48], 1, 2, rbx\n system 1, 1, rax, [status + 48]\n system 60";
    let keys = "given.files = { 'in.txt' = 'whole' }\nexpect.stdout = 'whole'";
    assert_quiet_pass(&graded("x86-64", keys, &format!("{SYSTEM}{body}")));
}

#[test]
fn no_file_of_the_host_can_be_opened() {
    let source = "_start: mov eax, 5\n mov ebx, name\n xor ecx, ecx\n int 0x80
                  mov ebx, eax\n neg ebx\n mov eax, 1\n int 0x80\nname: db 'program.s', 0";
    assert_eq!(run("x86", source, "").status, 2);
}

#[test]
fn memory_that_is_given_back_comes_again_as_zeros() {
    let body = "_start: system 12\n mov rbx, rax\n lea rbp, [rax + 5000]\n system 12, rbp
                mov byte [rbx + 4999], 7\n system 12, rbx\n system 12, rbp\n mov r12, [rbx + 4992]
                system 9, 0, 100, 3, 0x22, -1\n mov byte [rax + 4095], 9\n mov rbx, rax
                system 11, rbx, 100\n system 9, 0, 100, 3, 0x22, -1\n add r12b, [rbx + 4095]\n system 60, r12";
    let test = graded("x86-64", "expect.exit = 0", &format!("{SYSTEM}{body}"));
    assert_eq!(test["passed"], true, "{test:#}");
}

#[test]
fn endless_allocation_output_and_sleep_all_end() {
    let rounds = [
        "system 9, 0, 1 << 20, 3, 0x22, -1",
        "system 1, 1, buffer, 64\n inc rbx",
        "system 35, buffer\n inc qword [buffer]",
    ];
    for round in rounds {
        let keys = "expect.exit = 0\n[limits]\ninstructions = 300_000";
        let test = graded(
            "x86-64",
            keys,
            &format!("{SYSTEM}_start: {round}\n jmp _start"),
        );
        assert_eq!(test["problems"][0]["kind"], "limit", "{test:#}");
    }
}

#[test]
fn a_bad_buffer_fails_the_call_and_gets_a_note() {
    let body =
        "push rbx\n mov eax, 4\n mov ebx, 1\n mov rcx, rsp\n mov edx, 1\n int 0x80\n pop rbx\n ret";
    let test = called("x86-64", body, -14);
    assert_eq!(test["passed"], true);
    assert_finding(&test, "notes", ("bad-address", 6, "use `syscall`"));
}

#[test]
fn the_other_widths_number_is_recognised() {
    let test = called("x86", "mov eax, 60\n int 0x80", 0);
    assert_finding(
        &test,
        "problems",
        ("bad-call", 2, "for `int 0x80` that call is 1"),
    );
}

#[test]
fn syscall_destroys_rcx() {
    let test = called(
        "x86-64",
        "mov ecx, 5\n mov eax, 39\n syscall\n mov eax, ecx\n ret",
        5,
    );
    assert_eq!(test["problems"][0]["kind"], "wrong-return", "{test:#}");
}
