//! What the assembler takes, and what it says of the rest.

use super::{assert_passes, block, grade};
use crate::common::assert_found;

#[test]
fn numbers_and_texts_are_read_in_every_spelling() {
    assert_passes(
        "[[test]]\nexpect.ram.n = [31, 31, 31, -48, -48, 5, 5, 1, 97, 59, 10, 0x3001, 7, 7, 59, 34, 10, 0]",
        r#"HALT | N.fill x1F | .FILL X1f | .FILL 0x1F | .FILL x-30 | .FILL #-48 | .FILL b101 | .FILL 5 | .FILL +1 | .FILL 'a' | .FILL ';' | .FILL '\n' | .FILL n | .BLKW 2 7 | .STRINGZ ";\"\n" ; a comment"#,
    );
}

#[test]
fn liberal_forms_are_taken() {
    assert_passes(
        "[[test]]\nexpect.registers = { r1 = -1, r2 = 9, r3 = 4 }",
        "start: add, r1 r1 xFFFF | BR #1 | HALT | ld r2, B1 | LDI R3, Far | halt | b1 .FILL 9 | FAR | .FILL OUT | .ORIG x4000 | OUT .FILL 4",
    );
}

#[test]
fn labels_that_differ_in_letter_case_are_told_apart() {
    assert_passes(
        "[[test]]\nexpect.registers = { r1 = 1, r2 = 2 }",
        "LD R1, size | LD R2, SIZE | HALT | size .FILL 1 | SIZE .FILL 2",
    );
}

#[test]
fn each_error_names_its_cause() {
    for (lines, line, words) in [
        ("ADD R1, R1, #16", 2, "-16 to 15"),
        ("ADD R1, R8, #1", 2, "`R0` to `R7`"),
        ("  MOV R1, R2", 2, "ADD R1, R2, #0"),
        ("LOOP ADDD R1, R1, R1", 2, "did you mean `ADD`"),
        ("JMP THERE | THERE HALT", 2, "with `BR`"),
        ("LDR R1, R2", 2, "three operands"),
        ("LD R1, FAR | .BLKW 256 | FAR .FILL 1", 2, "256 words away"),
        ("LD R1, LATE | .END | LATE .FILL 1", 2, "line 4 has it"),
        ("a HALT | a HALT", 3, "already defined"),
        ("HALT | .ORIG x3000 | HALT", 3, "overlaps"),
        (".BLKW xFFFF", 1, "past xFDFF"),
        (".FILL 65536", 2, "does not fit"),
        (".STRINGZ \"open", 2, "close the quotes"),
    ] {
        let result = grade("[[test]]\nexpect.stdout = ''", &block(lines)).json();
        assert_found(&result["problems"], "assembly", line, &[words]);
    }
}
