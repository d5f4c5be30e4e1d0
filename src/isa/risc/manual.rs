//! The manual's list of instructions.

use std::fmt::Write;

use super::{Kind, Slot, Table};

/// The operands as they are written, with an optional one in brackets: `rt, offset(base)`.
pub(super) fn operand_list(slots: &[Slot]) -> String {
    let mut text = String::new();
    for slot in slots {
        let name = match slot.kind {
            Kind::Base => format!("({})", slot.name),
            _ => slot.name.into(),
        };
        if !text.is_empty() && !matches!(slot.kind, Kind::Base) {
            text.push_str(", ");
        }
        text += &if slot.is_optional() {
            format!("[{name}]")
        } else {
            name
        };
    }
    text
}

impl<A> Table<A> {
    /// A Markdown table for each family.
    pub fn manual(&self) -> String {
        let mut page = String::new();
        for family in self.families {
            let _ = writeln!(page, "\n### {}\n", family.title);
            page.push_str("| Instruction | Operands | Meaning |\n| --- | --- | --- |\n");
            for row in family.instructions {
                page += &manual_row(row.name, "", row.slots, row.summary);
            }
            for row in family.pseudos {
                page += &manual_row(row.names, " (pseudo)", row.slots, row.summary);
            }
        }
        page + "\n"
    }
}

fn manual_row(names: &str, mark: &str, slots: &[Slot], summary: &str) -> String {
    let names = names.replace(' ', "`, `");
    let operands = match operand_list(slots) {
        list if list.is_empty() => list,
        list => format!("`{list}`"),
    };
    let summary = summary.replace('|', "\\|").replace('$', "\\$");
    format!("| `{names}`{mark} | {operands} | {summary} |\n")
}
