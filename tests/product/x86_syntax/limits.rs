//! Input past a limit is refused, in words.

use super::refusal;

fn assert_refused(source: &str, wanted: &str) {
    let said = refusal("x86-64", source);
    assert!(said.contains(wanted), "{said:.600}");
}

#[test]
fn expansion_is_bounded() {
    let chain = |link: fn(usize) -> String| (1..=60).map(link).collect::<String>();
    let padding = "x".repeat(2000);
    let defines = chain(|n| format!("%define d{n} d{0} d{0}\n", n - 1));
    assert_refused(&format!("%define d0 {padding}\n{defines}db d60"), "limit");
    let macros = chain(|n| format!("%macro m{n} 0\nm{0}\nm{0}\n%endmacro\n", n - 1));
    assert_refused(
        &format!("%macro m0 0\n;{padding}\n%endmacro\n{macros}m60"),
        "limit",
    );
    let arguments = chain(|n| format!("%macro m{n} 1\nm{} %1%1\n%endmacro\n", n - 1));
    assert_refused(
        &format!("%macro m0 1\n%endmacro\n{arguments}m60 '{padding}'"),
        "limit",
    );
    assert_refused(
        &format!("%define s '{padding}'\n%rep 60\n%strcat s s, s\n%endrep"),
        "limit",
    );
    assert_refused(&format!("%rep 1 << 60\n;{padding}\n%endrep"), "limit");
    assert_refused("x: times 1 << 40 dd x", "limit");
}

#[test]
fn nesting_is_bounded() {
    assert_refused("%include \"answer.s\"", "include itself");
    assert_refused(&format!("mov eax, {}1", "(".repeat(200_000)), "limit");
    assert_refused(&format!("mov eax, {}rax", "[".repeat(200_000)), "expected");
    assert_refused(&format!("db {}1", "1 dup (".repeat(20_000)), "nested");
    assert_refused(
        &format!(
            "%define f(x) x\ndb {}1{}",
            "f(".repeat(500),
            ")".repeat(500)
        ),
        "nested",
    );
}

#[test]
fn size_is_bounded() {
    for source in [
        "resb 2 << 30",
        "times 1 << 62 resq 1 << 62",
        "times 1 << 40 nop",
        "resb LATER\nLATER equ 1 << 40",
    ] {
        assert_refused(source, "limit");
    }
}

/// Each jump is pushed out of reach by the next, so that a pass of the layout settles only one.
#[test]
fn a_long_chain_of_jumps_settles() {
    let link = |n| format!("jz at{n}\nat{}: times 125 nop\n", n - 1);
    let chain: String = (1..=100).map(link).collect();
    let source = format!("main: mov eax, 7\nret\n{chain}times 9 nop\nat100: ret");
    assert_eq!(super::grade("run", "x86-64", source, &[]).status, 7);
}
