//! Every machine instruction's bits equal those of GNU as.

use asmgrade::isa::mips::Mips;
use asmgrade::isa::risc::{Bank, Kind, Slot};

use super::{Dice, link, tool};
use crate::common::Folder;

const SAMPLES: usize = 12;

/// Registers that differ from each other and from `$31`, since GNU as refuses some that do not.
fn register(dice: &mut Dice, taken: &mut Vec<i64>) -> i64 {
    loop {
        let number = dice.between(0, 30);
        if !taken.contains(&number) {
            taken.push(number);
            return number;
        }
    }
}

/// One statement, as `grade` and as GNU as spell it.
fn sample(dice: &mut Dice, name: &str, slots: &[Slot]) -> [String; 2] {
    let mut taken = Vec::new();
    let mut texts = [format!("{name} "), format!("{name} ")];
    if matches!(name, "div" | "divu") {
        texts[1].push_str("$0, ");
    }
    for (index, slot) in slots.iter().enumerate() {
        let operand = match slot.kind {
            Kind::Register(Bank::Integer) => format!("${}", register(dice, &mut taken)),
            Kind::Register(Bank::Float) => format!("$f{}", dice.between(0, 31)),
            Kind::Pair => format!("$f{}", 2 * dice.between(0, 15)),
            Kind::Base => format!("(${})", dice.between(0, 31)),
            Kind::Constant { .. } if name == "break" => dice.between(0, 1023).to_string(),
            Kind::Constant { min, max } => {
                let inside = dice.between(min, max);
                dice.pick(&[min, max, inside, inside]).to_string()
            }
            Kind::Relative { .. } | Kind::Absolute => dice.pick(&["main", "last"]).into(),
            other => {
                panic!("`{name}` has an operand that no machine instruction should: {other:?}")
            }
        };
        let comma = if index == 0 || matches!(slot.kind, Kind::Base) {
            ""
        } else {
            ", "
        };
        let prefix = if slot.name == "flag" { "$fcc" } else { "" };
        texts[0] += &format!("{comma}{operand}");
        texts[1] += &format!("{comma}{prefix}{operand}");
    }
    texts
}

#[test]
fn every_encoding_equals_that_of_gnu_as() {
    let mut dice = Dice::new(1);
    let rows = Mips::instructions().flat_map(|row| [row; SAMPLES]);
    let statements: Vec<_> = rows
        .map(|(name, slots)| sample(&mut dice, name, slots))
        .collect();
    let source = |tool: usize| {
        let lines: String = statements
            .iter()
            .map(|texts| format!("{}\n", texts[tool]))
            .collect();
        format!(".set noreorder\n.set noat\n.set nomacro\n.globl main\nmain:\n{lines}last: nop\n")
    };

    let folder = Folder::new();
    link(&folder, &source(1));
    tool(
        &folder,
        "mipsel-linux-gnu-objcopy -O binary -j .text program code",
    );
    let code = std::fs::read(folder.path().join("code")).unwrap();
    let wanted = code
        .as_chunks()
        .0
        .iter()
        .map(|&word| format!("{:08x}", u32::from_le_bytes(word)));

    folder.write("ours.s", source(0));
    let listing = folder.grade(&["asm", "ours.s", "--isa", "mips"]);
    assert_eq!(listing.status, 0, "{}", listing.stderr);
    let lines = listing
        .stdout
        .lines()
        .filter(|line| line.starts_with("004"));
    let found: Vec<&str> = lines
        .filter_map(|line| line.split_whitespace().nth(1))
        .collect();

    assert_eq!(found.len(), statements.len() + 1);
    assert!(wanted.len() >= found.len());
    for ((texts, found), wanted) in statements.iter().zip(found).zip(wanted) {
        assert_eq!(found, wanted, "{}", texts[0]);
    }
}
