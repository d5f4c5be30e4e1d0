//! Whole programs, linked at our addresses, so that every byte is compared.

use asmgrade::asm::SegmentKind;

use super::{Pair, Tool, succeed};

fn compare(tool: Tool, bits: u32, source: &str) {
    let pair = Pair::new(tool, bits, source);
    let base = |kind| {
        pair.image
            .segments
            .iter()
            .find(|segment| segment.kind == kind)
            .unwrap()
            .base
    };
    let (text, data) = (base(SegmentKind::Code), base(SegmentKind::Data));
    let machine = if bits == 64 {
        "-melf_x86_64"
    } else {
        "-melf_i386"
    };
    let places = [format!("-Ttext={text:#x}"), format!("-Tdata={data:#x}")];
    succeed(
        &pair.folder,
        "ld",
        &[machine, &places[0], &places[1], "peer.o", "-o", "linked"],
    );
    for (name, base) in [(".text", text), (".data", data)] {
        let peer: Vec<Option<u8>> = pair.section("linked", name).into_iter().map(Some).collect();
        pair.assert_bytes(base, &peer);
    }
}

#[test]
fn nasm_language() {
    for bits in [32, 64] {
        compare(Tool::Nasm, bits, include_str!("programs/language.asm"));
    }
}

#[test]
fn nasm_preprocessor() {
    for bits in [32, 64] {
        compare(Tool::Nasm, bits, include_str!("programs/preprocessor.asm"));
    }
}

#[test]
fn gnu_language() {
    for bits in [32, 64] {
        compare(
            Tool::Gnu,
            bits,
            &format!("BITS = {bits}\n{}", include_str!("programs/language.s")),
        );
    }
}

/// Jumps of every length near the limit of the short form, each pushing others over it.
#[test]
fn jumps_relax_alike() {
    let mut random = super::forms::Random::new(7);
    for (tool, start, gap) in [
        (
            Tool::Nasm,
            "section .data\ndb 1\nsection .text\n",
            "times {} nop",
        ),
        (Tool::Gnu, ".data\n.byte 1\n.text\n", ".skip {}, 0x90"),
    ] {
        let mut source = start.to_owned();
        for label in 0..600_usize {
            let target = (label + random.below(21)).saturating_sub(10).min(599);
            let jump = random.pick(&["jmp", "jz", "jge"]);
            source += &format!(
                "at{label}: {jump} at{target}\n{}\n",
                gap.replace("{}", &random.below(24).to_string())
            );
            if tool == Tool::Gnu && random.below(8) == 0 {
                source += random.pick(&[
                    ".p2align 4\n",
                    ".p2align 4,,10\n",
                    ".balign 32\n",
                    ".balign 128\n",
                ]);
            }
        }
        for bits in [32, 64] {
            compare(tool, bits, &source);
        }
    }
}
