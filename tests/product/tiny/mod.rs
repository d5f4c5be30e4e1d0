//! The course's own machine, through the real binary.

use serde_json::{Value, json};

use crate::common::{assert_found, first_test};

#[track_caller]
fn passes(test: &str, source: &str) -> Value {
    let result = first_test("tiny", test, source);
    assert_eq!(result["passed"], true, "{result:#}");
    result
}

#[track_caller]
fn fails(source: &str, kind: &str, line: u32, words: &[&str]) {
    assert_found(
        &first_test("tiny", "expect.stack = []", source)["problems"],
        kind,
        line,
        words,
    );
}

#[test]
fn arithmetic_wraps_and_division_truncates() {
    let source =
        "ADDd 2147483647 1 A\nDIVd -7 2 B\nMULd 65536 65537 C\nDIVi A -1 D\nSUBd 'a' 0b11 E";
    passes(
        "expect.ram = { A = -2147483648, B = -3, C = 65536, D = -2147483648, E = 94 }",
        source,
    );
}

#[test]
fn stack_arithmetic_takes_the_older_value_first() {
    passes(
        "expect.stack = [14]",
        "PUSHi 20\nPUSHi 6\nPUSHi 2\nDIV\nPUSHi 2\nMULd\nSUB",
    );
}

#[test]
fn comparisons_are_signed() {
    let source = "ADDd 0 -1 r1\nBLT r0 r1 wrong\nBLEi r1 -2 wrong\nBLTi r1 -1 wrong\nBLE r1 r1 right\nwrong: PUSHi 0\nright: PUSHi 1";
    passes("expect.stack = [1]", source);
}

#[test]
fn pointers_go_through_cells_and_registers() {
    passes(
        "expect.ram = { A = 9, B = 9 }",
        "ADDd 0 &A P\nADDd 4 5 *P\nLOAD P r3\nLOAD *r3 r4\nSTORE r4 B",
    );
}

#[test]
fn code_lies_in_ram_with_the_stated_opcodes() {
    let source = "0x08: MULi 1 2 3\nBLEi 1 -1 0x14\nJMPi 0x14\nHALT\nDIVd 8 4 5\nJMP 7";
    passes(
        "expect.ram = { '8' = [8, 1, 2, 3, 19, 1, -1, 0x14, 21, 0x14, 0, 0, 31, 0, 0, 0, 10, 8, 4, 5, 20, 7] }",
        source,
    );
}

#[test]
fn each_operand_is_one_access() {
    for (source, accesses, registers) in [
        ("ADD *1 *2 *3", 6, 0),
        ("PUSH 1", 4, 0),
        ("PUSH r1", 3, 1),
        ("PUSHi 1\nPOP 2", 7, 0),
        ("PUSHi 1\nPUSHi 1\nSUB", 11, 0),
        ("ADD r1 r1 r1", 0, 2),
        ("BEQ *r1 2 end\nend:", 2, 1),
    ] {
        let cost = &passes("budget.instructions = 9", source)["cost"];
        assert_eq!(
            cost["l1"].as_u64().unwrap() + cost["ram"].as_u64().unwrap(),
            accesses,
            "{source}"
        );
        assert_eq!(cost["registers"], registers, "{source}");
    }
}

#[test]
fn the_stack_pointer_is_a_cell_however_it_is_written() {
    let result = passes(
        "expect.stack = [0, 0, 5]",
        "ADDd 0 0x82 P\nADDi *P 2 *P\nPUSHi 5",
    );
    assert_eq!(result["cost"]["stack"], 3);
}

#[test]
fn only_falling_into_the_end_of_a_paragraph_stops() {
    let ram = "expect.ram = { '0x10' = [1, 1, 0] }";
    passes(
        ram,
        "1. ADDd 0 1 0x10\n2.\n3. ADDd 0 1 0x11\n4. // done\n\n5. ADDd 0 1 0x12",
    );
    passes(
        ram,
        "1. ADDd 0 1 0x10\n2. JMPi line4\n3. ADDd 0 1 0x12\n4.\n\n5.\n6. ADDd 0 1 0x11",
    );
    passes(
        ram,
        "1. ADDd 0 1 0x10\n\n2. ADDd 0 1 0x11\n3. BEQi 0x10 0 line5\n4.\n// next\n\n5. ADDd 0 1 0x12",
    );
}

#[test]
fn a_submission_does_not_run_on_into_support() {
    let lab = "title = 't'\nisa = 'tiny'\nsupport = 'spoil: ADDd 0 2 A'\n[[test]]\nexpect.ram = { A = 1 }";
    assert_eq!(
        crate::common::grade_source(lab, "ADDd 0 1 A", &[]).status,
        0
    );
}

#[test]
fn text_as_it_is_pasted_from_a_page() {
    passes(
        "expect.ram = { 'größe' = -4 }",
        "01.\u{a0}addd\u{a0}\u{2212}5,\u{2009}1 größe\u{200b} // – voilà\r\n",
    );
}

#[test]
fn mistakes_say_what_to_write() {
    for (line, words) in [
        ("PUSH start", "write `PUSHi start`"),
        ("ADD A -1 A", "write `ADDi A -1 A`"),
        ("ADDi A A A", "write `ADD A A A`"),
        ("JMPi A", "write `JMP A`"),
        ("JMPi strat", "did you mean `start`"),
        ("JMPi line9", "starts with `9.`"),
        ("BGT A A start", "swap the operands"),
        ("LOAD r1 A", "source comes first"),
        ("POP r32", "`r0` to `r31`"),
        ("ADDd 1 4294967296 A", "does not fit"),
        ("ADD A A", "three operands"),
        ("again ADDi A 1 A", "ends in a colon"),
        ("start: HALT", "already defined"),
        ("ADD [A] A A", "`*P`"),
        ("0x09: HALT", "overlaps"),
    ] {
        fails(
            &format!("start: ADDd 0 1 A\n{line}"),
            "assembly",
            2,
            &[words],
        );
    }
}

#[test]
fn every_error_is_told_at_once() {
    let result = first_test(
        "tiny",
        "expect.stack = []",
        "PUHS 1\nPOP\nADD $1 2 3\nJMPi nowhere",
    );
    let lines: Vec<_> = result["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| problem["line"].clone())
        .collect();
    assert_eq!(json!(lines), json!([1, 2, 3, 4]));
}

#[test]
fn code_over_the_stack_pointer_is_refused_if_the_stack_is_used() {
    let filler = "ADDd 0 1 A\n".repeat(40);
    passes("expect.stack = []", &format!("0x08:\n{filler}"));
    fails(
        &format!("0x08: PUSHi 1\n{filler}"),
        "assembly",
        1,
        &["0x82"],
    );
}

#[test]
fn faults_name_their_line() {
    fails("PUSHi 1\nADD", "stack-underflow", 2, &["two values"]);
    fails("PUSHi 1\nPUSHi 0\nDIV", "divide-by-zero", 3, &[]);
    fails(
        "ADDd 0 65536 P\nPUSH *P",
        "bad-address",
        2,
        &["outside RAM"],
    );
    fails(
        "here: ADDd 1 here P\nJMP P",
        "bad-jump",
        2,
        &["middle of an instruction"],
    );
    fails("HALT_: JMPi 0x07", "bad-jump", 1, &["JMP 0x07"]);
}

#[test]
fn the_stack_may_grow_to_0x7fff_and_no_farther() {
    let result = first_test(
        "tiny",
        "expect.fault = 'stack-overflow'",
        "again: PUSHi 1\nJMPi again",
    );
    assert_eq!(result["cost"]["stack"], 0x8000 - 0x500);
}
