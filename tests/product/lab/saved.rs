//! A spec means the same however an editor saved it.

use crate::common::Folder;

const SPEC: &str = "title = \"Café\"\nisa = \"tiny\" # it's small\nsupport = \"\"\"\ng: HALT\n\"\"\"\n[[test]]\nname = \"minus one\"\nexpect.ram = { C = -1 }\n";

fn result(spec: &[u8]) -> serde_json::Value {
    let folder = Folder::new();
    folder.write("case.toml", spec);
    folder.write("a.s", "SUBd 0 1 C\nHALT");
    folder
        .grade(&["case.toml", "a.s", "--format", "json"])
        .json()
}

#[test]
fn encodings_line_ends_and_typography_change_nothing() {
    let clean = result(SPEC.as_bytes());
    assert_eq!(
        (&clean["score"], &clean["title"]),
        (&1.into(), &"Café".into())
    );
    let marked = format!("\u{feff}{SPEC}");
    let variants: [Vec<u8>; 9] = [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        SPEC.chars().map(|letter| letter as u8).collect(),
        SPEC.replace('\n', "\r\n").into(),
        SPEC.replace('\n', "\r").into(),
        SPEC.trim_end().into(),
        SPEC.replace(" = ", "\u{a0}=\u{a0}")
            .replace("-1", "−1")
            .into(),
        SPEC.replace("= \"", "= “").replace('"', "”").into(),
    ];
    for variant in variants {
        assert_eq!(
            result(&variant),
            clean,
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
}

#[test]
fn typography_inside_a_string_is_kept() {
    let spec = SPEC
        .replace("Café", "“a”\u{a0}b")
        .replace("isa = ", "isa\u{a0}= ");
    assert_eq!(result(spec.as_bytes())["title"], "“a”\u{a0}b");
}
