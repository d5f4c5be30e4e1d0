//! Seeded random programs end with the same registers and memory as under SPIM and QEMU.

use super::{Dice, link, tool};
use crate::common::Folder;

const PROGRAMS: u64 = 12;
const PIECES: usize = 400;

/// In a pattern, `{a|b}` is a choice. `@r` is a register, `@s` and `@u` signed and unsigned 16 bits,
/// `@w` any word, `@n` a shift, `@1` to `@8` an aligned offset in the buffer at `$24`, and `@l` the
/// label that ends the piece. `$25` is scratch.
const EVERYWHERE: &[&str] = &[
    "li @r, @w",
    "{addu|subu|and|or|xor|nor|slt|sltu|sllv|srlv|srav|movn|movz} @r, @r, @r",
    "{addu|subu|and|or|xor|slt|sltu} @r, @r, @w",
    "{addiu|slti|sltiu} @r, @r, @s",
    "{andi|ori|xori} @r, @r, @u",
    "lui @r, @u",
    "sra $25, @r, 2; {add|sub} @r, $25, $25; addi @r, $25, @s; {abs|neg} @r, $25",
    "{sll|srl|sra|rol|ror} @r, @r, @n",
    "{move|not|negu|clz|clo} @r, @r",
    "{seq|sne|sgt|sgtu|sge|sgeu|sle|sleu} $25, @r, {@r|@s}; move @r, $25",
    "mul @r, @r, {@r|@s}",
    "{mult|multu} @r, @r; mfhi @r; mflo @r",
    "sra $25, @r, @n; ori $25, $25, 3; xori $25, $25, 2; {div|divu|rem|remu} @r, @r, $25",
    "{lb|lbu|sb} @r, @1($24)",
    "{lh|lhu|sh} @r, @2($24)",
    "{lw|sw} @r, {@4($24)|buffer+@4}",
    "{lwl|lwr|swl|swr|ulw|usw|ulh|ulhu} @r, @1($24)",
    "{beq|bne|blt|bltu|ble|bleu|bgt|bgtu|bge|bgeu} @r, {@r|@s}, @l; xori @r, @r, @u",
    "{beqz|bnez|bltz|blez|bgtz|bgez} @r, @l; xori @r, @r, @u",
    "{b|j|jal} @l; xori @r, @r, @u",
    "la $25, @l; {jr|jalr} $25; xori @r, @r, @u",
    "@f; {add|sub|mul|div}.s $f4, $f0, $f2; {mov|neg|abs}.s $f6, $f4; mfc1 @r, $f6",
    "@d; {add|sub|mul|div}.d $f4, $f0, $f2; {mov|neg|abs}.d $f6, $f4; s.d $f6, @8($24)",
    "@f; div.s $f4, $f0, $f2; {trunc|floor|ceil}.w.s $f4, $f4; s.s $f4, @4($24)",
    "@d; div.d $f4, $f0, $f2; {trunc.w|floor.w|ceil.w|cvt.s}.d $f4, $f4; mfc1 @r, $f4",
    "@f; abs.s $f0, $f0; sqrt.s $f0, $f0; cvt.d.s $f0, $f0; sqrt.d $f0, $f0; sdc1 $f0, @8($24)",
    "@f; c.{eq|lt|le}.s $f0, {$f0|$f2}; {bc1t|bc1f} @l; xori @r, @r, @u",
    "@d; c.{eq|lt|le}.d $f0, {$f0|$f2}; {bc1t|bc1f} @l; xori @r, @r, @u",
    "l.d $f8, @8($24); mfc1 @r, $f8; mfc1 @r, $f9; l.s $f8, @4($24); mfc1 @r, $f8",
];

/// What SPIM lacks, or does in its own way.
const ON_HARDWARE: &[&str] = &[
    "andi $25, @r, 255; ctc1 $25, $25; {movt|movf} @r, @r, $fcc{1|4|7}; cfc1 @r, $25; ctc1 $0, $25",
    "{seb|seh|wsbh} @r, @r",
    "rotr @r, @r, @n; rotrv @r, @r, @r",
    "mthi @r; mtlo @r; {madd|maddu|msub|msubu} @r, @r; mfhi @r; mflo @r",
    "ll @r, 8($24); move $25, @r; sc $25, 8($24); move @r, $25",
    "@d; div.d $f4, $f0, $f2; round.w.d $f4, $f4; mfc1 @r, $f4",
    "@d; {movz|movn}.d $f0, $f2, {@r|$0}; s.d $f0, @8($24)",
    "@f; c.lt.s $f0, $f2; {movt|movf} @r, @r, @c; {movt|movf}.s $f0, $f2, @c; mfc1 @r, $f0",
    "li $25, {-1|0x7fbfffff|0|1}; mtc1 $25, $f0; mtc1 $0, $f2; \
     c.{f|un|eq|ueq|olt|ult|ole|ule|sf|ngle|seq|ngl|lt|nge|le|ngt}.s $f0, $f2; \
     cfc1 $25, $31; srl @r, $25, 23",
];

/// Slots that change what their branch reads, use its link, or are jumped to.
const WITH_SLOTS: &[&str] = &[
    "{beq|bne|blt|bgeu} @r, @r, @l; addu @r, @r, @r; xori @r, @r, @u",
    "andi $25, @r, 1; {beqz|bnez|bgtz|blez} $25, @l; xori $25, $25, 1; addu @r, @r, $25",
    "la $25, @l; {jr|jalr} $25; move $25, @r; xori @r, @r, @u",
    "la $25, @l; {jal @l|jalr $25|bgezal $0, @l}; subu @r, $31, $25; xori @r, @r, @u",
    "{bltz|bgez} @r, @l; {lw|sw} @r, @4($24); xori @r, @r, @u",
    "{bltz|bgez} @r, @l; {movz|movn} @r, @r, @r; xori @r, @r, @u",
    "@f; c.lt.s $f0, $f2; {bc1t|bc1f} @l; c.lt.s $f2, $f0; xori @r, @r, @u",
    "andi $25, @r, 63; @lagain: addu @r, @r, $25; bgtz $25, @lagain; addiu $25, $25, -1",
    "bltz @r, @lslot; nop; bltz @r, @l; @lslot: xori @r, @r, @u; xori @r, @r, @u",
    "{beql|bnel} @r, {@r|$0}, @l; xori @r, @r, @u; xori @r, @r, @u",
    "{bltzl|bgezl|blezl|bgtzl} @r, @l; xori @r, @r, @u; xori @r, @r, @u",
];

/// Two whole numbers in `$f0` and `$f2`, of which the second is not zero.
const TWO_WORDS: &str =
    "sra $25, @r, 3; mtc1 $25, $f0; sra $25, @r, @n; ori $25, $25, 1; mtc1 $25, $f2";

#[derive(Clone, Copy, PartialEq)]
enum Oracle {
    Spim,
    SpimWithSlots,
    Qemu,
}

fn word(dice: &mut Dice) -> i64 {
    let any = dice.between(i32::MIN.into(), i32::MAX.into());
    dice.pick(&[any, any, any, 0, -1, 0x8000, -0x8000, 0xFFFF, 0x7FFF_FFFF])
}

fn fill(dice: &mut Dice, pattern: &str, label: usize) -> String {
    let mut text = pattern
        .replace(
            "@f",
            &format!("{TWO_WORDS}; cvt.s.w $f0, $f0; cvt.s.w $f2, $f2"),
        )
        .replace(
            "@d",
            &format!("{TWO_WORDS}; cvt.d.w $f0, $f0; cvt.d.w $f2, $f2"),
        );
    while let Some((open, close)) = text.find('{').zip(text.find('}')) {
        let choices: Vec<&str> = text[open + 1..close].split('|').collect();
        let choice = dice.pick(&choices).to_owned();
        text.replace_range(open..=close, &choice);
    }
    let mut parts = text.split('@');
    let mut filled = parts.next().unwrap().to_owned();
    for part in parts {
        filled += &match part.as_bytes()[0] {
            b'r' => format!("${}", dice.between(8, 23)),
            b's' => dice.between(-0x7FFF, 0x7FFE).to_string(),
            b'u' => dice.between(0, 0xFFFF).to_string(),
            b'w' => word(dice).to_string(),
            b'n' => dice.between(1, 31).to_string(),
            b'l' => format!("piece{label}"),
            b'c' => "$fcc0".into(),
            digit => (dice.between(0, 56) & -i64::from(digit - b'0')).to_string(),
        };
        filled += &part[1..];
    }
    filled.replace("; ", "\n")
}

/// The program prints its registers and its buffer, a letter for every four bits.
fn program(seed: u64, oracle: Oracle) -> String {
    let mut dice = Dice::new(seed);
    let patterns = match oracle {
        Oracle::Spim => EVERYWHERE.to_vec(),
        Oracle::SpimWithSlots => {
            // SPIM makes these of branches, and forgets that they have slots.
            let is_sound = |it: &&str| !it.contains("seq|") && !it.contains("{abs|neg}");
            let all = [EVERYWHERE, WITH_SLOTS, WITH_SLOTS].concat();
            all.into_iter().filter(is_sound).collect()
        }
        Oracle::Qemu => [EVERYWHERE, ON_HARDWARE].concat(),
    };
    let mut lines = vec![".data\n.align 3\nbuffer:".to_owned()];
    lines.extend((0..16).map(|_| format!(".word {}", word(&mut dice))));
    lines.push(
        ".space 64\nletters: .space 256\n.text\n.globl main\nmain: la $24, buffer; li $3, 0".into(),
    );
    lines.extend((8..24).map(|register| format!("li ${register}, {}", word(&mut dice))));
    for label in 0..PIECES {
        let pattern = dice.pick(&patterns);
        // Folding each state into a sum keeps a wrong value from being overwritten unseen.
        let sums: String = (8..24)
            .map(|register| format!("addu $3, $3, ${register}\n"))
            .collect();
        let piece = fill(&mut dice, pattern, label);
        lines.push(format!("{piece}\npiece{label}: {sums}rol $3, $3, 1"));
    }
    lines.push("xor $8, $8, $3".into());
    lines.extend((8..24).map(|register| format!("sw ${register}, {}($24)", 32 + 4 * register)));
    lines.push(
        "la $9, letters; addiu $10, $24, 128
        next: lbu $8, 0($24); srl $11, $8, 4; andi $8, $8, 15; addiu $11, $11, 65; addiu $8, $8, 65
        sb $11, 0($9); sb $8, 1($9); addiu $9, $9, 2; addiu $24, $24, 1; bne $24, $10, next
        li $4, 1; la $5, letters; li $6, 256; li $2, WRITE; syscall; li $4, 0; li $2, EXIT; syscall\n"
            .into(),
    );
    lines.join("\n")
}

fn compare(oracle: Oracle) {
    let folder = Folder::new();
    for seed in 0..PROGRAMS {
        let source = program(seed, oracle);
        let with_calls = |write, exit| source.replace("WRITE", write).replace("EXIT", exit);
        folder.write("random.s", with_calls("15", "10").replace("$fcc", ""));
        let (wanted, dialect) = match oracle {
            Oracle::Spim => (tool(&folder, "spim -file random.s"), "spim"),
            Oracle::SpimWithSlots => (
                tool(&folder, "spim -delayed_branches -file random.s"),
                "spim",
            ),
            Oracle::Qemu => {
                link(&folder, &with_calls("4004", "4001"));
                (tool(&folder, "qemu-mipsel program"), "mars")
            }
        };
        let slots = format!("--machine=delay_slots={}", oracle == Oracle::SpimWithSlots);
        let ours = folder.grade(&[
            "run",
            "random.s",
            "--isa",
            "mips",
            "--dialect",
            dialect,
            &slots,
        ]);
        assert_eq!(ours.stdout.len(), 256, "seed {seed}: {ours:?}");
        assert!(
            wanted.contains(&ours.stdout),
            "seed {seed}:\n{wanted}\n{}",
            ours.stdout
        );
    }
}

#[test]
fn random_programs_end_as_under_spim() {
    compare(Oracle::Spim);
}

#[test]
fn random_programs_with_delay_slots_end_as_under_spim() {
    compare(Oracle::SpimWithSlots);
}

#[test]
fn random_programs_end_as_under_qemu() {
    compare(Oracle::Qemu);
}

#[test]
fn floats_print_as_under_spim() {
    let mut dice = Dice::new(7);
    let mut source = String::from("main:\n");
    for _ in 0..200 {
        let value =
            dice.between(-99_999, 99_999) as f64 * 10_f64.powi(dice.between(-12, 20) as i32);
        let bits = value.to_bits();
        source += &format!(
            "li $8, {:#x}; li $9, {:#x}; mtc1.d $8, $f12; li $2, 3; syscall; li $4, 32; li $2, 11; syscall
            cvt.s.d $f12, $f12; li $2, 2; syscall; li $4, 10; li $2, 11; syscall\n",
            bits as u32,
            bits >> 32,
        );
    }
    let folder = Folder::new();
    folder.write("floats.s", source + "jr $31\n");
    let ours = folder.grade(&["run", "floats.s", "--isa", "mips", "--dialect", "spim"]);
    assert_eq!(ours.stdout.lines().count(), 200, "{ours:?}");
    assert!(tool(&folder, "spim -file floats.s").ends_with(&ours.stdout));
}
