//! Where the cycles went, level by level.

use crate::grading::result::{Cost, Graded, Levels};

/// One row of the account.
pub struct Entry {
    /// Its name in the JSON.
    pub key: &'static str,
    pub name: &'static str,
    pub count: u64,
    pub each: u64,
}

impl Entry {
    pub fn cycles(&self) -> u64 {
        self.count.saturating_mul(self.each)
    }
}

/// The instructions, then each level that the machine has.
pub fn entries(cost: &Cost, levels: &Levels) -> Vec<Entry> {
    let rows = [
        ("instructions", "instructions", cost.instructions, Some(1)),
        (
            "registers",
            "registers",
            cost.registers,
            Some(levels.registers),
        ),
        ("l1", "L1 cache", cost.l1, levels.l1),
        ("l2", "L2 cache", cost.l2, levels.l2),
        ("l3", "L3 cache", cost.l3, levels.l3),
        ("ram", "RAM", cost.ram, Some(levels.ram)),
    ];
    let entry = |(key, name, count, each): (_, _, _, Option<u64>)| {
        let each = each?;
        Some(Entry {
            key,
            name,
            count,
            each,
        })
    };
    rows.into_iter().filter_map(entry).collect()
}

/// The cost of all tests that show one, with the deepest stack of any, and a title for it.
pub fn total(graded: &Graded) -> Option<(String, Cost)> {
    let costs = || graded.tests.iter().filter_map(|test| test.cost);
    let sum = costs().reduce(|sum, cost| Cost {
        instructions: sum.instructions + cost.instructions,
        cycles: sum.cycles.saturating_add(cost.cycles),
        registers: sum.registers + cost.registers,
        l1: sum.l1 + cost.l1,
        l2: sum.l2 + cost.l2,
        l3: sum.l3 + cost.l3,
        ram: sum.ram + cost.ram,
        stack: sum.stack.max(cost.stack),
    })?;
    let title = match costs().count() {
        1 => "Cost".to_owned(),
        count => format!("Cost of {count} tests together"),
    };
    Some((title, sum))
}

/// How deep the stack went, in the unit of the machine.
pub fn stack_depth(cost: &Cost, isa: &str) -> String {
    super::counted(cost.stack, if isa == "tiny" { "cell" } else { "byte" })
}
