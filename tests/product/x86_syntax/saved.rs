//! Files as people save and paste them.

use super::bytes;

const NASM: &str = "mov al, 'x' ; it's café\nsub al, -1\ndb \"hi\", 0\n";
const ATT: &str = "movb $'x', %al # it's café\nsubb $-1, %al\n.asciz \"hi\"\n";

#[test]
fn every_way_of_saving_gives_the_same_bytes() {
    for clean in [NASM, ATT] {
        let pasted = (clean.replace("'x'", "‘x’").replace("\"hi\"", "“hi”"))
            .replace(' ', "\u{A0}")
            .replace('-', "–");
        let utf16 = format!("\u{FEFF}{clean}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let variants: [Vec<u8>; 8] = [
            clean.into(),
            clean.trim_end().replace(' ', "\t").into(),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            format!("\u{FEFF}{clean}").into(),
            utf16,
            encoding_rs::WINDOWS_1252.encode(&pasted).0.into_owned(),
            pasted.into(),
        ];
        for variant in variants {
            let shown = String::from_utf8_lossy(&variant).into_owned();
            assert_eq!(bytes("x86", variant), "b0 78 2c ff 68 69 00", "{shown}");
        }
    }
}

#[test]
fn text_keeps_its_own_bytes() {
    assert_eq!(bytes("x86", "db \"é’\""), "c3 a9 e2 80 99");
    assert_eq!(bytes("x86", b"a\xF1o: db '\xE9\x92'"), "e9 92");
}
