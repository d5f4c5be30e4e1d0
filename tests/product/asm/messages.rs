//! What a student is told of a slip.

use super::{assert_error, errors, image};

#[test]
fn every_error_is_told_at_once_in_the_order_of_the_file() {
    let found = errors(
        "j nowhere\nadd t0, t1\nagain: nop\nagain: addi t0, t0, far\n.data\nfar: .word 1 / 0",
    );
    let lines: Vec<u32> = found.iter().map(|error| error.loc.line).collect();
    assert_eq!(lines, [1, 2, 4, 4, 6]);
    assert_eq!(found[0].columns, 2..9);
}

#[test]
fn near_names_are_suggested() {
    assert_error("Loop: j loop", 1, "did you mean `Loop`?");
    assert_error("adid t0, t0, 1", 1, "did you mean `addi`?");
    assert_error(
        ".macro print_int(%n)\n.end_macro\nprint_itn(1)",
        3,
        "did you mean `print_int`?",
    );
    let warning = &image(".globol main\nmain: nop").warnings[0];
    assert!(warning.help.as_ref().unwrap().contains("`.glob"));
}

#[test]
fn common_slips_are_named() {
    assert_error("main\nnop", 1, "write `main:`");
    assert_error(
        ".data\ncount .word 1\n.text\nla t0, count",
        2,
        "needs a colon",
    );
    assert_error(
        ".data\n.word 1\nli t0, 1\nli t1, 2",
        3,
        "put `.text` before",
    );
    assert_error("nop ; wait here", 1, "a comment starts with `#`");
    assert_error(".data\n.asciz \"open", 2, "no closing quote");
    assert_error(".data\n.asciz \"mixed”", 2, "curly quote");
    assert_error("li t0, 0FFh", 1, "starts with `0x`");
    assert_error("li t0, 'ab'", 1, "double quotes");
    assert_error("li t0, 1.5", 1, "whole number");
    assert_error("j 1b", 1, "no label `1:` before");
    assert_error("2nd: nop", 1, "cannot start with a digit");
    assert_error("li t0, \u{2192}", 1, "U+2192");
}
