//! What instructions and calls cost.

use super::called;

/// The instructions, register accesses and memory accesses of `body`, without the closing return.
fn cost(body: &str) -> [u64; 3] {
    let count = |body: &str| {
        let test = called(
            "x86-64",
            &format!("{body}\n mov eax, 0\n ret\nsection .bss\nalignb 64\nbuffer: resb 256"),
            0,
        );
        assert_eq!(test["passed"], true, "{test:#}");
        let figure = |name: &str| test["cost"][name].as_u64().unwrap();
        [
            figure("instructions"),
            figure("registers"),
            ["l1", "l2", "l3", "ram"].map(figure).iter().sum(),
        ]
    };
    let (whole, frame) = (count(body), count(""));
    std::array::from_fn(|index| whole[index] - frame[index])
}

#[test]
fn each_register_counts_once_read_and_once_written() {
    assert_eq!(cost("add eax, ecx"), [1, 3, 0]);
    assert_eq!(cost("xor eax, eax"), [1, 2, 0]);
    assert_eq!(cost("mov al, ah"), [1, 2, 0]);
    assert_eq!(cost("lea rax, [rcx + rcx * 2]"), [1, 2, 0]);
    assert_eq!(cost("mul rcx"), [1, 4, 0]);
    assert_eq!(cost("addps xmm0, xmm1"), [1, 3, 0]);
    assert_eq!(cost("push rax\n pop rcx"), [2, 6, 2]);
}

#[test]
fn an_access_counts_for_each_line_and_each_direction() {
    assert_eq!(cost("inc dword [buffer]"), [1, 0, 2]);
    assert_eq!(cost("mov eax, [buffer + 62]"), [1, 1, 2]);
    assert_eq!(cost("movups xmm0, [buffer + 48]"), [1, 1, 1]);
    assert_eq!(cost("movups xmm0, [buffer + 56]"), [1, 1, 2]);
    assert_eq!(cost("nop dword [buffer]"), [1, 0, 0]);
}

#[test]
fn each_round_of_a_string_instruction_is_one() {
    let fill = |count| cost(&format!("mov edi, buffer\n mov ecx, {count}\n rep stosb"));
    assert_eq!([fill(10)[0], fill(10)[2]], [12, 10]);
    assert_eq!([fill(0)[0], fill(0)[2]], [3, 0]);
}

#[test]
fn a_system_or_library_call_is_one_instruction_and_touches_no_cache() {
    assert_eq!(cost("mov eax, 39\n syscall"), [2, 1, 0]);
    assert_eq!(cost("extern puts\n mov edi, buffer\n call puts"), [2, 1, 0]);
}
