//! Macros and definitions in the manner of RARS and Venus.

use super::{assert_error, code, data, errors, image, words};

#[test]
fn altmacro_passes_the_value_of_an_expression() {
    let macros = ".altmacro\n.macro zero n\nli x\\n, 0\n.endm\n.set i, 5\n";
    let uses = ".rept 2\nzero %i+1\n.set i, i+2\n.endr";
    assert_eq!(code([macros, uses].concat()), code("li x6, 0\nli x8, 0"));
    assert_eq!(
        data(".altmacro\n.macro say text\n.ascii \\text\n.endm\nsay \"a b\""),
        b"a b"
    );
}

#[test]
fn arguments_may_be_bracketed_or_not_and_their_count_chooses_the_macro() {
    let macros = "
        .macro put (%to, %value)
            li %to, %value
        .end_macro
        .macro put $to
            put ($to, 0)
        .end_macro
        .macro load(%to, %from)
            lw %to, %from
        .end_macro
        .macro done()
            ret
        .end_macro\n";
    let uses = "put(t0, -1)\nput t1 -2\nput (t2)\nload(a0, 4(sp))\ndone\ndone()";
    assert_eq!(
        code(format!("{macros}{uses}")),
        code("li t0, -1\nli t1, -2\nli t2, 0\nlw a0, 4(sp)\nret\nret")
    );
    assert_error(
        format!("{macros}put(1, 2, 3)"),
        14,
        "takes 2 or 1 arguments, not 3",
    );
}

#[test]
fn each_use_has_labels_of_its_own() {
    let source = ".macro text(%words)\nhere: .asciz %words\n.word here\n.end_macro\ntext(\"a, b\")\ntext(\"%words\")";
    let bytes = data(source);
    assert_eq!(
        (&bytes[..5], &bytes[12..19]),
        (&b"a, b\0"[..], &b"%words\0"[..])
    );
    assert_eq!(
        [words(&bytes)[2], words(&bytes)[5]],
        [0x1001_0000, 0x1001_000C]
    );
}

#[test]
fn a_macro_may_share_a_mnemonic_or_be_an_argument() {
    let source = ".macro add(%r)\nadd %r, %r, %r\n.end_macro\n.macro twice(%body)\n%body(t0)\n%body(t1)\n.end_macro\ntwice(add)";
    assert_eq!(code(source), code("add t0, t0, t0\nadd t1, t1, t1"));
}

#[test]
fn what_a_macro_holds_is_put_down_to_the_line_that_used_it() {
    let macros =
        ".macro inner(%n)\naddi t0, t0, %n\n.end_macro\n.macro outer(%n)\ninner(%n)\n.end_macro\n";
    let line = image(format!("{macros}outer(1)")).lines()[0];
    assert_eq!(
        (
            line.loc.line,
            line.in_macro.unwrap().line,
            line.mnemonic.as_str()
        ),
        (7, 2, "addi")
    );
    let error = &errors(format!("{macros}nop\nouter(9999)"))[0];
    assert_eq!((error.loc.line, error.in_macro.unwrap().line), (8, 2));
}

#[test]
fn eqv_stands_for_any_text() {
    let source = ".eqv COUNT t2\n.eqv CLEAR mv COUNT, zero\n.eqv SLOT 8(sp)\n.eqv SUM, LATER + 1\n.eqv LATER 2\nCLEAR\nlw COUNT, SLOT\nli COUNT, SUM * 2";
    assert_eq!(code(source), code("mv t2, zero\nlw t2, 8(sp)\nli t2, 6"));
    assert_eq!(
        data(".eqv PI 3.5\n.eqv NAME \"x\"\n.float PI\n.asciz NAME"),
        b"\0\0\x60\x40x\0"
    );
}

#[test]
fn hash_define_counts_unless_it_reads_as_a_comment() {
    assert_eq!(
        code("#define CALL 10\n#define WHERE a0\nli WHERE, CALL"),
        code("li a0, 10")
    );
    let commented = "#define a0 counter\n#define the loop below\n#define size 10\nla a0, size\nthe: j the\n.data\nsize: .word 3";
    assert_eq!(code(commented), code(commented.replace("#define", "# ")));
}

#[test]
fn what_is_opened_must_be_closed() {
    assert_error("nop\n.macro lost\nnop", 2, "never ended");
    assert_error(".rept 2\nnop", 1, "`.endr`");
    assert_error(".if 1\nnop", 1, "no `.endif`");
    assert_error("nop /* and\nnop", 1, "never closed");
    assert_error(".end_macro", 1, "nothing for this");
}
