//! The C library. What it computes is compared with glibc among the outside tests.

use super::{assert_finding, assert_quiet_pass, called, graded, run};

/// The result of a `main` on 64 bits whose first line is the second of the file.
fn main_with(body: &str, keys: &str) -> serde_json::Value {
    let source = format!(
        "main: push rbx\n{body}\n pop rbx\n xor eax, eax\n ret
         extern printf, scanf, puts, fputs, malloc, free, memset, qsort, system, stdout
         section .data\nnumber: db '%d', 0\nreal: db '%.1f', 0\nvast: db '%2000000000d', 0"
    );
    graded("x86-64", keys, &source)
}

#[test]
fn output_keeps_the_order_of_the_calls() {
    let source =
        "extern printf\nmain: push text\n call printf\n mov eax, 4\n mov ebx, 1\n mov ecx, text + 1
                  mov edx, 1\n int 0x80\n call printf\n mov eax, 1\n int 0x80\ntext: db 'ab', 0";
    assert_eq!(run("x86", source, "").stdout, "abbab");
}

#[test]
fn a_function_can_be_jumped_to_or_called_through_a_pointer() {
    assert_quiet_pass(&called(
        "x86-64",
        "mov edi, -4\n jmp abs_of\nextern labs\nabs_of: movsxd rdi, edi\n jmp labs",
        4,
    ));
    assert_quiet_pass(&called(
        "x86",
        "push -4\n mov eax, labs\n call eax\n pop ecx\n ret\nextern labs",
        4,
    ));
}

#[test]
fn caller_saved_registers_are_destroyed() {
    let body =
        "mov esi, 7\n mov edi, number\n call puts\n mov edi, number\n xor eax, eax\n call printf";
    let test = main_with(body, "expect.stdout = \"%d\\n7\"");
    assert_eq!(test["passed"], false);
    assert_finding(&test, "notes", ("stale-register", 7, "si"));
}

#[test]
fn what_a_real_library_would_not_bear_gets_a_note() {
    let test = main_with(
        "push rax\n mov edi, number\n call puts\n pop rax",
        "expect.stdout = '%d'",
    );
    assert_eq!(test["passed"], true);
    assert_finding(&test, "notes", ("misaligned", 4, "puts"));
    let body = "pxor xmm0, xmm0\n mov edi, real\n xor eax, eax\n call printf";
    assert_finding(
        &main_with(body, "expect.stdout = '0.0'"),
        "notes",
        ("bad-call", 5, "`al` is 0"),
    );
}

#[test]
fn misuse_is_a_fault_that_names_the_cause() {
    let allocated = "mov edi, 8\n call malloc\n mov rbx, rax";
    let cases = [
        (
            "mov edi, number\n mov esi, 0\n call scanf".to_owned(),
            "bad-address",
            4,
            "an address for each",
        ),
        (
            "mov edi, number\n mov esi, stdout\n call fputs".to_owned(),
            "bad-address",
            4,
            "address of `stdout`",
        ),
        (
            "mov edi, number\n call free".to_owned(),
            "bad-address",
            3,
            "did not return",
        ),
        (
            format!("{allocated}\n mov rdi, rbx\n call free\n mov rdi, rbx\n call free"),
            "bad-address",
            8,
            "already freed",
        ),
        (
            format!("{allocated}\n mov byte [rax + 16], 0"),
            "bad-address",
            5,
            "",
        ),
        (
            "call system".to_owned(),
            "bad-call",
            2,
            "`system` is not offered",
        ),
        ("call puts - 16".to_owned(), "bad-jump", 2, "does not name"),
    ];
    for (body, kind, line, words) in cases {
        assert_finding(
            &main_with(&body, "given.stdin = '5'\nexpect.exit = 0"),
            "problems",
            (kind, line, words),
        );
    }
}

#[test]
fn work_inside_the_library_is_bounded() {
    let bodies = [
        "mov edi, vast\n call printf",
        "again: mov edi, 1 << 20\n call malloc\n jmp again",
        "mov edi, 1 << 20\n call malloc\n mov rbx, rax
         again: inc ebp\n mov rdi, rbx\n mov esi, ebp\n mov edx, 1 << 20\n call memset\n jmp again",
    ];
    for body in bodies {
        let test = main_with(body, "expect.exit = 0\n[limits]\ninstructions = 100_000");
        assert_eq!(test["problems"][0]["kind"], "limit", "{test:#}");
    }
}

#[test]
fn freed_blocks_are_joined_and_used_again() {
    // A thousand blocks of up to 1 MB, each a little larger than the last, would not fit side by side.
    let body = "push rbp\n push rax\n xor ebx, ebx\n mov ebp, 1000
                again: mov edi, ebp\n call malloc\n mov rdi, rbx\n mov rbx, rax\n call free
                add ebp, 1000\n cmp ebp, 1000000\n jb again\n pop rax\n pop rbp";
    assert_quiet_pass(&main_with(
        body,
        "expect.exit = 0\n[limits]\nmemory = '4 MiB'",
    ));
}

#[test]
fn qsort_calls_back_into_the_program() {
    let source = "extern qsort\nf: push order\n push 4\n push 5\n push dword [esp + 16]\n call qsort\n add esp, 16\n ret
                  order: mov eax, [esp + 4]\n mov eax, [eax]\n mov ecx, [esp + 8]\n sub eax, [ecx]\n ret";
    let keys = "call = 'f'\nargs = [[3, -1, 4, 1, 2]]\nexpect.args = [[-1, 1, 2, 3, 4]]";
    assert_quiet_pass(&graded("x86", keys, source));
}

#[test]
fn rand_gives_the_sequence_of_glibc() {
    assert_quiet_pass(&called(
        "x86",
        "call rand\n ret\nextern rand",
        1_804_289_383,
    ));
}
