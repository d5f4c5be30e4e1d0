//! A handbook is held to what the assembler accepts.

use asmgrade::asm::{Diagnostic, Options, Role, SegmentKind, SourceFile, Sources};
use asmgrade::isa::handbook::{DirectiveKind, Handbook, Operand, OperandKind, RegisterHelp};

use super::{analyse, isa};

const SYNTAXES: [&str; 12] = [
    "tiny",
    "mips",
    "riscv",
    "riscv64",
    "arm",
    "aarch64",
    "x86 nasm",
    "x86 att",
    "x86 intel",
    "x86-64 nasm",
    "x86-64 att",
    "x86-64 intel",
];

pub fn handbook(name: &str) -> Box<dyn Handbook> {
    isa(name).handbook(&SourceFile::new("a.s", Role::Submission, b""))
}

fn displays(handbook: &dyn Handbook, mnemonic: &str) -> Vec<String> {
    let forms = handbook.forms(mnemonic).into_iter();
    forms.map(|form| form.display).collect()
}

#[test]
#[rustfmt::skip]
fn forms_are_shown_in_the_syntax_of_the_file() {
    for (name, mnemonic, wanted) in [
        ("tiny", "add", &["ADD a b c", "ADD"][..]),
        ("riscv", "ADDI", &["addi rd, rs1, imm"]),
        ("mips", "lw", &["lw rt, offset(base)", "lw rt, address[(base)]"]),
        ("x86 nasm", "movzx", &["movzx r32, r8/m8", "movzx r32, r16/m16", "movzx r16, r8/m8", "movzx r16, r16/m16"]),
        ("x86 nasm", "movzbl", &[]),
        ("x86 att", "movzbl", &["movzbl r8/m8, r32"]),
        ("x86 att", "movsl", &["movsl"]),
        ("x86-64 att", "call", &["call *r64/m64", "call label"]),
    ] {
        assert_eq!(displays(&*handbook(name), mnemonic), wanted, "{name}");
    }
    let file = SourceFile::new("a.s", Role::Submission, b"movq %rdi, %rax\nret");
    let detected = isa("x86-64").handbook(&file);
    assert!(displays(&*detected, "addq").contains(&"addq $imm32, r64/m64".to_owned()));
    assert_eq!(detected.describe("movq"), detected.describe("mov"));
    assert_eq!(detected.describe("jnge"), detected.describe("jl"));
    assert_eq!(detected.describe("movsl"), detected.describe("movsb"));
    assert_eq!(detected.describe("vaddps"), None);
    assert_eq!(detected.register("%AH").unwrap().summary, "Bits 8 to 15 of `%rax`.");
}

#[test]
fn mnemonics_of_one_shape_can_be_found() {
    let riscv = handbook("riscv");
    let overlap = |one, other| riscv.forms(one)[0].overlaps(&riscv.forms(other)[0]);
    assert!(overlap("lw", "sb") && overlap("blt", "bgeu") && overlap("addi", "slli"));
    assert!(!overlap("add", "addi") && !overlap("lw", "flw") && !overlap("beq", "beqz"));
}

/// An operand of one kind, as a syntax writes it.
fn example(name: &str, operand: &Operand, kind: &OperandKind, all: &[RegisterHelp]) -> String {
    let att = name.ends_with("att");
    let dollar = if att && operand.name != "label" {
        "$"
    } else {
        ""
    };
    let star = if operand.name.starts_with('*') {
        "*"
    } else {
        ""
    };
    let base = if name.starts_with("x86-64") {
        "rbx"
    } else {
        "ebx"
    };
    match *kind {
        OperandKind::Register { .. } => {
            let suitable: Vec<_> = all.iter().filter(|it| it.is(kind)).collect();
            format!("{star}{}", suitable[2.min(suitable.len() - 1)].names[0])
        }
        OperandKind::Word(ref word) => word.clone(),
        OperandKind::Constant { min, max } => format!("{dollar}{}", 4.clamp(min, max)),
        OperandKind::Real => "1.5".to_owned(),
        OperandKind::Label if name.ends_with("intel") && operand.name != "label" => {
            "offset top".to_owned()
        }
        OperandKind::Label => format!("{dollar}top"),
        OperandKind::Memory { .. } if att => format!("{star}(%{base})"),
        OperandKind::Memory { bytes } => {
            let sizes = [
                (1, "byte"),
                (2, "word"),
                (4, "dword"),
                (8, "qword"),
                (10, "tword"),
            ];
            let size = sizes.iter().find(|it| Some(it.0) == bytes).map(|it| it.1);
            match (name, size) {
                ("tiny", _) => "CELL".to_owned(),
                ("arm" | "aarch64", _) => "[sp]".to_owned(),
                ("mips", _) => "8($sp)".to_owned(),
                ("riscv" | "riscv64", _) => "0(sp)".to_owned(),
                (_, Some(size)) if name.ends_with("intel") => format!("{size} ptr [{base}]"),
                _ => format!("{} [{base}]", size.unwrap_or_default()),
            }
        }
    }
}

#[test]
fn every_form_assembles_and_every_mnemonic_has_a_sentence() {
    let mut refused = Vec::new();
    for name in SYNTAXES {
        let handbook = handbook(name);
        let registers = handbook.registers();
        let mut source = "top:\n".to_owned();
        for mnemonic in handbook.mnemonics() {
            let sentence = handbook.describe(&mnemonic).unwrap();
            assert!(
                sentence.ends_with('.') && !sentence.contains('{'),
                "{sentence}"
            );
            let lower = sentence.to_lowercase();
            let leans = ["the same", "likewise"]
                .iter()
                .any(|it| lower.starts_with(it));
            assert!(!leans, "{name} {mnemonic}: {sentence}");
            for form in handbook.forms(&mnemonic) {
                // AT&T syntax gives the size of memory by a suffix, which a mnemonic may lack.
                let varied = if name.ends_with("att") {
                    0
                } else {
                    form.operands.len()
                };
                for varied in (0..varied).map(Some).chain([None]) {
                    let operands = form.operands.iter().enumerate().map(|(index, operand)| {
                        let last = operand.kinds.len() - 1;
                        let kind = &operand.kinds[if varied == Some(index) { last } else { 0 }];
                        example(name, operand, kind, &registers)
                    });
                    let operands = operands.collect::<Vec<_>>().join(", ");
                    let line = format!("{mnemonic} {operands}\n");
                    // Some jumps reach only what is near.
                    source += &match line.contains("top") {
                        true => format!(
                            "at{0}: {1}",
                            source.len(),
                            line.replace("top", &format!("at{}", source.len()))
                        ),
                        false => line,
                    };
                }
            }
        }
        let mut sources = Sources::single("a.s", source.as_bytes());
        let analysis = isa(name).assemble(&mut sources, Options::default());
        assert!(source.lines().count() > 60);
        let told = |error: &Diagnostic| {
            format!(
                "{name}: {}: {}",
                sources.line_text(error.loc),
                error.message
            )
        };
        refused.extend(analysis.errors.iter().map(told));
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}

#[test]
fn directives_store_what_they_say() {
    for name in &SYNTAXES[1..] {
        let handbook = handbook(name);
        let data = if name.ends_with("nasm") {
            "section .data"
        } else {
            ".data"
        };
        for directive in handbook.directives() {
            let (value, size) = match directive.kind {
                DirectiveKind::Integers(size) | DirectiveKind::Space(size) => ("1", size),
                DirectiveKind::Floats(size) => ("1.5", size),
                DirectiveKind::Text => ("\"a\"", 1 + u8::from(directive.name != ".ascii")),
                DirectiveKind::Other => continue,
            };
            let (_, analysis) = analyse(name, &format!("{data}\n{} {value}", directive.name));
            let image = analysis.into_result().unwrap();
            assert_eq!(image.segments[0].kind, SegmentKind::Data);
            assert_eq!(
                image.lines()[0].size,
                u32::from(size),
                "{name} {}",
                directive.name
            );
        }
    }
    let word = |name| handbook(name).directive(".WORD").unwrap().kind;
    assert_eq!(word("mips"), DirectiveKind::Integers(4));
    assert_eq!(word("x86 att"), DirectiveKind::Integers(2));
}

#[test]
fn every_register_has_a_sentence() {
    for name in SYNTAXES {
        let registers = handbook(name).registers();
        assert!(registers.len() >= 32);
        for register in registers {
            assert!(register.summary.ends_with('.'), "{name} {register:?}");
        }
    }
    assert_eq!(
        handbook("riscv").register("x11").unwrap().summary,
        "It carries integer argument 2 and can carry a result; a call may change it."
    );
}
