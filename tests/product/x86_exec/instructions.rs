//! Faults, and what the comparison with the real processor leaves out.

use super::{assert_finding, assert_quiet_pass, called, graded, run};

#[test]
fn faults_say_what_went_wrong() {
    let cases = [
        ("x86-64", "xor ecx, ecx\n div ecx", "divide-by-zero", ""),
        ("x86-64", "mov edx, 9\n div edx", "overflow", "clear edx"),
        ("x86", "mov ax, 0x500\n div ah", "overflow", "clear ah"),
        ("x86-64", "nop\n movaps xmm0, [rsp]", "misaligned", "16"),
        (
            "x86-64",
            "nop\n vaddps ymm0, ymm1, ymm2",
            "bad-call",
            "`vaddps` instruction is not supported",
        ),
        (
            "x86-64",
            "nop\n paddb mm0, mm1",
            "bad-call",
            "not supported",
        ),
        ("x86", "nop\n hlt", "bad-call", "operating system"),
        ("x86", "nop\n int 80", "bad-call", "0x80"),
        ("x86", "nop\n syscall", "bad-call", "64-bit"),
        ("x86", "nop\n mov byte [f], 0", "bad-address", ""),
        (
            "x86",
            "mov eax, 0xc3c3c3c3\n jmp f + 1",
            "bad-jump",
            "middle of an instruction",
        ),
        ("x86", "nop\n nop", "bad-jump", "last instruction"),
    ];
    for (isa, body, kind, words) in cases {
        assert_finding(&called(isa, body, 0), "problems", (kind, 2, words));
    }
}

#[test]
fn the_usual_slips_of_a_first_program_are_named() {
    let cases = [
        ("_start: nop\n ret", "nothing to return to"),
        ("section .data\n_start: nop", "section .text"),
        (
            "extern puts\nmain: push rax\n mov ecx, main\n call puts",
            "Windows",
        ),
    ];
    for (source, words) in cases {
        let test = graded("x86-64", "expect.exit = 0", source);
        assert!(test["problems"].to_string().contains(words), "{test:#}");
    }
}

#[test]
fn the_most_negative_number_over_minus_one_overflows() {
    for (least, extend, divisor) in [
        ("eax, 1 << 31", "cdq", "ecx"),
        ("rax, 1 << 63", "cqo\n nop", "rcx"),
    ] {
        let test = called(
            "x86-64",
            &format!("mov {least}\n mov rcx, -1\n {extend}\n idiv {divisor}"),
            0,
        );
        assert_eq!(test["problems"][0]["kind"], "overflow", "{test:#}");
    }
}

#[test]
fn idioms_that_ignore_a_register_are_no_use_of_it() {
    let bodies = [
        "xor eax, eax",
        "sub eax, eax",
        "and eax, 0",
        "or eax, -1\n inc eax",
        "cmp esp, 0\n sbb eax, eax",
        "pxor xmm3, xmm3\n movd eax, xmm3",
    ];
    for body in bodies {
        assert_quiet_pass(&called("x86-64", &format!("{body}\n ret"), 0));
    }
}

#[test]
fn the_x87_computes_its_functions() {
    let cases = [
        ("fldpi\n fdiv qword [six]\n fsin", 0.5),
        ("fldpi\n fcos", -1.0),
        ("fld1\n fsincos\n fpatan", 1.0),
        ("fld1\n fptan\n faddp", 1f64.tan() + 1.0),
        ("fldln2\n fld qword [six]\n fyl2x", 6f64.ln()),
        ("fldlg2\n f2xm1", 2f64.log10().exp2() - 1.0),
        ("fld qword [six]\n fld1\n fscale\n fstp st1", 64.0),
        (
            "fldpi\n fld qword [six]\n fprem\n fstp st1",
            6.0 - std::f64::consts::PI,
        ),
        ("fld tword [wide]\n fbstp [wide]\n fbld [wide]", -1235.0),
    ];
    for (body, wanted) in cases {
        let keys = format!("call = 'f'\nexpect.return = {{ f64 = {wanted:?}, within = 1e-12 }}");
        let source = format!("f: {body}\n ret\nsection .data\nsix: dq 6.0\nwide: dt -1234.75");
        assert_quiet_pass(&graded("x86", &keys, &source));
    }
}

#[test]
fn the_x87_rounds_to_integers_as_its_control_word_says() {
    for (mode, wanted) in [(0, -2), (1, -3), (2, -2), (3, -2)] {
        let body = format!(
            "push 0x37f | {mode} << 10\n fldcw [esp]\n mov dword [esp], __float32__(-2.5)
             fld dword [esp]\n fistp dword [esp]\n pop eax\n ret"
        );
        assert_quiet_pass(&called("x86", &body, wanted));
    }
}

#[test]
fn a_ninth_value_on_the_x87_is_lost() {
    let pushing =
        |count| format!("times {count} fld1\n push eax\n fistp dword [esp]\n pop eax\n ret");
    assert_quiet_pass(&called("x86", &pushing(8), 1));
    assert_quiet_pass(&called("x86", &pushing(9), i32::MIN.into()));
}

#[test]
fn a_dot_product_takes_and_fills_the_chosen_lanes() {
    let body = "movups xmm0, [v]\n dpps xmm0, xmm0, 0xb4\n movhlps xmm1, xmm0\n addss xmm1, xmm0
                cvttss2si eax, xmm1\n ret\nsection .data\nv: dd 1.0, 2.0, 3.0, 4.0";
    assert_quiet_pass(&called("x86-64", body, 21));
}

#[test]
fn the_processor_is_the_same_on_every_host() {
    let source = "_start: xor eax, eax\n cpuid\n push ecx\n push edx\n push ebx
                  mov eax, 4\n mov ebx, 1\n mov ecx, esp\n mov edx, 12\n int 0x80
                  rdrand ebx\n rdtsc\n add ebx, eax\n mov eax, 1\n int 0x80";
    let [first, second] = [(); 2].map(|()| run("x86", source, ""));
    assert_eq!(
        (first.stdout.as_str(), first.stderr.as_str()),
        ("GenuineIntel", "")
    );
    assert_eq!(first.status, second.status);
}
