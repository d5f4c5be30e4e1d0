//! What a student is told about a line that does not assemble.

use super::tested;

#[rustfmt::skip]
const SLIPS: &[(&str, &str)] = &[
    ("ad $t0, $t1, $t2", "did you mean `add`?"),
    ("mov $t0, $t1", "`move`"),
    ("ret", "`jr $ra`"),
    ("c.gt.s $f0, $f1", "swap the operands"),
    ("add $t0", "takes 3 operands, but has 1"),
    ("syscall 10", "takes no operands"),
    ("add $t0, $t0, $t0, $t0, $t0, $t0, $t0, $t0, $t0", "but has more"),
    ("li t0, 1", "write `$t0`"),
    ("add $t0, $t1, t2", "write `$t2`"),
    ("li $vo, 1", "with the digit zero"),
    ("lw $t0, 0($t10)", "`$t0` to `$t9`"),
    ("add $t0, $t0, $s9", "`$s0` to `$s7`"),
    ("move $t0, $hi", "`mfhi`"),
    ("move $t0, 5", "with `li`"),
    ("li $t0, $t1", "with `move`"),
    ("addi $t0, $t1, $t2", "use `add`"),
    ("mult $t0, $t1, $t2", "use `mul`"),
    ("lw $t0, $t1", "in parentheses"),
    ("lw $t0, $t1($t2)", "add the two registers first"),
    ("lw $t0, ($t1 + 4)", "an offset goes before"),
    ("sw 5, 0($t0)", "in a register first"),
    ("add $t0, $t0, 4($sp)", "only loads and stores"),
    ("add $f0, $f1, $f2", "`add.s`"),
    ("add.d $f0, $f1, $f2", "an even floating-point register"),
    ("blt $f0, $f1, top", "`bc1t`"),
    ("sll $t0, $t0, 32", "0 to 31"),
    ("li $t0, 0x100000000", "32-bit"),
    ("li $t0, 1.5", "a whole number"),
    ("add $t0, 1, 2", "two constants"),
    ("beqz $t0, 5", "must be a label"),
    ("beqz $t0, word", "label of an instruction"),
    ("j tpo", "did you mean `top`?"),
    ("beq $t0, top", "`beqz`"),
    ("lw 4($t0), $t1", "the register comes first"),
    ("lw $t0, [$t1]", "round parentheses"),
    ("li $a0, \"a\"", "single quotes"),
    ("li $v0, 4 print it", "start it with `#`"),
    ("b top + 0x7fffffffffffffff", "must be a label"),
    ("ld $31, word", "the register after"),
];

#[test]
fn every_slip_is_reported_at_once_with_its_remedy() {
    let lines: Vec<&str> = SLIPS.iter().map(|(line, _)| *line).collect();
    let result = tested(
        "expect.exit = 0",
        &format!("top: {}\n.data\nword: .word 0", lines.join("\n")),
    );
    let problems = result["problems"].as_array().unwrap();
    assert_eq!(problems.len(), SLIPS.len(), "{result:#}");
    for (index, (problem, (line, remedy))) in problems.iter().zip(SLIPS).enumerate() {
        assert!(
            problem["kind"] == "assembly" && problem["line"] == index + 1,
            "{line}: {problem:#}"
        );
        assert!(problem.to_string().contains(remedy), "{line}: {problem:#}");
    }
}
