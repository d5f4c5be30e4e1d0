//! Data as the teaching simulators let it be written, and files as people save them.

use asmgrade::asm::SymbolKind;

use super::{code, data, image, words};

#[test]
fn commas_are_optional_and_lists_go_on_over_lines() {
    assert_eq!(
        words(&data(".word 1 -2 3,, 4,\n 5\nmore: 6 'a'\n.word\n7 - 1")),
        [1, -2, 3, 4, 5, 6, 97, 6]
    );
    assert_eq!(data(".asciz \"a\"\n\"b\" \"c\""), b"a\0b\0c\0");
    assert_eq!(
        words(&data("bare: 2\n.data same: .word 3\n.data:\n.word 4")),
        [2, 3, 4]
    );
}

#[test]
fn a_colon_repeats_a_value() {
    assert_eq!(
        words(&data(".eqv N 2\n.word 7:3, -1 : N\n0:1")),
        [7, 7, 7, -1, -1, 0]
    );
    assert_eq!(words(&data(".float 1.0:2")), [0x3F80_0000; 2]);
    assert_eq!(words(&data("self: .word self:2")), [0x1001_0000; 2]);
}

#[test]
fn words_align_themselves_and_take_their_labels_along() {
    let image =
        image(".data\n.byte 1\nfirst:\nsecond:\n.word 2\n.byte 3\nroom: .align 3\n.space 5\nend:");
    let place = |name| {
        image
            .symbol(name)
            .map(|symbol| (symbol.address - 0x1001_0000, symbol.reserved))
    };
    assert_eq!(
        [place("first"), place("second"), place("room"), place("end")],
        [(4, 12), (4, 12), (16, 5), (21, 0)].map(Some)
    );
    assert_eq!(data(".align 0\n.byte 1\n.half 2"), [1, 2, 0]);
}

#[test]
fn a_section_may_be_given_an_address() {
    let image = image(
        ".data 0x10010020\nhere: .word 1\n.text\nnop\n.data\nnext: .word 2\n.extern shared 8",
    );
    let address = |name| image.symbol(name).unwrap().address;
    assert_eq!(
        ["here", "next", "shared"].map(address),
        [0x1001_0020, 0x1001_0024, 0x1000_0000]
    );
}

#[test]
fn a_constant_may_be_used_before_it_is_defined() {
    let late = "li t0, BIG\nli t1, SMALL\nnop\nBIG = SMALL << 20 | 1\n.equ SMALL, 5";
    assert_eq!(code(late), code("li t0, 0x500001\nli t1, 5\nnop"));
    assert_eq!(
        image(late).symbol("BIG").unwrap().kind,
        SymbolKind::Constant
    );
    assert_eq!(
        data(".space end - start\nstart: .byte 1, 2\nend:"),
        [0, 0, 1, 2]
    );
}

#[test]
fn reserved_space_is_not_stored() {
    let image = image(".data\n.word 1\n.space 100000000");
    assert_eq!(
        (image.segments[0].bytes.len(), image.segments[0].zeros),
        (4, 100_000_000)
    );
}

#[test]
fn a_value_that_is_too_wide_is_cut_with_a_warning() {
    let image = image(".data\n.byte 300");
    assert_eq!(image.segments[0].bytes, [44]);
    assert!(
        image.warnings[0]
            .message
            .contains("300 does not fit in 8 bits")
    );
}

#[test]
fn however_a_file_was_saved_it_means_the_same() {
    let clean = ".data\ntext: .asciz \"a b\"\n.text\naddi t0, t0, -1 # é\nli t1, 'x'\nla a0, text";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{clean}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let pasted = ".data\ntext: .asciz “a b”\n.text\naddi\u{A0}t0, t0, –1\nli t1, ‘x’\nla a0，text";
    let saved: [Vec<u8>; 7] = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{FEFF}{clean}\n\u{1A}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        pasted.into(),
        b".data\ntext: .asciz \x93a b\x94\n.text\naddi\xA0t0, t0, \x961 # \xE9\nli t1, \x91x\x92\nla a0, text".into(),
    ];
    let wanted = image(clean);
    for saved in saved {
        let found = image(&saved);
        assert_eq!(
            (&found.segments, found.lines()),
            (&wanted.segments, wanted.lines()),
            "{saved:x?}"
        );
    }
}

#[test]
fn text_keeps_its_bytes_and_names_may_have_accents() {
    assert_eq!(
        image(b".data\ncaf\xE9: .ascii \"\xE9\xA0\x93\"\n.text\nla a0, caf\xE9").segments[1].bytes,
        b"\xE9\xA0\x93"
    );
    assert_eq!(
        data("ação: .ascii \"“é” # ;\\u00e9\""),
        "“é” # ;é".as_bytes()
    );
    assert_eq!(
        data(r#".byte '#', ';', ',', '\'', '\\', '"', ' ', '\0'"#),
        b"#;,'\\\" \0"
    );
}
