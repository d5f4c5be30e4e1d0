//! Input past a limit is refused with its reason, and long input below one is not.

use std::fmt::Write;

use asmgrade::asm::limits::{MAX_DIAGNOSTICS, MAX_SOURCE_BYTES};

use super::{assert_error, data, errors, words};

#[test]
fn a_huge_source_is_refused_unread() {
    assert_error(vec![b'\n'; MAX_SOURCE_BYTES + 1], 1, "larger than 16 MiB");
}

#[test]
fn a_huge_program_is_refused() {
    for line in [
        ".space 2000000000",
        ".word 1:2000000000",
        ".fill 0x7fffffffffffffff, 8",
        ".space LATER\nLATER = 1 << 40",
        ".comm big, 1 << 31",
    ] {
        assert_error(format!(".data\n{line}"), 2, "larger than 256 MiB");
    }
    assert_error(".data\n.space -1", 2, "negative");
    assert_error(".data\n.align 32", 2, "power of two");
    assert_error(
        ".data\n.word 1, 2\n.data 0x10010004\n.word 3",
        3,
        "overlaps",
    );
}

#[test]
fn deep_expressions_are_refused() {
    for start in ["(", "-", "x+", "%lo("] {
        assert_error(
            format!("x: li t0, {}1", start.repeat(200_000)),
            1,
            "nests more than",
        );
    }
}

#[test]
fn runaway_expansion_is_refused() {
    let mut doubling = format!(".macro m0\n.ident \"{}\"\n.end_macro\n", "x".repeat(2000));
    let mut defines = String::from(".eqv d0 t0 t0\n");
    for level in 1..=60 {
        writeln!(
            doubling,
            ".macro m{level}\nm{0}\nm{0}\n.end_macro",
            level - 1
        )
        .unwrap();
        writeln!(
            defines,
            ".eqv d{level} d{0} d{0} {1}",
            level - 1,
            "x".repeat(2000)
        )
        .unwrap();
    }
    assert_error(doubling + "m60", 244, "expand to more than");
    assert!(errors(defines)[0].message.contains("expand to more than"));
    assert_error(".rept 1 << 60\n.endr", 1, "expand to more than");
    assert_error(".macro again\nagain\n.endm\nagain", 4, "nested more than");
    assert_error(
        ".macro grow text\ngrow \\text\\text\n.endm\ngrow x",
        4,
        "which is the limit",
    );
}

#[test]
fn circular_definitions_are_errors() {
    assert!(
        errors("a = b + 1\nb = a + 1")[0]
            .message
            .contains("in terms of itself")
    );
    assert_error(".eqv A B\n.eqv B A\nli t0, A", 3, "in terms of itself");
    assert_error(
        ".data\nstart: .space end - start + 1\nend:",
        2,
        "depends on itself",
    );
}

#[test]
fn a_long_chain_of_definitions_is_fine() {
    let chain: String = (0..20_000)
        .map(|link| format!("n{link} = n{} + 1\n", link + 1))
        .collect();
    assert_eq!(
        words(&data(&format!("{chain}n20000 = 0\n.word n0"))),
        [20_000]
    );
}

#[test]
fn only_so_many_errors_are_told() {
    assert_eq!(errors("wrong\n".repeat(1000)).len(), MAX_DIAGNOSTICS);
}

#[test]
fn a_program_of_too_many_parts_is_refused() {
    assert_error(
        format!(".data\nx: .word {}", "x,".repeat(600_000)),
        2,
        "statements, names and uses",
    );
}
